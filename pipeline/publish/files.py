"""The database, and the exports that are drawn from it."""

import re
import sqlite3
from collections.abc import Callable, Iterator
from html import escape
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from entitydb.database import listings, opened
from entitydb.database.listings import Rows, among
from entitydb.database.schema import FILE_NAME
from entitydb.digests import code_digest
from entitydb.table import Table
from pipeline.publish.spreadsheet import csv_lines


class Export(NamedTuple):
    """A CSV file. With a `table`, it has a line for each row there, and its `listing` can give those of some keys."""

    listing: Callable[..., sqlite3.Cursor]
    table: str = ""
    key: str = "entity_id"
    even_if_empty: bool = False


EXPORTS = {
    "entities.csv": Export(listings.list_entities, "entities", even_if_empty=True),
    "mentions.csv": Export(listings.list_mentions, "mentions", "mention_id", even_if_empty=True),
    "aliases.csv": Export(listings.list_aliases, "aliases", even_if_empty=True),
    "counts.csv": Export(listings.list_counts, "period_counts", even_if_empty=True),
    "header_mentions.csv": Export(listings.list_header_mentions, "header_mentions", "mention_id"),
    "roles.csv": Export(listings.list_roles, "roles"),
    "quotations.csv": Export(listings.list_quotations, "quotations"),
    "correspondence.csv": Export(listings.list_correspondence),
    "roster_counts.csv": Export(listings.list_roster),
}
NETWORK = "network.gexf"
EXPORTED = (*EXPORTS, NETWORK)
FILES = (*EXPORTED, FILE_NAME)

_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")
_OPENING = b"""<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://www.gexf.net/1.2draft" version="1.2">
<graph mode="static" defaultedgetype="undirected">
<attributes class="node">
<attribute id="0" title="mentions" type="integer"/>
<attribute id="1" title="documents" type="integer"/>
</attributes>
<nodes>
"""
NETWORK_CLOSING = b"</edges>\n</graph>\n</gexf>\n"


def with_chains(table: Table, tracked: Path) -> Table:
    """The table with the descriptions and pronouns in Track's folder."""
    from pipeline.track.joining import join_chains
    from pipeline.track.tracked import load_tracked

    return join_chains(table, load_tracked(tracked), entity_type=table.entity_type)


def published_counts(table: Table) -> dict[str, int]:
    names = next((at for at in range(len(table.links), 0, -1) if table.links[at - 1].mention.level == "NAM"), 0)
    return {"rows": len(table.entities), "names": names, "descriptions and pronouns": len(table.links) - names}


def layout() -> str:
    """Exports that were written with the same can be spliced."""
    return code_digest("pipeline/publish/*.py", "entitydb/database/listings.py", "corpora/cells.py")


def write_exports(folder: Path) -> None:
    with opened(folder) as database:
        for name in EXPORTED:
            write_export(database, folder / name)


def write_export(database: sqlite3.Connection, path: Path) -> None:
    if path.name == NETWORK:
        return _write_network(database, path)
    rest = lines(listing := EXPORTS[path.name].listing(database))
    if (first := next(rest, b"")) or EXPORTS[path.name].even_if_empty:
        with path.open("wb") as file:
            file.write(heading(listing) + first)
            file.writelines(rest)


def heading(listing: sqlite3.Cursor) -> bytes:
    return next(csv_lines([[column[0] for column in listing.description]])).encode()


def lines(listing: sqlite3.Cursor) -> Iterator[bytes]:
    """Many at a time."""
    texts = csv_lines(listing)
    return iter(lambda: "".join(islice(texts, 4096)).encode(), b"")


def network_nodes(database: sqlite3.Connection, rows: Rows = None) -> Iterator[bytes]:
    query = f"SELECT entity_id, name, mentions, documents FROM entities WHERE {among('entity_id', rows)} ORDER BY 1"
    for entity_id, name, mentions, documents in database.execute(query):
        yield (
            f'<node id="{entity_id}" label="{escape(_NOT_XML.sub(" ", name))}"><attvalues>'
            f'<attvalue for="0" value="{mentions}"/><attvalue for="1" value="{documents}"/></attvalues></node>\n'
        ).encode()


def network_edges(database: sqlite3.Connection, condition: str = "1") -> Iterator[bytes]:
    query = f"""SELECT CAST(group_concat(
            printf('<edge id="%d-%d" source="%d" target="%d" weight="%d"/>\n',
                first_id, second_id, first_id, second_id, documents), '') AS BLOB)
        FROM (SELECT * FROM co_mentions WHERE {condition} ORDER BY first_id, second_id) GROUP BY first_id"""
    return (text for (text,) in database.execute(query))


def _write_network(database: sqlite3.Connection, path: Path) -> None:
    """GEXF, which Gephi opens. It is streamed, because a graph library would hold millions of edges in memory."""
    with path.open("wb") as file:
        file.write(_OPENING)
        file.writelines(network_nodes(database))
        file.write(b"</nodes>\n<edges>\n")
        file.writelines(network_edges(database))
        file.write(NETWORK_CLOSING)
