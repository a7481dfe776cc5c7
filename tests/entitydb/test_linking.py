from copy import deepcopy

from entitydb import Correction, Linker, fit, link
from tests.entitydb.marked import fitted, marked

TEXTS = ["[Mary Halvorne] spoke."] * 4 + ["[Peter Halvorne] spoke."] * 3 + ["[William Ostwick] spoke."] * 2


def test_new_names_find_their_people_or_nobody_and_the_table_stays():
    table = fitted(*TEXTS)
    before = deepcopy(table)
    links = link(table, ["Mrs. Halvorne", "Bill Ostwick", "William Ostwik", "Corin Halvorne", "Tavish Pellory", "?"])
    assert [found.entity_id for found in links] == [1, 3, 3, None, None, None]
    assert table == before


def test_a_short_name_follows_the_full_name_in_its_document():
    linker = Linker(fitted(*TEXTS))
    for given, expected in (("Peter", 2), ("Corin", None)):
        mentions, texts = marked(f"[{given} Halvorne] came. [Halvorne] left.")
        assert [found.entity_id for found in linker.link(mentions, texts=texts)] == [expected] * 2
    assert linker.link(["Halvorne"])[0].probability < 0.8


def test_both_names_of_a_joined_person_are_known():
    table = fit(["Ilse Varnelle", "Ilse Ostwick"], corrections=[Correction("same", "Ilse Varnelle", "Ilse Ostwick")])
    assert [found.entity_id for found in link(table, ["Ilse Ostwick", "Ilse Varnelle", "Ms. Ostwick"])] == [1, 1, 1]


def test_an_empty_table_knows_nobody():
    assert link(fit([]), ["Orla Vennick"])[0].entity_id is None
