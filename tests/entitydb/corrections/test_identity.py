import json
from dataclasses import replace

from entitydb import Correction
from tests.entitydb.corrections.tables import corrected, ids_of, written

THREE = (
    ["Orla Vennick", "Orla Pellory", "Tavish Pellory"],
    "[Orla Vennick|1] won. [Vennick|1] spoke. [Vennick|1] left.",
    "[Orla Pellory|2] ran. [Pellory|2] sat.",
    "[Tavish Pellory|3]",
)
JOIN = ("same", "Orla Pellory", "Orla Vennick")


def ids(result):
    return {entity.name: entity.entity_id for entity in result.table.entities}


def test_people_keep_their_ids_and_a_departed_id_is_never_given_again():
    first = corrected(written(["Orla Vennick", "Tavish Pellory"], "[Orla Vennick|1]", "[Tavish Pellory|2]"))
    second = corrected(
        written(["Ilse Ostwick", "Orla Vennick"], "[Orla Vennick|2] [Ilse Ostwick|1]"), previous=first.table
    )
    third = corrected(
        written(["Corin Halvorne", "Orla Vennick"], "[Orla Vennick|2] [Corin Halvorne|1]"), previous=second.table
    )
    assert ids(second) == {"Orla Vennick": 1, "Ilse Ostwick": 3}
    assert ids(third) == {"Orla Vennick": 1, "Corin Halvorne": 4}
    assert "Tavish Pellory (#2), with 1 mention, is no longer in the table." in second.changes


def test_a_person_keeps_the_id_when_a_fuller_name_arrives_or_the_documents_are_replaced():
    first = written(["Vennick", "Tavish Pellory"], "[Vennick|1]", "[Tavish Pellory|2]")[0]
    later = written(["Tavish Pellory", "Orla Vennick"], "[Vennick|2]", ("c", "[Tavish Pellory|1] [Orla Vennick|2]"))
    assert ids(corrected(later, previous=first)) == {"Orla Vennick": 1, "Tavish Pellory": 2}


def test_a_bare_surname_takes_no_id_to_a_relative():
    first = written(["Orla Vennick"], ("a", "[Orla Vennick|1]"), ("b", "[Vennick|1]"))[0]
    later = written(["Ilse Vennick"], ("b", "[Vennick|1]"), ("c", "[Ilse Vennick|1]"))
    assert ids(corrected(later, previous=first)) == {"Ilse Vennick": 2}


def test_an_id_that_loses_a_join_does_not_pass_to_a_remainder():
    first = written(
        ["Orla Vennick", "Orla Pellory"], "[Orla Vennick|1] " * 4, "[Orla Pellory|2] " * 2, "[O. Pellory|2]"
    )[0]
    later = written(["Orla Vennick", "O. Pellory"], "[Orla Vennick|1] " * 4, "[Orla Pellory|1] " * 2, "[O. Pellory|2]")
    assert ids(corrected(later, previous=first)) == {"Orla Vennick": 1, "O. Pellory": 3}


def test_correcting_from_its_own_result_changes_nothing():
    rows = JOIN, ("link", "Ada Vennick #new", "", "0", 18)
    first = corrected(written(*THREE), *rows)
    stored = replace(first.table, history=json.loads(json.dumps(first.table.history)))
    again = corrected(written(*THREE), *rows, previous=stored)
    assert (again.table, again.changes) == (stored, [])


def test_undoing_a_join_brings_both_ids_back_though_the_smaller_row_has_outgrown_the_larger():
    joined = corrected(written(*THREE), JOIN)
    grown = written(*THREE, *["[Orla Pellory|2] again."] * 6)
    joined = corrected(grown, JOIN, previous=joined.table)
    assert ids(joined) == {"Orla Pellory": 1, "Tavish Pellory": 3}
    undone = corrected(grown, previous=joined.table)
    assert ids(undone) == {"Orla Vennick": 1, "Orla Pellory": 2, "Tavish Pellory": 3}
    assert "Orla Pellory (#2) is back, with 8 mentions." in undone.changes
    assert undone.table.history == {}


def test_a_removed_row_comes_back_with_its_id():
    removed = corrected(written(*THREE), ("not-person", "Orla Pellory"))
    assert ids_of(removed) == [1, 1, 1, None, None, 3]
    assert ids_of(corrected(written(*THREE), previous=removed.table)) == [1, 1, 1, 2, 2, 3]


def test_undoing_a_parting_brings_the_first_id_back_though_the_new_row_is_larger():
    fitted = written(["Jet Pellory"], "[Jet Pellory|1]", "[Pellory|1] " * 5)
    line = ("different", "Pellory", "Jet Pellory")
    parted = corrected(fitted, line)
    assert ids(parted) == {"Jet Pellory": 1, "Pellory": 2}
    undone = corrected(fitted, previous=parted.table)
    assert ids(undone) == {"Jet Pellory": 1}
    assert ids(corrected(fitted, line, previous=undone.table)) == ids(parted)


def test_a_small_row_keeps_its_id_when_a_large_move_into_it_is_undone():
    fitted = written(["Betsy Pellory", "Anton Pellory"], "[Betsy Pellory|1]", "[Pellory|1] " * 5, "[Anton Pellory|2]")
    moved = corrected(fitted, ("same", "Anton Pellory", "Pellory"))
    assert ids_of(corrected(fitted, previous=moved.table)) == [1] * 6 + [2]


def test_a_row_that_takes_in_most_of_another_keeps_its_own_id():
    fitted = written(["Jet Pellory", "Ada Birkby"], "[Jet Pellory|1] " * 3, "[Pellory|1]", "[Ada Birkby|2]")
    moved = corrected(fitted, Correction("move", "Ada Birkby", text="Jet Pellory"))
    assert ids(moved) == {"Ada Birkby": 2, "Pellory": 3}
    assert ids_of(corrected(fitted, previous=moved.table)) == [1, 1, 1, 1, 2]


def test_a_namesake_who_leaves_with_most_of_the_mentions_takes_no_id():
    fitted = written(["John Smith"], "[John Smith|1]", "[John Smith|1] " * 3)
    parted = corrected(fitted, Correction("move", "John Smith #new", "John Smith", doc_id="1"))
    assert ids_of(parted) == [1, 2, 2, 2]


def test_a_row_that_has_not_changed_keeps_its_id_whatever_is_remembered_of_it():
    fitted = written(*THREE)
    previous = replace(
        fitted[0], history={"places": {"1": [["1", 0, "Orla Pellory"]], "9": [["0", 0, "Orla Vennick"]]}}
    )
    assert corrected(fitted, previous=previous).changes == []
