import pytest

from corpora.errors import InputError
from entitydb.errors import EntityDBError
from entitydb.roster.index import Listed
from pipeline.roster_file import read_roster


def roster(tmp_path, text, encoding="utf-8"):
    (tmp_path / "roster.csv").write_text(text, encoding=encoding)
    return read_roster(tmp_path / "roster.csv")


def test_every_column_is_kept(tmp_path):
    text = 'ID,Name,Aliases,Gender,Party\n7,Orla Vennick,"Olly; O.V.;",F,Green\n8,René Ostwick,,,\n'
    assert roster(tmp_path, text, "utf-8-sig") == [
        Listed("7", "Orla Vennick", ("Olly", "O.V."), "woman", {"Party": "Green"}),
        Listed("8", "René Ostwick", (), "", {"Party": ""}),
    ]


def test_odd_spaces_and_a_stray_separator_change_nothing(tmp_path):
    clean = roster(tmp_path, "name,party\nOrla Vennick,Green Left\n")
    assert roster(tmp_path, "name,party,\nOrla\u00a0Vennick,Green  Left\u00a0,\n") == clean


def test_a_name_is_enough_and_a_line_given_twice_is_one_person(tmp_path):
    assert roster(tmp_path, "name\nOrla Vennick\nOrla Vennick\n") == [Listed("Orla Vennick", "Orla Vennick")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,party\nOrla Vennick,Green\n", "no column"),
        ("name,party\n", "lists nobody"),
        ("name,party\n,Green\n", "line 2 has no name"),
        ("name,gender\nOrla Vennick,2\n", "Write woman, man or other"),
        ("name,party\nOrla Vennick,Green\nOrla Vennick,Red\n", "line 3 lists 'Orla Vennick' again, after line 2"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(tmp_path, text, message):
    with pytest.raises((EntityDBError, InputError), match=message):
        roster(tmp_path, text)
