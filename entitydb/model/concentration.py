"""The concentration of a Chinese restaurant process."""

from math import exp, lgamma, log

import numpy as np

from entitydb.model.jit import kernel

# The likelihood has no maximum when all draws share a table, or when none do.
SMALLEST, LARGEST = 1e-2, 1e6
_SERIES_FROM = 8.0


@kernel(allocates=False)
def log_seating(concentration: float, tables: int, draws: int) -> float:
    """The terms of a seating's log probability that involve η: log η^tables Γ(η) / Γ(η + draws)."""
    return tables * log(concentration) + lgamma(concentration) - lgamma(concentration + draws)


@kernel(allocates=False)
def _digamma_and_slope(x: float) -> tuple[float, float]:
    """ψ(x) and ψ'(x), by their recurrences and then their asymptotic series."""
    value = slope = 0.0
    while x < _SERIES_FROM:
        value -= 1 / x
        slope += 1 / (x * x)
        x += 1
    square = 1 / (x * x)
    value += log(x) - 0.5 / x - square * (1 / 12 - square * (1 / 120 - square / 252))
    slope += 1 / x + square / 2 + square / x * (1 / 6 - square * (1 / 30 - square / 42))
    return value, slope


@kernel(allocates=False)
def likeliest_shared_concentration(tables: int, draws: np.ndarray, inherited: np.ndarray) -> float:
    """The η under which restaurants that start with `inherited` customers and seat `draws` more open `tables`.

    The log likelihood is concave in log η, and its gradient there is the tables opened less those expected.
    """
    log_eta = 0.0
    for _ in range(100):
        eta, expected, curvature = exp(log_eta), 0.0, 0.0
        for restaurant in range(len(draws)):
            opening, closing = inherited[restaurant], inherited[restaurant] + draws[restaurant]
            before, before_slope = _digamma_and_slope(eta + opening)
            after, after_slope = _digamma_and_slope(eta + closing)
            expected += eta * (after - before)
            curvature += eta * (after - before) + eta * eta * (after_slope - before_slope)
        newton_step = min(max((tables - expected) / max(curvature, 1e-9), -1.0), 1.0)
        previous, log_eta = log_eta, min(max(log_eta + newton_step, log(SMALLEST)), log(LARGEST))
        if abs(log_eta - previous) < 1e-7:
            break
    return exp(log_eta)


@kernel
def likeliest_concentration(tables: int, draws: int) -> float:
    """The maximum-likelihood η of one restaurant that seated `draws` customers at `tables` tables."""
    return likeliest_shared_concentration(tables, np.full(1, draws), np.zeros(1, np.int64))
