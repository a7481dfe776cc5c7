import json

from entitydb import Correction
from tests.entitydb.corrections.tables import corrected, ids_of, names_of, written

NAMES = ["Orla White", "Weber", "Weber", "Carl Weber"]
TEXTS = (
    "[Orla White|1] spoke at the [White|1] House. Later [White|1] left the [White|1]\nHouse for [White|1] Houses.",
    "The band played [Weber|2] and then more [Weber|2].",
    "The baker [Weber|3] sold Tavish Pellory a loaf.",
    "[Carl Weber|4] wrote it.",
)
FITTED = written(NAMES, *TEXTS)
COMPOSER = {"other": "Weber #here", "other_at": json.dumps([["1", 16, "Weber"]])}
JOIN = Correction("join", "Carl Weber", **COMPOSER, decision="1")
ONE = {
    "doc_id": "0",
    "start": 43,
    "text": "White",
    "before": "Orla White spoke at the White House. Later"[-40:].strip(),
}
ONE |= {"after": "left the White House for White Houses."}


def test_a_join_tells_namesakes_apart_whatever_their_ids():
    assert names_of(corrected(FITTED, JOIN))[5:] == ["Carl Weber", "Carl Weber", "Weber", "Carl Weber"]
    swapped = written(NAMES, *(text.replace("|2", "|_").replace("|3", "|2").replace("|_", "|3") for text in TEXTS))
    assert names_of(corrected(swapped, JOIN)) == names_of(corrected(FITTED, JOIN))


def test_a_join_takes_in_no_row_that_a_later_fit_gave_the_name_to():
    captured = written(
        ["Max Weber", "Carl Weber"], "[Max Weber|1]", TEXTS[1].replace("|2", "|1"), "[Weber|1]", "[Carl Weber|2]"
    )
    assert ids_of(corrected(captured, JOIN)) == [1, 2, 2, 1, 2]


def test_a_namesake_whose_documents_are_gone_is_named_and_no_other_stands_in():
    result = corrected(written(NAMES, TEXTS[0], "", *TEXTS[2:]), JOIN)
    assert (ids_of(result)[5:], len(result.unmatched)) == ([3, 4], 1)
    assert list(result.table.history["idle"]) == ["1"]


def test_a_phrase_is_removed_and_the_person_stays():
    assert ids_of(corrected(FITTED, Correction("remove", text="White", after="House")))[:5] == [1, None, 1, None, 1]


def test_an_alias_moves_to_a_new_row_that_later_lines_can_name():
    result = corrected(
        FITTED,
        Correction("move", "Ada White #new", "Orla White", text="White"),
        Correction("call", "Ada White #new", "Ada M. White"),
    )
    assert names_of(result)[:5] == ["Orla White", *["Ada M. White"] * 4]
    assert result.table.history["strangers"] == {"Ada White #new": 5}


def test_a_row_whose_name_has_left_is_named_by_what_remains():
    result = corrected(written(["Orla White"], "[Orla White|1]", "[White|1]"), Correction("remove", text="Orla White"))
    assert [entity[1:3] for entity in result.table.entities] == [("White", {"surname": "White"})]


def test_one_mention_is_followed_through_an_edit_or_named():
    line = Correction("move", "Carl Weber", **ONE)
    assert ids_of(corrected(FITTED, line))[:5] == [1, 1, 4, 1, 1]
    assert ids_of(corrected(written(NAMES, "A [White|1] lie. " + TEXTS[0], *TEXTS[1:]), line))[:6] == [1, 1, 1, 4, 1, 1]
    result = corrected(written(NAMES, TEXTS[0].replace("Later [White|1] left", "Rain fell on"), *TEXTS[1:]), line)
    assert (ids_of(result)[:4], len(result.unmatched)) == ([1] * 4, 1)


def test_a_missed_name_is_added_once():
    line = Correction(
        "add", "Tavish Pellory #new", "", "2", 21, text="Tavish Pellory", before="The baker Weber sold", after="a loaf."
    )
    result = corrected(FITTED, line)
    assert (result.table.links[-1].mention[:4], names_of(result)[-1]) == (
        ("2", 21, 35, "Tavish Pellory"),
        "Tavish Pellory",
    )
    found = written([*NAMES, "Pellory"], *TEXTS[:2], "The baker [Weber|3] sold [Tavish Pellory|5] a loaf.", TEXTS[3])
    assert len(corrected(found, line).table.links) == len(found[0].links)


def test_the_later_of_two_clashing_decisions_wins_and_the_earlier_is_marked():
    result = corrected(FITTED, JOIN, Correction("separate", "Carl Weber", **COMPOSER, decision="2"))
    assert ids_of(result)[5] != ids_of(result)[8]
    assert (list(result.table.history["idle"]), result.unmatched) == (["1"], [])


def test_a_file_given_twice_applies_once():
    line = Correction("remove", **COMPOSER, decision="1")
    result = corrected(FITTED, line._replace(file="a.csv"), line._replace(file="b.csv"))
    assert (ids_of(result)[5:], result.unmatched) == ([None, None, 3, 4], [])


def test_an_initial_follows_the_name_that_it_stands_for():
    fitted = written(
        ["Ilse Halvorne", "Corin Halvorne"], "[Halvorne|1] [H.|1]", "[Ilse Halvorne|1] [H.|1] [Corin Halvorne|2]"
    )
    result = corrected(fitted, Correction("move", "Corin Halvorne", "Ilse Halvorne", text="Halvorne"))
    assert names_of(result) == ["Corin Halvorne"] * 2 + ["Ilse Halvorne"] * 2 + ["Corin Halvorne"]
