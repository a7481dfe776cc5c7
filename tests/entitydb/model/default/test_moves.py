"""Each move leaves the enumerated posterior as it is, and keeps the counts right."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

from entitydb.model.default.block_moves import move_blocks, move_groups, new_workspace
from entitydb.model.default.rows import founders
from entitydb.model.default.split_merge import split_and_merge
from entitydb.model.default.state import empty_state, seat_all
from entitydb.model.default.swap_moves import swap_blocks
from tests.entitydb.model.default import plain

MOVES = {
    "groups": lambda *arguments: move_groups(*arguments, np.arange(len(arguments[1].groups))),
    "blocks": lambda *arguments: move_blocks(*arguments, np.arange(len(arguments[2].blocks.starts) - 1)),
    "swaps": lambda rng, corpus, guide, *rest: swap_blocks(rng, corpus, guide._replace(swaps=guide.blocks), *rest),
    "split-merge": lambda *arguments: split_and_merge(*arguments, np.arange(len(arguments[3].lexicon.aliases))),
}


@cache
def enumerated(name):
    evidence, model = plain.tiny(name)
    states = list(plain.partitions(len(evidence.corpus.groups)))
    weights = np.exp([plain.log_joint(evidence.corpus, model, rows) for rows in states])
    return states, weights / weights.sum()


def start(evidence, model, rng, rows):
    """The small routine size makes the moves skip big blocks, as they do on real corpora."""
    state = empty_state(evidence.corpus)
    seat_all(evidence.corpus, evidence.lexicon.aliases, state, np.array(rows))
    return rng, evidence.corpus, evidence.guide, model, state, new_workspace(evidence.corpus)._replace(routine_size=1)


def chi_square_score(name, found):
    """In standard deviations above what independent draws from the posterior give."""
    states, posterior = enumerated(name)
    expected, observed = posterior * found.total(), np.array([found[rows] for rows in states])
    assert not observed[posterior == 0].any()
    common = expected >= 5
    expected, observed = (np.r_[counts[common], counts[~common].sum()] for counts in (expected, observed))
    return (((observed - expected) ** 2 / expected).sum() - common.sum()) / np.sqrt(2 * common.sum())


@pytest.mark.parametrize("move", MOVES)
@pytest.mark.parametrize("name", plain.CORPORA)
def test_a_move_keeps_the_posterior(name, move):
    (evidence, model), (states, posterior), rng = plain.tiny(name), enumerated(name), np.random.default_rng(0)
    found, moved = Counter(), 0
    for at in rng.choice(len(states), 3000, p=posterior):
        arguments = start(evidence, model, rng, states[at])
        for _ in range(4):
            MOVES[move](*arguments)
        rows = tuple(founders(arguments[4]).tolist())
        found[rows] += 1
        moved += rows != states[at]
    assert moved > 20
    assert chi_square_score(name, found) < 4


@pytest.mark.parametrize("name", plain.CORPORA)
def test_a_chain_reaches_the_posterior(name):
    evidence, model = plain.tiny(name)
    arguments = start(evidence, model, np.random.default_rng(1), range(len(evidence.corpus.groups)))
    found = Counter()
    for sweep in range(12_000):
        for move in MOVES.values():
            move(*arguments)
        if sweep % 6 == 5:
            found[tuple(founders(arguments[4]).tolist())] += 1
    assert chi_square_score(name, found) < 4


@pytest.mark.parametrize("name", plain.CORPORA)
def test_counts_match_a_recount_after_any_moves(name):
    (evidence, model), rng = plain.tiny(name), np.random.default_rng(2)
    arguments = start(evidence, model, rng, range(len(evidence.corpus.groups)))
    state = arguments[4]
    for move in rng.choice(list(MOVES), 300):
        MOVES[move](*arguments)
        fresh = start(evidence, model, rng, state.seats["row"].astype(np.int64))[4]
        for field in ("hash", "groups", "visits", "bare_visits", "lean"):
            assert (state.rows[field] == fresh.rows[field]).all()
        assert (state.visitors == fresh.visitors).all()
        assert set(state.counts[state.counts["count"] > 0].tolist()) == set(
            fresh.counts[fresh.counts["count"] > 0].tolist()
        )
        assert state.row_slots.taken == fresh.row_slots.taken
        assert state.node_slots.taken == fresh.node_slots.taken
