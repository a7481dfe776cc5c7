"""Each probability that the sampler uses, against the plain joint."""

from copy import deepcopy
from itertools import permutations, product
from math import exp, log

import numpy as np
import pytest

from entitydb.model.paper import model
from entitydb.model.paper.model import log_joint
from entitydb.model.paper.state import EMPTY, NEW, count_mention, remove_tokens
from tests.entitydb.model.paper.plain import given_cells, joint, names_of, normalised, places_of

FRESH = 20


def without(state, mention):
    """A copy of the state whose counts leave the mention out, and the mention's epoch."""
    state, (row, columns) = deepcopy(state), places_of(state)[mention]
    epoch = int(np.searchsorted(state.text.first_mention, mention, side="right")) - 1
    count_mention(state.rows, row, epoch, -1)
    for column in columns:
        remove_tokens(state.cells, state.columns, row, column, 1)
    return state, epoch


def test_log_joint(stirred):
    assert log_joint(stirred.state) == pytest.approx(log(joint(stirred.state, places_of(stirred.state))))


@pytest.mark.parametrize("mention", range(1, 20, 2))
def test_equation_4_with_its_correction_is_the_conditional_of_a_place(stirred, mention):
    (state, epoch), places = without(stirred.state, mention), places_of(stirred.state)
    words = np.array(names_of(state)[mention], np.int32)
    rows = state.rows.slots.order[: state.rows.slots.taken[0]].tolist()
    if model.has_gap(state.rows, places[mention][0], epoch):
        rows = [places[mention][0]]
    ours, plain = {}, {}
    for row, *chosen in product(rows, *[np.flatnonzero(state.columns.uses).tolist()] * len(words)):
        tokens = zip(chosen, words.tolist(), strict=True)
        weight = np.prod([model.column_weight(state.cells, state.columns, row, *token) for token in tokens])
        if weight:
            weight *= model.dependence(state.cells, state.columns, row, words, np.array(chosen, np.uint32))
        ours[row, *chosen] = weight * model.row_weight(state.rows, row, epoch)
        places[mention] = row or FRESH, tuple(column or FRESH + token for token, column in enumerate(chosen))
        plain[row, *chosen] = joint(state, places)
    assert normalised(ours) == pytest.approx(normalised(plain))


def test_a_gap_is_exactly_a_mention_that_cannot_leave_its_row(stirred):
    for mention, (row, columns) in enumerate(places_of(stirred.state)):
        (state, epoch), places = without(stirred.state, mention), places_of(stirred.state)
        places[mention] = FRESH, columns
        assert model.has_gap(state.rows, row, epoch) == (joint(state, places) == 0)


def test_equation_4_sums_out_the_column_and_stays_under_its_ceiling(stirred):
    cells, columns = stirred.state.cells, stirred.state.columns
    for row, word in product(range(len(cells.word)), range(len(columns.copies))):
        weight = model.token_weight(cells, columns, row, word)
        by_column = [model.column_weight(cells, columns, row, column, word) for column in range(len(columns.uses))]
        assert weight == pytest.approx(sum(by_column))
        assert weight <= model.token_ceiling(columns, word, word in cells.word[row]) * (1 + 1e-12)


def test_the_swap_ratio_is_the_ratio_of_joints(stirred):
    before, checked = places_of(stirred.state), 0
    in_use = np.flatnonzero(stirred.state.columns.filled).tolist()
    for row, (first, second) in product({row for row, _ in before}, permutations(in_use, 2)):
        state, swap, log_ratio = deepcopy(stirred.state), {first: second, second: first}, 0.0
        held = [(int(state.cells.word[row, at]), int(state.cells.support[row, at]), at) for at in swap]
        if any((row, at) in given_cells(state) or tokens == state.columns.uses[at] for _, tokens, at in held):
            continue
        for word, tokens, at in held:
            if word != EMPTY:
                remove_tokens(state.cells, state.columns, row, at, tokens)
        for word, tokens, at in held:
            if word != EMPTY:
                log_ratio += model.log_cell_weight(state.columns, swap[at], word, tokens)
                log_ratio -= model.log_cell_weight(state.columns, at, word, tokens)
        after = [(r, tuple(swap.get(c, c) for c in columns) if r == row else columns) for r, columns in before]
        assert exp(log_ratio) == pytest.approx(joint(state, after) / joint(state, before))
        checked += log_ratio != 0
    assert checked >= 4


@pytest.mark.parametrize("log_alpha", [-3.0, 0.5, 6.0, 40.0])
def test_the_density_of_alpha_is_the_joint_times_the_hyperprior(stirred, log_alpha):
    state, (mu, variance) = stirred.state, (1.0, 2.5)

    def gap(value):
        state.columns.alpha[NEW + 2] = exp(value)
        plain = log(joint(state, places_of(state))) - (value - mu) ** 2 / (2 * variance)
        return model.log_alpha_density(state.columns, NEW + 2, value, np.array([mu, variance])) - plain

    assert gap(log_alpha) == pytest.approx(gap(0.0))
