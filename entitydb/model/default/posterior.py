"""Settles on one table, and judges it by samples from the model."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entitydb.model.chain import Progress, run_chains
from entitydb.model.checkpoint import Checkpoint, fingerprint
from entitydb.model.default.model import Graph
from entitydb.model.default.sampler import Sampler, settle

CHAINS = 4
NOBODY = -1
# Sweeps are cheap on a small corpus, and more samples give finer probabilities.
_DRAWS_WANTED = 1_000_000
_FEWEST_SWEEPS, _AMPLE_SWEEPS = 12, 60


class Posterior(NamedTuple):
    """`rows` has each node's row in the table, and each of `samples` its row in one draw."""

    rows: np.ndarray
    samples: list[np.ndarray]
    diagnostics: dict[str, Any]


class Verdicts(NamedTuple):
    """For each node, how often its row is right, and the row that is most often right instead, which may be NOBODY.

    `matches` has two rows, and how often they are one, on each line.
    """

    right: np.ndarray
    runner_up: np.ndarray
    runner_up_right: np.ndarray
    matches: list[tuple[int, int, float]]


def sample_posterior(
    graph: Graph,
    *,
    sweeps: int | None = None,
    chains: int | None = None,
    seed: int = 0,
    workers: int = 1,
    checkpoint: Path | None = None,
    on_progress: Progress | None = None,
) -> Posterior:
    """The table does not depend on the draws, which give only its probabilities."""
    sweeps = sweeps or int(np.clip(_DRAWS_WANTED // len(graph.traits), _FEWEST_SWEEPS, _AMPLE_SWEEPS))
    chains = chains or CHAINS
    finished = run_chains(
        [Sampler(graph) for _ in range(chains)],
        rounds=range(1, sweeps + 1),
        keep=range(sweeps, 0, -(1 + (sweeps - 1) // _AMPLE_SWEEPS)),
        seed=seed,
        workers=workers,
        checkpoint=Checkpoint(checkpoint, fingerprint(*graph, sweeps, chains, seed)) if checkpoint else None,
        on_progress=on_progress,
    )
    samples = [sample["rows"] for chain in finished for sample in chain.samples]
    diagnostics = {"sweeps": sweeps, "chains": chains, "samples": len(samples), "converged": sweeps >= _FEWEST_SWEEPS}
    return Posterior(settle(graph), samples, diagnostics)


def earliness(size: int) -> np.ndarray:
    """Weights of almost 1, which break ties between counts in favour of what comes first."""
    return 1 - np.arange(size) / size / size


def judge(rows: np.ndarray, samples: list[np.ndarray], mentions: np.ndarray) -> Verdicts:
    """Takes each sample in turn for the truth. `mentions` has each mention's node.

    A row is right for a node when that row and the node's true person are each other's commonest partner.
    Of two that are as common, the earlier counts.
    """
    sizes = np.bincount(mentions, earliness(len(mentions)))
    size, nodes = len(rows), np.flatnonzero(sizes)
    own, sizes, wrong = rows[nodes].astype(np.int64), sizes[nodes], np.zeros(len(rows))
    listed, home_row = np.unique(own, return_inverse=True)
    rivals, matches = [], []
    for sample in samples:
        # Most nodes are in the same row as in the table, and can be counted without sorting.
        people = sample[nodes]
        moved = people != own
        stayed = np.bincount(home_row, sizes * ~moved)
        pairs, places = np.unique(
            np.r_[listed[stayed > 0] * (size + 1), own[moved] * size + people[moved]], return_inverse=True
        )
        together = np.bincount(places, np.r_[stayed[stayed > 0], sizes[moved]])
        row, person = np.divmod(pairs[np.argsort(together, kind="stable")], size)
        person_of, row_of = np.full((2, size), NOBODY, np.int32)
        person_of[row], row_of[person] = person, row  # the last, and so the commonest, stays
        home = np.where(person_of[nearest := row_of[people]] == people, nearest, NOBODY)
        missed = np.flatnonzero(home != own)
        wrong[nodes[missed]] += 1
        # A person with no row of their own is nearest to the one that holds their first name.
        home, first = home[missed], rows[people[missed]]
        rivals.append(nodes[missed] * (size + 1) + np.where((home == NOBODY) & (first != own[missed]), first, home) + 1)
        other = row_of[person_of[listed]]
        is_match = (other != listed) & (person_of[other] == person_of[listed])
        matches.append((np.minimum(listed, other) * size + np.maximum(listed, other))[is_match])
    runner_up, runner_up_right = np.full(size, NOBODY), np.zeros(size)
    found, counts = np.unique(np.concatenate(rivals), return_counts=True)
    order = np.argsort(counts, kind="stable")
    node, rival = np.divmod(found[order], size + 1)
    runner_up[node], runner_up_right[node] = rival - 1, counts[order] / len(samples)
    found, counts = np.unique(np.concatenate(matches), return_counts=True)
    shares = (counts / len(samples)).tolist()
    both = [(pair // size, pair % size, share) for pair, share in zip(found.tolist(), shares, strict=True)]
    return Verdicts(1 - wrong / len(samples), runner_up, runner_up_right, both)
