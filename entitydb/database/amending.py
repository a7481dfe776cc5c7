"""Changing a database from one table to the next, in only the rows that differ."""

import json
import os
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from itertools import compress, count
from operator import attrgetter, is_not
from pathlib import Path
from typing import Any, NamedTuple

from entitydb.database.documents import insert_missing_snippets
from entitydb.database.loading import LINK_COLUMNS, check_unlocked, read_columns
from entitydb.database.saving import count_pairs, insert_entities, insert_links, positions, summarise, write_rest
from entitydb.database.schema import run_script
from entitydb.table import Link, Table

_SET_BY_HAND = ("genders", "roster_ids")  # topics of the history, with a value for some rows
_ID = attrgetter("entity_id")
_PAIRS = """CREATE TEMP TABLE paired (doc_id TEXT PRIMARY KEY);
CREATE TEMP TABLE recounted (first_id INTEGER, second_id INTEGER);
CREATE TEMP TRIGGER new_pair AFTER INSERT ON co_mentions
BEGIN INSERT INTO recounted VALUES (new.first_id, new.second_id); END;
CREATE TEMP TRIGGER old_pair AFTER UPDATE ON co_mentions
BEGIN INSERT INTO recounted VALUES (new.first_id, new.second_id); END"""

Differences = dict[int, tuple[Link | None, Link | None]]


class Changes(NamedTuple):
    """What is to be drawn from the database again.

    `mentions` have another link, or one to a row with another name. `rows` have other mentions or cells, and `pairs`
    may share other documents. `documents` are the numbers of those with another link.
    """

    mentions: set[int]
    rows: set[int]
    pairs: list[tuple[int, int]]
    documents: set[int]


@contextmanager
def transaction(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection whose changes stay in memory until it commits, so that readers go on meanwhile."""
    try:
        with closing(sqlite3.connect(path)) as database:
            database.executescript("PRAGMA cache_spill = OFF; PRAGMA cache_size = -131072; PRAGMA temp_store = 2")
            database.execute("BEGIN IMMEDIATE")
            yield database
    except sqlite3.OperationalError as error:
        check_unlocked(path, error)
        raise


def commit(database: sqlite3.Connection, path: Path) -> None:
    """Readers know a change by the file's time, which some drives keep only to two seconds."""
    before = path.stat().st_mtime
    database.commit()
    if path.stat().st_mtime <= before:
        os.utime(path, (before + 2, before + 2))


def amend(database: sqlite3.Connection, table: Table, *, earlier: Table, texts: Mapping[str, str]) -> Changes:
    """Once in a `transaction`. The database holds `earlier`, and afterwards what `complete` would write."""
    olds, news = earlier.links, table.links
    differences = {at: (_at(olds, at), _at(news, at)) for at in differing(olds, news)}
    moved, altered, relinked = (_links(differences, fields) for fields in (2, 3, 5))  # up to the row, or probability
    rows, renamed = _changed_rows(earlier, table)
    rows.update(link.entity_id for link in altered if link.entity_id is not None)
    run_script(database, _PAIRS)
    database.executemany("INSERT INTO paired VALUES (?)", zip({link.mention.doc_id for link in moved}))
    count_pairs(database, sign=-1)
    if added := _write_links(database, table, differences):
        insert_missing_snippets(database, texts, first=added[0])
    _write_rows(database, table, rows)
    write_rest(database, table, earlier=earlier)
    summarise(database, rows)
    count_pairs(database, sign=1)
    database.execute("DELETE FROM co_mentions WHERE (first_id, second_id) IN recounted AND NOT documents")
    called = (_ids(database, "SELECT mention_id FROM all_mentions WHERE entity_id = ?", row) for row in renamed)
    documents = json.dumps(list({link.mention.doc_id for link in relinked}))
    return Changes(
        mentions=set(differences).union(*called),
        rows=_ids(database, "SELECT id FROM chosen"),
        pairs=database.execute("SELECT DISTINCT * FROM recounted").fetchall(),
        documents=_ids(
            database, "SELECT rowid FROM documents WHERE doc_id IN (SELECT value FROM json_each(?))", documents
        ),
    )


def differing(olds: Sequence[Any], news: Sequence[Any]) -> list[int]:
    """The places at which two lists differ. It is quick where they hold the very same objects."""
    found = [at for at in compress(count(), map(is_not, olds, news)) if olds[at] != news[at]]
    return [*found, *range(*sorted((len(olds), len(news))))]


def _at(links: list[Link], at: int) -> Link | None:
    return links[at] if at < len(links) else None


def _links(differences: Differences, fields: int) -> list[Link]:
    """Both links of each pair that differs in so many of its first fields."""
    pairs = ((old, new) for old, new in differences.values() if not (old and new) or old[:fields] != new[:fields])
    return [link for pair in pairs for link in pair if link]


def _changed_rows(earlier: Table, table: Table) -> tuple[set[int], list[int]]:
    """Those that differ, and those of them that have another name."""
    olds, news = (dict(zip(map(_ID, each.entities), each.entities, strict=True)) for each in (earlier, table))
    changed = [table.entities[at] for at in differing(list(map(olds.get, news)), table.entities)]
    rows = {*map(_ID, changed), *olds.keys() - news.keys()}
    for topic in _SET_BY_HAND:
        rows |= {int(row) for row, _ in earlier.history.get(topic, {}).items() ^ table.history.get(topic, {}).items()}
    return rows, [each.entity_id for each in changed if olds.get(each.entity_id, each).name != each.name]


def _write_links(database: sqlite3.Connection, table: Table, differences: Differences) -> list[int]:
    """Returns the mentions that are new."""
    replaced = {at for at, (old, new) in differences.items() if not (old and new) or old.mention != new.mention}
    for name in ("mentions", "header_mentions", "snippets"):
        database.executemany(f"DELETE FROM {name} WHERE mention_id = ?", zip(replaced))
    insert_links(database, table, added := sorted(at for at in replaced if at < len(table.links)))
    for name, in_text in (("mentions", True), ("header_mentions", False)):
        database.executemany(
            f"UPDATE {name} SET ({', '.join(LINK_COLUMNS)}) = (?, ?, ?, ?) WHERE mention_id = ?",
            ((*new[1:], at) for at, (_, new) in differences.items() if new and (new[0].origin == "text") is in_text),
        )
    return added


def _write_rows(database: sqlite3.Connection, table: Table, rows: set[int]) -> None:
    ids, places = list(map(_ID, table.entities)), list(positions(table))
    database.executemany("DELETE FROM entities WHERE entity_id = ?", zip(rows))
    insert_entities(database, table, compress(zip(places, table.entities, strict=True), map(rows.__contains__, ids)))
    stored = dict(zip(*read_columns(database, ["entity_id", "position"], "entities"), strict=True))
    moves = ((places[at], ids[at]) for at in differing(list(map(stored.get, ids)), places))
    database.executemany("UPDATE entities SET position = ? WHERE entity_id = ?", moves)


def _ids(database: sqlite3.Connection, query: str, *values: object) -> set[int]:
    return {each for (each,) in database.execute(query, values)}
