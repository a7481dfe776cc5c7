"""`entitydb show`: one person, as text for the terminal."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from entitydb.database import opened, profile
from entitydb.database.loading import read_fields
from entitydb.database.lookup import find_entities, suggest_names
from entitydb.database.schema import read_metadata
from entitydb.errors import EntityDBError
from pipeline.terminal import printable

LISTED = 10
BAR_WIDTH = 20


def show(folder: Path, name: str) -> str:
    """The person who is most often called `name`, then any others so called. `#12` names a person by id."""
    with opened(folder) as database:
        best, *others = _find(database, name)
        lines = list(_describe(database, best))
        rows = [(_heading(database, other), _counted(other.mentions, "mention")) for other in others]
        lines += _section("Others by this name", rows)
    return "\n".join(map(printable, lines))


def _find(database: sqlite3.Connection, name: str) -> list[profile.Summary]:
    numbered = re.search(r"#(\d{1,18})\s*$", name)
    ids = [int(numbered[1])] if numbered else find_entities(database, name)
    if found := [person for entity_id in ids for person in profile.summaries(database, entity_id)]:
        return found
    close = suggest_names(database, name, 5)
    remedy = f"Did you mean {' or '.join(close)}?" if close else "Try a surname alone, or look in entities.csv."
    raise EntityDBError(printable(f'Nobody in the table is called "{name}". {remedy}'))


def _describe(database: sqlite3.Connection, person: profile.Summary) -> Iterator[str]:
    yield _heading(database, person)
    dates = f", {person.first_date} to {person.last_date}" if person.first_date else ""
    yield f"{_counted(person.mentions, 'mention')} in {_counted(person.documents, 'document')}{dates}"
    if person.descriptions or person.pronouns:
        yield f"Also {_counted(person.descriptions, 'description')} and {_counted(person.pronouns, 'pronoun')}"
    yield from _findings(database, person.entity_id)
    fields = zip(read_fields(database).values(), person.values, strict=True)
    yield from _section("Fields", [(field, value) for field, value in fields if value], limit=None)
    yield from _section("Aliases", profile.aliases(database, person.entity_id), limit=None)
    yield from _timeline(database, person.entity_id)
    yield from _section("Documents by source", profile.sources(database, person.entity_id))
    companions = profile.companions(database, person.entity_id, LISTED)
    names = [(next(profile.summaries(database, other)).name, documents) for other, documents in companions]
    yield from _section("Named with, in this many documents", names)
    if quotations := [
        found for found in profile.quotations(database, person.entity_id, 3) if found.before or found.after
    ]:
        yield from ("", "In the text")
        for found in quotations:
            yield f"  {found.before}[{found.mention}]{found.after}"
            yield "    " + ", ".join(filter(None, [found.date, found.source, found.doc_id]))


def _heading(database: sqlite3.Connection, person: profile.Summary) -> str:
    (role,) = database.execute("SELECT role FROM entities WHERE entity_id = ?", [person.entity_id]).fetchone()
    return f"{person.name} #{person.entity_id}" + (f", {role}" if role else "")


def _findings(database: sqlite3.Connection, entity_id: int) -> Iterator[str]:
    query = "SELECT authored, received, quotations, gender, gender_basis, roster_id FROM entities WHERE entity_id = ?"
    authored, received, quotations, gender, basis, roster_id = database.execute(query, [entity_id]).fetchone()
    yield from [f"Author of {_counted(authored, 'document')}, recipient of {received:,}"] * bool(authored or received)
    yield from [f"Quoted {_counted(quotations, 'time')}"] * bool(quotations)
    yield from [f"Gender: {gender} ({basis})"] * bool(gender)
    yield from [f"In the roster as {roster_id}"] * bool(roster_id)
    query = "SELECT min(role), count(DISTINCT doc_id) FROM roles WHERE entity_id = ? GROUP BY lower(role)"
    yield from _section("Documents by role", database.execute(f"{query} ORDER BY 2 DESC, 1", [entity_id]).fetchall())


def _timeline(database: sqlite3.Connection, entity_id: int) -> Iterator[str]:
    counts = profile.timeline(database, entity_id)
    if not counts:
        return
    sizes = dict(
        database.execute(
            "SELECT period, documents FROM periods WHERE period BETWEEN ? AND ?", [min(counts), max(counts)]
        )
    )
    shares = {period: counts.get(period, 0) / size for period, size in sorted(sizes.items())}
    peak = max(shares.values())
    rows = []
    for period, share in shares.items():
        bar = "#" * round(BAR_WIDTH * share / peak)
        rows.append((period, f"{share:6.1%}  {bar:{BAR_WIDTH}}  {counts.get(period, 0):,} of {sizes[period]:,}"))
    yield from _section(f"Share of each {read_metadata(database, 'period')}'s documents", rows, limit=None)


def _section(title: str, rows: Sequence[tuple[str, str | int]], *, limit: int | None = LISTED) -> Iterator[str]:
    if not rows:
        return
    shown = rows[:limit]
    width = min(max(len(label) for label, _ in shown), 40)
    yield from ("", title)
    for label, value in shown:
        yield f"  {label:{width}}  {f'{value:6,}' if isinstance(value, int) else value}"
    if len(rows) > len(shown):
        yield f"  and {len(rows) - len(shown):,} more"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
