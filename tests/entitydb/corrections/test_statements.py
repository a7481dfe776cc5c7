import pytest

from entitydb import EntityDBError
from entitydb.corrections import check_corrections
from entitydb.table import PossibleMatch
from tests.entitydb.corrections.tables import corrected, ids_of, lines, names_of, written

MARRIED = written(
    ["Ilse Varnelle", "Ilse Ostwick", "Corin Varnelle"],
    "[Ilse Varnelle|1] won. [Varnelle|1] spoke. [Varnelle|1|0.6|2] left.",
    "[Ilse Ostwick|2] won. [Ms. Ostwick|2] spoke.",
    "[Corin Varnelle|3] sat. [Varnelle|3] rose.",
)
SMITHS = ["John Smith", "John Smith"], *["[John Smith|1] sailed."] * 3, *["[John Smith|2] sued."] * 2


def test_a_join_takes_the_short_names_and_the_larger_rows_id_and_no_third_row():
    result = corrected(MARRIED, ("same", "Ilse Ostwick", "ilse varnelle"))
    assert names_of(result) == [*["Ilse Ostwick"] * 5, *["Corin Varnelle"] * 2]
    assert ids_of(result) == [1] * 5 + [3] * 2
    assert result.table.links[2].runner_up is None
    assert "Ilse Ostwick (#2), with 2 mentions, is now part of Ilse Ostwick (#1)." in result.changes


def test_a_line_that_the_table_already_holds_changes_nothing():
    fitted = written(["Bill Ostwick"], "[Bill Ostwick|1], or [William Ostwick|1|0.9]")
    result = corrected(fitted, ("same", "Bill Ostwick", "William Ostwick"), ("different", "Bill Ostwick", "Orla"))
    assert (result.table.entities, result.table.links, result.changes) == (fitted[0].entities, fitted[0].links, [])


def test_a_name_that_strayed_into_another_row_leaves_it_with_its_short_names():
    fitted = written(
        ["Joe Pellory", "Joe Halvorne"],
        "[Joe Pellory|1] spoke.",
        "[Joseph Pellory|2] and [Joe Halvorne|2] met. [Pellory|2] thanked [Halvorne|2].",
        "[Joe Halvorne|2] left.",
    )
    assert ids_of(corrected(fitted, ("same", "Joe Pellory", "Joseph Pellory"))) == [1, 1, 2, 1, 2, 2]


def test_a_row_is_joined_whole_by_any_form_of_its_name():
    fitted = written(
        ["William Ostwick", "Bill Varnelle"], "[William Ostwick|1] " * 3, "[Bill Ostwick|1] [Bill Varnelle|2]"
    )
    assert set(names_of(corrected(fitted, ("same", "Bill Varnelle", "Bill Ostwick")))) == {"Bill Varnelle"}


def test_a_lone_word_moves_without_the_row_that_captured_it():
    fitted = written(
        ["Jet Pellory", "Anton Pellory"], "[Jet Pellory|1]", "[Pellory|1] [Pellory|1]", "[Anton Pellory|2]"
    )
    result = corrected(fitted, ("same", "Pellory", "Anton Pellory"))
    assert (ids_of(result), names_of(result)[1]) == ([1, 2, 2, 2], "Anton Pellory")


def test_names_are_parted_with_their_like_and_their_short_names():
    fitted = written(
        ["William Ostwick"],
        "[William Ostwick|1] won. [Ostwick|1] smiled.",
        "[Bill Ostwick|1] lost. [Ostwick|1] wept.",
        "[Bill|1] came.",
    )
    result = corrected(fitted, ("different", "William Ostwick", "Bill Ostwick"))
    assert ids_of(result) == [1, 1, 2, 2, 2]
    assert result.table.entities[1][1:3] == ("Bill Ostwick", {"given": "Bill", "surname": "Ostwick"})


def test_titles_can_part_a_surname():
    fitted = written(["Halvorne"], *["[Dr. Halvorne|1] left.", "[Sen. Halvorne|1] left."] * 2)
    first, second, *rest = ids_of(corrected(fitted, ("different", "Dr. Halvorne", "Senator Halvorne")))
    assert first != second
    assert rest == [first, second]


def test_an_answered_doubt_is_gone():
    table, texts = MARRIED
    table.possible_matches = [PossibleMatch(1, 2, 0.4), PossibleMatch(1, 3, 0.1)]
    result = corrected(
        (table, texts), ("different", "Ilse Varnelle", "Ilse Ostwick"), ("link", "Ilse Varnelle", "", "0", 35)
    )
    assert result.table.possible_matches == [PossibleMatch(1, 3, 0.1)]
    assert result.table.links[2][1:4] == (1, 1.0, None)


