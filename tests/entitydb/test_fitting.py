import random
from functools import partial

import pytest

from entitydb import EntityDBError, Mention, Prototypes, fit, link
from entitydb.model import checkpoint
from entitydb.model.default import posterior
from tests.entitydb.marked import LAW, SEA, fitted, ids_of, marked, names_of


def planted(people=40, documents=150):
    """People share given names and surnames, but never both within a document."""
    rng = random.Random(0)
    givens = ["Orla", "Tavish", "Ilse", "Corin", "Samir", "Yara", "Desmond", "Anika"]
    surnames = ["Vennick", "Pellory", "Halvorne", "Ostwick", "Dareth", "Quill", "Maslow", "Okafor", "Brandvold"]
    cast = rng.sample([(given, surname) for given in givens for surname in surnames], people)
    texts, truth = [], []
    for _ in range(documents):
        present = {surname: given for given, surname in rng.sample(cast, 3)}
        texts.append(" ".join(f"[{given} {surname}] came, and [{surname}] left." for surname, given in present.items()))
        truth += [f"{given} {surname}" for surname, given in present.items() for _ in range(2)]
    return texts, truth


def test_a_planted_table_is_recovered():
    texts, truth = planted()
    table = fitted(*texts)
    assert names_of(table) == truth
    assert table.diagnostics["converged"]
    assert all(entity.name == f"{entity.fields['given']} {entity.fields['surname']}" for entity in table.entities)


def test_the_result_depends_on_the_seed_and_not_on_the_workers():
    texts = [*planted(documents=40)[0], "[Vennick]", "[Quill]", "[Orla]"]
    assert fitted(*texts, chains=3, workers=1) == fitted(*texts, chains=3, workers=3)
    assert fitted(*texts, seed=1) != fitted(*texts, seed=2)


def test_an_interrupted_fit_resumes_to_the_same_table(tmp_path, monkeypatch):
    monkeypatch.setattr(posterior, "Checkpoint", partial(checkpoint.Checkpoint, seconds=0))
    texts = [*planted(documents=40)[0], "[Vennick]", "[Quill]", "[Orla]"]
    options = {"sweeps": 30, "checkpoint": tmp_path / "chains.npz"}
    done = []

    def interrupt(sweeps, _):
        if sweeps == 18:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitted(*texts, on_progress=interrupt, **options)
    assert fitted(*texts, on_progress=lambda sweeps, _: done.append(sweeps), **options) == fitted(*texts, sweeps=30)
    assert done[0] == 18


@pytest.mark.parametrize("sweeps", [1, 2, 7])
def test_a_given_number_of_sweeps_is_run_exactly(sweeps):
    table = fit(["Orla Vennick", "Vennick"], sweeps=sweeps, chains=1)
    assert (table.diagnostics["sweeps"], table.diagnostics["converged"]) == (sweeps, False)


def test_a_bare_surname_with_no_clue_is_doubtful_and_one_with_a_clue_is_not():
    spouses = ["[Mary Halvorne] spoke."] * 8 + ["[Peter Halvorne] spoke."] * 8
    table = fitted(
        *spouses,
        "[Halvorne] lost.",
        "[Mrs. Halvorne] won.",
        "[Halvorne] said he ran, and [Halvorne] said he fell.",
        "[Mary Halvorne] came. [Halvorne] won.",
    )
    no_clue, by_title, _, by_pronoun, _, by_document = table.links[-6:]
    assert no_clue.probability < 0.85
    assert {no_clue.entity_id, no_clue.runner_up} == {1, 2}
    assert (by_title.entity_id, by_title.runner_up) == (1, None)
    assert by_document.probability > 0.75
    assert names_of(table)[-5:] == [
        "Mary Halvorne",
        "Peter Halvorne",
        "Peter Halvorne",
        "Mary Halvorne",
        "Mary Halvorne",
    ]
    assert by_pronoun.probability < 0.85


def test_a_bare_surname_goes_to_whoever_is_in_alike_documents():
    table = fitted(
        *[f"[Orla Vennick] {SEA}"] * 4, *[f"[Ilse Vennick] {LAW}"] * 4, f"[Vennick] {SEA}", f"[Vennick] {LAW}"
    )
    assert names_of(table)[-2:] == ["Orla Vennick", "Ilse Vennick"]


