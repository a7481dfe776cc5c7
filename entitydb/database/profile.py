"""What the database knows about one entity, for the report and for `entitydb show`."""

import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

from entitydb.database.listings import PROMINENT_FIRST
from entitydb.database.loading import read_fields


class Summary(NamedTuple):
    """A row of `entities`. `values` has one entry for each field."""

    entity_id: int
    name: str
    mentions: int
    documents: int
    descriptions: int
    pronouns: int
    first_date: str | None
    last_date: str | None
    values: list[str | None]


class Quotation(NamedTuple):
    """A mention in its place. Without the texts, `before` and `after` are empty."""

    before: str
    mention: str
    after: str
    probability: float
    doc_id: str
    date: str | None
    source: str | None
    title: str | None


def summaries(database: sqlite3.Connection, entity_id: int | None = None) -> Iterator[Summary]:
    """One entity, or all of them with the most mentioned first."""
    fixed = Summary._fields[:-1]
    choice = f"ORDER BY {PROMINENT_FIRST}" if entity_id is None else f"WHERE entity_id = {entity_id:d}"
    for row in database.execute(f"SELECT {', '.join([*fixed, *read_fields(database)])} FROM entities {choice}"):
        yield Summary._make([*row[: len(fixed)], list(row[len(fixed) :])])


def aliases(database: sqlite3.Connection, entity_id: int) -> list[tuple[str, int]]:
    query = "SELECT alias, mentions FROM aliases WHERE entity_id = ? ORDER BY mentions DESC, alias"
    return database.execute(query, [entity_id]).fetchall()


def timeline(database: sqlite3.Connection, entity_id: int) -> dict[str, int]:
    """The number of documents that name the entity, for each period that has any."""
    return dict(database.execute("SELECT period, documents FROM period_counts WHERE entity_id = ?", [entity_id]))


def sources(database: sqlite3.Connection, entity_id: int) -> list[tuple[str, int]]:
    """Each source with its documents that name the entity, the most first."""
    query = "SELECT source, documents FROM source_counts WHERE entity_id = ? ORDER BY documents DESC, source"
    return database.execute(query, [entity_id]).fetchall()


def companions(database: sqlite3.Connection, entity_id: int, count: int) -> list[tuple[int, int]]:
    """The entities that share most documents with this one, and how many."""
    return database.execute(
        """SELECT second_id, documents FROM co_mentions WHERE first_id = ?1
        UNION ALL SELECT first_id, documents FROM co_mentions WHERE second_id = ?1
        ORDER BY 2 DESC, 1 LIMIT ?2""",
        [entity_id, count],
    ).fetchall()


def quotations(database: sqlite3.Connection, entity_id: int, count: int) -> list[Quotation]:
    """Up to `count` mentions in date order, evenly spread over the entity's documents."""
    rows = database.execute(
        """SELECT mention_id, doc_id FROM mentions WHERE entity_id = ? AND level = 'NAM' AND counted
        ORDER BY date, mention_id""",
        [entity_id],
    ).fetchall()
    by_document: dict[str, list[int]] = {}
    for mention_id, doc_id in rows:
        by_document.setdefault(doc_id, []).append(mention_id)
    # A document's first mention is nearly always the full name, so its middle one shows more of the aliases.
    ids = [ids[len(ids) // 2] for ids in by_document.values()] if len(by_document) >= count else [i for i, _ in rows]
    count = min(count, len(ids))
    return [quotation(database, ids[(2 * step + 1) * len(ids) // (2 * count)]) for step in range(count)]


def quotation(database: sqlite3.Connection, mention_id: int) -> Quotation:
    text, snippet, start, end, *details = database.execute(
        """SELECT text, snippet, mark_start, mark_end, round(probability, 3), doc_id, documents.date, source, title
        FROM mentions JOIN documents USING (doc_id) LEFT JOIN snippets USING (mention_id) WHERE mention_id = ?""",
        [mention_id],
    ).fetchone()
    parts = ("", text, "") if snippet is None else (snippet[:start], snippet[start:end], snippet[end:])
    return Quotation._make([*parts, *details])
