"""Tables whose date is spread over their columns, and files whose date is in their name."""

import re
from collections.abc import Callable, Mapping, Sequence
from datetime import date, timedelta
from typing import Any

from corpora.readers.columns import column_named, plain_name
from corpora.readers.record import as_text

DateCell = Callable[[Mapping[str, Any]], object]

_CMU_COLUMNS = {"documents", "docname", "day", "blog"}
_DATE_IN_PATH = re.compile(r"(?<!\d)([12]\d{3})([-_./]?)(0[1-9]|1[0-2])\2(0[1-9]|[12]\d|3[01])(?!\d)")


def usual_date(column: str, names: Sequence[str]) -> tuple[str, DateCell]:
    """How to get a record's date from the column that looked like one, and a description for the user."""
    if plain_name(column) == "day" and set(map(plain_name, names)) >= _CMU_COLUMNS:
        return f"{column!r} (days of 2008)", lambda fields: _day_of_2008(as_text(fields[column]).strip())
    parts = [name for part in ("year", "month", "day") if (name := column_named(part, names))]
    if column in parts and [plain_name(name) for name in parts[:2]] == ["year", "month"]:
        return " + ".join(map(repr, parts)), lambda fields: _joined([as_text(fields[name]).strip() for name in parts])
    return repr(column), lambda fields: fields[column]


def date_in_path(path: str) -> str | None:
    """As in `2008-01-03-caucus.md` and `2008/01/03/caucus.html`."""
    for match in reversed(list(_DATE_IN_PATH.finditer(path))):
        try:
            day = date(int(match[1]), int(match[3]), int(match[4]))
        except ValueError:
            continue
        if match[2] or 1800 <= day.year <= date.today().year:  # eight bare digits may be a serial number
            return day.isoformat()
    return None


def _day_of_2008(day: str) -> object:
    return (
        date(2007, 12, 31) + timedelta(days=int(day)) if re.fullmatch(r"\d{1,3}", day) and 1 <= int(day) <= 366 else day
    )


def _joined(parts: list[str]) -> str:
    return "/".join(filter(None, parts))
