"""Runs the default model's chains until they agree, and settles on one table."""

from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entitydb.model.chain import Chain, Progress, run_chains
from entitydb.model.checkpoint import Checkpoint, fingerprint
from entitydb.model.default.consensus import Votes, count_votes
from entitydb.model.default.corpus import Corpus, Form, Guide, Lexicon
from entitydb.model.default.model import Model, new_model
from entitydb.model.default.parameters import Constants
from entitydb.model.default.rows import likeliest_readings, part_impossible_rows
from entitydb.model.default.sampler import BURN_IN, CHECK_EVERY, Sampler
from entitydb.model.default.state import State, empty_state, seat_all

CHAINS = 2
# Sweeps are cheap on a small corpus, and more samples give finer probabilities.
_GROUP_UPDATES_WANTED = 200_000
_FEWEST_SWEEPS, _AMPLE_SWEEPS = 20, 200
_MOST_SAMPLES = 100
_TOLERATED_DISAGREEMENT = 0.005


class Posterior(NamedTuple):
    """`rows` has each group's row, and `readings` the (row, alias, reading) of each alias of each row."""

    rows: np.ndarray
    votes: Votes
    readings: np.ndarray
    diagnostics: dict[str, Any]


def sample_posterior(
    lexicon: Lexicon,
    corpus: Corpus,
    guide: Guide,
    constants: Constants,
    *,
    sweeps: int | None = None,
    chains: int | None = None,
    seed: int = 0,
    workers: int = 1,
    checkpoint: Path | None = None,
    on_progress: Progress | None = None,
) -> Posterior:
    """With no number of `sweeps`, stop at the first check that the chains pass, or at three times the least."""
    least = sweeps or int(np.clip(_GROUP_UPDATES_WANTED // len(corpus.groups), _FEWEST_SWEEPS, _AMPLE_SWEEPS))
    most = sweeps or 3 * least
    burn_in = min(max(BURN_IN, least // 4), least // 2)

    def may_stop(running: list[Chain[Sampler]]) -> bool:
        done = running[0].sweeps
        return done >= least and done % CHECK_EVERY == 0 and _excess_disagreement(running) <= _TOLERATED_DISAGREEMENT

    chains = chains or CHAINS
    arrays = (lexicon.values, lexicon.readings.items, lexicon.apart, corpus.groups, corpus.ties.items)
    fields = [array[name] for array in arrays for name in array.dtype.names or [slice(None)]]
    finished = run_chains(
        [Sampler(lexicon, corpus, guide, constants) for _ in range(chains)],
        rounds=range(1, most + 1),
        keep=range(most, burn_in, -max((least - burn_in) // _MOST_SAMPLES, 1)),
        seed=seed,
        workers=workers,
        stop=may_stop,
        checkpoint=Checkpoint(checkpoint, fingerprint(*fields, constants, sweeps, chains, seed))
        if checkpoint
        else None,
        on_progress=on_progress,
    )
    votes = count_votes(np.stack([sample["founders"] for chain in finished for sample in chain.samples]))
    model = new_model(lexicon, finished[0].sampler.model.parameters)
    diagnostics = _diagnostics(finished)
    del finished
    state = settled_state(corpus, model, votes.row)
    return Posterior(state.seats["row"], votes, likeliest_readings(model, state), diagnostics)


def settled_state(corpus: Corpus, model: Model, rows: np.ndarray) -> State:
    """The state with the groups in these rows, as far as the model allows that."""
    state = empty_state(corpus)
    seat_all(corpus, model.lexicon.aliases, state, rows)
    part_impossible_rows(corpus, model, state)
    return state


def _excess_disagreement(chains: list[Chain[Sampler]]) -> float:
    """The share of groups on which two chains differ, less that on which a chain differs from its own past.

    It is near zero once a chain forgets its start. A lone chain's first samples stand in for a second chain.
    """
    runs = [[sample["founders"] for sample in chain.samples] for chain in chains]
    lag = len(runs[0]) // 2
    within = np.mean([run[-1] != run[-1 - lag] for run in runs])
    pairs = [(one[-1], other[-1]) for one, other in combinations(runs, 2)] or [(runs[0][-1], runs[0][0])]
    return float(np.mean([one != other for one, other in pairs]) - within)


def _diagnostics(chains: list[Chain[Sampler]]) -> dict[str, Any]:
    disagreement = _excess_disagreement(chains)
    parameters = chains[0].sampler.model.parameters[0]
    return {
        "model": "default",
        "sweeps": chains[0].sweeps,
        "chains": len(chains),
        "samples": sum(len(chain.samples) for chain in chains),
        "converged": chains[0].sweeps > BURN_IN and disagreement <= _TOLERATED_DISAGREEMENT,
        "excess_disagreement": round(disagreement, 5),
        "trace": [[round(value, 2) for value in chain.sampler.trace] for chain in chains],
        "parameters": {name: parameters[name].tolist() for name in parameters.dtype.names},
        "forms": [form.name.lower() for form in Form],
    }
