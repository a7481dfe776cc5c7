"""Fits the paper's model to mentions, by the paper's protocol unless told otherwise."""

from collections.abc import Sequence
from copy import deepcopy
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from entitydb.mention import Mention
from entitydb.model.chain import Chain, Progress, run_chains
from entitydb.model.checkpoint import Checkpoint, fingerprint
from entitydb.model.paper.consensus import Consensus, consensus, pooled_votes
from entitydb.model.paper.corpus import Corpus, encode
from entitydb.model.paper.sampler import PaperSampler
from entitydb.model.paper.start import starting_state
from entitydb.model.paper.state import NEW
from entitydb.model.paper.tabulation import tabulate
from entitydb.prototypes import Prototypes
from entitydb.table import Link, Table

SWEEPS, CHAINS = 20_000, 3
# A sample is kept after each round of the last quarter: with 20,000 sweeps, after every 100th.
_ROUNDS = 200


def fit_paper(
    mentions: Sequence[Mention],
    prototypes: Prototypes,
    *,
    temporal: bool = False,
    sweeps: int | None = None,
    chains: int | None = None,
    seed: int = 0,
    workers: int = 1,
    checkpoint: Path | None = None,
    on_progress: Progress | None = None,
) -> Table:
    """The consensus table of the likeliest chain, with link probabilities from the samples of all the chains.

    Pruned mentions are linked to nobody. `diagnostics["by_chain"]` has each chain's own consensus rows.
    """
    sweeps, chains = SWEEPS if sweeps is None else sweeps, CHAINS if chains is None else chains
    about = {"model": "paper-temporal" if temporal else "paper", "sweeps": sweeps, "chains": chains}
    corpus = encode(mentions, prototypes, temporal=temporal)
    if not corpus.names:
        return Table(prototypes.columns, [], [Link(mention, None, 1.0) for mention in mentions], 1, diagnostics=about)
    start = starting_state(corpus)
    rounds = sorted({-(-sweeps * part // _ROUNDS) for part in range(1, _ROUNDS + 1)})
    kept = {last for last in rounds if 4 * last > 3 * sweeps}
    settings = (*corpus.text, corpus.names, corpus.prototypes, corpus.lend_names, sweeps, chains, seed)
    finished = run_chains(
        [PaperSampler(deepcopy(start)) for _ in range(chains)],
        rounds=rounds,
        keep=kept,
        seed=seed,
        workers=workers,
        checkpoint=Checkpoint(checkpoint, fingerprint(*settings)) if checkpoint else None,
        on_progress=on_progress,
    )
    finished.sort(key=lambda chain: -fmean(chain.sampler.trace[-len(kept) :]))
    agreed = [consensus(chain.samples, prototypes=corpus.prototypes.shape) for chain in finished]
    table = tabulate(mentions, corpus, agreed[0], pooled_votes(agreed), columns=prototypes.columns)
    table.diagnostics = about | {
        "samples": len(kept),
        "trace": [[round(value, 1) for value in chain.sampler.trace] for chain in finished],
        "by_chain": [_describe(corpus, *run) for run in zip(finished, agreed, strict=True)],
    }
    return table


def _describe(corpus: Corpus, chain: Chain[PaperSampler], agreed: Consensus) -> dict[str, Any]:
    state = chain.sampler.state
    unlent = 0 if corpus.lend_names else len(corpus.prototypes)
    return {
        "rows": [[corpus.vocabulary[word] for word in row.values()] for i, row in agreed.cells.items() if i > unlent],
        "eta_rows": float(state.rows.eta[0]),
        "eta_columns": float(state.columns.uses[NEW]),
        "alpha": state.columns.alpha[np.flatnonzero(state.columns.filled)].tolist(),
        "mu": float(state.hyperprior[0]),
        "variance": float(state.hyperprior[1]),
    }
