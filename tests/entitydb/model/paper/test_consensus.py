import numpy as np
import pytest
from scipy.sparse import csr_array

from entitydb.model.paper.consensus import Consensus, consensus, pooled_votes


def sample(cells, seats):
    return {"cells": np.array(cells), "seats": np.array(seats)}


def test_rows_and_columns_are_matched_by_what_they_hold():
    first = sample([(1, 1, 10), (1, 2, 11), (2, 1, 20)], [(0, 1, 9), (1, 2, 5)])
    renumbered = sample([(7, 4, 10), (7, 1, 11), (1, 4, 20)], [(0, 7, 9), (1, 1, 5)])
    agreed = consensus([first, renumbered, first, renumbered], prototypes=(0, 0))
    assert agreed.cells == {1: {1: 10, 2: 11}, 2: {1: 20}}
    assert agreed.votes.toarray() == pytest.approx(np.array([[0, 1, 0], [0, 0, 1]]))


def test_a_word_that_moves_between_the_prototypes_columns_is_not_agreed():
    samples = [sample([(2, column, 10)], [(0, 2, 3)]) for column in (1, 2)]
    assert consensus(samples, prototypes=(1, 2)).cells == {}


@pytest.mark.parametrize(("times", "cells"), [(8, {1: 10, 2: 11}), (7, {1: 10})])
def test_a_cell_needs_80_percent(times, cells):
    joined = sample([(1, 1, 10), (1, 2, 11)], [(0, 1, 9), (1, 1, 1)])
    apart = sample([(1, 1, 10), (2, 2, 11)], [(0, 1, 9), (1, 2, 1)])
    agreed = consensus([joined] * times + [apart] * (10 - times), prototypes=(0, 2))
    assert agreed.cells == {1: cells}
    assert agreed.votes.toarray()[1] == pytest.approx([0, times / 10, 1 - times / 10])


def test_chains_that_disagree_lower_a_links_probability():
    together = Consensus({}, csr_array([[0, 0, 0, 1.0]] * 3))
    apart = Consensus({}, csr_array([[0, 1.0, 0], [0, 1, 0], [0, 0, 1]]))
    assert pooled_votes([together, apart]).toarray()[:, 3].tolist() == [1, 1, 0.5]
