"""One chain of the default model."""

import numpy as np
from numpy.random import Generator

from entitydb.model.checkpoint import Arrays
from entitydb.model.default.block_moves import move_blocks, move_groups, new_workspace
from entitydb.model.default.corpus import Corpus, Guide, Lexicon
from entitydb.model.default.learning import learn
from entitydb.model.default.model import new_model
from entitydb.model.default.parameters import Constants, starting_parameters
from entitydb.model.default.rows import founders, log_joint
from entitydb.model.default.split_merge import split_and_merge
from entitydb.model.default.state import empty_state, seat_all
from entitydb.model.default.swap_moves import swap_blocks

# The parameters are fixed after these sweeps, so that the samples come from one posterior.
LEARNING_SWEEPS = (0, 1, 3, 5)
BURN_IN = 8
CHECK_EVERY = 5


def _due(paces: np.ndarray, sweep: int) -> np.ndarray:
    """Whose turn it is. The first sweep takes everything."""
    return np.flatnonzero((np.arange(len(paces)) + sweep) % paces == 0 if sweep else paces)


class Sampler:
    """Groups are numbered from frequent full names to rare short ones, and the first sweep seats them in that order."""

    def __init__(self, lexicon: Lexicon, corpus: Corpus, guide: Guide, constants: Constants) -> None:
        self.corpus, self.guide, self.constants = corpus, guide, constants
        self.model = new_model(lexicon, starting_parameters(constants))
        self.state = empty_state(corpus)
        self.trace: list[float] = []
        self._work = new_workspace(corpus)
        self._block_paces = guide.paces[guide.blocks.items[guide.blocks.starts[:-1]]]
        self._alias_paces = np.where(
            np.diff(guide.kin.starts) > 1, 2, guide.paces[guide.uses.items[guide.uses.starts[:-1]]]
        )

    def advance(self, rng: Generator, first: int, last: int) -> None:
        arguments = (rng, self.corpus, self.guide, self.model, self.state, self._work)
        for sweep in range(first, last):
            move_groups(*arguments, _due(self.guide.paces, sweep))
            if sweep in LEARNING_SWEEPS:
                learn(self.corpus, self.model, self.state, self.constants)
            move_blocks(*arguments, _due(self._block_paces, sweep))
            swap_blocks(*arguments)
            split_and_merge(*arguments, _due(self._alias_paces, sweep))
            if (sweep + 1) % CHECK_EVERY == 0:
                self.trace.append(log_joint(self.corpus, self.model, self.state, founders(self.state)))

    def sample(self) -> Arrays:
        return {"founders": founders(self.state)}

    def save(self) -> Arrays:
        return self.sample() | {"parameters": self.model.parameters, "trace": np.array(self.trace)}

    def restore(self, arrays: Arrays) -> None:
        self.model.parameters[:] = arrays["parameters"]
        self.trace = arrays["trace"].tolist()
        seat_all(self.corpus, self.model.lexicon.aliases, self.state, arrays["founders"].astype(np.int64))
