"""Brings exports up to date by copying the last ones around the lines that have changed."""

import sqlite3
from collections.abc import Collection, Iterator
from concurrent.futures import Executor, Future
from pathlib import Path
from typing import NamedTuple

import numpy as np

from entitydb.database.amending import Changes
from entitydb.database.held import integers, merged
from entitydb.database.listings import among
from entitydb.digests import file_digest
from pipeline.publish.files import (
    EXPORTED,
    EXPORTS,
    NETWORK,
    NETWORK_CLOSING,
    heading,
    lines,
    network_edges,
    network_nodes,
    write_export,
)

_BETWEEN = 1 << 32  # the key of the first of two lines between a network's nodes and its edges
_EDGE = f"(first_id + 1) * {_BETWEEN} + second_id + 1"


class _Lines(NamedTuple):
    """Each line's key, and the offsets between the lines. What comes before and after them never changes."""

    keys: np.ndarray
    offsets: np.ndarray


class Splicer:
    """It knows where each line lies in the exports of a folder, as this release writes them from its database."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._folder, ranks = folder, _ranks(database)
        self._lines: dict[str, _Lines] = {}
        for name in EXPORTED:
            self._index(database, folder / name, ranks)

    def write(self, database: sqlite3.Connection, changes: Changes, target: Path, pool: Executor) -> list[Future]:
        """The database is read here, and the `pool` copies. The new files must then replace the folder's."""
        ranks, copies = _ranks(database), []
        for name in EXPORTED:
            last = self._lines.pop(name, None)
            if last is None or not self._has_heading(database, name, last):
                write_export(database, target / name)
                self._index(database, target / name, ranks)
                continue
            stale, text = _changed(database, name, changes)
            keys = _keys(database, name, changes, ranks)
            is_ranked = name != NETWORK and EXPORTS[name].key == "entity_id"
            copies.append(
                pool.submit(self._splice, target / name, last, stale, keys, text, ranks if is_ranked else None)
            )
        return copies

    def _index(self, database: sqlite3.Connection, path: Path, ranks: np.ndarray) -> None:
        if path.is_file() and (path.name == NETWORK or EXPORTS[path.name].table):
            keys, ends = _keys(database, path.name, None, ranks), _line_ends(path.read_bytes(), path.name)
            closing = NETWORK_CLOSING.count(b"\n") if path.name == NETWORK else 0
            self._lines[path.name] = _Lines(keys, ends[len(ends) - closing - len(keys) - 1 : len(ends) - closing])

    def _has_heading(self, database: sqlite3.Connection, name: str, last: _Lines) -> bool:
        """A decision may add a column, or take one away."""
        return name == NETWORK or len(heading(EXPORTS[name].listing(database, ()))) == last.offsets[0]

    def _splice(
        self, path: Path, last: _Lines, stale: Collection[int], keys: np.ndarray, text: bytes, ranks: np.ndarray | None
    ) -> None:
        places = merged(last.keys, stale, keys, ranks)
        if not len(places) and not EXPORTS[path.name].even_if_empty:
            return
        old, size = memoryview((self._folder / path.name).read_bytes()), len(last.keys)
        offsets = np.concatenate([last.offsets, last.offsets[-1] + _line_ends(text, path.name)])
        with path.open("wb") as file:
            file.write(old[: offsets[0]])
            for first, end in _stretches(places, size):
                source, base = (old, 0) if first < size else (text, offsets[size])
                file.write(source[offsets[first] - base : offsets[end] - base])
            file.write(old[offsets[size] :])
        lengths = np.concatenate([offsets[:1], np.diff(offsets).take(places)])
        self._lines[path.name] = _Lines(np.concatenate([last.keys, keys]).take(places), lengths.cumsum())
        file_digest(path)  # now, beside the other work, and remembered for the delivery


def _ranks(database: sqlite3.Connection) -> np.ndarray:
    """By id, each person's place in `PROMINENT_FIRST`."""
    people = integers(database, "entities", ids="entity_id", documents="-documents", mentions="-mentions")
    ranks = np.zeros(people["ids"].max(initial=0) + 1, np.int32)
    ranks[people["ids"][np.lexsort([*people.values()])]] = np.arange(len(people["ids"]))
    return ranks


def _changed(database: sqlite3.Connection, name: str, changes: Changes) -> tuple[Collection[int], bytes]:
    """The keys whose lines are to go, and the new lines."""
    if name == NETWORK:
        keys = [*changes.rows, *((first + 1) * _BETWEEN + second + 1 for first, second in changes.pairs)]
        return keys, b"".join([*network_nodes(database, changes.rows), *network_edges(database, _chosen(changes))])
    stale = changes.rows if EXPORTS[name].key == "entity_id" else changes.mentions
    return stale, b"".join(lines(EXPORTS[name].listing(database, stale)))


def _keys(database: sqlite3.Connection, name: str, changes: Changes | None, ranks: np.ndarray) -> np.ndarray:
    """Those of a file's lines, or of its changed ones, in order."""

    def read(key: str, rows: str) -> np.ndarray:
        return integers(database, rows, np.int64, key=key)["key"]

    if name == NETWORK:
        nodes = read("entity_id", f"entities WHERE {among('entity_id', changes and changes.rows)}")
        edges = read(_EDGE, f"co_mentions WHERE {_chosen(changes) if changes else 1}")
        return np.sort(np.concatenate([nodes, _BETWEEN + np.arange(0 if changes else 2), edges]))
    _, table, key, _ = EXPORTS[name]
    keys = read(
        key, f"{table} WHERE {among(key, changes and (changes.rows if key == 'entity_id' else changes.mentions))}"
    )
    return keys[np.argsort(ranks[keys] if key == "entity_id" else keys)]


def _chosen(changes: Changes) -> str:
    pairs = [first * _BETWEEN + second for first, second in changes.pairs]
    return f"(first_id, second_id) IN (SELECT value / {_BETWEEN}, value % {_BETWEEN} FROM json_each('{pairs}'))"


def _line_ends(text: bytes, name: str) -> np.ndarray:
    """In CSV, a line break after an odd number of quotes is inside a cell."""
    codes = np.frombuffer(text, np.uint8)
    ends = np.flatnonzero(codes == ord("\n")) + 1
    return ends if name == NETWORK else ends[np.searchsorted(np.flatnonzero(codes == ord('"')), ends) % 2 == 0]


def _stretches(places: np.ndarray, edge: int) -> Iterator[tuple[int, int]]:
    """The first and the end of each run of places that follow one another, on one side of the edge."""
    firsts = np.flatnonzero((np.diff(places, prepend=-2) != 1) | (places == edge))
    sizes = np.diff(firsts, append=len(places))
    return zip(places[firsts].tolist(), (places[firsts] + sizes).tolist(), strict=True)
