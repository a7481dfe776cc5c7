"""Matches the rows of successive samples, or their columns, whose numbers are only slots."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array, csr_array

# An item is matched among the labels that it overlaps most, which keeps the work in step with the items.
_CANDIDATES = 8


class Labels:
    """Gives items lasting labels, one to one, by the features that they share.

    `totals[feature, label]` sums the amounts seen so far. Items up to `fixed` keep their numbers.
    """

    def __init__(self, features: int, *, fixed: int) -> None:
        self.totals = csr_array((features, fixed + 1))
        self._fixed = fixed

    def match(self, features: np.ndarray, items: np.ndarray, amounts: np.ndarray) -> np.ndarray:
        """The label of each item number, where `items[n]` has `amounts[n]` of `features[n]`."""
        height, known = self.totals.shape
        held = csr_array((amounts, (items, features)), shape=(max(items.max(), self._fixed) + 1, height))
        labels = np.array(self._greedy((held @ self.totals).tocoo()))
        unmatched = np.unique(items[labels[items] < 0])
        labels[unmatched] = known + np.arange(len(unmatched))
        self.totals.resize(height, known + len(unmatched))
        self.totals += csr_array((amounts, (features, labels[items])), shape=self.totals.shape)
        return labels

    def _greedy(self, overlaps: coo_array) -> Sequence[int]:
        """Largest overlap first. An item with no free label to take gets -1."""
        by_item = np.lexsort((-overlaps.data, overlaps.row))
        rank = np.arange(len(by_item)) - np.searchsorted(overlaps.row[by_item], overlaps.row[by_item])
        pairs = by_item[rank < _CANDIDATES]
        pairs = pairs[np.argsort(-overlaps.data[pairs], kind="stable")]
        labels = [item if item <= self._fixed else -1 for item in range(overlaps.shape[0])]
        taken = set(range(self._fixed + 1))
        for item, label in zip(overlaps.row[pairs].tolist(), overlaps.col[pairs].tolist(), strict=True):
            if labels[item] < 0 and label not in taken:
                labels[item] = label
                taken.add(label)
        return labels
