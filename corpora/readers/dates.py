"""Dates as people write them, turned into YYYY-MM-DD. The day is kept as written, whatever the time zone."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, timedelta
from functools import cached_property, lru_cache

from corpora.errors import InputError, quoted
from corpora.options import DATE_ORDERS
from corpora.readers.record import Record, as_text

_UNKNOWN = re.compile(r"|[-–—?]+|#?n/?a|na[nt]|null|none|unknown|undated|n\.? ?d\.?|\\n|0000-00-00.*", re.IGNORECASE)
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")
_MONTH_DAY_YEAR = re.compile(r"[A-Za-z]{3,9}\.? \d\d?, \d{4}")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([-/.] ?| )(\d{1,2})\2(\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


class DateColumn:
    """Reads one column's dates. The first that could be read two ways makes it look through `cells` for the order."""

    def __init__(self, cells: Callable[[], Iterable[object]], *, order: str | None) -> None:
        if order not in (None, *DATE_ORDERS):
            raise InputError(f"There is no date order {quoted(order)}. Choose {' or '.join(DATE_ORDERS)}.")
        self._cells = cells
        self._order = order
        self._last: tuple[str, str | None] = "", None

    def read(self, cell: object, record: Record) -> str | None:
        text = as_text(cell).strip()
        if text != self._last[0]:  # a document's mentions follow each other, and share its date
            self._last = text, self._day(text, record)
        return self._last[1]

    def _day(self, text: str, record: Record) -> str | None:
        if _UNKNOWN.fullmatch(text):
            return None
        readings = _readings(text)
        if self._order:
            readings = {order: day for order, day in readings.items() if order == self._order}
        if not readings:
            raise InputError(
                f"{record.place}: {quoted(text)} is not a {self._order or 'known'} date. Write it as YYYY-MM-DD, "
                "leave it empty, or name another column with --date-column ('' for none)."
            )
        days = set(readings.values())
        if len(days) == 1:
            return days.pop()
        if len(self._evidence) != 1:
            raise self._ambiguous(text, record)
        return readings[next(iter(self._evidence))]

    @cached_property
    def _evidence(self) -> dict[str, str]:
        """For each order, a date that can be read in that order only."""
        evidence: dict[str, str] = {}
        for cell in self._cells():
            text = as_text(cell).strip()
            if len(readings := _readings(text)) == 1:
                evidence.setdefault(next(iter(readings)), text)
        return evidence

    def _ambiguous(self, text: str, record: Record) -> InputError:
        problem = f"{record.place}: the date {quoted(text)} is ambiguous, as it could be day-first or month-first"
        if self._evidence:
            examples = " and ".join(map(quoted, self._evidence.values()))
            return InputError(f"{problem}, and the dates {examples} mix both orders. Write them as YYYY-MM-DD.")
        return InputError(f"{problem}. Give --date-order day-first or --date-order month-first.")


@lru_cache(maxsize=2**16)
def _readings(text: str) -> dict[str, str]:
    """The day that `text` names under each order that can read it."""
    readings = {}
    for order in DATE_ORDERS:
        try:
            readings[order] = _parse(text, day_first=order == "day-first").isoformat()
        except (ValueError, ArithmeticError):
            continue
    return readings


def _parse(text: str, *, day_first: bool) -> date:
    if len(text) > 80:
        raise ValueError(text)
    if numeric := _YEAR_FIRST.match(text):
        return date(*map(int, numeric.groups()))
    if numeric := _YEAR_LAST.search(text):
        first, second, year = int(numeric[1]), int(numeric[3]), numeric[4]
        day, month = (first, second) if day_first else (second, first)
        return date(int(year) if len(year) == 4 else _latest_year(int(year)), month, day)
    if number := _NUMBER.fullmatch(text):
        return _from_number(number[1], whole=number[1] == text)
    within = _MONTH_DAY_YEAR.search(text)  # news archives add the weekday and the edition
    return _from_words(within[0] if within else text)


def _latest_year(two_digits: int) -> int:
    next_year = date.today().year + 1
    return next_year - (next_year - two_digits) % 100


def _from_number(digits: str, *, whole: bool) -> date:
    """The number of digits tells a year, a spreadsheet's serial day, YYYYMM(DD) and a Unix time apart."""
    match len(digits):
        case 4 if whole and 1000 <= int(digits) <= 2200:
            return date(int(digits), 1, 1)
        case 5:
            return _EXCEL_EPOCH + timedelta(days=int(digits))
        case 6 | 8 | 14:
            return date(int(digits[:4]), int(digits[4:6]), int(digits[6:8] or 1))
        case 12 if re.match(r"(19|20)\d\d(0[1-9]|1[0-2])", digits):
            return date.fromisoformat(digits[:8])
        case 9 | 10 | 12 | 13 | 15 | 16 | 18 | 19:
            per_second = 1000 ** ((len(digits) - 9) // 3)
            return _UNIX_EPOCH + timedelta(seconds=int(digits) // per_second)
    raise ValueError(digits)


def _from_words(text: str) -> date:
    from dateutil.parser import parse

    # The parser fills what is missing from the default, so a second default shows whether a year was written.
    day, again = (parse(text, default=datetime(year, 1, 1), ignoretz=True).date() for year in (2000, 2004))
    if day != again:
        raise ValueError(text)
    return day if str(day.year) in text else day.replace(year=_latest_year(day.year % 100))
