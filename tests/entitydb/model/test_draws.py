import numpy as np
import pytest

from entitydb.model.draws import accept, draw, draw_index, draw_log, locate

SHARES = np.array([0.1, 0.0, 0.6, 0.3])


def shares(choose):
    return np.bincount([choose() for _ in range(4000)], minlength=4) / 4000


def test_draws_follow_the_first_weights_only():
    rng = np.random.default_rng(0)
    weights = np.append(7 * SHARES, 100)
    assert shares(lambda: draw(rng, weights, 4)) == pytest.approx(SHARES, abs=0.025)
    assert shares(lambda: draw_index(rng, 4)) == pytest.approx([0.25] * 4, abs=0.025)


def test_log_weights_may_be_tiny_or_minus_infinity():
    rng = np.random.default_rng(0)
    log_weights = np.array([np.log(0.1), -np.inf, np.log(0.6), np.log(0.3)]) - 5000
    assert shares(lambda: draw_log(rng, log_weights.copy(), 4)) == pytest.approx(SHARES, abs=0.025)


def test_a_point_beyond_the_sum_takes_the_last_weighted_index():
    assert locate(np.array([1.0, 2.0, 0.0]), 3, 3.5) == 1


@pytest.mark.parametrize(("log_ratio", "share"), [(-np.inf, 0), (np.nan, 0), (np.log(0.3), 0.3), (2.0, 1)])
def test_acceptance_rate(log_ratio, share):
    rng = np.random.default_rng(0)
    assert shares(lambda: int(accept(rng, log_ratio)))[1] == pytest.approx(share, abs=0.025)
