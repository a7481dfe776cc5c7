"""Section 4.3: draws each column's α, and sets η_r, η_c, μ and σ² to their likeliest values."""

from math import exp, lgamma, log

import numpy as np
from numpy.random import Generator

from entitydb.model.draws import accept
from entitydb.model.jit import kernel
from entitydb.model.paper.model import log_alpha_density
from entitydb.model.paper.state import EMPTY, NEW, Columns, State

_ALPHA_DRAWS = 5
_ALPHA_STEP = 1.0
# Left free, σ² can shrink to zero and hold every α at μ for good.
_LEAST_VARIANCE = 0.25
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


@kernel(allocates=False)
def draw_log_alphas(columns: Columns, hyperprior: np.ndarray, rng: Generator, column: int, draws: np.ndarray) -> None:
    """Fill `draws` by a Metropolis-Hastings walk on log α, and leave the column's α at the last."""
    here = log(columns.alpha[column])
    log_density = log_alpha_density(columns, column, here, hyperprior)
    for step in range(len(draws)):
        there = here + _ALPHA_STEP * rng.standard_normal()
        log_density_there = log_alpha_density(columns, column, there, hyperprior)
        if accept(rng, log_density_there - log_density):
            here, log_density = there, log_density_there
        draws[step] = here
    columns.alpha[column] = exp(here)


@kernel
def update_alphas(columns: Columns, hyperprior: np.ndarray, rng: Generator) -> None:
    """Draw each α several times, then fit μ and σ² to the draws."""
    draws = np.empty(_ALPHA_DRAWS)
    count, total, squares = 0, 0.0, 0.0
    for column in range(NEW + 1, columns.width[0]):
        if columns.filled[column]:
            draw_log_alphas(columns, hyperprior, rng, column, draws)
            for log_alpha in draws:
                count, total, squares = count + 1, total + log_alpha, squares + log_alpha**2
    # Columns with one cell or no repeats do not bound α, and could otherwise drift until it overflows.
    hyperprior[0] = min(max(total / count, log(SMALLEST)), log(LARGEST))
    hyperprior[1] = min(max(squares / count - (total / count) ** 2, _LEAST_VARIANCE), log(LARGEST) ** 2)


@kernel
def update_etas(state: State) -> None:
    """The prototypes' rows and columns are given, so they count as customers already seated."""
    given_rows, given_columns = state.prototypes.shape
    epochs = len(state.text.first_mention) - 1
    mentions, inherited = np.empty(epochs, np.int64), np.empty(epochs, np.int64)
    for epoch in range(epochs):
        mentions[epoch] = state.text.first_mention[epoch + 1] - state.text.first_mention[epoch]
        inherited[epoch] = state.rows.given[: given_rows + 1].sum() + (mentions[epoch - 1] if epoch else 0)
    state.rows.eta[0] = likeliest_shared_concentration(state.rows.slots.taken[0] - 1 - given_rows, mentions, inherited)

    opened = given_cells = 0
    for filled in state.columns.filled[given_columns + 1 :]:
        opened += filled > 0
    for word in state.prototypes.flat:
        given_cells += word != EMPTY
    tokens = np.full(1, len(state.text.words))
    state.columns.uses[NEW] = likeliest_shared_concentration(opened, tokens, np.full(1, given_cells))
