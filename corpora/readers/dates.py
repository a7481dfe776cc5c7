"""Dates as people write them, turned into YYYY-MM-DD. The day is kept as written, whatever the time zone."""

import re
from collections.abc import Callable, Iterable
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpora.errors import Notes, OptionError, quoted
from corpora.options import DATE_ORDERS

_UNKNOWN = re.compile(r"|[-–—?]+|#?n/?a|na[nt]|null|none|unknown|undated|n\.? ?d\.?|\\n|0000-00-00.*", re.IGNORECASE)
_ISO = re.compile(r"[12]\d{3}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])(?!\d)", re.ASCII)
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d{1,2})([-/.] ?| )(\d{1,2})\2(\d{4}|\d\d)(?![\d:])")
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
_IN_PATH = re.compile(r"(?<!\d)([12]\d{3})([-_./]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")

_WORD, _ORDINAL, _TO = r"[^\W\d_]{3,}", r"(?:st|nd|rd|th|er|[.º°])?", r" ?(?:[-–—/&]|to|and) ?"
_DAY = rf"(?<![\d:.])(?P<day>\d\d?){_ORDINAL}"
_YEAR = r"'?(?P<year>\d{4}|\d\d(?![\d:]))(?!\d)"
_TIME = r"\d\d?:\d\d[\d:.]* (?:[-+A-Z]\S+ )?"
# Both are searched for, since archives add the weekday, the time and the edition. A range gives its first day.
_IN_WORDS = (
    re.compile(
        rf"{_DAY}(?:{_TO}\d\d?{_ORDINAL})?[ /-]*(?:de |of )?(?P<month>{_WORD})\.?"
        rf"(?:{_TO}\d\d?{_ORDINAL} (?P<last>{_WORD})\.?)?,?[ /-]*(?:de )?{_YEAR}"
    ),
    re.compile(
        rf"(?<![^\W\d_])(?P<month>{_WORD})\.?[ /-]*{_DAY}"
        rf"(?:{_TO}(?:(?P<last>{_WORD})\.? )?\d\d?{_ORDINAL})?[, /-]+(?:{_TIME})?{_YEAR}"
    ),
)
_ENGLISH = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_ENGLISH.split(), 1) for size in (3, 4, 9)}
_EXCEL_EPOCH, _UNIX_EPOCH = date(1899, 12, 30), date(1970, 1, 1)


class _Day(NamedTuple):
    """A year of two digits stands in the 2000s until its column has settled the century."""

    day: date
    two_digits: bool = False


