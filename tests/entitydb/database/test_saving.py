import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from unittest.mock import Mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.database import load, opened, save
from entitydb.database.loading import read_only_uri
from entitydb.database.saving import complete
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.table import Entity, Link, PossibleMatch, Table
from tests.small_table import small_table

TEXT = st.text(max_size=8)
PROBABILITY = st.floats(0, 1)
COLUMN = TEXT | st.sampled_from(
    ["name", "Name", "name_field", "mentions", "period", "day", "id", 'a"); DROP TABLE entities; --']
)


@st.composite
def tables(draw):
    columns = draw(st.lists(COLUMN, max_size=4, unique=True))
    ids = draw(st.lists(st.integers(0, 99), max_size=5, unique=True))
    fields = st.fixed_dictionaries({}, optional=dict.fromkeys(columns, TEXT))
    entity_id = st.sampled_from([None, *ids])
    offset, level = st.integers(0, 10**9), st.sampled_from(["NAM", "NOM", "PRO"])
    date, epoch = st.none() | st.dates().map(str), st.none() | st.integers(0, 4)
    origin, flag = st.sampled_from(["text", "title", "sender"]), st.booleans()
    details = TEXT, level, TEXT, PROBABILITY, origin, TEXT, flag, flag
    mention = st.builds(Mention, TEXT | st.just("007"), offset, offset, TEXT, date, epoch, *details)
    plain = st.dictionaries(TEXT, st.lists(st.floats(allow_nan=False), max_size=2) | TEXT, max_size=2)
    match = st.builds(PossibleMatch, st.sampled_from(ids), st.sampled_from(ids), PROBABILITY) if ids else None
    return Table(
        tuple(columns),
        [Entity(number, draw(TEXT), draw(fields), draw(PROBABILITY)) for number in ids],
        draw(st.lists(st.builds(Link, mention, entity_id, PROBABILITY, entity_id, PROBABILITY), max_size=8)),
        draw(st.integers(100, 200)),
        draw(st.lists(match, max_size=3)) if ids else [],
        draw(plain),
        draw(TEXT),
        draw(plain),
        draw(plain),
    )


@settings(max_examples=40, derandomize=True, deadline=None)
@given(tables())
def test_saving_and_loading_changes_nothing(tmp_path_factory, table):
    path = tmp_path_factory.getbasetemp() / "any.sqlite"
    save(table, path)
    first = path.read_bytes()
    loaded = load(path)
    save(loaded, path)
    assert loaded == table
    assert path.read_bytes() == first
    save(table, packed := path.with_name("packed.sqlite"), summaries=False)
    assert load(packed) == table
    packed.unlink()


def test_the_stored_file_of_format_1_opens():
    table = load(Path(__file__).with_name("format-1.sqlite"))
    assert table.entities[1] == Entity(1, "Orla Vennick", {"given": "Orla", "surname": "Vennick", "title": "Sen."})
    assert table.links[10] == Link(Mention("e", 0, 8, "Halvorne", "2008-05-30", 1), 2, 0.55, 3)
    assert (len(table.links), table.next_id, table.possible_matches) == (14, 7, [(3, 5, 0.25)])


def test_format_1_is_migrated_whole_and_left_as_it_is(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("format-1.sqlite"), tmp_path))
    diagnostics = {"model": "default", "entity_type": "ORG", "surname_first": True, "parameters": {"rate": 0.5}}
    diagnostics["row_documents"] = {"3": ["d"]}
    with closing(sqlite3.connect(path)) as old:
        old.execute("UPDATE metadata SET value = ? WHERE key = 'diagnostics'", [json.dumps(diagnostics)])
        old.executescript("""ALTER TABLE entities RENAME given TO received; ALTER TABLE documents ADD mine;
            CREATE TABLE roster AS SELECT 'Green' AS party;
            UPDATE fields SET name = 'received', heading = 'received' WHERE name = 'given'""")
        queries = [f"SELECT * FROM {name}" for name in ("concordance", "prominence", "co_mentions", "epochs")]
        answers = [sorted(old.execute(query), key=str) for query in queries]
    before = path.read_bytes()
    with opened(path) as database:
        assert [sorted(database.execute(query), key=str) for query in queries] == answers
    table = load(path)
    assert (table.entity_type, table.history) == ("ORG", {"row_documents": {"3": ["d"]}})
    assert table.parameters == {"rate": 0.5, "surname_first": True}
    assert table.entities[1].fields["received"] == "Orla"
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("path", "uri"),
    [("//server/share/a b", "file:////server/share/a%20b?mode=ro"), ("C:/Zoë?", "file:///C:/Zo%C3%AB%3F?mode=ro")],
)
def test_a_windows_path_names_no_host(path, uri):
    assert read_only_uri(PureWindowsPath(path)) == uri


def test_completing_a_table_equals_saving_it_with_its_documents(tmp_path):
    table, documents = small_table()
    documents[0] = documents[0]._replace(columns={"name": "x", "url": "y"}, pages=(0, 20))
    save(replace(table, links=table.links[1:-2]), tmp_path / "like", documents=documents)
    texts = {each.id: each.text for each in documents}
    complete(table, tmp_path / "completed", like=tmp_path / "like", texts=texts)
    save(table, tmp_path / "saved", documents=documents)
    with opened(tmp_path / "completed") as completed, opened(tmp_path / "saved") as saved:
        assert sorted(completed.iterdump()) == sorted(saved.iterdump())


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_saving_over_an_open_database_keeps_what_its_user_made(tmp_path, journal):
    table, _ = small_table()
    save(table, path := tmp_path / "table")
    with closing(sqlite3.connect(path)) as user:
        user.executescript(f"""PRAGMA journal_mode = {journal}; CREATE TABLE notes AS SELECT 1 AS entity_id, 'mine';
            CREATE VIEW noted AS SELECT name FROM notes JOIN entities USING (entity_id);
            CREATE INDEX by_text ON mentions (text)""")
        table.entities[1] = table.entities[1]._replace(name="The Mayor")
        save(table, path)
        assert user.execute("SELECT * FROM noted").fetchall() == [("The Mayor",)]
        assert user.execute("SELECT count(*) FROM mentions INDEXED BY by_text WHERE text = 'she'").fetchone() == (1,)
        assert user.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    assert load(path) == table


def test_a_database_that_windows_will_not_replace_is_changed_in_place(tmp_path, monkeypatch):
    table, _ = small_table()
    save(replace(table, next_id=99), path := tmp_path / "table")
    monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError))
    save(table, path)
    assert load(path) == table


def test_a_locked_database_is_not_called_damaged(tmp_path, monkeypatch):
    table, _ = small_table()
    save(table, path := tmp_path / "table")
    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
    with closing(sqlite3.connect(path)) as user:
        user.execute("BEGIN EXCLUSIVE")
        for action in (partial(load, path), partial(save, table, path)):
            with pytest.raises(EntityDBError, match="locked by another program"):
                action()
        user.executescript("BEGIN; CREATE TABLE unsaved (note)")
        with pytest.raises(EntityDBError, match="locked by another program"):
            save(table, path)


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