def test_a_bare_surname_goes_to_whoever_is_current_and_people_can_return():
    spells = [("Orla", 0), ("Tavish", 1), ("Tavish", 2), ("Orla", 3)]
    mentions = [
        Mention(f"{epoch}-{at}", 0, 12, f"{given} Vennick", epoch=epoch) for given, epoch in spells for at in range(8)
    ]
    for epoch, name in ((1, "Tavish Vennick"), (3, "Orla Vennick")):
        table = fit([*mentions, Mention("bare", 0, 7, "Vennick", epoch=epoch)])
        assert (len(table.entities), names_of(table)[-1]) == (2, name)


def test_unrelated_stories_part_a_common_name_but_not_a_rare_one():
    for name, people in (("John Smith", 2), ("Orla Vennick", 1)):
        assert len(fitted(*[f"[{name}] {SEA}"] * 4, *[f"[{name}] {LAW}"] * 4).entities) == people


def test_a_minor_namesake_does_not_grow_on_a_famous_bare_surname():
    famous = ["[Orla Vennick] won. [Vennick] spoke."] * 30 + ["[Sen. Vennick] won, and [Vennick] spoke."] * 200
    table = fitted(*famous, "[Ilse Vennick]", "[Corin Vannick]", "[Tavish Pellory Vennick]", *["[Tavish Pellory]"] * 20)
    assert set(names_of(table)[: 2 * len(famous)]) == {"Orla Vennick"}


def test_a_son_is_not_his_father():
    both = ["[Corin Halvorne] built the mill, and [Corin Halvorne Jr.] sold it."] * 3
    table = fitted(*["[Corin Halvorne] spoke."] * 40, *both, "[Corin Halvorne Jr.] spoke.")
    assert [entity.name for entity in table.entities] == ["Corin Halvorne", "Corin Halvorne Jr."]
    assert ids_of(table)[-3:] == [1, 2, 2]


@pytest.mark.parametrize(
    "variant", ["Bill Ostwick", "W. Ostwick", "William Ostwik", "WRO", "OSTWICK", "Ostwick, William"]
)
def test_noise_joins_a_variant_to_its_person(variant):
    assert set(names_of(fit([*["William R. Ostwick"] * 6, "Tavish Pellory", variant]))) == {
        "William R. Ostwick",
        "Tavish Pellory",
    }


def test_pruned_names_alone_make_a_right_table():
    mentions, _ = marked("[Orla Vennick] met [Tavish Pellory]. [Vennick] left.", "[Mr. Pellory] sat.")
    table = fit([mention._replace(pruned="rare") for mention in mentions])
    assert names_of(table) == ["Orla Vennick", "Tavish Pellory"] * 2


def test_built_in_prototypes_lend_no_names():
    assert [(entity.name, entity.fields) for entity in fit(["Bush", "Bush"]).entities] == [
        ("Bush", {"surname": "Bush"})
    ]


def test_a_users_prototypes_lend_names_and_only_those_named_are_listed():
    prototypes = Prototypes(("b", "a", "rank"), (("Vennick", "Mary", "Sen."), ("Pellory", "Peter", "")))
    table = fit(["Vennick", "Dr. Ilse R. Ostwick Jr."], prototypes)
    assert table.columns == ("b", "a", "rank", "middle", "suffix")
    assert [entity.fields for entity in table.entities] == [
        {"a": "Mary", "b": "Vennick", "rank": "Sen."},
        {"a": "Ilse", "b": "Ostwick", "rank": "Dr.", "middle": "R.", "suffix": "Jr."},
    ]


def test_prototypes_teach_that_the_family_name_comes_first():
    prototypes = Prototypes(("family", "given"), (("Luo", "Wenqiao"), ("Xun", "Meiling")))
    table = fit(["Luo Wenqiao", "Xun Meiling", "Qiao Jianhong"], prototypes)
    assert [(entity.name, entity.fields["family"]) for entity in table.entities] == [
        ("Luo Wenqiao", "Luo"),
        ("Xun Meiling", "Xun"),
        ("Qiao Jianhong", "Qiao"),
    ]


def test_organisations_go_through_the_same_model():
    table = fitted(
        "[General Millworks Corp.] sued the [Union of Harbour Pilots]. The [UHP] and [General Millworks] settled.",
        "[Wexmoor Rovers] beat [Wexmoor City], and the [Rovers] went top.",
        entity_type="ORG",
    )
    assert ids_of(table) == [1, 2, 2, 1, 3, 4, 3]
    assert table.entities[0].fields == {"first": "General", "last": "Millworks", "suffix": "Corp."}


