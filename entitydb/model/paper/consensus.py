"""Section 6: the table on which most of a chain's samples agree."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from entitydb.model.checkpoint import Arrays
from entitydb.model.paper.labels import Labels

AGREEMENT = 0.8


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
