import sqlite3
from contextlib import closing

from entitydb.database.review import questions
from entitydb.database.saving import fill
from entitydb.table import PossibleMatch
from tests.entitydb.corrections.tables import corrected, written

PEOPLE = ["Corin Halvorne", "Ilse Halvorne", "Tavish Pellory", "Tavy"]
INTRODUCED = "[Corin Halvorne|1] " * 4 + "[Ilse Halvorne|2] " * 4 + "[Tavish Pellory|3] " * 9 + "[Tavy|4]"


def asked(table):
    with closing(sqlite3.connect(":memory:")) as database:
        fill(database, table)
        return [(each.row, each.alias, each.mentions, list(each.others)) for each in questions(database)]


def test_one_question_settles_a_whole_alias_and_comes_before_a_likelier_but_smaller_mistake():
    table, _ = written(PEOPLE, INTRODUCED, *["[Halvorne|1|0.7|2]"] * 6)
    table.possible_matches = [PossibleMatch(3, 4, 0.6), PossibleMatch(4, 1, 0.1)]
    assert asked(table) == [(1, "Halvorne", 6, [2]), (4, "", 1, [3, 1])]


def test_an_alias_that_two_people_share_is_asked_about_by_document():
    table, _ = written(PEOPLE, INTRODUCED, "[Halvorne|2] " * 3, "[Halvorne|1|0.7] " * 2, "[Halvorne|1|0.7]")
    assert asked(table) == [(1, "Halvorne", 2, [2]), (1, "Halvorne", 1, [2])]


def test_what_a_line_has_settled_is_not_asked():
    fitted = written(PEOPLE, INTRODUCED, *["[Halvorne|1|0.7|2]"] * 6)
    fitted[0].possible_matches = [PossibleMatch(3, 4, 0.6)]
    result = corrected(fitted, ("same", "Corin Halvorne", "Halvorne"), ("different", "Tavy", "Tavish Pellory"))
    assert asked(result.table) == []
