"""The corpus and its people, in the compact form that `assets/data.js` unpacks."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from entitydb.database import profile
from entitydb.database.listings import is_tracked
from entitydb.database.loading import read_fields, read_metadata


def describe_corpus(database: sqlite3.Connection) -> dict[str, Any]:
    documents, dated, first, last = database.execute(
        "SELECT count(*), count(date), min(date), max(date) FROM documents"
    ).fetchone()
    return {
        "documents": documents,
        "undated": documents - dated,
        "firstDate": first,
        "lastDate": last,
        "unit": read_metadata(database, "period"),
        "periods": database.execute("SELECT * FROM periods ORDER BY period").fetchall(),
        "sources": database.execute(
            "SELECT source, count(*) FROM documents WHERE source IS NOT NULL GROUP BY source ORDER BY 2 DESC, 1"
        ).fetchall(),
        "fields": list(read_fields(database).values()),
        "tracked": is_tracked(database),
        "hasTexts": bool(database.execute("SELECT EXISTS (SELECT * FROM snippets)").fetchone()[0]),
    }


def list_people(database: sqlite3.Connection, corpus: dict[str, Any]) -> Iterator[list[Any]]:
    """What the table of people needs: each summary, with its aliases, timeline and sources."""
    periods = {period: number for number, (period, *_) in enumerate(corpus["periods"])}
    sources = {source: number for number, (source, _) in enumerate(corpus["sources"])}
    for person in profile.summaries(database):
        timeline = profile.timeline(database, person.entity_id)
        split = profile.sources(database, person.entity_id) if sources else []
        yield [
            *person,
            profile.aliases(database, person.entity_id),
            [(periods[period], mentions, documents) for period, mentions, documents in timeline],
            [(sources[source], mentions, documents) for source, mentions, documents in split],
        ]


def list_details(database: sqlite3.Connection) -> Iterator[list[Any]]:
    """What only a person's own page needs, in the same order. The long tail gets less, to keep the file small."""
    for rank, person in enumerate(profile.summaries(database)):
        companions, quotations = (12, 10) if rank < 500 else (8, 3) if rank < 10_000 else (4, 1)
        yield [
            profile.companions(database, person.entity_id, companions),
            profile.quotations(database, person.entity_id, quotations),
        ]
