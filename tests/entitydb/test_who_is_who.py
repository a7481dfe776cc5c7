"""The kinds of error that the default model must not make, each on a few invented people."""

import random

import pytest

from entitydb import Mention, fit
from tests.entitydb.marked import LAW, SEA, fitted, ids_of, marked, names_of

TOPICS = [" ".join(f"{a}{b}{c}" for b in "abcdef" for c in "uvwxyz") for a in map("{:02}".format, range(60))]


def fitted_in(language, *documents):
    mentions, texts = marked(*documents)
    return fit([mention._replace(language=language) for mention in mentions], texts=texts)


def test_a_frequent_bare_name_does_not_go_to_a_rare_relative():
    letters = [f"[{name}] said he would paint." for name in ("Halvorne", "Ostwick", "Pellory")] * 60
    table = fitted(*letters, *["[Betsy Halvorne] said she would come."] * 4)
    assert (names_of(table)[0], names_of(table)[-1]) == ("Halvorne", "Betsy Halvorne")


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("[Gilbert Ostwick] farmed. [Mrs. Ostwick] kept house. [Mr. Ostwick] was away.", [1, 2, 1]),
        ("[Edith Ostwick] came to tea. [Mr. Ostwick] stayed at home.", [1, 2]),
        ("[Mrs. Ostwick] scolded [Miss Ostwick], and [Mr. Ostwick] left.", [1, 2, 3]),
        ("[Mrs. Walter Ostwick] opened it. [Walter Ostwick] was at sea.", [1, 2]),
        ("[Mrs. Walter Ostwick] sang, and then [Mrs. Peter Ostwick] did.", [1, 2]),
    ],
)
def test_titles_part_a_family(text, ids):
    assert ids_of(fitted(text)) == ids


def test_spouses_share_a_surname_in_one_text():
    text = "[Peter Ostwick] and his wife, [Mary Ostwick], ran. [Ostwick] said she had won, but [Ostwick] said he had."
    assert names_of(fitted(text))[2:] == ["Mary Ostwick", "Peter Ostwick"]


@pytest.mark.parametrize("cue", [", alias ", ", better known as ", " (née ", ", whose real name is "])
def test_a_stated_alias_joins(cue):
    table = fitted(f"[Orla Vennick] sang. [Vennick]{cue}[Ilse Quill], bowed.", "[Ilse Quill] and [Tavish Pellory] sat.")
    assert ids_of(table) == [1, 1, 1, 1, 2]


def test_endings_are_learned_for_a_language_with_no_file():
    people = [("Dorin", "Vasek"), ("Tomil", "Bradan"), ("Jarek", "Lomur"), ("Kostan", "Pelid"), ("Milor", "Zubat")]
    texts = [f"[{a} {b}] spoke. [{b}ovi] and [{a}ovi {b}ovi] and [{b}em]." for a, b in people]
    table = fitted_in("xx", *texts, *["[Dorinem Vasekem]"] * 3, "[Ruven Halidor] sat.", "[Ruvenovi Halidorovi]")
    assert names_of(table)[:20] == [f"{a} {b}" for a, b in people for _ in range(4)]
    assert names_of(table)[20:] == ["Dorin Vasek"] * 3 + ["Ruven Halidor"] * 2


def test_a_womans_surname_is_not_a_case_of_a_mans():
    texts = [f"[Oleg {name}] met [{name}a]." for name in ("Drakov", "Lunin", "Vetrov", "Zorin")]
    table = fitted_in("xx", *texts, *["[Pavel Gromov] spoke.", "[Irina Gromova] spoke. [Gromova] sat."] * 2)
    assert names_of(table)[-3:] == ["Pavel Gromov", "Irina Gromova", "Irina Gromova"]


@pytest.mark.parametrize("step", [1, -1])
def test_ideographs_join_their_latin_spelling_but_not_others_that_sound_the_same(step):
    names = [("王建平", "zh"), ("Wang Jianping", "en")][::step]
    assert ids_of(fit(Mention(text, 0, len(text), text, language=code) for text, code in names)) == [1, 1]
    assert ids_of(fitted_in("zh", "[王建平]", "[王剑萍]")) == [1, 2]


def test_a_name_joins_across_scripts():
    assert ids_of(fit(["Oleg Drakov", "Олег Драков", "Драков"])) == [1, 1, 1]
    assert names_of(fit(["Oleg Drakov", "Драков", "Драков"]))[0] == "Oleg Drakov"


@pytest.mark.parametrize(
    "pair",
    [("Luo Fang", "Luo Feng"), ("Rajdeep Gill", "Mandeep Gill"), ("Seo Min-ho", "Seo Min-su"), ("Varet", "Voret")],
)
def test_near_names_that_both_recur_are_no_slips(pair):
    assert ids_of(fit(list(pair) * 4)) == [1, 2] * 4


@pytest.mark.parametrize("layout", ["{}\n\nRegards,\n[{}]", "{} Thanks, [{}], Sales"])
def test_whoever_signs_is_not_split_by_topic(layout):
    authors = ["David Brown", "Susan Miller", "Orla Vennick"]
    table = fitted(*(layout.format(topic, authors[at % 3]) for at, topic in enumerate(TOPICS)))
    assert names_of(table) == authors * 20


@pytest.mark.parametrize("name", ["John Smith", "Orla Vennick"])
def test_namesakes_can_have_any_name(name):
    table = fitted(*(f"[{name}] {topic}" for topic in TOPICS[:8] for _ in range(5)))
    assert ids_of(table) == [person for person in range(1, 9) for _ in range(5)]


