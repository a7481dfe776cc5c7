"""Draws a row and columns from Equation 4, for a mention that is out of the table.

Each function returns the row, and leaves the columns in `options.chosen`.
"""

import numpy as np
from numpy.random import Generator

from entitydb.model.draws import draw
from entitydb.model.jit import kernel
from entitydb.model.paper.model import column_weight, token_weight
from entitydb.model.paper.options import ROOT, Options, rest_ceiling, weigh_readings, weigh_vacancies
from entitydb.model.paper.seating import Priors
from entitydb.model.paper.state import EMPTY, NEW, Cells, Columns, State

_THROWN_AWAY = -1
# Under a loose ceiling most draws are thrown away. After this many it is cheaper to weigh every row.
_TRIES = 32


@kernel(allocates=False)
def draw_from_all_rows(state: State, priors: Priors, options: Options, rng: Generator, words: np.ndarray) -> int:
    """Section 4.1.3 as it reads."""
    rows = state.rows.slots.order[: state.rows.slots.taken[0]]
    for index, row in enumerate(rows):
        options.by_row[index] = priors.row_weight[row]
        for word in words:
            options.by_row[index] *= token_weight(state.cells, state.columns, row, word)
    row = rows[draw(rng, options.by_row, len(rows))]
    for token, word in enumerate(words):
        options.chosen[token] = draw_column(state.cells, state.columns, options.by_column, rng, row, word)
    return row


@kernel(inline=True, allocates=False)
def draw_from_options(state: State, priors: Priors, options: Options, rng: Generator, words: np.ndarray) -> int:
    """The same distribution as `draw_from_all_rows`, by rejection sampling."""
    readings = options.readings
    read = weigh_readings(state, priors, readings, len(words))
    for _ in range(_TRIES):
        point = rng.random() * (read + options.remainder[0])
        if point < read:
            reading = 0
            for earlier in range(readings.size[0] - 1):
                reading += point >= readings.weight[earlier]
            for token in range(len(words)):
                options.chosen[token] = readings.columns[reading, token]
            return readings.row[reading]
        row = _draw_from_prefixes(state, priors, options, rng, words)
        if row != _THROWN_AWAY:
            return row
    return draw_from_all_rows(state, priors, options, rng, words)


@kernel(inline=True, allocates=False)
def _draw_from_prefixes(state: State, priors: Priors, options: Options, rng: Generator, words: np.ndarray) -> int:
    """Draw by the ceilings, and keep the draw with the share of its ceiling that is true weight."""
    prefixes, ceilings, chosen = options.prefixes, priors.column_ceilings, options.chosen
    prefix = draw(rng, prefixes.weight, prefixes.size[0])
    row, depth, share = int(prefixes.row[prefix]), prefixes.depth[prefix], 1.0
    if prefix == ROOT:
        weigh_vacancies(priors, words[0], options.by_column)
        chosen[0] = draw(rng, options.by_column, ceilings.width[0])
        row, share = _draw_vacancy(state, priors, rng, chosen[0]), 1 / rest_ceiling(priors, words)
        for token in range(1, len(words)):
            share *= token_weight(state.cells, ceilings, row, words[token])
    else:
        for token in range(depth):
            chosen[token] = prefixes.columns[prefix, token]
        chosen[depth] = draw_column(state.cells, ceilings, options.by_column, rng, row, words[depth], True)
    for token in range(depth + 1, len(words)):
        chosen[token] = draw_column(state.cells, ceilings, options.by_column, rng, row, words[token])
    share *= priors.row_weight[row] / priors.row_ceiling[row]
    for token in range(len(words)):
        share *= state.columns.uses[chosen[token]] / ceilings.uses[chosen[token]]
    return row if rng.random() < share else _THROWN_AWAY


@kernel(inline=True, allocates=False)
def _draw_vacancy(state: State, priors: Priors, rng: Generator, column: int) -> int:
    point = rng.random() * priors.vacant[column]
    for row in state.rows.slots.order[: state.rows.slots.taken[0]]:
        point -= priors.row_ceiling[row] * (state.cells.word[row, column] == EMPTY)
        if point < 0:
            return row
    return NEW


@kernel(inline=True, allocates=False)
def draw_column(
    cells: Cells, columns: Columns, weights: np.ndarray, rng: Generator, row: int, word: int, empty_only: bool = False
) -> int:
    """Section 4.1.2. Returns the column."""
    for column in range(columns.width[0]):
        allowed = not empty_only or cells.word[row, column] == EMPTY
        weights[column] = column_weight(cells, columns, row, column, word) * allowed
    return draw(rng, weights, columns.width[0])
