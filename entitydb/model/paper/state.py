"""What a chain knows: each mention's place in the table, the counts that follow, and the hyperparameters.

Row 0 and column 0 stand for the next new row and column. Their cells stay empty, so the equations
cover them with no case of their own. The prototypes fill the rows and columns from 1 on.
"""

from typing import NamedTuple

import numpy as np

from entitydb.model.jit import kernel

NEW = 0
EMPTY = -1
NO_CELL = -1


class Slots(NamedTuple):
    """`order[:taken[0]]` are the slots in use, the rest are free, and `position` inverts `order`."""

    order: np.ndarray
    position: np.ndarray
    taken: np.ndarray


def free_slots(capacity: int) -> Slots:
    return Slots(np.arange(capacity), np.arange(capacity), np.zeros(1, np.int64))


def grown(slots: Slots, capacity: int) -> Slots:
    """The same pool with more free slots."""
    more = np.arange(len(slots.order), capacity)
    return Slots(np.concatenate([slots.order, more]), np.concatenate([slots.position, more]), slots.taken.copy())


@kernel(inline=True, allocates=False)
def next_free(slots: Slots) -> int:
    """A free slot, which stays free. The caller sees to it that there is one."""
    return slots.order[slots.taken[0]]


@kernel(inline=True, allocates=False)
def take(slots: Slots, slot: int) -> None:
    """Mark a free slot as in use."""
    _put(slots, slot, slots.taken[0])
    slots.taken[0] += 1


@kernel(inline=True, allocates=False)
def release(slots: Slots, slot: int) -> None:
    """Free a slot in use. It becomes the next free one."""
    slots.taken[0] -= 1
    _put(slots, slot, slots.taken[0])


@kernel(inline=True, allocates=False)
def _put(slots: Slots, slot: int, position: int) -> None:
    displaced, vacated = slots.order[position], slots.position[slot]
    slots.order[vacated], slots.position[displaced] = displaced, vacated
    slots.order[position], slots.position[slot] = slot, position


class Text(NamedTuple):
    """Mention m's tokens start at `first_token[m]`, and epoch t's mentions at `first_mention[t]`."""

    words: np.ndarray
    first_token: np.ndarray
    group: np.ndarray
    first_mention: np.ndarray


class Places(NamedTuple):
    """The paper's r, by mention, and c, by token."""

    row: np.ndarray
    column: np.ndarray


class Cells(NamedTuple):
    """The known table x̄. A cell's `support` counts its tokens, and one more if a prototype gave it.

    A word's `holders` cells form a list, from `first_holder[word]` through `next_holder[row, column]`.
    """

    word: np.ndarray
    support: np.ndarray
    holders: np.ndarray
    first_holder: np.ndarray
    next_holder: np.ndarray


class Columns(NamedTuple):
    """`uses` sums a column's support, and `uses[NEW]` is η_c. No column from `width[0]` on is in use.

    `filled` counts a column's known cells, and `copies[word, column]` those that hold the word.
    `repeats[column, k]` counts the words with more than k copies.
    """

    uses: np.ndarray
    filled: np.ndarray
    copies: np.ndarray
    repeats: np.ndarray
    alpha: np.ndarray
    width: np.ndarray


class Rows(NamedTuple):
    """`counts[row, t + 1]` is the row's mentions in epoch t, between two epochs that stay empty.

    `given` is 1 for a prototype that mentions may join. `size` sums the counts, and one more for a row that is
    never freed. `eta[0]` is η_r.
    """

    counts: np.ndarray
    given: np.ndarray
    size: np.ndarray
    slots: Slots
    eta: np.ndarray


class State(NamedTuple):
    """`prototypes` is x̃, and `hyperprior` holds the μ and σ² of log α."""

    text: Text
    prototypes: np.ndarray
    places: Places
    cells: Cells
    columns: Columns
    rows: Rows
    hyperprior: np.ndarray


@kernel(inline=True, allocates=False)
def _holder(row: int, column: int) -> int:
    return int(np.int64(row) << 32 | column)


@kernel(inline=True, allocates=False)
def cell_at(holder: int) -> tuple[int, int]:
    """The row and column of an entry in a list of holders."""
    return holder >> 32, holder & 0xFFFFFFFF


@kernel(inline=True, allocates=False)
def is_given(prototypes: np.ndarray, row: int, column: int) -> bool:
    height, width = prototypes.shape
    return row <= height and column <= width and prototypes[row - 1, column - 1] != EMPTY


@kernel(inline=True, allocates=False)
def has_room(rows: Rows, columns: Columns, tokens: int) -> bool:
    """Whether the arrays can take a new row, and a new column for each token."""
    return rows.slots.taken[0] < len(rows.size) and columns.width[0] + tokens <= len(columns.uses)


@kernel(inline=True, allocates=False)
def count_mention(rows: Rows, row: int, epoch: int, change: int) -> None:
    """Add mentions to a row, or take them out. Takes or frees the row's slot."""
    if rows.size[row] == 0:
        take(rows.slots, row)
    rows.counts[row, epoch + 1] += change
    rows.size[row] += change
    if rows.size[row] == 0:
        release(rows.slots, row)


@kernel(inline=True, allocates=False)
def add_tokens(cells: Cells, columns: Columns, row: int, column: int, word: int, tokens: int) -> bool:
    """Count tokens of `word` in a cell. True if that filled it."""
    columns.uses[column] += tokens
    cells.support[row, column] += tokens
    if cells.support[row, column] > tokens:
        return False
    cells.word[row, column] = word
    cells.holders[word] += 1
    cells.next_holder[row, column] = cells.first_holder[word]
    cells.first_holder[word] = _holder(row, column)
    columns.repeats[column, columns.copies[word, column]] += 1
    columns.copies[word, column] += 1
    columns.filled[column] += 1
    columns.width[0] = max(columns.width[0], column + 1)
    return True


@kernel(inline=True, allocates=False)
def remove_tokens(cells: Cells, columns: Columns, row: int, column: int, tokens: int) -> bool:
    """Stop counting tokens in a cell. True if that emptied it."""
    columns.uses[column] -= tokens
    cells.support[row, column] -= tokens
    if cells.support[row, column] > 0:
        return False
    word = cells.word[row, column]
    _unlist(cells, row, column, word)
    cells.word[row, column] = EMPTY
    cells.holders[word] -= 1
    columns.copies[word, column] -= 1
    columns.repeats[column, columns.copies[word, column]] -= 1
    columns.filled[column] -= 1
    while columns.uses[columns.width[0] - 1] == 0:
        columns.width[0] -= 1
    return True


@kernel(inline=True, allocates=False)
def _unlist(cells: Cells, row: int, column: int, word: int) -> None:
    holder, leaving = cells.first_holder[word], _holder(row, column)
    if holder == leaving:
        cells.first_holder[word] = cells.next_holder[row, column]
        return
    while cells.next_holder[cell_at(holder)] != leaving:
        holder = cells.next_holder[cell_at(holder)]
    cells.next_holder[cell_at(holder)] = cells.next_holder[row, column]
