"""Whole chains: tiny posteriors against enumeration, and counts against a recount."""

from collections import Counter

import numpy as np
import pytest

from entitydb.model.paper.corpus import encode
from entitydb.model.paper.sampler import PaperSampler, visit_mentions
from entitydb.model.paper.start import starting_state
from entitydb.model.paper.state import EMPTY, NEW, NO_CELL, cell_at
from entitydb.model.paper.storage import with_room
from entitydb.model.paper.swap_moves import swap_columns
from entitydb.prototypes import BUILT_IN
from tests.entitydb.model.paper import plain
from tests.entitydb.model.paper.plain import NO_PROTOTYPES, ONE_PROTOTYPE

TINY = {
    "twins": ([["Bo Lee", "Lee", "Lee"]], ONE_PROTOTYPE),
    "twin pairs": ([["Bo Wu", "Bo Wu", "Wu"]], NO_PROTOTYPES),
    "a repeated word": ([["Bo Bo", "Bo Lee"]], ONE_PROTOTYPE),
    "three words": ([["Ann Bo Lee", "Bo"]], ONE_PROTOTYPE),
    "a prototype that is nobody": ([["Ann Lee", "Lee"]], ONE_PROTOTYPE._replace(lend_names=False)),
    "three epochs": ([["Wu"], ["Wu", "Wu"], ["Wu", "Bo"]], NO_PROTOTYPES),
    "epochs and a prototype": ([["Lee"], ["Bo"], ["Lee", "Bo"]], ONE_PROTOTYPE),
}


@pytest.mark.parametrize(("epochs", "prototypes"), TINY.values(), ids=TINY)
def test_the_chain_visits_each_state_as_often_as_enumeration_says(epochs, prototypes):
    sampler, rng, visits = plain.sampler_for(epochs, prototypes), np.random.default_rng(0), Counter()
    workspace, mentions = sampler.workspace(), len(sampler.state.places.row)
    for sweep in range(30_000):
        reached = 0
        while (reached := visit_mentions(sampler.state, *workspace, rng, reached)) < mentions:
            sampler.state = with_room(sampler.state, 3)
            workspace = sampler.workspace()
        if sweep % 3 == 0:
            swap_columns(sampler.state, rng)
            visits[plain.canonical(sampler.state, plain.places_of(sampler.state))] += 1
    assert plain.surprise(visits, plain.posterior(sampler.state)) < 2


def test_swaps_alone_visit_each_arrangement_in_proportion_to_the_joint():
    state, rng = (
        plain.sampler_for([["Bo Wu", "Wu", "Wu", "Cy Lee Wu", "Ann"]], ONE_PROTOTYPE).state,
        np.random.default_rng(0),
    )
    visits = Counter()
    for sweep in range(30_000):
        swap_columns(state, rng)
        if sweep % 10 == 0:
            visits[tuple(plain.places_of(state))] += 1
    assert len(visits) > 10
    assert plain.surprise(visits, plain.normalised({places: plain.joint(state, places) for places in visits})) < 2


def assert_counts_match_a_recount(state):
    cells, columns, rows = state.cells, state.columns, state.rows
    word, support, counts = np.full_like(cells.word, EMPTY), np.zeros_like(cells.support), np.zeros_like(rows.counts)
    for cell, given in plain.given_cells(state).items():
        word[cell], support[cell] = given, 1
    for mention, ((row, taken), name) in enumerate(zip(plain.places_of(state), plain.names_of(state), strict=True)):
        counts[row, np.searchsorted(state.text.first_mention, mention, side="right")] += 1
        for column, token in zip(taken, name, strict=True):
            assert word[row, column] in (EMPTY, token)
            word[row, column] = token
            support[row, column] += 1
    assert (word == cells.word).all() and (support == cells.support).all() and (counts == rows.counts).all()
    assert not support[NEW].any() and not support[:, NEW].any()
    assert (columns.uses[1:] == support.sum(0)[1:]).all() and (columns.filled == (word != EMPTY).sum(0)).all()
    assert columns.width[0] == np.flatnonzero(columns.filled).max() + 1
    assert all((columns.repeats[:, k] == (columns.copies > k).sum(0)).all() for k in range(len(word)))
    in_use = {*range(len(state.prototypes) + 1), *state.places.row.tolist()}
    assert set(rows.slots.order[: rows.slots.taken[0]].tolist()) == in_use
    for value, holder in enumerate(cells.first_holder):
        holders = []
        while holder != NO_CELL:
            holders.append(list(cell_at(holder)))
            holder = cells.next_holder[cell_at(holder)]
        assert sorted(holders) == np.argwhere(word == value).tolist()
        assert cells.holders[value] == len(holders)
        assert (columns.copies[value] == (word == value).sum(0)).all()


@pytest.mark.parametrize("temporal", [False, True])
def test_counts_match_a_recount_after_any_moves(temporal):
    rng = np.random.default_rng(1)
    words = ["John", "Bush", "Mr.", *(f"w{number}" for number in range(40))]
    names = [" ".join(rng.choice(words, rng.integers(1, 8))) for _ in range(60)]
    mentions = plain.mentions_of(*(rng.choice(names, 80).tolist() for _ in range(4)))
    sampler = PaperSampler(starting_state(encode(mentions, BUILT_IN, temporal=temporal)))
    for sweep in range(0, 100, 10):
        assert_counts_match_a_recount(sampler.state)
        sampler.advance(rng, sweep, sweep + 10)
        for epochs in sampler.state.rows.counts:
            assert (np.diff(np.flatnonzero(epochs)) == 1).all()
