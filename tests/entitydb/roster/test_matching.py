import itertools

from entitydb import fit
from entitydb.mention import Mention
from entitydb.roster.index import Listed
from entitydb.roster.matching import Matcher, with_roster
from entitydb.table import Entity, Link, PossibleMatch, Table
from tests.entitydb.marked import ids_of, marked


def table_of(*rows, unlinked=(), together=False):
    """Each row is a list of names, the first of which it is known by. Unless `together`, each has its own document."""
    pairs = [(row, text) for row, texts in enumerate(rows, 1) for text in texts] + [(None, text) for text in unlinked]
    links = [
        Link(Mention("" if together else str(at), 0, len(text), text), row, 0.9) for at, (row, text) in enumerate(pairs)
    ]
    return Table((), [Entity(row, texts[0], {}) for row, texts in enumerate(rows, 1)], links, len(rows) + 1)


def ids(table, roster):
    """Each name's id in the roster."""
    table = with_roster(table, roster)
    listed = {table.links[names[0]].entity_id: roster[at].id for at, _, _, names in table.parameters["roster"]["named"]}
    assert {link.entity_id for link in table.links} - {None} == {entity.entity_id for entity in table.entities}
    assert all(entity.entity_id < table.next_id for entity in table.entities)
    return {link.mention.text: listed.get(link.entity_id) for link in table.links}


ORLA, HORACE = Listed("o", "Orla Maud Vennick", ("Aunt Olly", "O.M.V.")), Listed("c", "Horace van Ostwick")


def test_short_names_aliases_and_initials_find_their_person():
    names = ["O. Vennick", "Aunt Olly", "O.M.V.", "Van Ostwick", "Ostwick"]
    table = table_of(*([name] for name in names))
    assert list(ids(table, [ORLA, HORACE]).values()) == ["o", "o", "o", "c", "c"]
    assert [entity.name for entity in with_roster(table, [ORLA, HORACE]).entities] == [ORLA.name, "Van Ostwick"]


def test_an_alias_leaves_the_stranger_whom_the_fit_gave_it_to():
    found = ids(table_of(["Otto Max Varn", "Varn", "O.M.V."], unlinked=["Horace van Ostwick"]), [ORLA, HORACE])
    assert found == {"Otto Max Varn": None, "Varn": None, "O.M.V.": "o", "Horace van Ostwick": "c"}


def test_a_relative_keeps_their_own_row_and_its_short_names():
    table = table_of(
        ["Tessa Vennick", "Vennick"], ["Mr. Horace van Ostwick"], ["Mrs. Horace van Ostwick"], together=True
    )
    assert list(ids(table, [ORLA, HORACE]).values()) == [None, None, "c", None]


def test_a_title_chooses_between_two_of_one_surname_and_a_tie_gives_no_id():
    roster = [Listed("w", "Margaret Vennick"), Listed("m", "Horace Vennick")]
    assert ids(table_of(["Mrs. Vennick"], ["Mr. Vennick"]), roster) == {"Mrs. Vennick": "w", "Mr. Vennick": "m"}
    assert ids(table_of(["Vennick"]), [*roster[1:], Listed("n", "Edgar Vennick")]) == {"Vennick": None}


def test_rows_of_strangers_are_untouched_and_matches_follow_joined_rows():
    table = table_of(["Orla Vennick"] * 2, ["Aunt Olly"], ["Tam Brannock"])
    table.possible_matches = [PossibleMatch(1, 2, 0.4), PossibleMatch(2, 3, 0.1)]
    table.links[0] = table.links[0]._replace(probability=0.6, runner_up=2, runner_up_probability=0.3)
    after = with_roster(table, [ORLA])
    assert (after.entities[-1], after.links[-1]) == (table.entities[-1], table.links[-1])
    assert after.possible_matches == [PossibleMatch(1, 3, 0.1)]
    assert (round(after.links[0].probability, 6), after.links[0].runner_up) == (0.9, None)


