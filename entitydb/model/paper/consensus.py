"""Section 6: the table on which most of a chain's samples agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array, csr_array

from entitydb.model.checkpoint import Arrays

AGREEMENT = 0.8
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


class Consensus(NamedTuple):
    """`cells[row][column]` is a word, and `votes[group, row]` the share of the group's mentions in that row."""

    cells: dict[int, dict[int, int]]
    votes: csr_array


def consensus(samples: Sequence[Arrays], *, prototypes: tuple[int, int]) -> Consensus:
    """Keep each cell that holds one word in 80% of the samples. `prototypes` is the shape of the given table."""
    group, _, mentions = samples[0]["seats"].T
    sizes = np.bincount(group, mentions)
    rows, tables = Labels(len(sizes), fixed=prototypes[0]), []
    for sample in samples:
        (group, row, mentions), cells = sample["seats"].T, sample["cells"].astype(np.int64)
        # Under this scale an overlap counts the mentions that two rows are expected to share.
        cells[:, 0] = rows.match(group, row, mentions / np.sqrt(sizes[group]))[cells[:, 0]]
        tables.append(cells)
    votes = rows.totals * (1 / np.sqrt(sizes) / len(samples))[:, None]
    return Consensus(_agreed_cells(tables, fixed=prototypes[1]), votes.tocsr())


def _agreed_cells(tables: list[np.ndarray], *, fixed: int) -> dict[int, dict[int, int]]:
    """Match the columns by the words that they have in each row, and count."""
    row, _, word = np.concatenate(tables).T
    words = word.max() + 1
    row_words, features = np.unique(row * words + word, return_inverse=True)
    columns = Labels(len(row_words), fixed=fixed)
    for table, held in zip(tables, np.split(features, np.cumsum(list(map(len, tables)))[:-1]), strict=True):
        columns.match(held, table[:, 1], np.ones(len(table)))
    seen, agreed = columns.totals.tocoo(), dict[int, dict[int, int]]()
    kept = seen.data / len(tables) >= AGREEMENT
    for column, row_word in sorted(zip(seen.col[kept].tolist(), row_words[seen.row[kept]].tolist(), strict=True)):
        agreed.setdefault(row_word // int(words), {})[column] = row_word % int(words)
    return dict(sorted(agreed.items()))


def pooled_votes(chains: Sequence[Consensus]) -> csr_array:
    """The mean of the chains' votes, for the first chain's rows."""
    rows = Labels(chains[0].votes.shape[0], fixed=0)
    labels = [rows.match(votes.row, votes.col, votes.data) for votes in (chain.votes.tocoo() for chain in chains)]
    return rows.totals[:, np.maximum(labels[0], 0)] / len(chains)
