import json
from functools import partial

import pytest

from entitydb.mention import Mention
from entitydb.model.checkpoint import Checkpoint
from entitydb.model.paper import fit, fit_paper
from entitydb.model.paper.corpus import encode
from entitydb.model.paper.sampler import PaperSampler
from entitydb.model.paper.start import starting_state
from entitydb.prototypes import BUILT_IN, Prototypes
from tests.entitydb.model.paper.plain import NO_PROTOTYPES, mentions_of

PEOPLE = [(f"Given{number}", f"Surname{number}", ("Dr.", "Sen.")[number % 2]) for number in range(30)]
PROTOTYPES = Prototypes(("given", "surname", "title", "unused"), tuple((*person, "") for person in PEOPLE[:3]))
NAMES = [
    name
    for given, surname, title in PEOPLE
    for name in [f"{given} {surname}"] * 3 + [surname] * 3 + [f"{title} {surname}"]
]
MENTIONS = mentions_of(NAMES, NAMES, NAMES)


@pytest.mark.parametrize("temporal", [False, True])
def test_a_planted_table_is_recovered(temporal):
    table = fit_paper(MENTIONS, PROTOTYPES, temporal=temporal, sweeps=400)
    planted = {f"{person[0]} {person[1]}": dict(zip(PROTOTYPES.columns, person, strict=False)) for person in PEOPLE}
    assert {entity.name: entity.fields for entity in table.entities} == planted
    surnames = {entity.entity_id: entity.fields["surname"] for entity in table.entities}
    assert all(link.mention.text.endswith(surnames[link.entity_id]) for link in table.links)
    assert min(link.probability for link in table.links) > 0.8
    assert table.columns == PROTOTYPES.columns
    assert json.loads(json.dumps(table.diagnostics))["samples"] == 50


def test_swaps_repair_a_start_with_given_names_and_surnames_exchanged():
    surname_first = [" ".join(reversed(name.split())) if "Given2" in name else name for name in NAMES * 3]
    table = fit_paper(mentions_of(surname_first), PROTOTYPES, sweeps=400, chains=1)
    start = starting_state(corpus := encode(mentions_of(surname_first), PROTOTYPES, temporal=False))
    assert corpus.vocabulary.index("Given25") in start.cells.word[:, 2]
    assert sorted(tuple(entity.fields.values()) for entity in table.entities) == sorted(PEOPLE)


def test_titles_repeat_and_surnames_do_not():
    _, surname, title = fit_paper(MENTIONS, PROTOTYPES, sweeps=200, chains=1).diagnostics["by_chain"][0]["alpha"][:3]
    assert title < 5 < surname


def test_a_row_cannot_skip_an_epoch_unless_it_is_a_prototype():
    others = [name for name in NAMES if not name.endswith(("Surname0", "Surname9"))]
    table = fit_paper(mentions_of(NAMES, others, NAMES), PROTOTYPES, temporal=True, sweeps=40, chains=1)
    names = [entity.name for entity in table.entities]
    assert (names.count("Given0 Surname0"), names.count("Given9 Surname9")) == (1, 2)


def test_one_seed_gives_one_table_whatever_the_workers():
    run = partial(fit_paper, MENTIONS, PROTOTYPES, temporal=True, sweeps=30)
    assert run(workers=1) == run(workers=3) != run(seed=1)


def test_an_interrupted_fit_carries_on_to_the_same_table(tmp_path, monkeypatch):
    def interrupt(done, total):
        if done == 36:
            raise KeyboardInterrupt

    monkeypatch.setattr(fit, "Checkpoint", partial(Checkpoint, seconds=0))
    run, rounds = partial(fit_paper, MENTIONS, PROTOTYPES, temporal=True, sweeps=40, chains=2), []
    with pytest.raises(KeyboardInterrupt):
        run(checkpoint=tmp_path / "chains.npz", on_progress=interrupt)
    assert run(checkpoint=tmp_path / "chains.npz", on_progress=lambda done, _: rounds.append(done)) == run()
    assert rounds == [36, 37, 38, 39, 40]


@pytest.mark.parametrize("sweeps", [1, 3, 457])
def test_exactly_so_many_sweeps_are_run(sweeps, monkeypatch):
    run = []
    advance = PaperSampler.advance
    monkeypatch.setattr(
        PaperSampler, "advance", lambda self, rng, *span: (run.extend(range(*span)), advance(self, rng, *span))
    )
    assert fit_paper(MENTIONS[:9], PROTOTYPES, sweeps=sweeps, chains=1).entities
    assert run == list(range(sweeps))


def test_columns_are_added_as_a_name_needs_them():
    name = " ".join(f"w{number}" for number in range(70))
    table = fit_paper(mentions_of([name] * 20), NO_PROTOTYPES, sweeps=4, chains=1)
    assert set(table.entities[0].fields.values()) == set(name.split())
    assert table.columns[:2] == ("column 1", "column 2")


def test_pruned_blank_and_undated_mentions():
    odd = [Mention("d", 0, 3, "Zed", pruned="rare"), Mention("d", 0, 1, ","), Mention("d", 0, 8, "Surname7")]
    links = fit_paper([*MENTIONS, *odd], PROTOTYPES, temporal=True, sweeps=8, chains=1).links
    surname7 = next(link.entity_id for link in links if link.mention.text == "Given7 Surname7")
    assert [link.entity_id for link in links[-3:]] == [None, None, surname7]
    assert fit_paper(odd[:2], PROTOTYPES).entities == fit_paper([], NO_PROTOTYPES, temporal=True).entities == []


def test_prototypes_that_only_show_the_columns_lend_no_words():
    table = fit_paper(mentions_of(["McCain"] * 30), BUILT_IN, sweeps=40)
    assert {word for entity in table.entities for word in entity.fields.values()} == {"McCain"}
    assert {word for run in table.diagnostics["by_chain"] for row in run["rows"] for word in row} == {"McCain"}
