"""Puts mentions into the table and takes them out, keeping the weights of one epoch and ceilings on them.

Ceilings change far more seldom than counts, so a sum over them stays valid from one mention to the next.
Each function here returns whether a cell or a ceiling changed.
"""

from typing import NamedTuple

import numpy as np

from entitydb.model.jit import kernel
from entitydb.model.paper.model import row_weight
from entitydb.model.paper.state import EMPTY, Columns, State, add_tokens, count_mention, remove_tokens

_SLACK = 1.05
BLOCK = 16


class Priors(NamedTuple):
    """Each row's `row_weight` in the epoch being swept, and a `row_ceiling` on it.

    `vacant` sums, by column, the ceilings of the rows where that cell is empty, and `vacant_by_block` does so for
    each BLOCK of rows. `column_ceilings` is the state's columns with a ceiling in place of `uses`.
    """

    row_weight: np.ndarray
    row_ceiling: np.ndarray
    vacant: np.ndarray
    vacant_by_block: np.ndarray
    column_ceilings: Columns


def blank_priors(state: State) -> Priors:
    height, width = state.cells.word.shape
    return Priors(
        row_weight=np.zeros(height),
        row_ceiling=np.zeros(height),
        vacant=np.zeros(width),
        vacant_by_block=np.zeros((height // BLOCK + 1, width)),
        column_ceilings=state.columns._replace(uses=np.zeros(width)),
    )


@kernel(allocates=False)
def enter_epoch(state: State, priors: Priors, epoch: int) -> None:
    """Set the priors afresh."""
    priors.row_ceiling.fill(0)
    priors.vacant.fill(0)
    priors.vacant_by_block.fill(0)
    for column, uses in enumerate(state.columns.uses):
        priors.column_ceilings.uses[column] = uses * _SLACK
    for row in state.rows.slots.order[: state.rows.slots.taken[0]]:
        _reweigh(state, priors, row, epoch)


@kernel(inline=True, allocates=False)
def _reweigh(state: State, priors: Priors, row: int, epoch: int) -> bool:
    weight = priors.row_weight[row] = row_weight(state.rows, row, epoch)
    if 0 < weight <= priors.row_ceiling[row]:
        return False
    rise = weight * _SLACK - priors.row_ceiling[row]
    priors.row_ceiling[row] = weight * _SLACK
    for column in range(len(priors.vacant) if rise else 0):
        _add_vacancy(priors, row, column, rise * (state.cells.word[row, column] == EMPTY))
    return True


@kernel(inline=True, allocates=False)
def _add_vacancy(priors: Priors, row: int, column: int, weight: float) -> None:
    priors.vacant[column] += weight
    priors.vacant_by_block[row // BLOCK, column] += weight


@kernel(inline=True, allocates=False)
def seat_token(state: State, priors: Priors, row: int, column: int, word: int) -> bool:
    changed = add_tokens(state.cells, state.columns, row, column, word, 1)
    if changed:
        _add_vacancy(priors, row, column, -priors.row_ceiling[row])
    if state.columns.uses[column] > priors.column_ceilings.uses[column]:
        priors.column_ceilings.uses[column] = state.columns.uses[column] * _SLACK
        return True
    return changed


@kernel(inline=True, allocates=False)
def unseat_token(state: State, priors: Priors, row: int, column: int) -> bool:
    changed = remove_tokens(state.cells, state.columns, row, column, 1)
    if changed:
        _add_vacancy(priors, row, column, priors.row_ceiling[row])
    return changed


@kernel(inline=True, allocates=False)
def seat(state: State, priors: Priors, epoch: int, row: int, columns: np.ndarray, words: np.ndarray) -> bool:
    count_mention(state.rows, row, epoch, 1)
    changed = _reweigh(state, priors, row, epoch)
    for token in range(len(words)):
        changed |= seat_token(state, priors, row, columns[token], words[token])
    return changed


@kernel(inline=True, allocates=False)
def unseat(state: State, priors: Priors, epoch: int, row: int, columns: np.ndarray) -> bool:
    changed = False
    for token in range(len(columns)):
        changed |= unseat_token(state, priors, row, columns[token])
    count_mention(state.rows, row, epoch, -1)
    return _reweigh(state, priors, row, epoch) or changed
