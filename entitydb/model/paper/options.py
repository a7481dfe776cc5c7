"""Equation 4 for one name, arranged so that few rows need to be looked at.

Nearly all the weight lies on *readings*: a row, and for each word a cell of that row that already holds it.
Every other place is a *prefix*: the first few words are read, and the next fills an empty cell. Readings are
weighed exactly for each mention. Prefixes are weighed once, at their ceilings, until the table changes.
"""

from typing import NamedTuple

import numpy as np

from entitydb.model.jit import kernel
from entitydb.model.paper.model import fill_weight, token_ceiling, token_weight
from entitydb.model.paper.seating import Priors
from entitydb.model.paper.state import EMPTY, NO_CELL, Cells, Columns, State, cell_at

# The prefix of no words and no one row: the first word fills a cell of any row that is not set apart.
ROOT = 0
_FEW = 8


class Placings(NamedTuple):
    """`size[0]` rows, each with the columns of a name's first `depth` words. `total[0]` is their weight."""

    size: np.ndarray
    row: np.ndarray
    depth: np.ndarray
    columns: np.ndarray
    weight: np.ndarray
    total: np.ndarray


class Options(NamedTuple):
    """The ROOT's weight is the sum of `vacancies`, by column, times `ceiling[0]`.

    It leaves out each row whose `apart_in` is the number of this `listing`. The rest is room to work in.
    """

    readings: Placings
    prefixes: Placings
    vacancies: np.ndarray
    ceiling: np.ndarray
    apart_in: np.ndarray
    listing: np.ndarray
    by_column: np.ndarray
    by_row: np.ndarray
    chosen: np.ndarray


def blank_options(state: State, tokens: int) -> Options:
    """Room for the options of a name of up to `tokens` words."""
    height, width = state.cells.word.shape

    def placings(room: int) -> Placings:
        size, row, depth = np.zeros(1, np.int64), np.zeros(room, np.uint32), np.zeros(room, np.int64)
        return Placings(size, row, depth, np.zeros((room, tokens), np.uint32), np.zeros(room), np.zeros(1))

    room = 2 * height + width
    return Options(
        readings=placings(room),
        prefixes=placings(room),
        vacancies=np.zeros(width),
        ceiling=np.zeros(1),
        apart_in=np.zeros(height, np.int64),
        listing=np.zeros(1, np.int64),
        by_column=np.zeros(width),
        by_row=np.zeros(height),
        chosen=np.zeros(tokens, np.uint32),
    )


@kernel(inline=True, allocates=False)
def list_options(state: State, priors: Priors, options: Options, words: np.ndarray) -> bool:
    """List the name's readings and weigh its prefixes. False if there are too many to list."""
    readings, prefixes = options.readings, options.prefixes
    readings.size[0], prefixes.size[0] = 0, ROOT + 1
    options.listing[0] += 1
    prefixes.weight[ROOT] = _weigh_root(state.cells, priors, options, words)
    holder = state.cells.first_holder[words[0]]
    while holder != NO_CELL:
        row, column = cell_at(holder)
        if priors.row_ceiling[row] > 0 and not _extend(options, ROOT, row, column, len(words)):
            return False
        holder = state.cells.next_holder[row, column]
    prefix, prefixes.total[0] = ROOT + 1, prefixes.weight[ROOT]
    while prefix < prefixes.size[0]:
        if not _follow(state, priors, options, words, prefix):
            return False
        prefixes.total[0] += prefixes.weight[prefix]
        prefix += 1
    return True


@kernel(inline=True, allocates=False)
def _follow(state: State, priors: Priors, options: Options, words: np.ndarray, prefix: int) -> bool:
    """Weigh a prefix, and extend it by each cell that holds the next word."""
    prefixes, ceilings = options.prefixes, priors.column_ceilings
    row, depth = prefixes.row[prefix], prefixes.depth[prefix]
    word, filling = words[depth], 0.0
    for column in range(ceilings.width[0]):
        known = state.cells.word[row, column]
        filling += fill_weight(ceilings, column, word) * (known == EMPTY)
        if known == word and depth > 0 and not _extend(options, prefix, row, column, len(words)):
            return False
    weight = priors.row_ceiling[row] * filling
    for token in range(depth):
        weight *= ceilings.uses[prefixes.columns[prefix, token]]
    prefixes.weight[prefix] = weight * later_weight(state.cells, ceilings, row, words, depth)
    return True


@kernel(inline=True, allocates=False)
def _extend(options: Options, prefix: int, row: int, column: int, tokens: int) -> bool:
    depth = options.prefixes.depth[prefix]
    longer = options.readings if depth + 1 == tokens else options.prefixes
    last = longer.size[0]
    if last == len(longer.row):
        return False
    for token in range(depth):
        longer.columns[last, token] = options.prefixes.columns[prefix, token]
    longer.row[last], longer.depth[last], longer.columns[last, depth] = row, depth + 1, column
    longer.size[0] += 1
    return True


@kernel(inline=True, allocates=False)
def _weigh_root(cells: Cells, priors: Priors, options: Options, words: np.ndarray) -> float:
    """Sums over rows by column, so the later words can only be given the most that any such row gives them.

    That is far less in a row that does not hold them, so the rows that do are set apart: for the second word if
    they are few, and for every word if the name has no reading and all its draws will come here.
    """
    ceilings, first_word, filling, later = priors.column_ceilings, words[0], 0.0, 1.0
    for column in range(ceilings.width[0]):
        options.vacancies[column] = priors.vacant[column] * fill_weight(ceilings, column, first_word)
        filling += options.vacancies[column]
    for token in range(1, len(words)):
        apart = cells.holders[first_word] == 0 or (token == 1 and cells.holders[words[1]] <= _FEW)
        if apart:
            _set_apart(cells, priors, options, words[token])
        later *= token_ceiling(ceilings, words[token], not apart)
    options.ceiling[0] = later
    return filling * later


@kernel(inline=True, allocates=False)
def _set_apart(cells: Cells, priors: Priors, options: Options, word: int) -> None:
    """Give each row that holds the word a prefix of no words."""
    prefixes, holder = options.prefixes, cells.first_holder[word]
    while holder != NO_CELL:
        row, column = cell_at(holder)
        if priors.row_ceiling[row] > 0 and not is_apart(options, row):
            options.apart_in[row] = options.listing[0]
            prefixes.row[prefixes.size[0]], prefixes.depth[prefixes.size[0]] = row, 0
            prefixes.size[0] += 1
        holder = cells.next_holder[row, column]


@kernel(inline=True, allocates=False)
def is_apart(options: Options, row: int) -> bool:
    return options.apart_in[row] == options.listing[0]


@kernel(inline=True, allocates=False)
def later_weight(cells: Cells, columns: Columns, row: int, words: np.ndarray, token: int) -> float:
    """The weight in this row of the words after `token`."""
    weight = 1.0
    for later in range(token + 1, len(words)):
        weight *= token_weight(cells, columns, row, words[later])
    return weight


@kernel(inline=True, allocates=False)
def weigh_readings(state: State, priors: Priors, readings: Placings, tokens: int) -> None:
    """Set the running sum of the readings' weights."""
    total = 0.0
    for reading in range(readings.size[0]):
        weight = priors.row_weight[readings.row[reading]]
        for token in range(tokens):
            weight *= state.columns.uses[readings.columns[reading, token]]
        total += weight
        readings.weight[reading] = total
    readings.total[0] = total
