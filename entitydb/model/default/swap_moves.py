"""A Metropolis-Hastings move in which two rows exchange their groups of one block.

Once a husband's row holds the "Mrs." and his wife's the "Mr.", no group can put that right by moving alone.
"""

import numpy as np
from numpy.random import Generator

from entitydb.model.default.block_moves import Workspace, draw_item
from entitydb.model.default.corpus import Corpus, Guide
from entitydb.model.default.model import Model, log_own_name, log_seating_gain
from entitydb.model.default.state import State, seat, unseat
from entitydb.model.draws import accept
from entitydb.model.jit import kernel


@kernel(allocates=False)
def _exchange(
    corpus: Corpus, model: Model, state: State, members: np.ndarray, rows: np.ndarray, one: int, other: int
) -> float:
    """Move each member to the other of the two rows. Returns the part of the log probability that this can change."""
    for at, member in enumerate(members):
        rows[at] = one + other - state.seats[member].row
        unseat(corpus, model.lexicon.aliases, state, member)
    total = 0.0
    for at, member in enumerate(members):
        total += log_seating_gain(corpus, model.parameters[0], state, member, rows[at])
        seat(corpus, model.lexicon.aliases, state, member, rows[at])
    return total + log_own_name(model, state, one) + log_own_name(model, state, other)


@kernel(allocates=False)
def swap_blocks(rng: Generator, corpus: Corpus, guide: Guide, model: Model, state: State, work: Workspace) -> None:
    """In each of `guide.swaps`, pick two groups, and propose that their rows exchange. The proposal is symmetric."""
    starts, items = guide.swaps
    for number in range(len(starts) - 1):
        one = np.int64(state.seats[draw_item(rng, guide.swaps, number)].row)
        other = np.int64(state.seats[draw_item(rng, guide.swaps, number)].row)
        if one == other:
            continue
        size = 0
        for group in items[starts[number] : starts[number + 1]]:
            work.members[size] = group
            size += state.seats[group].row == one or state.seats[group].row == other
        members = work.members[:size]
        log_swapped = _exchange(corpus, model, state, members, work.rows, one, other)
        if accept(rng, log_swapped - _exchange(corpus, model, state, members, work.rows, one, other)):
            _exchange(corpus, model, state, members, work.rows, one, other)
