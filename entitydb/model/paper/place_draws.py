"""Draws a row and columns from Equation 4, for a mention that is out of the table.

A function that returns a row leaves the columns in `options.chosen`.
"""

import numpy as np
from numpy.random import Generator

from entitydb.model.draws import draw, locate
from entitydb.model.jit import kernel
from entitydb.model.paper.model import column_weight, token_weight
from entitydb.model.paper.options import ROOT, Options, is_apart, later_weight
from entitydb.model.paper.seating import BLOCK, Priors
from entitydb.model.paper.state import EMPTY, NEW, Cells, Columns, State

NO_READING = _THROWN_AWAY = -1
# Under a loose ceiling most draws are thrown away. After this many it is cheaper to weigh every row.
_TRIES = 100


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
def draw_reading(options: Options, rng: Generator) -> int:
    """The index of a reading, or NO_READING for a draw that lands among the prefixes."""
    readings = options.readings
    point, reading = rng.random() * (readings.total[0] + options.prefixes.total[0]), 0
    for earlier in range(readings.size[0]):
        reading += point >= readings.weight[earlier]
    return reading if reading < readings.size[0] else NO_READING


@kernel(inline=True, allocates=False)
def draw_beyond_readings(state: State, priors: Priors, options: Options, rng: Generator, words: np.ndarray) -> int:
    """Finish a draw that found NO_READING. One that is thrown away starts again, which makes the whole exact."""
    for attempt in range(_TRIES):
        reading = draw_reading(options, rng) if attempt else NO_READING
        if reading != NO_READING:
            for token in range(len(words)):
                options.chosen[token] = options.readings.columns[reading, token]
            return options.readings.row[reading]
        row = _draw_from_prefixes(state, priors, options, rng, words)
        if row != _THROWN_AWAY:
            return row
    return draw_from_all_rows(state, priors, options, rng, words)


@kernel(inline=True, allocates=False)
def _draw_from_prefixes(state: State, priors: Priors, options: Options, rng: Generator, words: np.ndarray) -> int:
    """Draw by the ceilings, and keep the draw with the share of its ceiling that is true weight."""
    prefixes, ceilings, chosen = options.prefixes, priors.column_ceilings, options.chosen
    prefix = locate(prefixes.weight, prefixes.size[0], rng.random() * prefixes.total[0])
    row, depth = int(prefixes.row[prefix]), prefixes.depth[prefix]
    if prefix == ROOT:
        chosen[0] = draw(rng, options.vacancies, ceilings.width[0])
        row = _draw_vacancy(state, priors, rng, chosen[0])
        if is_apart(options, row) or rng.random() * options.ceiling[0] >= later_weight(
            state.cells, ceilings, row, words, 0
        ):
            return _THROWN_AWAY
    else:
        for token in range(depth):
            chosen[token] = prefixes.columns[prefix, token]
        chosen[depth] = draw_column(state.cells, ceilings, options.by_column, rng, row, words[depth], True)
    for token in range(depth + 1, len(words)):
        chosen[token] = draw_column(state.cells, ceilings, options.by_column, rng, row, words[token])
    share = priors.row_weight[row] / priors.row_ceiling[row]
    for token in range(len(words)):
        share *= state.columns.uses[chosen[token]] / ceilings.uses[chosen[token]]
    return row if rng.random() < share else _THROWN_AWAY


@kernel(inline=True, allocates=False)
def _draw_vacancy(state: State, priors: Priors, rng: Generator, column: int) -> int:
    """A row whose cell in this column is empty, in proportion to its ceiling."""
    point, block = rng.random() * priors.vacant[column], 0
    while block + 1 < len(priors.vacant_by_block) and point >= priors.vacant_by_block[block, column]:
        point -= priors.vacant_by_block[block, column]
        block += 1
    for row in range(block * BLOCK, len(priors.row_ceiling)):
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
