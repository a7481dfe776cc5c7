"""Section 4.2: swaps two of a row's cells, and the columns of their tokens."""

import numpy as np
from numpy.random import Generator

from entitydb.model.draws import accept, draw_index
from entitydb.model.jit import kernel
from entitydb.model.paper.model import log_cell_weight
from entitydb.model.paper.state import EMPTY, NEW, Cells, Columns, State, add_tokens, is_given, remove_tokens


@kernel
def swap_columns(state: State, rng: Generator) -> None:
    """Propose one swap in each row: a known cell with any other.

    A swap keeps the number of each, so the proposal is symmetric. It may not move a prototype's cell.
    """
    cells, columns = state.cells, state.columns
    swapped = np.zeros((len(cells.word), 2), np.int32)
    known = np.empty(columns.width[0], np.int64)
    for row in state.rows.slots.order[1 : state.rows.slots.taken[0]]:
        first = known[draw_index(rng, _list_known(cells, row, known))]
        second = 1 + draw_index(rng, columns.width[0] - 1)
        if first == second or is_given(state.prototypes, row, first) or is_given(state.prototypes, row, second):
            continue
        if swap_if_accepted(cells, columns, rng, row, first, second):
            swapped[row, 0], swapped[row, 1] = first, second
    _relabel(state, swapped)


@kernel(inline=True, allocates=False)
def swap_if_accepted(cells: Cells, columns: Columns, rng: Generator, row: int, first: int, second: int) -> bool:
    """Equation 5. Leaves alone a column that no other row uses, since a swap could close it and none reopens it."""
    if columns.uses[first] == cells.support[row, first] or columns.uses[second] == cells.support[row, second]:
        return False
    moves = (
        (cells.word[row, first], cells.support[row, first], first, second),
        (cells.word[row, second], cells.support[row, second], second, first),
    )
    for word, tokens, source, _ in moves:
        if word != EMPTY:
            remove_tokens(cells, columns, row, source, tokens)
    log_ratio = 0.0
    for word, tokens, source, target in moves:
        if word != EMPTY:
            log_ratio += log_cell_weight(columns, target, word, tokens) - log_cell_weight(columns, source, word, tokens)
    accepted = accept(rng, log_ratio)
    for word, tokens, source, target in moves:
        if word != EMPTY:
            add_tokens(cells, columns, row, target if accepted else source, word, tokens)
    return accepted


@kernel(inline=True, allocates=False)
def _list_known(cells: Cells, row: int, known: np.ndarray) -> int:
    count = 0
    for column in range(NEW + 1, len(known)):
        known[count] = column
        count += cells.word[row, column] != EMPTY
    return count


@kernel(inline=True, allocates=False)
def _relabel(state: State, swapped: np.ndarray) -> None:
    columns = state.places.column
    for mention, row in enumerate(state.places.row):
        first, second = swapped[row, 0], swapped[row, 1]
        if first != second:
            for token in range(state.text.first_token[mention], state.text.first_token[mention + 1]):
                if columns[token] == first or columns[token] == second:
                    columns[token] = first + second - columns[token]
