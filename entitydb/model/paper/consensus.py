"""Section 6: the table on which most of a chain's samples agree."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

from entitydb.model.checkpoint import Arrays

AGREEMENT = 0.8

# A feature, the row or column that has it, and how much of it.
Share = tuple[Hashable, int, float]
Votes = dict[int, dict[int, float]]


class Consensus(NamedTuple):
    """`cells[row][column]` is a word, and `votes[group][row]` the share of the group's mentions in that row."""

    cells: dict[int, dict[int, int]]
    votes: Votes


class Labels:
    """Gives the rows of successive samples, or their columns, labels that last.

    A sample's numbers are only slots, so its items are matched one to one with the labels whose features they
    share most. Those up to `fixed`, which the prototypes pin down, keep their numbers.
    """

    def __init__(self, fixed: int) -> None:
        self.totals: dict[Any, dict[int, float]] = defaultdict(lambda: defaultdict(float))
        self._fixed = range(1, fixed + 1)
        self._unused = count(fixed + 1)

    def match(self, shares: Sequence[Share]) -> dict[int, int]:
        """Each item's label, taking the largest overlap first. Adds the shares to the labels' `totals`."""
        overlaps: dict[tuple[int, int], float] = defaultdict(float)
        for feature, item, share in shares:
            for label, total in self.totals[feature].items():
                overlaps[item, label] += share * total
        labels, taken = {item: item for item in self._fixed}, set(self._fixed)
        for item, label in sorted(overlaps, key=overlaps.__getitem__, reverse=True):
            if item not in labels and label not in taken:
                labels[item] = label
                taken.add(label)
        for feature, item, share in shares:
            if item not in labels:
                labels[item] = next(self._unused)
            self.totals[feature][labels[item]] += share
        return labels


def consensus(samples: Sequence[Arrays], *, prototypes: tuple[int, int]) -> Consensus:
    """Keep each cell that holds one word in 80% of the samples. `prototypes` is the shape of the given table."""
    rows, columns = Labels(prototypes[0]), Labels(prototypes[1])
    seen: Counter[tuple[int, int, int]] = Counter()
    for sample in samples:
        row_label = rows.match(_row_shares(sample["seats"].tolist()))
        cells = [(row_label[row], column, word) for row, column, word in sample["cells"].tolist()]
        column_label = columns.match([((row, word), column, 1.0) for row, column, word in cells])
        seen.update((row, column_label[column], word) for row, column, word in cells)
    agreed: dict[int, dict[int, int]] = {}
    for (row, column, word), times in sorted(seen.items()):
        if times / len(samples) >= AGREEMENT:
            agreed.setdefault(row, {})[column] = word
    return Consensus(agreed, {group: _normalised(totals) for group, totals in rows.totals.items()})


def pooled_votes(chains: Iterable[Consensus]) -> Votes:
    """All the chains' votes, under the first chain's labels."""
    first, *others = chains
    rows = Labels(0)
    label = rows.match(_vote_shares(first))
    for chain in others:
        rows.match(_vote_shares(chain))
    own = {pooled: row for row, pooled in label.items()}
    return {
        group: {own[row]: share for row, share in _normalised(totals).items() if row in own}
        for group, totals in rows.totals.items()
    }


def _row_shares(seats: list[list[int]]) -> list[Share]:
    """Scaled so that an overlap counts the mentions that two rows are expected to share."""
    sizes: Counter[int] = Counter()
    for group, _, mentions in seats:
        sizes[group] += mentions
    return [(group, row, mentions / sizes[group] ** 0.5) for group, row, mentions in seats]


def _vote_shares(chain: Consensus) -> list[Share]:
    return [(group, row, share) for group, votes in chain.votes.items() for row, share in votes.items()]


def _normalised(totals: dict[int, float]) -> dict[int, float]:
    whole = sum(totals.values())
    return {row: total / whole for row, total in totals.items()}
