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
from entitydb.model.paper.state import EMPTY, NO_CELL, State, cell_at

# The prefix of no words: the first word fills a cell, of any row.
ROOT = 0


class Placings(NamedTuple):
    """`size[0]` rows, each with the columns of a name's first `depth` words."""

    size: np.ndarray
    row: np.ndarray
    depth: np.ndarray
    columns: np.ndarray
    weight: np.ndarray


class Options(NamedTuple):
    """`remainder[0]` sums the prefixes' weights. The rest is room to work in."""

    readings: Placings
    prefixes: Placings
    remainder: np.ndarray
    by_column: np.ndarray
    by_row: np.ndarray
    chosen: np.ndarray


def blank_options(state: State, tokens: int) -> Options:
    """Room for the options of a name of up to `tokens` words."""
    height, width = state.cells.word.shape

    def placings(room: int) -> Placings:
        size, row, depth = np.zeros(1, np.int64), np.zeros(room, np.uint32), np.zeros(room, np.int64)
        return Placings(size, row, depth, np.zeros((room, tokens), np.uint32), np.zeros(room))

    room = height + 2 * width
    chosen = np.zeros(tokens, np.uint32)
    return Options(placings(room), placings(room), np.zeros(1), np.zeros(width), np.zeros(height), chosen)


@kernel(inline=True, allocates=False)
def list_options(state: State, priors: Priors, options: Options, words: np.ndarray) -> bool:
    """List the name's readings and weigh its prefixes. False if there are too many to list."""
    readings, prefixes = options.readings, options.prefixes
    readings.size[0], prefixes.size[0] = 0, 1
    prefixes.weight[ROOT] = weigh_vacancies(priors, words[0], options.by_column) * rest_ceiling(priors, words)
    holder = state.cells.first_holder[words[0]]
    while holder != NO_CELL:
        row, column = cell_at(holder)
        if priors.row_ceiling[row] > 0 and not _extend(options, ROOT, row, column, len(words)):
            return False
        holder = state.cells.next_holder[row, column]
    prefix, options.remainder[0] = ROOT + 1, prefixes.weight[ROOT]
    while prefix < prefixes.size[0]:
        if not _follow(state, priors, options, words, prefix):
            return False
        options.remainder[0] += prefixes.weight[prefix]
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
        if known == word and not _extend(options, prefix, row, column, len(words)):
            return False
    weight = priors.row_ceiling[row] * filling
    for token in range(depth):
        weight *= ceilings.uses[prefixes.columns[prefix, token]]
    for token in range(depth + 1, len(words)):
        weight *= token_weight(state.cells, ceilings, row, words[token])
    prefixes.weight[prefix] = weight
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
def weigh_vacancies(priors: Priors, word: int, by_column: np.ndarray) -> float:
    """Set a ceiling on the word's filling a cell of each column, in any row, and return their sum."""
    total = 0.0
    for column in range(priors.column_ceilings.width[0]):
        by_column[column] = priors.vacant[column] * fill_weight(priors.column_ceilings, column, word)
        total += by_column[column]
    return total


@kernel(inline=True, allocates=False)
def rest_ceiling(priors: Priors, words: np.ndarray) -> float:
    """A ceiling on the weight of the words after the first, in any row."""
    ceiling = 1.0
    for token in range(1, len(words)):
        ceiling *= token_ceiling(priors.column_ceilings, words[token])
    return ceiling


@kernel(inline=True, allocates=False)
def weigh_readings(state: State, priors: Priors, readings: Placings, tokens: int) -> float:
    """Set the running sum of the readings' weights, and return the total."""
    total = 0.0
    for reading in range(readings.size[0]):
        weight = priors.row_weight[readings.row[reading]]
        for token in range(tokens):
            weight *= state.columns.uses[readings.columns[reading, token]]
        total += weight
        readings.weight[reading] = total
    return total