class DateColumn:
    """Reads one column's dates. The first that could be read two ways makes it look through all the `cells`."""

    def __init__(self, cells: Callable[[], Iterable[str]], *, order: str | None, notes: Notes) -> None:
        if order not in (None, *DATE_ORDERS):
            raise OptionError(f"There is no date order {quoted(order)}. Choose {' or '.join(DATE_ORDERS)}.")
        self._cells, self._order, self._notes = cells, order, notes

    def read(self, cell: str, place: object) -> str | None:
        if _ISO.match(cell):  # the usual case, where every month has the day
            return cell[:10]
        if _UNKNOWN.fullmatch(text := cell.strip()):
            return None
        readings = {order: day for order, day in _readings(text).items() if self._order in (None, order)}
        if not readings:
            raise OptionError(
                f"{place}: {quoted(text)} is not a {self._order or 'known'} date. Write it as YYYY-MM-DD, "
                "leave it empty, or name another column with --date-column ('' for none)."
            )
        if len(set(readings.values())) > 1:
            readings = {order: readings[order] for order in self._orders(text, place)}
        day, two_digits = next(iter(readings.values()))
        if two_digits:
            year = self._last_year - (self._last_year - day.year) % 100
            return (day.replace(year=year, day=1) + timedelta(days=day.day - 1)).isoformat()
        return day.isoformat()

    def _orders(self, text: str, place: object) -> Iterable[str]:
        examples = self._survey[0]
        if len(examples) == 1:
            return examples
        problem = f"{place}: the date {quoted(text)} is ambiguous, as it could be day-first or month-first"
        if examples:
            shown = " and ".join(map(quoted, examples.values()))
            raise OptionError(f"{problem}, and the dates {shown} mix both orders. Write them as YYYY-MM-DD.")
        raise OptionError(f"{problem}. Give --date-order day-first or --date-order month-first.")

    @cached_property
    def _survey(self) -> tuple[dict[str, str], set[int], set[int]]:
        """For each order, a date that can be read in that order only. Then the years of two digits, and of four."""
        examples: dict[str, str] = {}
        short: set[int] = set()
        full: set[int] = set()
        for text in map(str.strip, self._cells()):
            readings = {} if _UNKNOWN.fullmatch(text) else _readings(text)
            for order, (day, two_digits) in readings.items():
                (short if two_digits else full).add(day.year)
                if len(readings) == 1:
                    examples.setdefault(order, text)
        return examples, short, full

    @cached_property
    def _last_year(self) -> int:
        """The years of two digits lie as close as they can to the years of four, or else to each other."""
        _, short, full = self._survey
        last = date.today().year + 1
        if full:
            last = min(last, (min(full) + max(full)) // 2 + 50)
        else:
            before_gap = max(sorted(short), key=lambda year: min((other - year - 1) % 100 for other in short))
            last -= (last - before_gap) % 100
        years = sorted(last - (last - year) % 100 for year in short)
        self._notes.say(
            f"Years of two digits are read as {years[0]} to {years[-1]}. Write them in full to change that."
        )
        return last


def is_date(text: str) -> bool:
    return not _UNKNOWN.fullmatch(text) and bool(_readings(text))


def date_in_path(path: str) -> str | None:
    """As in `2008-01-03-caucus.md` and `2008/01/03/caucus.html`."""
    for match in reversed(list(_IN_PATH.finditer(path))):
        try:
            day = date(int(match[1]), int(match[3]), int(match[4]))
        except ValueError:
            continue
        if match[2] or 1800 <= day.year <= date.today().year:  # eight bare digits may be a serial number
            return day.isoformat()
    return None


@lru_cache(maxsize=2**12)
def _readings(text: str) -> dict[str, _Day]:
    """The day that `text` names under each order that can read it."""
    text = " ".join(text.split())
    try:
        if len(text) > 150:
            return {}
        if numeric := _YEAR_FIRST.match(text):
            return dict.fromkeys(DATE_ORDERS, _Day(date(*map(int, numeric.groups()))))
        if number := _NUMBER.fullmatch(text):
            return dict.fromkeys(DATE_ORDERS, _Day(_from_number(number[1], whole=number[1] == text)))
        if day := _from_words(text):
            return dict.fromkeys(DATE_ORDERS, day)
    except (ValueError, ArithmeticError):
        return {}
    # A time may be written with dots, as in 10.06.15, so a year of four digits is the better sign.
    if numeric := max(_YEAR_LAST.finditer(text), key=lambda match: len(match[4]), default=None):
        return _from_digits(int(numeric[1]), int(numeric[3]), numeric[4])
    other = _parsed(text, parts=["month", "year"]) if re.search(r"\d{4}", text) else None
    return dict.fromkeys(DATE_ORDERS, _Day(other)) if other else {}


def _day(year: str, month: int, day: int) -> _Day:
    return _Day(date(int(year) + 2000 * (len(year) == 2), month, day), len(year) == 2)


def _from_digits(first: int, second: int, year: str) -> dict[str, _Day]:
    readings = {}
    for order, (day, month) in zip(DATE_ORDERS, [(first, second), (second, first)], strict=True):
        try:
            readings[order] = _day(year, month, day)
        except ValueError:
            continue
    return readings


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


def _from_words(text: str) -> _Day | None:
    """dateparser takes milliseconds over a whole date and misreads ranges, so it is asked once for each month."""
    matches = [match for pattern in _IN_WORDS if (match := pattern.search(text))]
    for match in sorted(matches, key=lambda match: (-len(match["year"]), match.start())):
        if month := _month(match["month"].lower()):
            day, two_digits = _day(match["year"], month, int(match["day"]))
            into_new_year = match["last"] and (_month(match["last"].lower()) or month) < month
            return _Day(day.replace(year=day.year - 1) if into_new_year else day, two_digits)
    return None


@lru_cache(maxsize=2**12)
def _month(word: str) -> int | None:
    if word in _MONTHS:
        return _MONTHS[word]
    day = _parsed(f"15 {word} 2001", parts=["day", "month", "year"])
    return day.month if day and (day.year, day.day) == (2001, 15) else None


def _parsed(text: str, *, parts: list[str]) -> date | None:
    import dateparser

    settings = {"PARSERS": ["absolute-time"], "REQUIRE_PARTS": parts, "PREFER_DAY_OF_MONTH": "first"}
    moment = dateparser.parse(text, settings=settings)  # type: ignore[arg-type]
    return moment.date() if moment and str(moment.year) in text else None
