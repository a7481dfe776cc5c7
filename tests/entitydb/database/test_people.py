from dataclasses import replace

import pytest

from entitydb.corrections import Correction, correct
from entitydb.database import load, opened, save
from entitydb.database.listings import list_entities, list_roles, list_roster
from entitydb.database.people import Evidence
from entitydb.database.saving import complete
from entitydb.roster.index import Listed
from entitydb.roster.matching import with_roster
from entitydb.table import Entity
from pipeline.describe.evidence import describe
from tests.small_table import small_table

MARKED = [
    ("a", "2008-01-05", "Herald", '"We will build it," said Utah senator [Jean Vennick|1]. She left early.'),
    ("b", "2008-02-05", "Post", "[Sen. Vennick|1] said that she would stay. [Ms. Vennick|1], a critic, did not."),
    ("c", "2008-02-06", "Post", '[Horace Ostwick|2] came. [Jean Brannock|3] said, "It is too late."'),
]
PEOPLE = [Entity(1, "Jean Vennick", {}), Entity(2, "Horace Ostwick", {}), Entity(3, "Jean Brannock", {})]


def saved(path, change=lambda table: table, evidence=None):
    table, documents = small_table(MARKED, PEOPLE)
    texts = [(document.id, document.text) for document in documents]
    evidence = evidence or describe([link.mention for link in table.links], texts)
    save(change(table), path / "table.sqlite", documents=documents, evidence=evidence)
    return path / "table.sqlite"


def read(path, listing, *columns):
    with opened(path) as database:
        rows = listing(database)
        places = [[column[0] for column in rows.description].index(name) for name in columns]
        return [tuple(row[at] for at in places) for row in rows]


def test_each_person_gets_a_role_a_gender_and_quotations(tmp_path):
    assert read(saved(tmp_path), list_entities, "role", "gender", "gender_basis", "quotations") == [
        ("Utah senator", "woman", "2 pronouns, 1 title", 1),
        (None, "man", "given name", 0),
        (None, None, None, 1),
    ]
    roles = read(tmp_path / "table.sqlite", list_roles, "role", "organisation", "date", "passage")
    assert roles[0] == ("Utah senator", "Utah", "2008-01-05", MARKED[0][3].replace("[Jean Vennick|1]", "Jean Vennick"))
    assert [role for role, *_ in roles] == ["Utah senator", "Senator", "critic"]


@pytest.mark.parametrize(
    ("cues", "gender"),
    [
        ([(0, "given name", "man", 4.6), (0, "title", "woman", 4.6), (1, "title", "woman", 4.6)], "woman"),
        ([(0, "given name", "woman", 2.2), (1, "given name", "woman", 2.2)], None),
        ([(0, "pronoun", "man", 1.5)], None),
        ([(0, "pronoun", "man", 30), (1, "pronoun", "woman", 20)], None),
        ([(0, "given name", "woman", 4.6), (0, "description", "other", 6.9)], "other"),
    ],
    ids=["titles outweigh a name", "a name weighs once", "one pronoun", "two people in a row", "a statement"],
)
def test_gender_is_left_empty_sooner_than_guessed(tmp_path, cues, gender):
    assert read(saved(tmp_path, evidence=[Evidence(*cue) for cue in cues]), list_entities, "gender")[0] == (gender,)


ROSTER = [
    Listed("v", "Jean Vennick", gender="other", columns={"party": "Green", "Role": "chair", 'a "b"': ""}),
    Listed("b", "Jean Brannock", gender="man", columns={"party": "Red", "Role": "", 'a "b"': "c"}),
    Listed("z", "Tessa Zorn", columns={"party": "Blue", "Role": "", 'a "b"': ""}),
]


def test_a_roster_adds_its_columns_and_zeros_and_a_correction_overrules_it(tmp_path):
    path = saved(
        tmp_path, lambda table: replace(with_roster(table, ROSTER), history={"genders": {"3": "", "2": "woman"}})
    )
    assert read(path, list_entities, "roster_id", "party", "roster_Role", 'a "b"', "gender", "gender_basis") == [
        ("v", "Green", "chair", None, "other", "roster"),
        (None, None, None, None, "woman", "correction"),
        ("b", "Red", None, "c", None, "correction"),
    ]
    assert read(path, list_roster, "roster_id", "entity_id", "mentions", "quotations") == [
        ("v", 1, 3, 1),
        ("b", 3, 1, 1),
        ("z", None, 0, 0),
    ]


def test_a_correction_gives_or_takes_a_roster_id_and_an_unknown_one_is_reported(tmp_path):
    def corrected(table):
        lines = [("Jean Vennick", ""), ("Horace Ostwick", "b"), ("Jean Brannock", "nobody")]
        result = correct(with_roster(table, ROSTER), [Correction("roster", *line) for line in lines])
        assert ["nobody with the id 'nobody'" in message for message in result.unmatched] == [True]
        return result.table

    path = saved(tmp_path, corrected)
    assert read(path, list_entities, "roster_id", "party", "gender") == [
        (None, None, "woman"),
        ("b", "Red", "man"),
        (None, None, None),
    ]
    assert read(path, list_roster, "roster_id", "entity_id", "probability")[:2] == [("b", 2, 1), ("v", None, None)]


def test_all_of_it_follows_the_names_through_a_correction(tmp_path):
    path = saved(tmp_path, lambda table: with_roster(table, ROSTER[1:]))
    table = load(path)
    table.links = [link._replace(entity_id={1: 3, 3: 1}.get(link.entity_id, 2)) for link in table.links]
    complete(table, tmp_path / "after.sqlite", like=path, texts={})
    assert read(tmp_path / "after.sqlite", list_entities, "entity_id", "role", "roster_id", "gender") == [
        (3, "Utah senator", None, "woman"),
        (1, None, "b", "man"),
        (2, None, None, "man"),
    ]