@pytest.mark.parametrize(
    "names", [[], ["..."], ["", "Orla"], ["X"], ["Jr."], ["of the"], ["Mr."], ["李 明"], ["Ab Cd " * 900]]
)
def test_odd_names_are_all_accounted_for(names):
    table = fit(names)
    assert [each.mention.text for each in table.links] == names
    assert {entity.entity_id for entity in table.entities} == set(ids_of(table)) - {None}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"mentions": "Orla"}, "Put it in a list"),
        ({"mentions": ["Orla", None]}, "Item 1"),
        ({"mentions": ["Orla"], "model": "best"}, "default, paper"),
        ({"mentions": ["Orla"], "sweeps": 0}, "1 or more"),
    ],
)
def test_wrong_arguments_are_named(arguments, cause):
    with pytest.raises(EntityDBError, match=cause):
        fit(**arguments)


def test_a_title_outweighs_fame():
    senator = ["[Sen. Mary Halvorne] spoke."] * 30 + ["[Halvorne] spoke."] * 30
    table = fitted(
        *senator,
        *["[President Peter Halvorne] spoke."] * 2,
        *["[President Halvorne] spoke."] * 20,
        *["[Col. Halvorne] spoke."] * 5,
    )
    assert set(names_of(table)[-27:-5]) == {"Peter Halvorne"}
    assert table.links[-1].probability < 0.8


@pytest.mark.parametrize(("given", "surname"), [("Mitch", "Mitchell"), ("Gordon", "Gordon")])
def test_a_word_after_a_title_is_no_given_name(given, surname):
    famous = [f"[{given} Ostwick] spoke. [Sen. Ostwick] and [Ostwick] sat."] * 20
    table = fitted(*planted(documents=50)[0], *famous, *[f"[Mr. {surname}] left."] * 6)
    assert set(names_of(table)[-6:]) == {surname}


@pytest.mark.parametrize(
    "pair",
    [
        ("George W. Ostwick", "George Herbert Walker Ostwick"),
        ("Ra Sun Ho", "Ra Sun Mi"),
        ("Robert Ostwick", "Bill Ostwick"),
        ("Jack Ostwick", "Jacqueline Ostwick"),
    ],
)
def test_alike_names_of_two_people_stay_apart(pair):
    others = planted(documents=100)[0]
    assert len(set(ids_of(fitted(*[f"[{name}]" for name in pair] * 12, *others))[:24])) == 2


@pytest.mark.parametrize("seed", range(8))
def test_spouses_never_end_with_each_others_titles(seed):
    misleading = ["[Peter Halvorne] came with [Mrs. Halvorne].", "[Mary Halvorne] came with [Mr. Halvorne]."]
    table = fit(marked(*misleading, *["[Mrs. Halvorne]", "[Mr. Halvorne]"] * 5)[0], seed=seed, chains=1)
    peter, _, mary, *_, wife, husband = ids_of(table)
    assert {peter, husband}.isdisjoint({mary, wife})


def test_any_mix_of_mentions_gives_a_sound_table():
    rng = random.Random(0)
    words = [
        "Orla",
        "Vennick",
        "Vennik",
        "Mr.",
        "Mrs.",
        "Miss",
        "O.",
        "V.",
        "OV",
        "Jr.",
        "XIV",
        "de",
        "van",
        "Walter",
        "Ostwick-Quill",
        "李明",
        "Орла",
        ",",
        "(",
        "12",
    ]
    for _ in range(60):
        mentions = [
            Mention(
                str(rng.randrange(3)), start := rng.randrange(40), start + 9,
                " ".join(rng.sample(words, rng.randint(1, 3))),
                date=rng.choice([None, "2001-02-03", "spring"]), epoch=rng.choice([None, 0, 1]),
                language=rng.choice(["", "zh", "xx"]), origin=rng.choice(["text", "text", "sender"]),
                handle=rng.choice(["", "", "", "a", "b"]), repeated=rng.random() < 0.5,
            )
            for _ in range(rng.randint(1, 14))
        ]  # fmt: skip
        table = fit(mentions, texts=[("0", "he said, alias " * 4)], entity_type=rng.choice(["PER", "ORG"]), sweeps=4)
        ids = {entity.entity_id for entity in table.entities}
        assert ids == set(ids_of(table)) - {None}
        assert (
            len(
                {
                    (each.mention.handle, each.entity_id)
                    for each in table.links
                    if each.entity_id and each.mention.handle
                }
            )
            <= 2
        )
        for each in (*table.links, *link(table, [*mentions, "Ms. Orla Vennick"])):
            assert {each.entity_id, each.runner_up} <= {None, *ids}
            assert 0 < each.probability <= 1.001 - each.runner_up_probability
