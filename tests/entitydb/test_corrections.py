import pytest

from entitydb import Correction, EntityDBError
from tests.entitydb.marked import LAW, SEA, fitted, ids_of, names_of

MARRIED = ["[Ilse Varnelle] won. [Varnelle] spoke."] * 2 + ["[Ilse Ostwick] won. [Ms. Ostwick] spoke."] * 2


def lines(*rows):
    return [Correction(*row)._replace(line=number) for number, row in enumerate(rows, 2)]


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_a_join_takes_the_short_names_along_and_leaves_relatives_out(seed):
    assert len(fitted(*MARRIED).entities) == 2
    corrections = lines(("same", "Ilse Ostwick", "ilse varnelle"))
    table = fitted(*MARRIED, "[Corin Varnelle] and [Corin Ostwick]", corrections=corrections, seed=seed)
    assert names_of(table) == [*["Ilse Ostwick"] * 8, "Corin Varnelle", "Corin Ostwick"]


def test_a_nickname_can_be_joined_to_a_full_name():
    table = fitted("[Orla Vennick] won.", "[Gipper] won.", corrections=lines(("same", "Gipper", "Orla Vennick")))
    assert names_of(table) == ["Orla Vennick"] * 2


def test_names_that_would_merge_can_be_parted():
    texts = ["[Bill Ostwick]", "[William Ostwick]"] * 3
    assert len(fitted(*texts).entities) == 1
    assert ids_of(fitted(*texts, corrections=lines(("different", "Bill Ostwick", "William Ostwick")))) == [1, 2] * 3


def test_titles_can_part_a_surname():
    texts = ["[Dr. Halvorne] left.", "[Sen. Halvorne] left."] * 2
    assert ids_of(fitted(*texts, corrections=lines(("different", "Dr. Halvorne", "Senator Halvorne")))) == [1, 2] * 2


def test_one_mention_can_be_moved_denied_or_given_to_a_stranger():
    text = "[Orla Vennick] won. [Vennick] sat. [Vennick] ran. [Vennick] hid. [Vennick] left."
    corrections = lines(
        ("link", "Ilse Vennick", "", "0", 18),
        ("not-person", "", "", "0", 31),
        ("link", "Ada Vennick #new", "", "0", 44),
    )
    table = fitted(text, "[Ilse Vennick]", corrections=corrections)
    assert names_of(table)[:4] == ["Orla Vennick", "Ilse Vennick", None, "Ada Vennick"]
    assert table.links[1].mention.text == "Vennick"


def test_a_name_can_be_denied_and_a_person_renamed_and_then_called_by_the_new_name():
    corrections = lines(
        ("not-person", "Wexmoor"), ("rename", "Orla Vennick", "The Mayor"), ("same", "The Mayor", "Ory")
    )
    assert names_of(fitted("[Wexmoor] [Orla Vennick]", "[Ory]", corrections=corrections)) == [
        None,
        "The Mayor",
        "The Mayor",
    ]


def test_a_join_of_numbered_namesakes_outlives_the_id_that_it_retires():
    texts = [*[f"[John Smith] {SEA}"] * 4, *[f"[John Smith] {LAW}"] * 3]
    table = fitted(*texts)
    assert ids_of(table) == [1] * 4 + [2] * 3
    for seed in (1, 2):
        table = fitted(*texts, previous=table, seed=seed, corrections=lines(("same", "John Smith #1", "John Smith #2")))
        assert ids_of(table) == [1] * 7
        assert table.diagnostics["unmatched_corrections"] == []


def test_unmatched_lines_are_named_and_the_rest_apply():
    corrections = lines(
        ("same", "Ilse Ostwick", "Nobody Here"), ("link", "Ilse Ostwick", "", "9", 0), ("rename", "Ilse Ostwick", "I.")
    )
    table = fitted(*MARRIED, corrections=corrections)
    first, second = table.diagnostics["unmatched_corrections"]
    assert "Line 2" in first
    assert "Nobody Here" in first
    assert "Line 3" in second
    assert names_of(table)[-1] == "I."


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
        fitted(*MARRIED, corrections=lines(*rows))


def test_the_papers_models_refuse_corrections():
    with pytest.raises(EntityDBError, match="default model"):
        fitted(*MARRIED, model="paper", corrections=lines(("not-person", "Varnelle")))
