"""The database, and the exports that are drawn from it."""

import os
import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from html import escape
from itertools import groupby, tee
from operator import attrgetter, countOf, itemgetter
from pathlib import Path

from entitydb.database import listings, opened
from entitydb.database.amending import Changes
from entitydb.database.listings import PROMINENT_FIRST, among
from entitydb.database.schema import FILE_NAME
from entitydb.table import Table
from pipeline.publish.spreadsheet import csv_lines

NETWORK = "network.gexf"
_BY_MENTION = {"mentions.csv": listings.list_mentions, "header_mentions.csv": listings.list_header_mentions}
_BY_PERSON = {
    "aliases.csv": listings.list_aliases,
    "counts.csv": listings.list_counts,
    "roles.csv": listings.list_roles,
    "quotations.csv": listings.list_quotations,
}
_WHOLE = {
    "entities.csv": listings.list_entities,
    "correspondence.csv": listings.list_correspondence,
    "roster_counts.csv": listings.list_roster,
}
_EVEN_IF_EMPTY = ("entities.csv", "mentions.csv", "aliases.csv", "counts.csv")
FILES = (*dict.fromkeys([*_EVEN_IF_EMPTY, *_BY_MENTION, *_BY_PERSON, *_WHOLE]), NETWORK, FILE_NAME)
_MENTIONS_IN_A_PIECE = 512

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

Keys = Collection[int] | None
Pieces = Iterable[tuple[int, str]]


def with_chains(table: Table, tracked: Path) -> Table:
    """The table with the descriptions and pronouns in Track's folder."""
    from pipeline.track.joining import join_chains
    from pipeline.track.tracked import load_tracked

    return join_chains(table, load_tracked(tracked), entity_type=table.entity_type)


def published_counts(table: Table) -> dict[str, int]:
    names = countOf(map(attrgetter("mention.level"), table.links), "NAM")
    return {"rows": len(table.entities), "names": names, "descriptions and pronouns": len(table.links) - names}


def write_exports(folder: Path) -> None:
    Exports(keep=False).write(folder, folder)


class Exports:
    """Writes the exports in pieces: a person's lines, or those of some mentions.

    If it may `keep` them, the next writing makes again only those that have changed.
    """

    def __init__(self, *, keep: bool) -> None:
        self._keep = keep
        self._pieces: dict[str, dict[int, bytes]] = defaultdict(dict)

    def write(self, database: Path, folder: Path | None, changes: Changes | None = None) -> None:
        """`changes` are those of the database since the last writing. With no folder, the pieces are only kept."""

        def place(name: str) -> Path:
            return folder / name if folder else Path(os.devnull)

        chunks = changes and {at // _MENTIONS_IN_A_PIECE for at in changes.mentions}
        rows = changes and changes.rows
        with opened(database) as source:
            people = [row for (row,) in source.execute(f"SELECT entity_id FROM entities ORDER BY {PROMINENT_FIRST}")]
            last = max(
                source.execute(f"SELECT max(mention_id) FROM {table}").fetchone()[0] or 0
                for table in ("mentions", "header_mentions")
            )
            every = range(last // _MENTIONS_IN_A_PIECE + 1)
            for name, by_mention in _BY_MENTION.items():
                pieces = _mention_pieces(source, by_mention, every if chunks is None else chunks)
                _write_csv(place(name), by_mention(source, range(0)), self._merged(name, pieces, chunks, every))
            for name, by_person in _BY_PERSON.items():
                pieces = _person_pieces(by_person(source, rows))
                _write_csv(place(name), by_person(source, ()), self._merged(name, pieces, rows, people))
            for name, listing in _WHOLE.items():
                _write_csv(place(name), cursor := listing(source), map(str.encode, csv_lines(cursor)))
            paired = changes and changes.paired
            _write_network(
                source, place(NETWORK), self._merged(NETWORK, _edges(source, paired), paired, sorted(people))
            )

    def _merged(self, name: str, pieces: Pieces, stale: Keys, order: Sequence[int]) -> Iterable[bytes]:
        if not self._keep:
            return (text.encode() for _, text in pieces)
        kept = self._pieces[name]
        for key in list(kept) if stale is None else stale:
            kept.pop(key, None)
        kept.update((key, text.encode()) for key, text in pieces)
        return filter(None, map(kept.get, order))


def _mention_pieces(database: sqlite3.Connection, listing: Callable, chunks: Iterable[int]) -> Pieces:
    for chunk in chunks:
        ids = range(chunk * _MENTIONS_IN_A_PIECE, (chunk + 1) * _MENTIONS_IN_A_PIECE)
        yield chunk, "".join(csv_lines(listing(database, ids)))


def _person_pieces(listing: sqlite3.Cursor) -> Pieces:
    rows, again = tee(listing)
    for row, lines in groupby(zip(map(itemgetter(0), rows), csv_lines(again), strict=True), itemgetter(0)):
        yield row, "".join(map(itemgetter(1), lines))


def _edges(database: sqlite3.Connection, rows: Keys) -> Pieces:
    return database.execute(
        f"""SELECT first_id, group_concat('<edge id="' || first_id || '-' || second_id || '" source="' || first_id
            || '" target="' || second_id || '" weight="' || documents || '"/>\n', '')
        FROM co_mentions WHERE {among("first_id", rows)} GROUP BY first_id ORDER BY first_id"""
    )


def _write_csv(path: Path, listing: sqlite3.Cursor, pieces: Iterable[bytes]) -> None:
    filled: Iterator[bytes] = filter(None, pieces)
    if (first := next(filled, b"")) or path.name in _EVEN_IF_EMPTY:
        with path.open("wb") as file:
            file.write(next(csv_lines([[column[0] for column in listing.description]])).encode() + first)
            file.writelines(filled)


def _write_network(database: sqlite3.Connection, path: Path, edges: Iterable[bytes]) -> None:
    """GEXF, which Gephi opens. It is streamed, because a graph library would hold millions of edges in memory."""
    nodes = database.execute("SELECT entity_id, name, mentions, documents FROM entities ORDER BY entity_id")
    with path.open("wb") as file:
        file.write(_OPENING)
        file.writelines(
            f'<node id="{entity_id}" label="{escape(_NOT_XML.sub(" ", name))}"><attvalues>'
            f'<attvalue for="0" value="{mentions}"/><attvalue for="1" value="{documents}"/>'
            "</attvalues></node>\n".encode()
            for entity_id, name, mentions, documents in nodes
        )
        file.write(b"</nodes>\n<edges>\n")
        file.writelines(edges)
        file.write(b"</edges>\n</graph>\n</gexf>\n")
