"""The database, and the exports that are drawn from it."""

import re
import sqlite3
from collections.abc import Mapping
from html import escape
from itertools import chain
from pathlib import Path

from entitydb.database import listings, opened
from entitydb.database.saving import complete
from entitydb.database.schema import FILE_NAME
from entitydb.table import Table
from pipeline.publish.spreadsheet import write_csv

NETWORK = "network.gexf"
_LISTINGS = {
    "entities.csv": listings.list_entities,
    "mentions.csv": listings.list_mentions,
    "aliases.csv": listings.list_aliases,
    "counts.csv": listings.list_counts,
    "header_mentions.csv": listings.list_header_mentions,
    "correspondence.csv": listings.list_correspondence,
    "roles.csv": listings.list_roles,
    "quotations.csv": listings.list_quotations,
    "roster_counts.csv": listings.list_roster,
}
_ONLY_WITH_ROWS = ("header_mentions.csv", "correspondence.csv", "roles.csv", "quotations.csv", "roster_counts.csv")
FILES = (*_LISTINGS, NETWORK, FILE_NAME)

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


def publish(
    table: Table, folder: Path, *, like: Path, texts: Mapping[str, str], tracked: Path | None = None
) -> dict[str, int]:
    """Write `FILES`, and count what they hold. `like` and `texts` go to `complete`. `tracked` is Track's folder."""
    names = len(table.links)
    if tracked:
        from pipeline.track.joining import join_chains
        from pipeline.track.tracked import load_tracked

        table = join_chains(table, load_tracked(tracked), entity_type=table.entity_type)
    complete(table, folder / FILE_NAME, like=like, texts=texts)
    write_exports(folder)
    return {"rows": len(table.entities), "names": names, "descriptions and pronouns": len(table.links) - names}


def write_exports(folder: Path) -> None:
    with opened(folder) as database:
        for name, listing in _LISTINGS.items():
            rows = listing(database)
            if (first := rows.fetchmany(1)) or name not in _ONLY_WITH_ROWS:
                write_csv(folder / name, chain([[column[0] for column in rows.description]], first, rows))
        _write_network(database, folder / NETWORK)


def _write_network(database: sqlite3.Connection, path: Path) -> None:
    """GEXF, which Gephi opens. It is streamed, because a graph library would hold millions of edges in memory."""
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
            for number, (first, second, documents) in enumerate(listings.list_co_mentions(database))
        )
        file.write("</edges>\n</graph>\n</gexf>\n")
