"""A sparse table of counts by row and key, in one array with linear probing."""

import numpy as np

from entitydb.model.jit import kernel

_ENTRY = np.dtype([("row", "i4"), ("key", "i4"), ("count", "i4")])


def empty_counts(most_entries: int) -> np.ndarray:
    """A table that stays at most half full. An entry with no count is free."""
    return np.zeros(1 << (2 * most_entries).bit_length(), _ENTRY)


@kernel(inline=True, allocates=False)
def _home(counts: np.ndarray, row: int, key: int) -> int:
    return (((row * 0x2545F4914F6CDD1D + key) * 0x1E3779B97F4A7C15) >> 32) & (len(counts) - 1)


@kernel(inline=True, allocates=False)
def _find(counts: np.ndarray, row: int, key: int) -> int:
    at = _home(counts, row, key)
    while counts[at].count and (counts[at].key != key or counts[at].row != row):
        at = (at + 1) & (len(counts) - 1)
    return at


@kernel(inline=True, allocates=False)
def count_of(counts: np.ndarray, row: int, key: int) -> int:
    return counts[_find(counts, row, key)].count


@kernel(allocates=False)
def add_count(counts: np.ndarray, row: int, key: int, step: int) -> int:
    """Returns the new count. An entry that falls to zero is freed, and those that probed past it close up."""
    hole = _find(counts, row, key)
    entry = counts[hole]
    entry.row, entry.key = row, key
    entry.count += step
    if entry.count:
        return entry.count
    mask = len(counts) - 1
    at = (hole + 1) & mask
    while counts[at].count:
        if (at - _home(counts, counts[at].row, counts[at].key)) & mask >= (at - hole) & mask:
            counts[hole] = counts[at]
            counts[at].count = 0
            hole = at
        at = (at + 1) & mask
    return 0
