"""The paper's baseline: single-link clustering of name strings by the Jaccard distance between their tokens."""

from collections.abc import Iterable, Sequence, Set

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import minimum_spanning_tree

from pipeline.evaluate.matching import Point, precision_and_recall, tokens

_MOST_POINTS = 500


def single_link_curve(strings: Iterable[str], reference: Sequence[Set[str]]) -> list[Point]:
    """The scores from one cluster a string, merge by merge, until no two clusters share a token.

    Past 500 merges, they are taken at even steps and wherever the distance changes.
    """
    names = [tokens([string]) for string in sorted(set(strings))]
    clusters, sets = dict(enumerate(names)), DisjointSet(range(len(names)))
    curve = [precision_and_recall(names, reference) | {"distance": 0.0}]
    merges = _merges(names) if names else []
    step = -(-len(merges) // _MOST_POINTS)
    for done, (distance, first, second) in enumerate(merges, 1):
        merged = clusters.pop(sets[first]) | clusters.pop(sets[second])
        sets.merge(first, second)
        clusters[sets[first]] = merged
        if done % step == 0 or done == len(merges) or merges[done][0] > distance:
            curve.append(precision_and_recall(list(clusters.values()), reference) | {"distance": round(distance, 4)})
    return curve


def precision_at(curve: Sequence[Point], recall: float) -> float:
    """The best precision with which the curve reaches this recall, or 0 if it never does."""
    return max((point["precision"] for point in curve if point["recall"] >= recall), default=0.0)


def _merges(names: Sequence[Set[str]]) -> list[tuple[float, int, int]]:
    """Single linkage follows the minimum spanning tree, shortest edge first."""
    numbers = {token: number for number, token in enumerate(sorted(frozenset().union(*names)))}
    sizes = np.array([len(name) for name in names])
    held = [numbers[token] for name in names for token in sorted(name)]
    has = csr_array((np.ones(len(held)), held, np.cumsum([0, *sizes])), shape=(len(names), len(numbers)))
    pairs = triu(has @ has.T, k=1, format="coo")
    # One more than the distance, since a sparse graph has no edge of length 0.
    pairs.data = 2 - pairs.data / (sizes[pairs.row] + sizes[pairs.col] - pairs.data)
    tree = minimum_spanning_tree(pairs).tocoo()
    return sorted(zip((tree.data - 1).tolist(), tree.row.tolist(), tree.col.tolist(), strict=True))
