"""The joint probability: a distance-dependent Chinese restaurant process (Blei and Frazier 2011) whose rows agree.

Node i takes an earlier node as its antecedent a_i, or itself to open a row. A row is a tree of such links.

    P(a) = Π_i exp(w·f(i, a_i)) · [i agrees in its traits with the earlier nodes of a_i's row] / Z_i(a_<i)

Each choice is normalised by itself, as it is fitted, so one stray "Vennick Jr." cannot move every "Vennick".
"""

import csv
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from entitydb.model.jit import kernel

Features = Iterable[tuple[str, np.ndarray]]
UNKNOWN = 0
CONSTANT = "constant: "
WEIGHTS = Path(__file__).with_name("weights.csv")


class Candidates(NamedTuple):
    """Links that nodes may take. `features` makes its columns one at a time, since all at once would fill memory."""

    sources: np.ndarray
    targets: np.ndarray
    features: Callable[[], Features]

    def without(self, nodes: np.ndarray) -> "Candidates":
        """The links of all other nodes."""
        if (kept := ~np.isin(self.sources, nodes)).all():
            return self
        return Candidates(
            self.sources[kept], self.targets[kept], lambda: ((name, values[kept]) for name, values in self.features())
        )


class Graph(NamedTuple):
    """Node i may take `targets[starts[i] : starts[i + 1]]`, with those `priors`. `traits` has a line for each node."""

    starts: np.ndarray
    targets: np.ndarray
    priors: np.ndarray
    traits: np.ndarray

    @property
    def sources(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.traits)), np.diff(self.starts))


@cache
def fitted_weights() -> dict[str, float]:
    """w, which `make tune` fits."""
    with WEIGHTS.open(encoding="utf-8", newline="") as file:
        return {row["feature"]: float(row["weight"]) for row in csv.DictReader(file)}


def constant(name: str) -> float:
    """A number that shapes the features. It stands in the table of weights, and `make tune` searches around it."""
    return fitted_weights()[CONSTANT + name]


def score(features: Features, weights: Mapping[str, float], size: int) -> np.ndarray:
    """w·f"""
    scores = np.zeros(size)
    for name, values in features:
        scores += weights.get(name, 0.0) * values
    return scores


def weigh(candidates: Sequence[Candidates], traits: np.ndarray, weights: Mapping[str, float]) -> Graph:
    scores = np.concatenate([score(each.features(), weights, len(each.sources)) for each in candidates])
    sources = np.concatenate([each.sources for each in candidates])
    return graph_of(sources, np.concatenate([each.targets for each in candidates]), scores, traits)


def graph_of(sources: np.ndarray, targets: np.ndarray, scores: np.ndarray, traits: np.ndarray) -> Graph:
    """Every node must be among the sources."""
    order = np.argsort(sources, kind="stable")
    starts = np.searchsorted(sources[order], np.arange(len(traits) + 1))
    return Graph(starts, targets[order].astype(np.int32), softmax(scores[order], starts), traits.astype(np.int32))


def softmax(scores: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Within each run of scores."""
    sizes = np.diff(starts)
    weights = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts[:-1]), sizes))
    return weights / np.repeat(np.add.reduceat(weights, starts[:-1]), sizes)


@kernel(inline=True, allocates=False)
def agrees(shown: np.ndarray, node: int, row: int) -> bool:
    """Whether the node may join the row. `shown` has each one's traits."""
    for trait in range(shown.shape[1]):
        if shown[node, trait] != UNKNOWN and shown[row, trait] != UNKNOWN and shown[node, trait] != shown[row, trait]:
            return False
    return True


@kernel(inline=True, allocates=False)
def take_in(shown: np.ndarray, node: int, row: int) -> None:
    for trait in range(shown.shape[1]):
        if shown[node, trait] != UNKNOWN:
            shown[row, trait] = shown[node, trait]
