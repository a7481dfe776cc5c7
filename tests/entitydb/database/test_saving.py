import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.database import load, save
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.table import Entity, Link, PossibleMatch, Table
from tests.small_table import small_table

TEXT = st.text(max_size=8)
PROBABILITY = st.floats(0, 1)
COLUMN = TEXT | st.sampled_from(["name", "Name", "name_field", "mentions", "period", 'a"); DROP TABLE entities; --'])


@st.composite
def tables(draw):
    columns = draw(st.lists(COLUMN, max_size=4, unique=True))
    ids = draw(st.lists(st.integers(0, 99), max_size=5, unique=True))
    fields = st.fixed_dictionaries({}, optional=dict.fromkeys(columns, TEXT))
    entity_id = st.sampled_from([None, *ids])
    offset, level = st.integers(0, 10**9), st.sampled_from(["NAM", "NOM", "PRO"])
    date, epoch = st.none() | st.dates().map(str), st.none() | st.integers(0, 4)
    mention = st.builds(Mention, TEXT | st.just("007"), offset, offset, TEXT, date, epoch, TEXT, level)
    match = st.builds(PossibleMatch, st.sampled_from(ids), st.sampled_from(ids), PROBABILITY) if ids else None
    return Table(
        tuple(columns),
        [Entity(number, draw(TEXT), draw(fields)) for number in ids],
        draw(st.lists(st.builds(Link, mention, entity_id, PROBABILITY, entity_id), max_size=8)),
        draw(st.integers(100, 200)),
        draw(st.lists(match, max_size=3)) if ids else [],
        draw(st.dictionaries(TEXT, st.lists(st.floats(allow_nan=False), max_size=2) | TEXT, max_size=2)),
    )


@settings(max_examples=80, derandomize=True, deadline=None)
@given(tables())
def test_saving_and_loading_changes_nothing(tmp_path_factory, table):
    path = tmp_path_factory.getbasetemp() / "any.sqlite"
    save(table, path)
    first = path.read_bytes()
    loaded = load(path)
    save(loaded, path)
    assert loaded == table
    assert path.read_bytes() == first


def test_the_stored_file_of_format_1_opens():
    table = load(Path(__file__).with_name("format-1.sqlite"))
    assert table.entities[1] == Entity(1, "Orla Vennick", {"given": "Orla", "surname": "Vennick", "title": "Sen."})
    assert table.links[10] == Link(Mention("e", 0, 8, "Halvorne", "2008-05-30", 1), 2, 0.55, 3)
    assert (len(table.links), table.next_id, table.possible_matches) == (14, 7, [(3, 5, 0.25)])


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    save(small_table()[0], tmp_path / "table")
    with closing(sqlite3.connect(tmp_path / "table")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(EntityDBError, match=r"format 99.*Upgrade"):
        load(tmp_path / "table")


@pytest.mark.parametrize(("kept", "message"), [(0, "not a table"), (50, "not a table"), (20_000, "damaged")])
def test_a_truncated_file_is_named(tmp_path, kept, message):
    path = tmp_path / "table"
    save(small_table()[0], path)
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(EntityDBError, match=message):
        load(path)


def test_loading_from_an_empty_folder_creates_nothing(tmp_path):
    with pytest.raises(EntityDBError, match="no table at"):
        load(tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_failed_save_leaves_the_earlier_file(tmp_path):
    table, _ = small_table()
    path = tmp_path / "what? #1 100%.sqlite"
    save(table, path)
    with pytest.raises(EntityDBError, match="no period called"):
        save(table, path, period="fortnight")
    assert load(path) == table
    assert list(tmp_path.iterdir()) == [path]


def test_saving_does_not_replace_another_kind_of_file(tmp_path):
    (tmp_path / "articles.csv").write_text("id,text")
    with pytest.raises(EntityDBError, match="is not a saved table"):
        save(small_table()[0], tmp_path / "articles.csv")
    assert (tmp_path / "articles.csv").read_text() == "id,text"
