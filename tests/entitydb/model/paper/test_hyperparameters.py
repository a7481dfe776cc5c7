import numpy as np
import pytest

from entitydb.model.paper import hyperparameters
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


@pytest.mark.parametrize(("tables", "draws"), [(2, 5), (7, 40_000), (400, 16_000), (990, 1000)])
def test_the_estimate_expects_the_tables_seen(tables, draws):
    eta = hyperparameters.likeliest_concentration(tables, draws)
    assert (eta / (eta + np.arange(draws))).sum() == pytest.approx(tables)
    nearby = [hyperparameters.log_seating(eta * factor, tables, draws) for factor in (0.99, 1, 1.01)]
    assert np.argmax(nearby) == 1


def test_restaurants_with_inherited_customers_share_an_estimate():
    eta = hyperparameters.likeliest_shared_concentration(30, np.array([100, 50]), np.array([0, 100]))
    assert (eta / (eta + np.arange(150))).sum() == pytest.approx(30)


def test_likelihoods_with_no_maximum_stop_at_the_limits():
    assert hyperparameters.likeliest_concentration(1, 50) == pytest.approx(hyperparameters.SMALLEST)
    assert hyperparameters.likeliest_concentration(50, 50) == pytest.approx(hyperparameters.LARGEST)
