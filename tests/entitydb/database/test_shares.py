import random

import pytest

from entitydb.database import opened, save
from entitydb.database.people import Evidence
from entitydb.database.shares import counts, shares
from entitydb.errors import EntityDBError
from entitydb.roster.index import Listed
from entitydb.roster.matching import with_roster
from entitydb.table import Entity
from tests.small_table import small_table

ROSTER = [
    Listed("v", "Orla Vennick", gender="woman", columns={"party": "Green", "source": "poll"}),
    Listed("c", "Corin Halvorne", gender="man", columns={"party": "Red", "source": "poll"}),
    Listed("z", "Tessa Zorn", columns={"party": "Blue", "source": "list"}),
]


@pytest.fixture
def path(tmp_path):
    table, documents = small_table()
    quotations = [Evidence(at, "quotation", "We won.") for at in (0, 2, 1)]
    save(with_roster(table, ROSTER), tmp_path / "table.sqlite", documents=documents, evidence=quotations)
    return tmp_path / "table.sqlite"


def cells(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_the_table_has_its_zeros_and_its_denominators(path):
    rows = counts(path, ["source", "party"], measures=["mentions"], known=True)
    assert cells(rows, "source", "party", "count", "total", "share", "documents") == [
        ("Post", "Blue", 0, 4, 0, 2),
        ("Post", "Green", 2, 4, 0.5, 2),
        ("Post", "Red", 2, 4, 0.5, 2),
        ("Herald", "Blue", 0, 5, 0, 2),
        ("Herald", "Green", 3, 5, 0.6, 2),
        ("Herald", "Red", 2, 5, 0.4, 2),
        *((None, party, 0, 0, None, 0) for party in ("Blue", "Green", "Red")),
    ]


def test_one_value_can_be_asked_for_and_keeps_its_denominator(path):
    rows = counts(path, ["source=Post", "party=green"], measures=["mentions"], known=True)
    assert cells(rows, "source", "party", "count", "total") == [("Post", "Green", 2, 4)]
    with pytest.raises(EntityDBError, match=r"No party is 'Grey'.*Green"):
        counts(path, ["party=Grey"])


def test_each_row_says_how_many_lack_a_value_whether_or_not_they_are_left_out(path):
    for known, total in ((True, 9), (False, 12)):
        assert cells(counts(path, ["party=Green"], measures=["mentions"], known=known), "total", "unknown") == [
            (total, 3)
        ]


def test_each_measure_counts_its_own_thing(path):
    rows = counts(path, "Gender", measures=["mentions", "named", "quoted", "quotations"])
    women = [row for row in rows if row["gender"] == "woman"]
    assert cells(women, "count", "total") == [(5, 12), (3, 9), (1, 2), (2, 3)]


def test_people_who_are_never_named_are_counted_as_zero(path):
    rows = counts(path, ["name"], measures=["named"])
    assert cells(rows, "name", "roster_id", "count")[-1] == ("Tessa Zorn", "z", 0)


def test_with_no_column_of_people_the_share_is_of_all_documents(path):
    rows = counts(path, ["month"], measures=["mentions"])
    assert cells(rows, "month", "count", "total")[:2] == [("2008-01", 3, 12), ("2008-02", 3, 12)]


def test_a_filter_and_a_column_that_both_sides_have(path):
    with opened(path) as database:
        rows = list(shares(database, ["source", "roster_source"], measures=["named"], known=True, numbers={1}))
    assert cells(rows, "source", "roster_source", "count") == [("Herald", "list", 0), ("Herald", "poll", 2)]


def test_an_unknown_column_is_refused_with_the_known_ones(path):
    with pytest.raises(EntityDBError, match=r"no column 'outlet'.*source.*party"):
        counts(path, ["outlet"])


def first_person(tmp_path, texts, sources="s"):
    marked = [(str(at), None, sources[at % len(sources)], text) for at, text in enumerate(texts)]
    table, documents = small_table(marked, [Entity(1, "A", {}), Entity(2, "B", {})])
    save(table, tmp_path / "table.sqlite", documents=documents)
    return counts(tmp_path / "table.sqlite", ["source", "name"], measures=["mentions"])[::2]


def test_names_that_cluster_in_documents_and_doubtful_links_widen_the_interval(tmp_path):
    def width(texts):
        [row] = first_person(tmp_path, texts)
        return row["high"] - row["low"]

    even = width(["[A|1] [B|2] " * 5] * 40)
    assert width(["[A|1] " * 10, "[B|2] " * 10] * 20) > 2.5 * even
    assert width(["[A|1|0.8|2] [B|2] " * 5] * 40) == pytest.approx(even + 0.1, abs=0.001)
    assert width(["[A|1] [B|2] " * 200]) > 0.85


def test_the_intervals_cover_and_only_a_real_difference_is_called_one(tmp_path):
    draw = random.Random(0)
    leans = [draw.betavariate(0.5, 1.5) for _ in range(6000)]
    texts = ["".join(draw.choices(["[A|1]", "[B|2]"], [p, 1 - p], k=draw.randint(1, 9))) for p in leans]
    rows = first_person(tmp_path, texts, [f"{at:03}" for at in range(300)])
    assert 0.93 <= sum(row["low"] <= 0.25 <= row["high"] for row in rows) / len(rows) < 1
    assert sum(row["versus_rest"] != "unclear" for row in rows) / len(rows) <= 0.07
    apart = first_person(tmp_path, ["[A|1] [A|1] [B|2]", "[B|2] [B|2] [A|1]"] * 40, "st")
    assert cells(apart, "versus_rest") == [("higher",), ("lower",)]