def test_one_mention_can_be_moved_denied_or_given_to_a_stranger():
    fitted = written(
        ["Orla Vennick", "Ilse Vennick"],
        "[Orla Vennick|1] won. [Vennick|1] sat. [Vennick|1] ran. [Vennick|1] hid. [Vennick|1] left. [Vennick|1] slept.",
        "[Ilse Vennick|2]",
    )
    result = corrected(
        fitted,
        ("link", "Ilse Vennick", "", "0", 18),
        ("not-person", "", "", "0", 31),
        ("link", "Ada Vennick #new", "", "0", 44),
        ("link", "Ada Vennick #new", "", "0", 57),
    )
    assert ids_of(result) == [1, 2, None, 3, 3, 1, 2]
    assert names_of(result)[3] == "Ada Vennick"


def test_a_firm_goes_with_its_short_names_and_nobody_else_moves():
    fitted = written(
        ["Wexmoor Mills", "Orla Mills"], "[Wexmoor Mills|1] hired [Orla Mills|2].", "[Wexmoor|1] [Mills|2]"
    )
    assert ids_of(corrected(fitted, ("not-person", "Wexmoor Mills"))) == [None, 2, None, 2]


def test_a_renamed_person_can_be_called_by_the_new_name():
    fitted = written(["Orla Vennick", "Ory"], "[Orla Vennick|1]", "[Ory|2]")
    result = corrected(fitted, ("rename", "Orla Vennick", "The Mayor"), ("same", "The Mayor", "Ory"))
    assert names_of(result) == ["The Mayor"] * 2


def test_a_join_of_numbered_namesakes_outlives_the_id_that_it_retires():
    fitted = written(*SMITHS)
    previous = fitted[0]
    for _ in range(3):
        result = corrected(fitted, ("same", "John Smith #1", "John Smith #2"), previous=previous)
        assert (ids_of(result), result.unmatched) == ([1] * 5, [])
        previous = result.table


def test_numbered_namesakes_stay_apart_when_a_later_fit_merges_them():
    merged = written(["John Smith"], *["[John Smith|1]"] * 5)
    result = corrected(merged, ("different", "John Smith #1", "John Smith #2"), previous=written(*SMITHS)[0])
    assert ids_of(result) == [1, 1, 1, 2, 2]


PEOPLE = ["Corin Halvorne", "Ilse Halvorne", "Tavish Pellory"]
TOLD = "[Corin Halvorne|1] and [Ilse Halvorne|2] came. [Halvorne|2] met [Tavish Pellory|3] there."
LINK = ("link", "Corin Halvorne", "", "0", 62)


@pytest.mark.parametrize("applied_before", [True, False])
def test_a_link_follows_its_mention_through_an_edit(applied_before):
    before = written(PEOPLE, "Then, as was reported, " + TOLD)
    result = corrected(before, *[LINK] * applied_before)
    for opening in ("Then, ", ""):
        result = corrected(written(PEOPLE, opening + TOLD), LINK, previous=result.table)
        assert (ids_of(result), result.unmatched) == ([1, 2, 1, 3], [])


def test_a_link_whose_mention_is_gone_is_named_and_takes_no_other():
    previous = corrected(written(PEOPLE, "Then, as was reported, " + TOLD), LINK).table
    edited = written(
        PEOPLE, "[Corin Halvorne|1] and [Ilse Halvorne|2] saw [Tavish Pellory|3]. Much later, [Halvorne|2] left."
    )
    result = corrected(edited, LINK, previous=previous)
    assert ids_of(result) == [1, 2, 3, 2]
    assert "Line 2" in result.unmatched[0]


def test_an_offset_inside_a_strangers_name_matches_nothing():
    result = corrected(written(PEOPLE, "Then, " + TOLD), LINK)
    assert (ids_of(result), len(result.unmatched)) == ([1, 2, 2, 3], 1)


def test_unmatched_lines_are_named_and_the_rest_apply():
    result = corrected(
        MARRIED,
        ("same", "Ilse Ostwick", "Nobody Here"),
        ("link", "Ilse Ostwick", "", "9", 0),
        ("rename", "Ilse Ostwick", "I."),
    )
    first, second = result.unmatched
    assert "Line 2" in first
    assert "Nobody Here" in first
    assert "Line 3" in second
    assert names_of(result)[3] == "I."


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("same", "A B", "C D"), ("same", "C D", "E F"), ("different", "E F", "A B")], "Lines 2, 3, 4"),
        ([("different", "Ilse Ostwick", "ILSE OSTWICK")], "Line 2 .* itself"),
        ([("not-person", "Ilse Ostwick"), ("rename", "Ilse Ostwick", "I.")], "Lines 2, 3"),
        ([("rename", "Ilse Ostwick", "I."), ("rename", "Ilse Ostwick", "J.")], "Lines 2, 3"),
        ([("link", "Ilse Ostwick", "", "0", 0), ("not-person", "", "", "0", 0)], "Lines 2, 3"),
        ([("merge", "A", "B")], "Use one of same"),
        ([("link", "Ilse Ostwick")], "Fill in its name, doc_id and start"),
    ],
)
def test_contradictory_or_incomplete_lines_are_refused(rows, message):
    with pytest.raises(EntityDBError, match=message):
        corrected(MARRIED, *rows)


def test_the_papers_models_refuse_corrections():
    with pytest.raises(EntityDBError, match="default model"):
        check_corrections(lines(("not-person", "Varnelle")), model="paper")
