"""Gibbs sampling of each node's antecedent. A node takes its whole tree along, so one draw can split or merge rows."""

import numpy as np
from numpy.random import Generator

from entitydb.model.checkpoint import Arrays
from entitydb.model.default.model import Graph, Tally, agree, carry, recount
from entitydb.model.draws import locate
from entitydb.model.jit import kernel


class Sampler:
    """Every node starts in a row of its own. `totals` sums each link's conditional over the sweeps after `burn_in`."""

    def __init__(self, graph: Graph, *, burn_in: int = 0) -> None:
        self.graph, self.burn_in = graph, burn_in
        self.antecedents = np.arange(len(graph.traits), dtype=np.int32)
        self.rows = self.antecedents.copy()
        self.totals = np.zeros(len(graph.targets))
        self.trace: list[float] = []

    def advance(self, rng: Generator, first: int, last: int) -> None:
        tally, conditionals = _new_tally(self.graph), np.empty(len(self.totals))
        for done in range(first, last):
            recount(self.graph, self.antecedents, tally)
            points = rng.random(len(self.rows))
            self.trace.append(sweep(self.graph, self.antecedents, self.rows, tally, conditionals, points))
            if done >= self.burn_in:
                self.totals += conditionals

    def sample(self) -> Arrays:
        return {"rows": self.rows.copy()}

    def save(self) -> Arrays:
        return {"antecedents": self.antecedents, "totals": self.totals, "trace": np.array(self.trace)}

    def restore(self, arrays: Arrays) -> None:
        self.antecedents, self.totals, self.trace = arrays["antecedents"], arrays["totals"], arrays["trace"].tolist()


def _new_tally(graph: Graph) -> Tally:
    return Tally((graph.traits != 0).astype(np.int32), graph.traits.copy())


@kernel(allocates=False)
def sweep(
    graph: Graph, antecedents: np.ndarray, rows: np.ndarray, tally: Tally, conditionals: np.ndarray, points: np.ndarray
) -> float:
    """P(a_i = j | the rest) ∝ prior(i, j) · [i's tree agrees with j's row]. Returns the log joint, up to a constant.

    Links point backwards, so when a node's turn comes its tree is as it was counted, and its targets' rows are known.
    Mutates all but `graph` and `points`, which has a uniform draw for each node.
    """
    log_joint = 0.0
    for node in range(len(rows)):
        if antecedents[node] != node:
            carry(tally, node, rows[antecedents[node]], -1)
        rows[node] = node
        start, end = graph.starts[node], graph.starts[node + 1]
        total = 0.0
        for link in range(start, end):
            conditionals[link] = graph.priors[link] * agree(tally, node, rows[graph.targets[link]])
            total += conditionals[link]
        for link in range(start, end):
            conditionals[link] /= total
        link = start + locate(conditionals[start:end], end - start, points[node])
        antecedents[node] = graph.targets[link]
        if antecedents[node] != node:
            rows[node] = rows[antecedents[node]]
            carry(tally, node, rows[node], 1)
        log_joint += np.log(graph.priors[link])
    return log_joint


def settle(graph: Graph, marginals: np.ndarray) -> np.ndarray:
    """Each node's row, named by its first node: in turn, the agreeing row to which most of its links' weight leads."""
    rows = np.arange(len(graph.traits), dtype=np.int32)
    _settle(graph, marginals, rows, _new_tally(graph), np.zeros(len(rows)))
    return rows


@kernel(allocates=False)
def _settle(graph: Graph, marginals: np.ndarray, rows: np.ndarray, tally: Tally, votes: np.ndarray) -> None:
    for node in range(len(rows)):
        best, most = node, 0.0
        for link in range(graph.starts[node], graph.starts[node + 1]):
            row = rows[graph.targets[link]]
            votes[row] += marginals[link]
            if votes[row] > most and agree(tally, node, row):
                best, most = row, votes[row]
        for link in range(graph.starts[node], graph.starts[node + 1]):
            votes[rows[graph.targets[link]]] = 0.0
        if best != node:
            rows[node] = best
            carry(tally, node, best, 1)
