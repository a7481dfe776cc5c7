"""Fits the paper's model to mentions, by the paper's protocol unless told otherwise."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from entitydb.mention import Mention
from entitydb.model.chain import Chain, Progress, run_chains
from entitydb.model.checkpoint import Checkpoint, fingerprint
from entitydb.model.paper.consensus import Consensus, consensus, pooled_votes
from entitydb.model.paper.corpus import Corpus, encode
from entitydb.model.paper.sampler import PaperSampler
from entitydb.model.paper.start import starting_state
from entitydb.model.paper.state import NEW
from entitydb.names.language import Language, language
from entitydb.names.words import fold
from entitydb.prototypes import Prototypes
from entitydb.table import Entity, Link, Table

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


def tabulate(
    mentions: Sequence[Mention],
    corpus: Corpus,
    agreed: Consensus,
    votes: csr_array,
    *,
    columns: tuple[str, ...],
) -> Table:
    """Link each group to its likeliest row. The rows that get a link are the entities, largest first."""
    ranked = _ranked_rows(agreed.votes)
    names: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for group, size in Counter(group for group in corpus.groups if group is not None).items():
        names[ranked[group][0]][tuple(corpus.vocabulary[word] for word in corpus.names[group])] += size
    ids = {row: number for number, row in enumerate(sorted(names, key=lambda row: -names[row].total()), 1)}
    cells = {row: agreed.cells.get(row, {}) for row in ids}
    found = sorted({column for row in cells.values() for column in row if column > len(corpus.columns)})
    added = {column: f"column {number}" for number, column in enumerate(found, len(columns) + 1)}
    headings = dict(enumerate(corpus.columns, 1)) | added
    spoken = language(Counter(mention.language for mention in mentions).most_common(1)[0][0])
    entities = [
        Entity(
            ids[row],
            _shown_name(names[row], spoken),
            {headings[at]: corpus.vocabulary[word] for at, word in known.items()},
        )
        for row, known in cells.items()
    ]
    answers: dict[int | None, tuple[int | None, float, int | None, float]] = {None: (None, 1.0, None, 0.0)}
    probabilities = votes[np.arange(len(ranked)), [rows[0] for rows in ranked]].round(4).tolist()
    for group, (row, *others) in enumerate(ranked):
        second = next((other for other in others if other in ids), None)
        share = 0.0 if second is None else round(float(votes[group, second]), 4)
        answers[group] = ids[row], probabilities[group], None if second is None else ids[second], share
    links = [Link(mention, *answers[group]) for mention, group in zip(mentions, corpus.groups, strict=True)]
    return Table((*columns, *added.values()), entities, links, next_id=len(entities) + 1)


def _ranked_rows(votes: csr_array) -> list[list[int]]:
    """Each group's rows, likeliest first."""
    spans = [slice(*span) for span in pairwise(votes.indptr)]
    return [votes.indices[span][np.argsort(-votes.data[span], kind="stable")].tolist() for span in spans]


def _shown_name(names: Counter[tuple[str, ...]], spoken: Language) -> str:
    """The commonest name without its titles, and of more than one word if there is one."""
    bare: Counter[tuple[str, ...]] = Counter()
    titles = spoken.titles.keys() | spoken.modifiers
    for name, mentions in names.items():
        start = next((index for index, word in enumerate(name) if fold(word) not in titles), len(name) - 1)
        bare[name[start:]] += mentions
    return " ".join(max(bare, key=lambda name: (len(name) > 1, bare[name])))
