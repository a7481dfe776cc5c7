import sqlite3
from contextlib import closing

from entitydb.database.review import Question, lists, questions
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


def test_unlikely_mistakes_of_one_kind_are_listed_together_and_a_likely_one_stands_alone():
    rows = [Question(1.0, 0.05, row, [], 20) for row in range(1, 11)]
    likely = Question(5.0, 0.6, 11, [1], 8)
    in_documents = [Question(0.5, 0.1, row, [], 2, "Halvorne", [number]) for number, row in enumerate((1, 1, 2))]
    assert lists([likely, *rows, *in_documents]) == [[likely], rows[:8], rows[8:], in_documents[:2], in_documents[2:]]


def test_no_question_covers_a_mention_that_is_settled():
    table, _ = written(PEOPLE, INTRODUCED, "[Halvorne|1]", *["[Halvorne|1|0.7|2]"] * 6)
    with closing(sqlite3.connect(":memory:")) as database:
        fill(database, table)
        assert [(each.mentions, sorted(each.documents)) for each in questions(database)] == [(6, [3, 4, 5, 6, 7, 8])]


def test_a_bare_name_that_a_rare_full_one_holds_is_offered_to_its_possible_match():
    table, _ = written(PEOPLE[:2], "[Ilse Halvorne|2|0.99] [Corin Halvorne|1]", *["[Halvorne|2|0.99]"] * 9)
    table.possible_matches = [PossibleMatch(1, 2, 0.4)]
    assert asked(table) == [(2, "Halvorne", 9, [1]), (1, "", 1, [2])]


def test_what_a_line_has_settled_is_not_asked():
    fitted = written(PEOPLE, INTRODUCED, *["[Halvorne|1|0.7|2]"] * 6)
    fitted[0].possible_matches = [PossibleMatch(3, 4, 0.6)]
    result = corrected(fitted, ("same", "Corin Halvorne", "Halvorne"), ("different", "Tavy", "Tavish Pellory"))
    assert asked(result.table) == []
