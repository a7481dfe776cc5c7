"""The probability of a row's distinct aliases, with its cells and their forms summed out.

    P(aliases, sex) = Σ_cells P(sex | given) Π_column φ(cell) Π_alias Σ_reading π(form) Π_word noise(word | cell)

The sum runs over the names that the aliases themselves offer: a given name and surname that one of them
shows together, and any middle name that one of them shows, or none.
"""

from math import exp, log, log1p

import numpy as np

from entitydb.model.default.corpus import (
    FIRST_SHORT_FORM,
    GIVEN,
    JOINED,
    MIDDLE,
    NONE,
    OFFERS,
    SURNAME,
    Form,
    Lexicon,
    Record,
)
from entitydb.model.default.small_sets import add_distinct, holds
from entitydb.model.jit import kernel

Cells = tuple[int, int, int]
_ACRONYM, _FIRST_SHORT = int(Form.ACRONYM), int(FIRST_SHORT_FORM)


@kernel(inline=True, allocates=False)
def log_add(first: float, second: float) -> float:
    larger, smaller = max(first, second), min(first, second)
    return larger if smaller == -np.inf else larger + log1p(exp(smaller - larger))


@kernel(inline=True, allocates=False)
def _noise(lexicon: Lexicon, parameters: Record, written: int, meant: int, column: int, alone: bool) -> float:
    """The weight of writing one value for another. A column that is not shown costs nothing."""
    if written in (NONE, meant):
        return 1.0
    if meant == NONE:
        return 0.0
    word = lexicon.values[written]
    if word.is_initials:
        return parameters.initial[column] if word.spelling == lexicon.values[meant].initials else 0.0
    starts, variants = lexicon.variants
    for at in range(starts[written], starts[written + 1]):
        if variants[at].meant == meant:
            return variants[at].weight[column] * (variants[at].alone if alone else 1.0)
    return 0.0


@kernel(inline=True, allocates=False)
def _initials(values: np.ndarray, cells: Cells) -> int:
    packed = 0
    for cell in cells:
        if cell != NONE:
            packed = packed << values[cell].initials_bits | values[cell].initials
    return packed


@kernel(allocates=False)
def reading_weight(lexicon: Lexicon, parameters: Record, reading: Record, cells: Cells) -> float:
    """π(form) Π noise(word | cell): the weight with which a row of these cells is written in this way."""
    weight = parameters.form[reading.form] * reading.weight
    shown = reading.cells
    if reading.role == JOINED:
        return 0.0
    if reading.form == _ACRONYM:
        return weight if lexicon.values[shown[SURNAME]].spelling == _initials(lexicon.values, cells) else 0.0
    for column in (SURNAME, GIVEN, MIDDLE):
        weight *= _noise(lexicon, parameters, shown[column], cells[column], column, reading.form >= _FIRST_SHORT)
        if weight == 0:
            return 0.0
    if cells[MIDDLE] != NONE and shown[MIDDLE] == NONE and shown[GIVEN] != NONE and shown[SURNAME] != NONE:
        weight *= parameters.middle_left_out
    return weight


@kernel(inline=True, allocates=False)
def _alias_weight(lexicon: Lexicon, parameters: Record, alias: int, cells: Cells) -> float:
    starts, readings = lexicon.readings
    weight = 0.0
    for at in range(starts[alias], starts[alias + 1]):
        weight += reading_weight(lexicon, parameters, readings[at], cells)
    return weight


@kernel(allocates=False)
def _joined_weight(lexicon: Lexicon, parameters: Record, alias: int, aliases: np.ndarray) -> float:
    """The weight of an alias under the second names that corrections have given the row."""
    starts, readings = lexicon.readings
    weight = 0.0
    for other in aliases:
        for at in range(starts[other], starts[other + 1]):
            if readings[at].role == JOINED:
                cells = readings[at].cells
                second_name = (np.int64(cells[GIVEN]), np.int64(cells[MIDDLE]), np.int64(cells[SURNAME]))
                weight += _alias_weight(lexicon, parameters, alias, second_name)
    return weight


@kernel(allocates=False)
def _log_with_cells(lexicon: Lexicon, parameters: Record, aliases: np.ndarray, cells: Cells, joins: bool) -> float:
    total = 0.0
    for alias in aliases:
        weight = _alias_weight(lexicon, parameters, alias, cells)
        if joins:
            weight += _joined_weight(lexicon, parameters, alias, aliases)
        if weight == 0:
            return -np.inf
        total += log(weight)
    for column in range(3):
        if cells[column] != NONE:
            total += log(lexicon.values[cells[column]].rate[column])
    return total


@kernel(inline=True, allocates=False)
def _log_generation(lexicon: Lexicon, parameters: Record, aliases: np.ndarray) -> float:
    """A row has at most one of Jr., Sr., III and so on. If its full names all show that, it may have inherited them."""
    starts, readings = lexicon.readings
    generation, log_inherited, always_shown = 0, 0.0, True
    for alias in aliases:
        shown = lexicon.aliases[alias].generation
        if shown and generation and shown != generation:
            return -np.inf
        generation, log_inherited = max(generation, shown), max(log_inherited, lexicon.aliases[alias].log_inherited)
        always_shown &= shown > 0 or readings[starts[alias]].form >= _FIRST_SHORT
    return log(parameters.generation) + always_shown * log_inherited if generation else 0.0


@kernel(allocates=False)
def _offered(lexicon: Lexicon, aliases: np.ndarray, pairs: np.ndarray, middles: np.ndarray) -> tuple[int, int]:
    """Fills `pairs` with each given name and surname, packed in one number, and `middles`. Returns their sizes."""
    starts, readings = lexicon.readings
    pair_count, middle_count = 0, 1
    middles[0] = NONE
    for alias in aliases:
        for at in range(starts[alias], starts[alias + 1]):
            if readings[at].role == OFFERS:
                cells = readings[at].cells
                pair_count = add_distinct(pairs, pair_count, (cells[GIVEN] + 1) << 32 | (cells[SURNAME] + 1))
                middle_count = add_distinct(middles, middle_count, cells[MIDDLE])
    return pair_count, middle_count


@kernel(allocates=False)
def log_naming(
    lexicon: Lexicon, parameters: Record, aliases: np.ndarray, scratch: np.ndarray
) -> tuple[float, float, Cells]:
    """log P(aliases, a man), log P(aliases, a woman), and the likeliest cells. `scratch` has two long rows."""
    log_man = log_woman = log_best = -np.inf
    best = (NONE, NONE, NONE)
    log_generation = _log_generation(lexicon, parameters, aliases)
    constrained = False
    for alias in aliases:
        constrained |= lexicon.aliases[alias].constrained
    for pair in range(len(lexicon.apart) if constrained else 0):
        if holds(aliases, lexicon.apart[pair, 0]) and holds(aliases, lexicon.apart[pair, 1]):
            return log_man, log_woman, best
    pair_count, middle_count = _offered(lexicon, aliases, scratch[0], scratch[1])
    for pair in scratch[0, :pair_count]:
        given, surname = (pair >> 32) - 1, (pair & 0xFFFFFFFF) - 1
        female = 0.5 if given == NONE else lexicon.values[given].female
        for middle in scratch[1, :middle_count]:
            cells = (given, middle, surname)
            log_weight = log_generation + _log_with_cells(lexicon, parameters, aliases, cells, constrained)
            if log_weight > -np.inf:
                log_man = log_add(log_man, log_weight + log(1 - female))
                log_woman = log_add(log_woman, log_weight + log(female))
            if log_weight > log_best:
                log_best, best = log_weight, cells
    return log_man, log_woman, best
