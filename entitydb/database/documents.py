"""Storing the documents: their place in time, and the text around their mentions."""

import sqlite3
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from entitydb.database.periods import choose_unit, period_of
from entitydb.database.text import cut_snippet
from entitydb.mention import Mention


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


def insert_documents(
    database: sqlite3.Connection, mentions: Sequence[Mention], documents: Iterable[DocumentLike], unit: str | None
) -> str:
    """Fill `documents`, `snippets` and `periods`, and return the periods' unit.

    A document that is not given is known from its first mention.
    """
    mention_ids: dict[str, list[int]] = defaultdict(list)
    for mention_id, mention in enumerate(mentions):
        mention_ids[mention.doc_id].append(mention_id)
    firsts = {doc_id: mentions[ids[0]] for doc_id, ids in mention_ids.items()}

    details: dict[str, tuple[str | None, str | None, str | None]] = {}
    for document in documents:
        details[document.id] = (document.date, document.source or None, document.title or None)
        database.executemany(
            "INSERT INTO snippets VALUES (?, ?, ?, ?)",
            [
                (index, *cut_snippet(document.text, mentions[index].start, mentions[index].end))
                for index in mention_ids.get(document.id, ())
            ],
        )
    for doc_id, first in firsts.items():
        details.setdefault(doc_id, (first.date, None, None))

    dates = Counter(date for date, _, _ in details.values() if date)
    unit = unit or choose_unit(dates)
    labels = _insert_periods(database, dates, unit)
    epoch_on = _epoch_finder(firsts.values())
    database.executemany(
        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)",
        (
            (
                doc_id,
                date,
                source,
                title,
                labels.get(date),
                firsts[doc_id].epoch if doc_id in firsts else epoch_on(date),
            )
            for doc_id, (date, source, title) in details.items()
        ),
    )
    return unit


def _insert_periods(database: sqlite3.Connection, dates: Counter[str], unit: str) -> dict[str | None, str]:
    periods = {date: period_of(date, unit) for date in dates}
    sizes = Counter(periods[date] for date in dates.elements())
    database.executemany("INSERT INTO periods VALUES (?, ?, ?, ?)", sorted((*key, n) for key, n in sizes.items()))
    return {date: period.label for date, period in periods.items()}


def _epoch_finder(mentions: Iterable[Mention]) -> Callable[[str | None], int | None]:
    """Only mentions carry an epoch, so a document without one takes that of the last mention before it."""
    epochs = {mention.date: mention.epoch for mention in mentions if mention.date and mention.epoch is not None}
    dates = sorted(epochs)
    return lambda date: epochs[dates[max(bisect_right(dates, date) - 1, 0)]] if date and dates else None
