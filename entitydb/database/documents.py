"""Storing the documents: their columns, their place in time, and the text around their mentions."""

import json
import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, groupby, tee
from operator import itemgetter
from typing import NamedTuple, Protocol

from entitydb.database.periods import PART, Period, choose_unit, numbered_periods, period_of, stray_dates
from entitydb.database.schema import columns_of, free_headings, own_columns, quoted, write_metadata
from entitydb.database.text import Snippet, cut_snippet
from entitydb.mending import mend
from entitydb.mention import Mention

MOST_COLUMNS = 1000
"""SQLite allows a table 2,000. The user's columns past these share one more, as a JSON object."""


class DocumentLike(Protocol):
    @property
    def id(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def date(self) -> str | None: ...
    @property
    def source(self) -> str | None: ...
    @property
    def title(self) -> str | None: ...
    @property
    def language(self) -> str | None: ...
    @property
    def columns(self) -> Mapping[str, str]: ...
    @property
    def pages(self) -> Sequence[int]: ...
    @property
    def order(self) -> int | None: ...


class Copy(NamedTuple):
    """A document's likeness to an earlier one. It is not `counted` if it adds nothing to its own source."""

    original: str
    counted: bool


def insert_documents(
    database: sqlite3.Connection,
    mentions: Iterable[Mention],
    documents: Iterable[DocumentLike],
    *,
    copies: Mapping[str, Copy],
    unit: str | None,
    mapping: Callable = map,
) -> None:
    """Fill every table that no link can change. A document that is not given is known from its first mention."""
    firsts: dict[str, Mention] = {}
    ids: dict[str, list[int]] = defaultdict(list)
    offsets: dict[str, list[int]] = defaultdict(list)
    for mention_id, mention in enumerate(mentions):
        firsts.setdefault(mention.doc_id, mention)
        if mention.origin == "text":
            ids[mention.doc_id].append(mention_id)
            offsets[mention.doc_id] += mention.start, mention.end
    headings: dict[str, str] = {}
    documents, again = tee(documents)
    snippets = mapping(_snippets, ((each.text, offsets.get(each.id, [])) for each in again))
    for document, cuts in zip(documents, snippets, strict=True):
        cells = {"doc_id": document.id, "date": document.date, "sequence": document.order}
        cells |= {"source": document.source or None, "title": document.title or None, "language": document.language}
        cells |= _user_cells(database, document.columns, headings)
        database.execute(
            f"REPLACE INTO documents ({', '.join(cells)}) VALUES ({', '.join('?' * len(cells))})", [*cells.values()]
        )
        pages = [(document.id, page, start) for page, start in enumerate(document.pages, 1)]
        database.executemany("REPLACE INTO pages VALUES (?, ?, ?)", pages)
        _insert_snippets(database, ids.get(document.id, []), cuts)
    database.executemany(
        "INSERT OR IGNORE INTO documents (doc_id, date) VALUES (?, ?)",
        ((doc_id, first.date) for doc_id, first in firsts.items()),
    )
    database.executemany(
        "UPDATE documents SET copy_of = ?, counted = ? WHERE doc_id = ?",
        ((*copy, doc_id) for doc_id, copy in copies.items()),
    )
    _place_in_time(database, firsts, unit)


def copy_documents(database: sqlite3.Connection) -> None:
    """Take what `insert_documents` fills from the database attached as `other`. The mentions must be there."""
    headings: dict[str, str] = {}
    for (name,) in database.execute("SELECT name FROM other.document_columns ORDER BY position").fetchall():
        _heading(database, name, headings)
    columns = ", ".join(map(quoted, columns_of(database, "documents")))
    database.execute(f"INSERT INTO main.documents SELECT {columns} FROM other.documents")
    for table in ("periods", "pages", "evidence", "snippets"):
        # With a star SQLite copies whole records, but the user may have added a column.
        is_ours = columns_of(database, table, schema="other") == own_columns()[table]
        columns = "*" if is_ours else ", ".join(own_columns()[table])
        database.execute(f"INSERT INTO main.{table} SELECT {columns} FROM other.{table}")
    database.execute("INSERT INTO main.metadata SELECT key, value FROM other.metadata WHERE key = 'period'")
    database.execute(
        """DELETE FROM main.snippets WHERE mention_id IN (
            SELECT mention_id FROM other.mentions AS old LEFT JOIN main.mentions AS new USING (mention_id)
            WHERE (old.doc_id, old.start, old."end") IS NOT (new.doc_id, new.start, new."end"))"""
    )


def insert_missing_snippets(database: sqlite3.Connection, texts: Mapping[str, str], *, first: int = 0) -> None:
    query = f"""SELECT doc_id, mention_id, start, "end" FROM mentions NOT INDEXED
        WHERE mention_id >= {first:d} AND mention_id NOT IN (SELECT mention_id FROM snippets) ORDER BY doc_id"""
    for doc_id, rows in groupby(database.execute(query).fetchall() if texts else (), itemgetter(0)):
        if text := texts.get(doc_id):
            found = list(rows)
            _insert_snippets(
                database, [row[1] for row in found], _snippets((text, [at for row in found for at in row[2:]]))
            )


def _snippets(document: tuple[str, list[int]]) -> list[Snippet]:
    """Those of a text, given the start and the end of each of its mentions in turn."""
    text, offsets = document
    view = mend(text if offsets else "")
    return [cut_snippet(view, start, end) for start, end in zip(offsets[::2], offsets[1::2], strict=True)]


def _insert_snippets(database: sqlite3.Connection, mention_ids: list[int], snippets: list[Snippet]) -> None:
    rows = ((mention_id, *snippet) for mention_id, snippet in zip(mention_ids, snippets, strict=True))
    database.executemany("REPLACE INTO snippets VALUES (?, ?, ?, ?)", rows)


def _user_cells(database: sqlite3.Connection, columns: Mapping[str, str], headings: dict[str, str]) -> dict[str, str]:
    """Each value by its quoted column, which `documents` and `headings` gain when it is first seen."""
    cells, surplus = {}, {}
    for name, value in columns.items():
        if name == "url":
            cells[name] = value
        elif name in headings or len(headings) < MOST_COLUMNS:
            cells[quoted(_heading(database, name, headings))] = value
        else:
            surplus[name] = value
    return cells | ({quoted(_heading(database, "more_columns", headings)): json.dumps(surplus)} if surplus else {})


def _heading(database: sqlite3.Connection, name: str, headings: dict[str, str]) -> str:
    if name not in headings:
        # A name that any table has would make that column ambiguous in a join.
        taken = chain(*own_columns().values(), headings.values())
        (headings[name],) = free_headings([name], taken=taken, ending="_column")
        database.execute(f"ALTER TABLE documents ADD COLUMN {quoted(headings[name])} TEXT")
        database.execute("INSERT INTO document_columns VALUES (?, ?, ?)", [len(headings) - 1, name, headings[name]])
    return headings[name]


def _place_in_time(database: sqlite3.Connection, firsts: Mapping[str, Mention], unit: str | None) -> None:
    """Give each document its period and epoch. The numbers of parts serve where more documents have those."""
    rows = database.execute("SELECT doc_id, date, sequence, counted FROM documents ORDER BY rowid").fetchall()
    stray = stray_dates(date for _, date, _, counted in rows if date and counted)
    dates = {doc_id: date for doc_id, date, _, _ in rows if date and date not in stray}
    uncounted = {doc_id for doc_id, _, _, counted in rows if not counted}
    numbers = {doc_id: number for doc_id, _, number, _ in rows if number is not None}
    periods: dict[str, Period]
    if len(numbers) > len(dates) + len(stray):
        unit, parts = PART, numbered_periods(numbers.values())
        periods = {doc_id: parts[number] for doc_id, number in numbers.items()}
    else:
        unit = unit or choose_unit({date for doc_id, date in dates.items() if doc_id not in uncounted})
        calendar = {date: period_of(date, unit) for date in set(dates.values())}
        periods = {doc_id: calendar[date] for doc_id, date in dates.items()}
    sizes = Counter(period for doc_id, period in periods.items() if doc_id not in uncounted)
    labels = {doc_id: period.label for doc_id, period in periods.items() if period in sizes}
    epoch_on = _epoch_finder(firsts.values())
    places = [
        (labels.get(doc_id), firsts[doc_id].epoch if doc_id in firsts else epoch_on(date), date in stray, doc_id)
        for doc_id, date, _, _ in rows
    ]
    database.executemany("INSERT INTO periods VALUES (?, ?, ?, ?)", sorted((*key, n) for key, n in sizes.items()))
    database.executemany("UPDATE documents SET period = ?, epoch = ?, stray_date = ? WHERE doc_id = ?", places)
    write_metadata(database, period=unit)


def _epoch_finder(mentions: Iterable[Mention]) -> Callable[[str | None], int | None]:
    """Only mentions carry an epoch, so a document without one takes that of the last mention before it."""
    epochs = {mention.date: mention.epoch for mention in mentions if mention.date and mention.epoch is not None}
    dates = sorted(epochs)
    return lambda date: epochs[dates[max(bisect_right(dates, date) - 1, 0)]] if date and dates else None
