"""The periods by which prominence is counted: those of the calendar, or numbered parts where there are no dates."""

from calendar import monthrange
from collections.abc import Collection, Iterable
from datetime import date, timedelta
from typing import NamedTuple

from entitydb.errors import EntityDBError

UNITS = ("day", "week", "month", "quarter", "year")
PART = "part"
_MOST_PERIODS = 120
_STRAY_SHARE = 0.05


class Period(NamedTuple):
    label: str
    first_date: str | None = None
    last_date: str | None = None


def choose_unit(dates: Collection[str]) -> str:
    """Months, unless they would be too few or too many to chart.

    Only periods that hold a date are counted, so one mistyped year does not coarsen the rest.
    """
    months = len({day[:7] for day in dates})
    if months > _MOST_PERIODS:
        return "year"
    if months > 3:
        return "month"
    return "week" if len(set(dates)) > 31 else "day"


def stray_dates(dates: Iterable[str]) -> set[str]:
    """The few dates at either end that lie further from the bulk than it is long, and by more than a year."""
    days = sorted(dates)
    few = int(len(days) * _STRAY_SHARE)
    if not few:
        return set()
    numbers = [_day(day).toordinal() for day in days]
    gap = max(numbers[-1 - few] - numbers[few], 366)
    first = max((at for at in range(1, few + 1) if numbers[at] - numbers[at - 1] > gap), default=0)
    last = min((at for at in range(-few, 0) if numbers[at] - numbers[at - 1] > gap), default=len(days))
    return {*days[:first], *days[last:]}


def numbered_periods(numbers: Collection[int]) -> dict[int, Period]:
    """A period for each number or, where those would be too many to chart, for each ten, hundred and so on."""
    step = 1
    while len({number // step for number in numbers}) > _MOST_PERIODS:
        step *= 10
    width = len(str(max(numbers)))
    starts = {number: number - number % step for number in numbers}
    return {
        number: Period(f"{start:0{width}}" + (f"-{start + step - 1:0{width}}" if step > 1 else ""))
        for number, start in starts.items()
    }


def period_of(iso_date: str, unit: str) -> Period:
    day = _day(iso_date)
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


def _day(iso_date: str) -> date:
    try:
        return date.fromisoformat(iso_date)
    except ValueError:
        raise EntityDBError(f"{iso_date!r} is not a date. Write dates as YYYY-MM-DD, or leave them out.") from None


def _months(label: str, year: int, first: int, last: int) -> Period:
    return Period(label, str(date(year, first, 1)), str(date(year, last, monthrange(year, last)[1])))
