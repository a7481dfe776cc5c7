"""The precision and recall of Eisenstein et al. (2011), section 6, between two lists of token sets."""

from collections import defaultdict
from collections.abc import Iterable, Sequence, Set

import numpy as np
from scipy.optimize import linear_sum_assignment

Point = dict[str, float]


def tokens(words: Iterable[str]) -> frozenset[str]:
    """A string may hold several tokens."""
    return frozenset(" ".join(words).replace(",", " ").replace(";", " ").split())


def precision_and_recall(response: Sequence[Set[str]], reference: Sequence[Set[str]]) -> Point:
    """Each is the mean share of an entity's tokens that its match has, under the matching that is best for it."""
    owners = defaultdict(list)
    for index, entity in enumerate(reference):
        for token in entity:
            owners[token].append(index)
    matchable = [entity for entity in response if not owners.keys().isdisjoint(entity)]
    shared = np.zeros((len(matchable), len(reference)))
    for row, entity in enumerate(matchable):
        for token in entity & owners.keys():
            shared[row, owners[token]] += 1
    return {
        "precision": _best_mean(shared / np.array([len(entity) for entity in matchable])[:, None], len(response)),
        "recall": _best_mean(shared / [len(entity) for entity in reference], len(reference)),
        "rows": len(response),
    }


def _best_mean(shares: np.ndarray, entities: int) -> float:
    """Kuhn-Munkres. An entity with no match adds nothing."""
    return round(float(shares[linear_sum_assignment(shares, maximize=True)].sum()) / max(entities, 1), 4)
