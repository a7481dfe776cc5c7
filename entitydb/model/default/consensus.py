"""One table from many samples, with a probability for each link."""

from typing import NamedTuple

import numpy as np

from entitydb.model.default.corpus import NONE
from entitydb.model.jit import kernel


class Votes(NamedTuple):
    """For each group, the first group of its likeliest row and of the next, with their shares of the samples."""

    row: np.ndarray
    probability: np.ndarray
    runner_up: np.ndarray
    runner_up_probability: np.ndarray


@kernel
def count_votes(samples: np.ndarray) -> Votes:
    """`samples[s, g]` is the first group of g's row in sample s.

    Groups are settled in order. Each sample votes for the row in which its first group was settled, so the
    votes for a row stay together when that group is itself in doubt. A group that comes first votes for a new row.
    """
    size = samples.shape[1]
    votes = Votes(np.arange(size), np.zeros(size), np.full(size, NONE), np.zeros(size))
    tally = np.zeros(size, np.int64)
    for group in range(size):
        for founder in samples[:, group]:
            tally[votes.row[founder]] += 1
        best = second = NONE
        for founder in samples[:, group]:
            row = votes.row[founder]
            if best == NONE or (tally[row], -row) > (tally[best], -best):
                best, second = row, best
            elif row != best and (second == NONE or tally[row] > tally[second]):
                second = row
        beside_founder = np.count_nonzero(samples[:, group] == samples[:, best])
        votes.probability[group] = min(tally[best], beside_founder) / len(samples)
        if second != NONE:
            votes.runner_up[group], votes.runner_up_probability[group] = second, tally[second] / len(samples)
        for founder in samples[:, group]:
            tally[votes.row[founder]] = 0
        votes.row[group] = best
    return votes