def test_a_famous_person_is_in_many_stories():
    others = [f"[{given} Ostwick{given}] {TOPICS[at]}" for given in ("Ana", "Bo") for at in (0, 0, 0, 1)]
    table = fitted(*(f"[Orla Vennick] {topic}" for topic in TOPICS[:8] for _ in range(20)), *others)
    assert set(ids_of(table)[:160]) == {1}


def test_two_topics_do_not_split_a_rare_name():
    assert len(fitted(*[f"[Orla Vennick] {SEA}"] * 4, *[f"[Orla Vennick] {LAW}"] * 2).entities) == 1


def test_one_handle_is_one_person():
    senders = [
        ("Orla Vennick", "ov@example.org"),
        ("Mr. Harbour Desk", "ov@example.org"),
        ("Ms. Vennick", "ov@example.org"),
    ]
    mentions = [
        Mention(str(at), 0, len(name), name, origin="sender", handle=to) for at, (name, to) in enumerate(senders)
    ]
    assert ids_of(fit([*mentions, "Tavish Pellory"])) == [1, 1, 1, 2]


def test_a_sender_introduces_the_given_name_in_the_message():
    mentions = [
        mention
        for at, name in enumerate(["Vince Ostwick"] * 6 + ["Vince Pellory"] * 3)
        for mention in (Mention(str(at), 0, 13, name, origin="sender", handle=name), Mention(str(at), 90, 95, "Vince"))
    ]
    assert ids_of(fit(mentions)) == [1] * 12 + [2] * 6


def test_known_people_are_rows_from_the_start():
    known = [["Hermann Gustav Ostwick"], ["Orla Vennick", "Aunt Quill"], ["Ilse Marr"]]
    table = fit(["Ostwick", "Ostwick", "H.G.O.", "Aunt Quill", "Orla Vennick", "Tavish Pellory"], known=known)
    assert ids_of(table) == [1, 1, 1, 2, 2, 3]
    assert table.parameters["known"] == [1, 2, None]


def test_copies_of_every_document_change_nothing():
    rng = random.Random(0)
    names = ["Orla Vennick", "Ilse Vennick", "Vennick", "Vennik", "Orla", "Mr. Vennick"]
    mentions, texts = marked(*(" and ".join(f"[{name}]" for name in rng.sample(names, 2)) for _ in range(30)))
    copies = [mention._replace(doc_id=f"copy {mention.doc_id}", repeated=True) for mention in mentions]
    once, twice = fit(mentions, texts=texts), fit(mentions + copies, texts=texts)
    assert twice.entities == once.entities
    assert [link[1:] for link in twice.links] == [link[1:] for link in once.links] * 2


def test_a_row_is_a_person_with_its_mentions_confidence():
    table = fit([Mention("a", 0, 7, "Wexmoor", confidence=0.5), Mention("b", 0, 7, "Wexmoor", confidence=0.7), "Orla"])
    assert [entity.probability for entity in table.entities] == [0.6, 1]


def test_a_split_that_may_be_wrong_is_a_possible_match():
    table = fit(["Orla Vennick"] * 3 + ["Orla Vannock"] * 2 + ["Tavish Pellory"])
    assert [match[:2] for match in table.possible_matches] == [(1, 2)]
    assert table.links[3].runner_up == 1
    assert 0 < table.links[3].runner_up_probability < 1.001 - table.links[3].probability


def test_house_spellings_of_one_name_join():
    assert set(ids_of(fit(["Mohammed Tarsi", "Mohamed Tarsy", "Mohamed Tarsi"] * 6))) == {1}


def test_a_name_in_brackets_in_another_script_joins():
    assert ids_of(fitted_in("ru", "[Йенс Шпарн] ([Jens Sparn]) выступил.")) == [1, 1]


def test_like_names_in_one_list_are_two_people():
    assert ids_of(fitted("[Corin Halvorne] and [Corin Halborne] sang.")) == [1, 2]
    assert ids_of(fitted("[Corin Halvorne] sang. Later that day [Corin Halborne] bowed.")) == [1, 1]


def test_a_cue_by_chance_does_not_move_a_frequent_name():
    table = fitted(*["[Orla Vennick] won. [Vennick] spoke."] * 300, "[Ilse Quill], born [Vennick] says, in May.")
    assert set(names_of(table)[:600]) == {"Orla Vennick"}


def test_middle_initials_do_not_pool_their_fame():
    names = ["Corin W. Marr"] * 30 + ["Corin Marr"] * 8 + ["Corin H. Marr", "Corin P. Marr"] * 2 + ["Marr"] * 20
    assert names_of(fit(names))[-1] == "Corin W. Marr"


def test_a_title_shows_that_the_relative_in_a_document_is_not_meant():
    others = ["[President Corin Marr] spoke. [Marr] left."] * 40 + ["[Marr] spoke."] * 40 + ["[Ilse Marr] sang."] * 4
    table = fitted(*others, "[Marr] won. [President Marr] then thanked [Ilse Marr].")
    assert names_of(table)[-3:] == ["Corin Marr", "Corin Marr", "Ilse Marr"]


def test_a_doubled_letter_parts_two_of_a_very_common_surname():
    others = [f"Luo {a}{b}{c}an" for a in "BDHJKPRST" for b in "aeiou" for c in "bdfhkprstz"]
    assert ids_of(fit(["Luo Mingguo", "Luo Minguo", *others]))[:2] == [1, 2]


def test_initials_find_somebody_who_goes_by_a_middle_name():
    assert ids_of(fit(["Corin Ostwick"] * 3 + ["B. C. Ostwick", "Tavish Pellory"])) == [1, 1, 1, 1, 2]


@pytest.mark.parametrize(("written", "printed"), [("Mr. McVENNICK", "McVennick"), ("XIV. Orlin", "XIV. Orlin")])
def test_capitals_stay_only_where_they_belong(written, printed):
    assert names_of(fit([written] * 3))[0] == printed
