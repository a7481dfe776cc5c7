"""The co-mention network as GEXF, which Gephi opens."""

import re
import sqlite3
from html import escape
from pathlib import Path

from entitydb.database.listings import list_co_mentions

_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")
_OPENING = """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
<graph mode="static" defaultedgetype="undirected">
<attributes class="node">
<attribute id="0" title="mentions" type="integer"/>
<attribute id="1" title="documents" type="integer"/>
</attributes>
<nodes>
"""


def write_network(database: sqlite3.Connection, path: Path) -> None:
    """Streamed line by line, because a graph library would hold millions of edges in memory."""
    nodes = database.execute("SELECT entity_id, name, mentions, documents FROM entities ORDER BY entity_id")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(_OPENING)
        file.writelines(
            f'<node id="{entity_id}" label="{escape(_NOT_XML.sub(" ", name))}"><attvalues>'
            f'<attvalue for="0" value="{mentions}"/><attvalue for="1" value="{documents}"/></attvalues></node>\n'
            for entity_id, name, mentions, documents in nodes
        )
        file.write("</nodes>\n<edges>\n")
        file.writelines(
            f'<edge id="{number}" source="{first}" target="{second}" weight="{documents}"/>\n'
            for number, (first, second, documents) in enumerate(list_co_mentions(database))
        )
        file.write("</edges>\n</graph>\n</gexf>\n")
