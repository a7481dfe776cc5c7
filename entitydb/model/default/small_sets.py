"""Sets so small that a scan beats a hash, kept at the start of an array."""

import numpy as np

from entitydb.model.default.corpus import NONE
from entitydb.model.jit import kernel


@kernel(inline=True, allocates=False)
def holds(items: np.ndarray, wanted: int) -> bool:
    at = 0
    while at < len(items) and items[at] != wanted:
        at += 1
    return at < len(items)


@kernel(inline=True, allocates=False)
def add_distinct(items: np.ndarray, size: int, item: int) -> int:
    """The set's new size. NONE is never added."""
    if item == NONE or holds(items[:size], item):
        return size
    items[size] = item
    return size + 1
