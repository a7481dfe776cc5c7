import pytest

from corpora.errors import InputError


@pytest.fixture
def dates(write, read):
    def dates(*cells, **options):
        rows = "".join(f'"{cell}",x\n' for cell in cells)
        return [document.date for document in read(write("a.csv", "date,text\n" + rows), **options)]

    return dates


SPELLINGS = (
    "2008-03-25|2008-03-25T23:59:00-08:00|2008/3/25|2008.03.25|20080325|20080325101500|200803251015|25/03/2008|3/25/08"
    "|25.03.2008|25. 3. 2008|3-25-2008 10:15 PM|25 March 2008|March 25th, 2008|25-Mar-08|Tue, 25 Mar 2008 23:00:00 EST"
    "|Tue Mar 25 10:00:00 +0000 2008|Mar 25, 2008 10:06 am|39532|39532.75|1206446400|1206446400000| 2008-03-25 "
    "|2008年3月25日|March 25, 2008 Tuesday, Late Edition"
)


@pytest.mark.parametrize("cell", SPELLINGS.split("|"))
def test_spellings_of_one_day(dates, cell):
    assert dates(cell) == ["2008-03-25"]


def test_a_year_or_a_month_stands_for_its_first_day(dates):
    assert dates("1851", "2008-03", "March 2008", "03/2008") == ["1851-01-01", *["2008-03-01"] * 3]


def test_two_digit_years_lie_in_the_past(dates):
    assert dates("25/12/68", "25-Dec-68") == ["1968-12-25"] * 2


def test_unknown_dates_are_counted(dates, notes):
    assert dates("", "n/a", "NaT", "2008-01-02") == [None, None, None, "2008-01-02"]
    assert "Documents with no date: 3 of 4." in notes


def test_a_later_date_settles_the_order(dates):
    assert dates("01/02/2008", "13/02/2008") == ["2008-02-01", "2008-02-13"]
    assert dates("01/02/2008", "02/13/2008") == ["2008-01-02", "2008-02-13"]


def test_dates_that_could_all_be_either_need_the_option(dates):
    with pytest.raises(InputError, match=r"line 3.*'01/02/2008'.*--date-order day-first"):
        dates("05/05/2008", "01/02/2008", "2008-02-13")
    assert dates("01/02/2008", date_order="day-first") == ["2008-02-01"]
    assert dates("01/02/2008", date_order="month-first") == ["2008-01-02"]


def test_mixed_orders_are_named(dates):
    with pytest.raises(InputError, match="'13/02/2008' and '02/14/2008' mix"):
        dates("01/02/2008", "13/02/2008", "02/14/2008")


def test_a_date_against_the_given_order_is_refused(dates):
    with pytest.raises(InputError, match="not a month-first date"):
        dates("13/02/2008", date_order="month-first")


@pytest.mark.parametrize("cell", ["soon", "2008-02-30", "31/31/2008", "March 25", "10:15", "7", "9" * 30])
def test_what_is_no_date_is_refused_by_line(dates, cell):
    with pytest.raises(InputError, match=r"line 2.*--date-column"):
        dates(cell)


def test_year_month_and_day_columns_make_one_date(write, read):
    documents = read(write("a.csv", "Day,Month,Year,Text\n2,1,2008,x\n3,March,2008,y\n,,,z\n"))
    assert [document.date for document in documents] == ["2008-01-02", "2008-03-03", None]


@pytest.mark.parametrize(
    "cell",
    [
        *["25-MAR-08 10.06.15 AM", "10.06.15 25/03/2008", "Tues, 25 March 2008", "2008년 3월 25일"],
        *["Tue Mar 25 2008 23:00:00 GMT-0800 (Pacific Standard Time)", "Tue Mar 25 23:00:00 PST 2008"],
        *["March 25-27, 2008", "25–27 March 2008", "March 25 - April 2, 2008", "25 Mar to 2 Jan 2009"],
        *["Dienstag, 25. März 2008", "Di, 25 Mär 2008 09:10:00 +0100", "mar, 25 mar 2008", "25 de marzo de 2008"],
        *["25 марта 2008 г.", "mardi 25 mars 2008", "2008. március 25."],
    ],
)
def test_times_ranges_and_other_languages(dates, cell):
    assert dates(cell) == ["2008-03-25"]


@pytest.mark.parametrize(
    ("cells", "years"),
    [
        (["11/14/24", "3/15/27", "10/29/31"], ["1924", "1927", "1931"]),
        (["11/14/98", "3/15/03"], ["1998", "2003"]),
        (["11/14/1861", "3/15/63"], ["1861", "1863"]),
    ],
)
def test_a_files_years_of_two_digits_lie_together(dates, notes, cells, years):
    assert [day[:4] for day in dates(*cells)] == years
    assert any("two digits" in note and years[-1] in note for note in notes)
