"""Changing a database from one table to the next, in only the rows that differ."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from itertools import compress, count
from operator import ne
from pathlib import Path
from typing import NamedTuple

from entitydb.database.documents import insert_missing_snippets
from entitydb.database.loading import LINK_COLUMNS
from entitydb.database.saving import DRAFTING, count_pairs, insert_entities, insert_links, summarise, write_rest
from entitydb.table import Link, Table

_SET_BY_HAND = ("genders", "roster_ids")  # topics of the history, with a value for some rows

Differences = dict[int, tuple[Link | None, Link | None]]


class Changes(NamedTuple):
    """What is to be drawn from the database again.

    `mentions` have another link, or one to a row with another name. `rows` have other mentions or cells, and `paired`
    may have other companions. `documents` are those of the mentions with another link.
    """

    mentions: set[int]
    rows: set[int]
    paired: set[int]
    documents: set[str]


def amend(path: Path, table: Table, *, earlier: Table, texts: Mapping[str, str]) -> Changes:
    """The file holds `earlier`, and nobody else has it open. Afterwards it holds what `complete` would write."""
    differences = _differences(earlier.links, table.links)
    moved, altered = (_differing(differences, fields) for fields in (2, 3))  # up to the row, or its probability
    rows = _changed_rows(earlier, table) | {link.entity_id for link in altered if link.entity_id is not None}
    names = {entity.entity_id: entity.name for entity in earlier.entities if entity.entity_id in rows}
    renamed = [each.entity_id for each in table.entities if names.get(each.entity_id, each.name) != each.name]
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(f"{DRAFTING} CREATE TEMP TABLE paired (doc_id TEXT PRIMARY KEY);")
        database.executemany("INSERT INTO paired VALUES (?)", zip({link.mention.doc_id for link in moved}))
        count_pairs(database, sign=-1)
        companions = "SELECT entity_id FROM appearances WHERE doc_id IN paired"
        paired = _ids(database, companions)
        database.execute(f"DELETE FROM co_mentions WHERE first_id IN ({companions}) AND NOT documents")
        if _write(database, table, earlier, differences, rows):
            insert_missing_snippets(database, texts)
        summarise(database, rows)
        count_pairs(database, sign=1)
        called = (_ids(database, "SELECT mention_id FROM all_mentions WHERE entity_id = ?", row) for row in renamed)
        return Changes(
            mentions=set(differences).union(*called),
            rows=_ids(database, "SELECT id FROM chosen"),
            paired=paired | _ids(database, companions),
            documents={link.mention.doc_id for link in altered},
        )


def _differences(olds: list[Link], news: list[Link]) -> Differences:
    """By mention id, the links before and after."""
    found: Differences = {at: (olds[at], news[at]) for at in compress(count(), map(ne, olds, news))}
    found |= {at: (olds[at], None) for at in range(len(news), len(olds))}
    return found | {at: (None, news[at]) for at in range(len(olds), len(news))}


def _differing(differences: Differences, fields: int) -> list[Link]:
    """Both links of each pair that differs in so many of its first fields."""
    pairs = ((old, new) for old, new in differences.values() if not (old and new) or old[:fields] != new[:fields])
    return [link for pair in pairs for link in pair if link]


def _changed_rows(earlier: Table, table: Table) -> set[int]:
    olds, news = ({entity.entity_id: entity for entity in each.entities} for each in (earlier, table))
    rows = {row for row, entity in news.items() if olds.get(row) != entity} | olds.keys() - news.keys()
    for topic in _SET_BY_HAND:
        rows |= {int(row) for row, _ in earlier.history.get(topic, {}).items() ^ table.history.get(topic, {}).items()}
    return rows


def _write(
    database: sqlite3.Connection, table: Table, earlier: Table, differences: Differences, rows: set[int]
) -> bool:
    """Returns whether any mention is new."""
    replaced = {at for at, (old, new) in differences.items() if not (old and new) or old.mention != new.mention}
    for name in ("mentions", "header_mentions", "snippets"):
        database.executemany(f"DELETE FROM {name} WHERE mention_id = ?", zip(replaced))
    insert_links(database, table, added := sorted(at for at in replaced if at < len(table.links)))
    for name, in_text in (("mentions", True), ("header_mentions", False)):
        database.executemany(
            f"UPDATE {name} SET ({', '.join(LINK_COLUMNS)}) = (?, ?, ?, ?) WHERE mention_id = ?",
            ((*new[1:], at) for at, (_, new) in differences.items() if new and (new[0].origin == "text") is in_text),
        )
    database.executemany("DELETE FROM entities WHERE entity_id = ?", zip(rows))
    insert_entities(database, table, [at for at, entity in enumerate(table.entities) if entity.entity_id in rows])
    positions = {entity.entity_id: at for at, entity in enumerate(earlier.entities)}
    database.executemany(
        "UPDATE entities SET position = ? WHERE entity_id = ?",
        ((at, each.entity_id) for at, each in enumerate(table.entities) if positions.get(each.entity_id, at) != at),
    )
    write_rest(database, table)
    return bool(added)


def _ids(database: sqlite3.Connection, query: str, *values: int) -> set[int]:
    return {each for (each,) in database.execute(query, values)}
