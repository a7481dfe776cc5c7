import numpy as np

from entitydb.model.default.consensus import count_votes
from entitydb.model.default.corpus import NONE
from entitydb.model.default.posterior import settled_state
from entitydb.model.default.rows import founders
from tests.entitydb.model.default import plain


def test_a_group_goes_to_the_row_that_most_samples_give_it():
    votes = count_votes(np.array([[0, 1, 0], [0, 1, 0], [0, 1, 0], [0, 1, 1]], np.int32))
    assert votes.row.tolist() == [0, 1, 0]
    assert votes.probability.tolist() == [1, 1, 0.75]
    assert votes.runner_up.tolist() == [NONE, NONE, 1]


def test_a_group_follows_a_founder_that_is_settled_elsewhere_and_shares_its_doubt():
    votes = count_votes(np.array([[0, 0, 0], [0, 0, 0], [0, 0, 0], [0, 1, 1]], np.int32))
    assert votes.row.tolist() == [0, 0, 0]
    assert votes.probability.tolist() == [1, 0.75, 0.75]


def test_votes_cannot_make_a_row_that_the_model_forbids():
    evidence, model = plain.tiny("relatives")
    state = settled_state(evidence.corpus, model, np.zeros(len(evidence.corpus.groups), np.int64))
    assert len(set(founders(state))) == 2
    assert plain.log_joint(evidence.corpus, model, founders(state)) > -np.inf
