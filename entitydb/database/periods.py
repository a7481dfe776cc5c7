"""The calendar periods by which prominence is counted."""

from calendar import monthrange
from collections.abc import Collection
from datetime import date, timedelta
from typing import NamedTuple

from entitydb.errors import EntityDBError

UNITS = ("day", "week", "month", "quarter", "year")


class Period(NamedTuple):
    label: str
    first_date: str
    last_date: str


def choose_unit(dates: Collection[str]) -> str:
    """Months, unless they would be too few or too many to chart.

    Only periods that hold a date are counted, so one mistyped year does not coarsen the rest.
    """
    months = len({day[:7] for day in dates})
    if months > 120:
        return "year"
    if months > 3:
        return "month"
    return "week" if len(set(dates)) > 31 else "day"


def period_of(iso_date: str, unit: str) -> Period:
    try:
        day = date.fromisoformat(iso_date)
    except ValueError:
        raise EntityDBError(f"{iso_date!r} is not a date. Write dates as YYYY-MM-DD, or leave them out.") from None
    match unit:
        case "day":
            return Period(str(day), str(day), str(day))
        case "week":
            year, week, weekday = day.isocalendar()
            monday = day - timedelta(weekday - 1)
            sunday = monday + min(timedelta(6), date.max - monday)
            return Period(f"{year:04}-W{week:02}", str(monday), str(sunday))
        case "month":
            return _months(f"{day.year:04}-{day.month:02}", day.year, day.month, day.month)
        case "quarter":
            quarter = (day.month + 2) // 3
            return _months(f"{day.year:04}-Q{quarter}", day.year, 3 * quarter - 2, 3 * quarter)
        case "year":
            return _months(f"{day.year:04}", day.year, 1, 12)
    raise EntityDBError(f"There is no period called {unit!r}. Choose one of {', '.join(UNITS)}.")


def _months(label: str, year: int, first: int, last: int) -> Period:
    return Period(label, str(date(year, first, 1)), str(date(year, last, monthrange(year, last)[1])))
