"""The draw that looks at few rows, against Equation 4 over them all."""

from collections import Counter
from itertools import product

import numba
import numpy as np
import pytest

from entitydb.model.paper import model
from entitydb.model.paper.options import list_options, weigh_readings
from entitydb.model.paper.place_draws import NO_READING, draw_beyond_readings, draw_from_all_rows, draw_reading
from entitydb.model.paper.seating import BLOCK, enter_epoch
from entitydb.model.paper.state import EMPTY
from tests.entitydb.model.paper.plain import names_of, normalised, surprise


@numba.njit
def draw_places(state, priors, options, rng, words, plainly, places):
    list_options(state, priors, options, words)
    weigh_readings(state, priors, options.readings, len(words))
    for place in places:
        reading, chosen = draw_reading(options, rng), options.chosen
        if plainly:
            place[0] = draw_from_all_rows(state, priors, options, rng, words)
        elif reading == NO_READING:
            place[0] = draw_beyond_readings(state, priors, options, rng, words)
        else:
            place[0], chosen = options.readings.row[reading], options.readings.columns[reading]
        for token in range(len(words)):
            place[token + 1] = chosen[token]


def loosen(state, priors, rng, factor):
    """Ceilings far above the weights, so that a draw thinned wrongly would show. At 500, many run out of tries."""
    priors.row_ceiling[:] *= rng.uniform(1, factor, len(priors.row_ceiling))
    priors.column_ceilings.uses[:] *= rng.uniform(1, 3, len(priors.vacant))
    vacant = priors.row_ceiling[:, None] * (state.cells.word == EMPTY)
    priors.vacant[:] = vacant.sum(0)
    priors.vacant_by_block[:] = [vacant[block * BLOCK :][:BLOCK].sum(0) for block in range(len(priors.vacant_by_block))]


@pytest.mark.parametrize(("plainly", "factor"), [(False, 3), (False, 500), (True, 1)])
@pytest.mark.parametrize("mention", [0, 1, 2, 19])
def test_places_are_drawn_in_proportion_to_equation_4(stirred, mention, plainly, factor):
    state, (priors, options), rng = stirred.state, stirred.workspace(), np.random.default_rng(mention)
    epoch, words = (len(state.text.first_mention) - 1) // 2, names_of(state)[mention]
    enter_epoch(state, priors, epoch)
    loosen(state, priors, rng, factor)
    places = np.zeros((40_000, 1 + len(words)), np.int64)
    draw_places(state, priors, options, rng, np.array(words, np.int32), plainly, places)
    weights = {}
    for row, *chosen in product(range(len(state.rows.size)), *[range(state.columns.width[0])] * len(words)):
        tokens = [model.column_weight(state.cells, state.columns, row, *t) for t in zip(chosen, words, strict=True)]
        weights[row, *chosen] = model.row_weight(state.rows, row, epoch) * np.prod(tokens)
    assert surprise(Counter(map(tuple, places.tolist())), normalised(weights)) < 2
