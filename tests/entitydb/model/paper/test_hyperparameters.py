import numpy as np
import pytest

from entitydb.model.paper.hyperparameters import draw_log_alphas, update_alphas, update_etas
from entitydb.model.paper.model import log_alpha_density
from entitydb.model.paper.state import NEW
from tests.entitydb.model.paper.plain import joint, places_of


def test_each_eta_maximises_the_joint(stirred):
    state = stirred.state
    update_etas(state)
    best = joint(state, places_of(state))
    for holder in (state.rows.eta, state.columns.uses[NEW : NEW + 1]):
        likeliest = holder[0]
        for factor in (0.97, 1.03):
            holder[0] = likeliest * factor
            assert joint(state, places_of(state)) < best
        holder[0] = likeliest


def test_the_walk_on_alpha_has_the_posteriors_mean_and_variance(stirred):
    columns, hyperprior, draws = stirred.state.columns, np.array([1.0, 2.0]), np.empty(100_000)
    draw_log_alphas(columns, hyperprior, np.random.default_rng(0), 2, draws)
    grid = np.linspace(-10, 12, 500)
    density = np.exp([log_alpha_density(columns, 2, point, hyperprior) for point in grid])
    mean = np.average(grid, weights=density)
    assert (draws.mean(), draws.var()) == pytest.approx(
        (mean, np.average((grid - mean) ** 2, weights=density)), abs=0.06
    )


def test_mu_and_variance_are_those_of_the_draws(stirred):
    columns, hyperprior = stirred.state.columns, np.array([1.0, 9.0])
    replay, rng = columns._replace(alpha=columns.alpha.copy()), np.random.default_rng(0)
    draws = np.empty((np.count_nonzero(columns.filled), 5))
    for column, row in zip(np.flatnonzero(columns.filled), draws, strict=True):
        draw_log_alphas(replay, hyperprior, rng, column, row)
    update_alphas(columns, hyperprior, np.random.default_rng(0))
    assert hyperprior == pytest.approx([draws.mean(), draws.var()])