def test_the_long_dead_attract_no_stranger_of_a_common_name():
    made_up = ("".join(letters).title() for letters in itertools.product("bdgkpv", "aeiou", "lmnr", ["dwick", "thorn"]))
    names = [f"{given} {surname}" for surname in made_up for given in ("Orla", "Corin", "Tessa", "Osric", "Maud")]
    roster = [Listed(str(at), name, columns={"born": str(1700 + at // 5)}) for at, name in enumerate(names)]
    roster += [
        Listed("old", "James Brown", columns={"born": "1750"}),
        Listed("new", "Mary Hill", columns={"born": "1939"}),
    ]
    strangers = [[f"Tam {name.split()[1]}by"] for name in names[::5]]
    found = ids(table_of(*([name] for name in names[-60::5]), ["James Brown"], ["Mary Hill"], *strangers), roster)
    assert (found["James Brown"], found["Mary Hill"], found[names[-5]]) == (None, "new", str(len(names) - 5))


def test_namesakes_stay_apart_unless_their_name_is_too_rare():
    for name, rows in (("John Smith", 2), ("Orla Vennick", 1)):
        table = with_roster(table_of([name] * 9, [name] * 5), [Listed("p", name)])
        assert (len(table.entities), len(table.parameters["roster"]["named"])) == (rows, 1)


def test_a_son_with_fewer_initials_is_not_his_listed_father():
    table = table_of(["George W. Hill"] * 9, ["George H. W. Hill"] * 2)
    assert list(ids(table, [Listed("f", "George Henry Ward Hill")]).values()) == [None, "f"]


def test_a_pope_is_not_somebody_of_that_surname():
    assert ids(table_of(["Pope Ostwick"], ["Tam Varn"]), [Listed("c", "Horace Ostwick")])["Pope Ostwick"] is None


def test_one_odd_full_name_does_not_hide_a_person_who_is_named_everywhere():
    names, roster = ["Tam Ostwick", *["Ostwick"] * 30], [Listed("c", "Horace Ostwick")]
    assert ids(table_of(names), roster) == {"Tam Ostwick": None, "Ostwick": "c"}
    assert ids(table_of(names, together=True), roster) == {"Tam Ostwick": None, "Ostwick": None}


def test_the_listed_are_rows_of_the_fit_and_the_absent_stay_out_of_it():
    mentions, texts = marked("[Aunt Olly] came.", "[O.M.V.] wrote to [Tam Brannock].", "[Orla Vennick] left.")
    matcher = Matcher(mentions, [HORACE, ORLA])
    assert [each[0] for each in matcher.known()] == ["Orla Vennick"]
    assert len(set(ids_of(fit(mentions, texts=texts)))) > 2
    table = fit(mentions, texts=texts, known=matcher.known())
    assert ids_of(table) == ids_of(matcher.apply(table)) == [1, 1, 2, 1]


def test_a_slip_and_a_declined_name_find_their_person():
    assert ids(table_of(["Orla Venick"]), [ORLA]) == {"Orla Venick": "o"}
    mentions = [Mention("d", 0, 17, "Jacka Wierzboła", language="pl")]
    assert len(Matcher(mentions, [Listed("j", "Jacek Wierzboł")]).known()) == 1


def test_a_bare_surname_goes_to_the_relative_whom_the_others_are_described_by():
    son, father = Listed("s", "Edgar Vennick", columns={"note": "son of Horace Vennick"}), Listed("f", "Horace Vennick")
    roster = [son, father._replace(columns={"note": ""}), son._replace(id="t", name="Osric Vennick")]
    assert ids(table_of(["Vennick"] * 3, ["Edgar Vennick"], ["Osric Vennick"]), roster)["Vennick"] == "f"


def test_a_table_with_nobody_in_it():
    assert with_roster(table_of(), [ORLA]).parameters["roster"]["named"] == []
