from datetime import date, timedelta

import pytest

from entitydb.database.periods import choose_unit, period_of, stray_dates


def days(count):
    return [str(date(2008, 1, 1) + timedelta(number)) for number in range(count)]


@pytest.mark.parametrize(("count", "unit"), [(0, "day"), (20, "day"), (70, "week"), (366, "month"), (5000, "year")])
def test_the_unit_suits_the_span(count, unit):
    assert choose_unit(days(count)) == unit


def test_one_stray_date_does_not_coarsen_the_unit():
    assert choose_unit([*days(366), "1970-01-01"]) == "month"


@pytest.mark.parametrize(
    ("day", "unit", "period"),
    [
        ("2008-02-14", "month", ("2008-02", "2008-02-01", "2008-02-29")),
        ("2008-12-30", "week", ("2009-W01", "2008-12-29", "2009-01-04")),
        ("2008-06-30", "quarter", ("2008-Q2", "2008-04-01", "2008-06-30")),
        ("2008-06-30", "year", ("2008", "2008-01-01", "2008-12-31")),
    ],
)
def test_periods_follow_the_calendar(day, unit, period):
    assert period_of(day, unit) == period


def test_only_a_few_dates_far_from_the_rest_are_stray():
    assert stray_dates([*days(100), "1970-01-01", "1970-01-02", "2090-01-01"]) == {
        "1970-01-01",
        "1970-01-02",
        "2090-01-01",
    }
    assert not stray_dates([*days(100), "2007-03-01"])
    assert not stray_dates([*days(100), *["1970-01-01"] * 20])
