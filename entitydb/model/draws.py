"""Random choices that every sampler makes."""

from math import exp, log

import numpy as np
from numpy.random import Generator

from entitydb.model.jit import kernel


@kernel(inline=True, allocates=False)
def locate(weights: np.ndarray, size: int, point: float) -> int:
    """The index at which the running sum of the first `size` weights passes `point`.

    Rounding can leave the point beyond the sum. The answer is then the last index with any weight.
    """
    last = 0
    for index in range(size):
        if weights[index] > 0:
            last = index
            point -= weights[index]
            if point < 0:
                break
    return last


@kernel(inline=True, allocates=False)
def draw(rng: Generator, weights: np.ndarray, size: int) -> int:
    """An index below `size`, in proportion to its weight."""
    total = 0.0
    for index in range(size):
        total += weights[index]
    return locate(weights, size, rng.random() * total)


@kernel(allocates=False)
def draw_log(rng: Generator, log_weights: np.ndarray, size: int) -> int:
    """An index below `size`, in proportion to exp(log weight). Overwrites the logs with weights, the largest 1."""
    largest = -np.inf
    for index in range(size):
        largest = max(largest, log_weights[index])
    for index in range(size):
        log_weights[index] = exp(log_weights[index] - largest)
    return draw(rng, log_weights, size)


@kernel(inline=True, allocates=False)
def draw_index(rng: Generator, size: int) -> int:
    """An index below `size`, each as likely as the next."""
    return int(rng.random() * size)


@kernel(inline=True, allocates=False)
def accept(rng: Generator, log_ratio: float) -> bool:
    """The Metropolis-Hastings verdict: true with probability min(1, exp(log_ratio))."""
    return log_ratio >= 0 or log(rng.random()) < log_ratio
