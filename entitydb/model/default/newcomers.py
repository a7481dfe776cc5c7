"""Samples the rows of new groups while the known groups stay where they are."""

import numpy as np

from entitydb.model.default.block_moves import move_blocks, move_groups, new_workspace
from entitydb.model.default.corpus import NONE, Corpus, Guide, lists_from
from entitydb.model.default.model import Model
from entitydb.model.default.posterior import settled_state

_BURN_IN, _SAMPLES = 10, 100


def sample_newcomers(corpus: Corpus, guide: Guide, model: Model, known: np.ndarray, unseen_visits: float) -> np.ndarray:
    """`known` has each group's entity, from 0, or NONE for a new group. Returns samples of the new groups' entities.

    NONE there is a row of new groups alone. `unseen_visits` are those of the rows that `corpus` leaves out.
    """
    state = settled_state(corpus, model, known)
    state.visitors[-1] += round(unseen_visits)
    new = np.flatnonzero(known == NONE)
    entity_of_row = np.full(len(state.rows), NONE)
    entity_of_row[state.seats["row"][known != NONE]] = known[known != NONE]

    starts, members = guide.blocks
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    is_new = known[members] == NONE
    kept, owners = np.unique(owners[is_new], return_inverse=True)
    guide = guide._replace(blocks=lists_from(owners, members[is_new], len(kept)))

    arguments = (np.random.default_rng(0), corpus, guide, model, state, new_workspace(corpus))
    samples = []
    for _ in range(_BURN_IN + _SAMPLES):
        move_groups(*arguments, new)
        move_blocks(*arguments, np.arange(len(kept)))
        samples.append(entity_of_row[state.seats["row"][new]])
    return np.array(samples[_BURN_IN:])
