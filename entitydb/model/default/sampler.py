"""Draws every node's antecedent in turn. A node depends on earlier ones alone, so each sweep is an exact sample."""

import numpy as np
from numpy.random import Generator

from entitydb.model.checkpoint import Arrays
from entitydb.model.default.model import Graph, agrees, take_in
from entitydb.model.draws import locate
from entitydb.model.jit import kernel


class Sampler:
    """`rows` names each node's row by its first node. No sweep depends on the last, so there is no state to save."""

    def __init__(self, graph: Graph) -> None:
        self.graph, self.rows = graph, np.arange(len(graph.traits), dtype=np.int32)

    def advance(self, rng: Generator, first: int, last: int) -> None:
        room = np.empty(np.diff(self.graph.starts).max())
        for _ in range(first, last):
            sweep(self.graph, self.rows, self.graph.traits.copy(), rng.random(len(self.rows)), room)

    def sample(self) -> Arrays:
        return {"rows": self.rows.copy()}

    def save(self) -> Arrays:
        return {}

    def restore(self, arrays: Arrays) -> None:
        pass


@kernel(allocates=False)
def sweep(graph: Graph, rows: np.ndarray, shown: np.ndarray, points: np.ndarray, weights: np.ndarray) -> None:
    """P(a_i = j | a_<i) ∝ prior(i, j) · [i agrees with j's row]

    `points` has a uniform draw for each node. Mutates `rows`, their `shown` traits, and `weights`, which is only room.
    """
    for node in range(len(rows)):
        rows[node], start, count = node, graph.starts[node], graph.starts[node + 1] - graph.starts[node]
        total = 0.0
        for link in range(count):
            weights[link] = graph.priors[start + link] * agrees(shown, node, rows[graph.targets[start + link]])
            total += weights[link]
        rows[node] = rows[graph.targets[start + locate(weights, count, points[node] * total)]]
        take_in(shown, node, rows[node])


def settle(graph: Graph) -> np.ndarray:
    """Each node's row in the table: in turn, the likeliest given the rows of the nodes before it."""
    rows = np.arange(len(graph.traits), dtype=np.int32)
    _settle(graph, rows, graph.traits.copy(), np.zeros(len(rows)))
    return rows


@kernel(allocates=False)
def _settle(graph: Graph, rows: np.ndarray, shown: np.ndarray, votes: np.ndarray) -> None:
    for node in range(len(rows)):
        best, most = node, 0.0
        for link in range(graph.starts[node], graph.starts[node + 1]):
            row = rows[graph.targets[link]]
            votes[row] += graph.priors[link]
            if votes[row] > most and agrees(shown, node, row):
                best, most = row, votes[row]
        for link in range(graph.starts[node], graph.starts[node + 1]):
            votes[rows[graph.targets[link]]] = 0.0
        rows[node] = best
        take_in(shown, node, best)
