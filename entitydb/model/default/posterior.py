"""Runs the chains until they agree, settles on one table, and judges that table by the samples."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entitydb.model.chain import Chain, Progress, run_chains
from entitydb.model.checkpoint import Checkpoint, fingerprint
from entitydb.model.default.model import Graph
from entitydb.model.default.sampler import Sampler, settle

CHAINS = 4
NOBODY = -1
# Sweeps are cheap on a small corpus, and more samples give finer probabilities.
_DRAWS_WANTED = 2_000_000
_FEWEST_SWEEPS, _AMPLE_SWEEPS = 12, 60
_BURN_IN, _MOST_SAMPLES = 4, 60
_TOLERATED_DISAGREEMENT = 0.01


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
    """With no number of `sweeps`, stop as soon as the chains agree, or at three times the least."""
    least = sweeps or int(np.clip(_DRAWS_WANTED // len(graph.traits), _FEWEST_SWEEPS, _AMPLE_SWEEPS))
    most, burn_in, chains = sweeps or 3 * least, min(_BURN_IN, least // 2), chains or CHAINS

    def may_stop(running: list[Chain[Sampler]]) -> bool:
        return running[0].sweeps % least == 0 and _disagreement(running) <= _TOLERATED_DISAGREEMENT

    finished = run_chains(
        [Sampler(graph, burn_in=burn_in) for _ in range(chains)],
        rounds=range(1, most + 1),
        keep=range(least, burn_in, -(1 + (least - burn_in) // _MOST_SAMPLES)),
        seed=seed,
        workers=workers,
        stop=may_stop,
        checkpoint=Checkpoint(checkpoint, fingerprint(*graph, sweeps, chains, seed)) if checkpoint else None,
        on_progress=on_progress,
    )
    samples = [sample["rows"] for chain in finished for sample in chain.samples]
    done, disagreement = finished[0].sweeps, _disagreement(finished)
    diagnostics = {
        "sweeps": done,
        "chains": chains,
        "samples": len(samples),
        "disagreement": round(disagreement, 4),
        "converged": done >= _FEWEST_SWEEPS and disagreement <= _TOLERATED_DISAGREEMENT,
        "trace": [np.round(chain.sampler.trace, 1).tolist() for chain in finished],
    }
    return Posterior(settle(graph, np.sum([chain.sampler.totals for chain in finished], axis=0)), samples, diagnostics)


def _disagreement(chains: list[Chain[Sampler]]) -> float:
    """The greatest total variation between one chain's marginals and those of all, as a mean over the nodes."""
    marginals = [chain.sampler.totals / chain.sampler.totals.sum() for chain in chains]
    pooled = np.mean(marginals, axis=0)
    return max(float(np.abs(each - pooled).sum()) / 2 for each in marginals)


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
    own, right = rows[nodes].astype(np.int64), np.zeros(len(rows))
    rivals, matches = [], []
    for sample in samples:
        people = sample[nodes]
        pairs, places = np.unique(own * size + people, return_inverse=True)
        row, person = np.divmod(pairs[np.argsort(np.bincount(places, sizes[nodes]), kind="stable")], size)
        person_of, row_of = np.full(size, NOBODY), np.full(size, NOBODY)
        person_of[row], row_of[person] = person, row  # the last, and so the commonest, stays
        home = np.where(person_of[row_of[people]] == people, row_of[people], NOBODY)
        right[nodes] += home == own
        # A person with no row of their own is nearest to the one that holds their first name.
        rival = np.where((home == NOBODY) & (rows[people] != own), rows[people], home)
        rivals.append((nodes * (size + 1) + rival + 1)[home != own])
        row = np.flatnonzero(person_of != NOBODY)
        other = row_of[person_of[row]]
        matches.append((np.minimum(row, other) * size + np.maximum(row, other))[
            (other != row) & (person_of[other] == person_of[row])
        ])  # fmt: skip
    runner_up, runner_up_right = np.full(size, NOBODY), np.zeros(size)
    found, counts = np.unique(np.concatenate(rivals), return_counts=True)
    order = np.argsort(counts, kind="stable")
    node, rival = np.divmod(found[order], size + 1)
    runner_up[node], runner_up_right[node] = rival - 1, counts[order] / len(samples)
    found, counts = np.unique(np.concatenate(matches), return_counts=True)
    shares = (counts / len(samples)).tolist()
    both = [(pair // size, pair % size, share) for pair, share in zip(found.tolist(), shares, strict=True)]
    return Verdicts(right / len(samples), runner_up, runner_up_right, both)
