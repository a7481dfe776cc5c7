import numpy as np
import pytest

from entitydb.model import concentration


@pytest.mark.parametrize(("tables", "draws"), [(2, 5), (7, 40_000), (400, 16_000), (990, 1000)])
def test_the_estimate_expects_the_tables_seen(tables, draws):
    eta = concentration.likeliest_concentration(tables, draws)
    assert (eta / (eta + np.arange(draws))).sum() == pytest.approx(tables)
    nearby = [concentration.log_seating(eta * factor, tables, draws) for factor in (0.99, 1, 1.01)]
    assert np.argmax(nearby) == 1


def test_restaurants_with_inherited_customers_share_an_estimate():
    eta = concentration.likeliest_shared_concentration(30, np.array([100, 50]), np.array([0, 100]))
    assert (eta / (eta + np.arange(150))).sum() == pytest.approx(30)


def test_likelihoods_with_no_maximum_stop_at_the_limits():
    assert concentration.likeliest_concentration(1, 50) == pytest.approx(concentration.SMALLEST)
    assert concentration.likeliest_concentration(50, 50) == pytest.approx(concentration.LARGEST)
