"""One chain of the paper's sampler."""

import numpy as np
from numpy.random import Generator

from entitydb.model.checkpoint import Arrays
from entitydb.model.jit import kernel
from entitydb.model.paper.hyperparameters import update_alphas, update_etas
from entitydb.model.paper.mention_moves import update_mentions
from entitydb.model.paper.model import log_joint
from entitydb.model.paper.options import Options, blank_options
from entitydb.model.paper.seating import Priors, blank_priors, enter_epoch
from entitydb.model.paper.state import EMPTY, State, has_room
from entitydb.model.paper.storage import flattened, refilled, with_room
from entitydb.model.paper.swap_moves import swap_columns


@kernel(allocates=False)
def visit_mentions(state: State, priors: Priors, options: Options, rng: Generator, mention: int) -> int:
    """Update each mention from this one on. Returns the first not reached, if the arrays ran out of room."""
    for epoch, end in enumerate(state.text.first_mention[1:]):
        if mention < end:
            enter_epoch(state, priors, epoch)
        while mention < end:
            if not has_room(state.rows, state.columns, len(options.chosen)):
                return mention
            mention = update_mentions(state, priors, options, rng, mention, epoch)
    return mention


@kernel
def run_sweeps(state: State, priors: Priors, options: Options, rng: Generator, visited: int, sweeps: int) -> int:
    """Carry on from `visited` mention updates to the end of `sweeps` sweeps, or of the room. Returns the count."""
    mentions = len(state.places.row)
    for sweep in range(visited // mentions, sweeps):
        reached = visit_mentions(state, priors, options, rng, visited % mentions)
        visited = sweep * mentions + reached
        if reached < mentions:
            break
        swap_columns(state, rng)
        update_alphas(state.columns, state.hyperprior, rng)
        update_etas(state)
    return visited


class PaperSampler:
    """A state, and its log joint after each round."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.trace: list[float] = []
        self._longest = int(np.diff(state.text.first_token).max())

    def workspace(self) -> tuple[Priors, Options]:
        return blank_priors(self.state), blank_options(self.state, self._longest)

    def advance(self, rng: Generator, first: int, last: int) -> None:
        mentions = len(self.state.places.row)
        visited = first * mentions
        while (visited := run_sweeps(self.state, *self.workspace(), rng, visited, last)) < last * mentions:
            self.state = with_room(self.state, self._longest)
        self.trace.append(log_joint(self.state))

    def sample(self) -> Arrays:
        """The known `cells` as (row, column, word), and the `seats` as (group, row, mentions)."""
        word, places = self.state.cells.word, self.state.places
        known = word != EMPTY
        seats, mentions = np.unique(self.state.text.group.astype(np.int64) * len(word) + places.row, return_counts=True)
        return {
            "cells": np.column_stack([*np.nonzero(known), word[known]]).astype(np.int32),
            "seats": np.column_stack([*np.divmod(seats, len(word)), mentions]).astype(np.int32),
        }

    def save(self) -> Arrays:
        return flattened(self.state) | {"trace": np.array(self.trace)}

    def restore(self, arrays: Arrays) -> None:
        self.state, self.trace = refilled(self.state, arrays), arrays["trace"].tolist()
