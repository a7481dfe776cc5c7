from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.mention import Mention
from pipeline.epochs import bucket


def epochs_of(dates, **options):
    mentions = [Mention(str(number), 0, 5, "Quill", date) for number, date in enumerate(dates)]
    return [mention.epoch for mention in bucket(lambda: mentions, **options)[0]]


def test_five_equal_epochs_despite_a_mistyped_year():
    dates = ["1008-01-01", *(f"2008-03-{day:02}" for day in range(1, 20))]
    assert Counter(epochs_of(dates)) == dict.fromkeys(range(5), 4)


def test_calendar_periods_skip_empty_ones():
    assert epochs_of(["2008-09-30", "2008-01-31", None, "2008-01-01", "2008-02-01"], epochs="month") == [
        2,
        0,
        None,
        0,
        1,
    ]


def test_the_summary_gives_each_epochs_dates():
    mentions = [Mention("a", 0, 5, "Quill", date) for date in ("2008-01-01", "2008-05-05", "2009-01-01", None)]
    assert bucket(lambda: mentions, epochs="year")[1] == {
        "epochs": 2,
        "undated mentions": 1,
        "dates": ["2008-01-01 to 2008-05-05", "2009-01-01 to 2009-01-01"],
    }


@settings(derandomize=True)
@given(st.lists(st.none() | st.integers(1, 9).map("2008-01-0{}".format)), st.integers(1, 7))
def test_epochs_are_as_many_as_the_days_allow_and_in_order(dates, count):
    epochs = epochs_of(dates, epochs=count)
    assert [epoch is None for epoch in epochs] == [date is None for date in dates]
    days = sorted({(date, epoch) for date, epoch in zip(dates, epochs, strict=True) if date})
    assert len(days) == len(set(dates) - {None})
    assert [epoch for _, epoch in days] == sorted(epoch for _, epoch in days)
    assert set(epochs) - {None} == set(range(min(count, len(days))))
