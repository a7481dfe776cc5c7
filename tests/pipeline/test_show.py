import pytest

from entitydb.database import save
from entitydb.errors import EntityDBError
from entitydb.table import Entity
from pipeline.show import show
from tests.small_table import small_table


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    table, documents = small_table()
    folder = tmp_path_factory.mktemp("people")
    save(table, folder / "entities.sqlite", documents=documents)
    return folder


@pytest.mark.parametrize("name", ["Orla Vennick", "sen vennick", "VENNICK", "Orla", "Vennick, Orla", "#1"])
def test_any_alias_finds_the_person(folder, name):
    assert show(folder, name).startswith("Orla Vennick #1\n5 mentions in 3 documents, 2008-01-05 to 2008-03-09")


def test_accents_are_optional(folder):
    assert show(folder, "zoe bronnak").startswith("Zoë Brønnak")


def test_the_page_has_aliases_shares_companions_and_snippets(folder):
    lines = [" ".join(line.split()) for line in show(folder, "Vennick").splitlines()]
    assert {"Sen. Vennick 1", "2008-01 50.0% ########## 1 of 2", "Herald 2", "Corin Halvorne 2"} <= set(lines)
    assert "Ilse Halvorne and Corin Halvorne saw [Orla Vennick]." in lines


def test_a_shared_name_lists_the_others(folder):
    shown = show(folder, "Halvorne")
    assert shown.startswith("Corin Halvorne")
    assert shown.endswith("Others by this name\n  Ilse Halvorne #3  1 mention")


@pytest.mark.parametrize(
    ("name", "advice"), [("Venick", "Did you mean Orla Vennick"), ("%", "Try a surname"), ("#99", "Try a surname")]
)
def test_a_miss_says_what_to_try(folder, name, advice):
    with pytest.raises(EntityDBError, match=advice):
        show(folder, name)


def test_no_control_character_reaches_the_terminal(tmp_path):
    marked = [("\x9b2J", None, "\u202e", "\x1b]0;title\x07 [Orla|1] left.")]
    table, documents = small_table(marked, [Entity(1, "Orla\x1bc", {"given": "a\rb"})])
    save(table, tmp_path / "entities.sqlite", documents=documents)
    shown = show(tmp_path, "Orla")
    assert shown.replace("\n", "").isprintable()
    assert r"\x1b]0;title\x07 [Orla] left." in shown
