"""The corpus and its people, in the compact form that `assets/data.js` unpacks."""

import sqlite3
from collections.abc import Iterator
from typing import Any

from entitydb.database import profile
from entitydb.database.listings import is_tracked
from entitydb.database.loading import read_fields, read_metadata


def describe_corpus(database: sqlite3.Connection) -> dict[str, Any]:
    first, last = database.execute("SELECT min(date), max(date) FROM documents").fetchone()
    sources = "SELECT source FROM documents WHERE source IS NOT NULL GROUP BY source ORDER BY count(*) DESC, source"
    return {
        "firstDate": first,
        "lastDate": last,
        "unit": read_metadata(database, "period"),
        "periods": database.execute("SELECT period, first_date, last_date FROM periods ORDER BY period").fetchall(),
        "sources": [source for (source,) in database.execute(sources)],
        "sizes": database.execute("SELECT period, source, count(*) FROM documents GROUP BY period, source").fetchall(),
        "fields": list(read_fields(database).values()),
        "tracked": is_tracked(database),
        "hasTexts": bool(database.execute("SELECT EXISTS (SELECT * FROM snippets)").fetchone()[0]),
    }


def list_people(database: sqlite3.Connection, corpus: dict[str, Any]) -> Iterator[list[Any]]:
    """What the table of people needs: each summary, with its aliases and its counts by period and source."""
    periods = {period: number for number, (period, *_) in enumerate(corpus["periods"])}
    sources = {source: number for number, source in enumerate(corpus["sources"])}
    query = """SELECT period, source, sum(mentions), count(*) FROM appearances JOIN documents USING (doc_id)
        WHERE entity_id = ? GROUP BY period, source"""
    for person in profile.summaries(database):
        counts = database.execute(query, [person.entity_id])
        yield [
            *person,
            profile.aliases(database, person.entity_id),
            [(periods.get(period), sources.get(source), *figures) for period, source, *figures in counts],
        ]


def list_details(database: sqlite3.Connection) -> Iterator[list[Any]]:
    """What only a person's own page needs, in the same order. The long tail gets less, to keep the file small."""
    for rank, person in enumerate(profile.summaries(database)):
        companions, quotations = (12, 10) if rank < 500 else (8, 3) if rank < 10_000 else (4, 1)
        yield [
            profile.companions(database, person.entity_id, companions),
            profile.quotations(database, person.entity_id, quotations),
        ]
