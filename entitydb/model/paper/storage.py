"""Makes, enlarges and flattens a chain's arrays."""

from typing import Any

import numpy as np

from entitydb.model.checkpoint import Arrays
from entitydb.model.paper.corpus import Corpus
from entitydb.model.paper.state import (
    EMPTY,
    NEW,
    NO_CELL,
    Cells,
    Columns,
    Places,
    Rows,
    State,
    add_tokens,
    free_slots,
    grown,
    has_room,
)

_FIRST_MU, _FIRST_VARIANCE = 2.0, 4.0


def prototype_state(corpus: Corpus) -> State:
    """The prototypes, with no mention placed."""
    text, words = corpus.text, len(corpus.vocabulary)
    height, width = (1 + size for size in corpus.prototypes.shape)
    cells = Cells(
        word=np.full((height, width), EMPTY, np.int32),
        support=np.zeros((height, width), np.int32),
        holders=np.zeros(words, np.int32),
        first_holder=np.full(words, NO_CELL),
        next_holder=np.full((height, width), NO_CELL),
    )
    columns = Columns(
        uses=np.zeros(width),
        filled=np.zeros(width, np.int32),
        copies=np.zeros((words, width), np.int32),
        repeats=np.zeros((width, height), np.int32),
        alpha=np.full(width, np.exp(_FIRST_MU)),
        width=np.ones(1, np.int64),
    )
    columns.uses[NEW] = 1.0
    for row, column in np.argwhere(corpus.prototypes != EMPTY):
        add_tokens(cells, columns, row + 1, column + 1, corpus.prototypes[row, column], 1)
    rows = Rows(
        counts=np.zeros((height, len(text.first_mention) + 1), np.int32),
        given=((np.arange(height) != NEW) & corpus.lend_names).astype(np.int32),
        size=np.ones(height, np.int32),
        slots=free_slots(height)._replace(taken=np.full(1, height)),
        eta=np.ones(1),
    )
    places = Places(np.zeros(len(text.group), np.uint32), np.zeros(len(text.words), np.uint32))
    return State(text, corpus.prototypes, places, cells, columns, rows, np.array([_FIRST_MU, _FIRST_VARIANCE]))


def with_room(state: State, tokens: int) -> State:
    """The same state, with room for at least one more row and for `tokens` more columns."""
    cells, columns, rows = state.cells, state.columns, state.rows
    if has_room(rows, columns, tokens):
        return state
    height = max(len(rows.size), rows.slots.taken[0] * 3 // 2 + 1)
    width = max(len(columns.uses), columns.width[0] * 5 // 4 + tokens)
    return state._replace(
        cells=cells._replace(
            word=_padded(cells.word, (height, width), EMPTY),
            support=_padded(cells.support, (height, width)),
            next_holder=_padded(cells.next_holder, (height, width), NO_CELL),
        ),
        columns=columns._replace(
            uses=_padded(columns.uses, (width,)),
            filled=_padded(columns.filled, (width,)),
            copies=_padded(columns.copies, (len(columns.copies), width)),
            repeats=_padded(columns.repeats, (width, height)),
            alpha=_padded(columns.alpha, (width,), 1),
        ),
        rows=rows._replace(
            counts=_padded(rows.counts, (height, rows.counts.shape[1])),
            given=_padded(rows.given, (height,)),
            size=_padded(rows.size, (height,)),
            slots=grown(rows.slots, height),
        ),
    )


def _padded(array: np.ndarray, shape: tuple[int, ...], value: int = 0) -> np.ndarray:
    return np.pad(array, [(0, new - old) for old, new in zip(array.shape, shape, strict=True)], constant_values=value)


def flattened(part: Any, path: str = "state") -> Arrays:
    """The arrays in nested named tuples, by their dotted paths."""
    if isinstance(part, np.ndarray):
        return {path: part}
    fields = (flattened(field, f"{path}.{name}") for name, field in part._asdict().items())
    return {name: array for field in fields for name, array in field.items()}


def refilled(part: Any, arrays: Arrays, path: str = "state") -> Any:
    """Nested named tuples like `part`, holding the arrays that `flattened` gave."""
    if isinstance(part, np.ndarray):
        return arrays[path]
    return part._make(refilled(field, arrays, f"{path}.{name}") for name, field in part._asdict().items())
