"""The compiled probabilities against the plainly written joint."""

import numpy as np
import pytest

from entitydb.model.default.block_moves import distinct_aliases, log_block_weight
from entitydb.model.default.corpus import NONE
from entitydb.model.default.rows import log_joint
from entitydb.model.default.state import empty_state, seat_all
from tests.entitydb.model.default import plain


def seated(evidence, rows):
    state = empty_state(evidence.corpus)
    seat_all(evidence.corpus, evidence.lexicon.aliases, state, np.array(rows))
    return state


def test_the_tiny_corpora_use_every_part_of_the_model():
    corpora = [plain.tiny(name)[0].corpus for name in plain.CORPORA]
    groups = np.concatenate([corpus.groups for corpus in corpora])
    assert all((groups[field] != NONE).any() for field in ("title", "story", "epoch"))
    assert groups["lean"].any()
    assert all(corpus.ties.items["log_weight"].any() for corpus in (corpora[0], corpora[2]))


@pytest.mark.parametrize("name", plain.CORPORA)
def test_the_joint_agrees_on_every_partition(name):
    evidence, model = plain.tiny(name)
    possible = 0
    for rows in plain.partitions(len(evidence.corpus.groups)):
        expected = plain.log_joint(evidence.corpus, model, rows)
        possible += expected > -np.inf
        assert log_joint(evidence.corpus, model, seated(evidence, rows), np.array(rows, np.int32)) == pytest.approx(
            expected
        )
    assert possible > 100


@pytest.mark.parametrize("name", plain.CORPORA)
def test_a_blocks_conditional_agrees_with_the_joint(name):
    evidence, model = plain.tiny(name)
    corpus, rng = evidence.corpus, np.random.default_rng(0)
    size, compared = len(corpus.groups), 0
    for _ in range(150):
        rows = rng.integers(4, size=size)
        members = rng.choice(size, rng.integers(1, 4), replace=False)
        rows[members] = 4
        apart = plain.log_joint(corpus, model, rows)
        if apart == -np.inf:
            continue
        state = seated(evidence, np.where(rows == 4, NONE, rows))
        aliases = np.zeros(size, np.int64)
        count, lean = distinct_aliases(corpus, members, aliases)
        weights = [log_block_weight(corpus, model, state, members, aliases[:count], lean, row) for row in range(5)]
        for row in range(4):
            expected = plain.log_joint(corpus, model, np.where(rows == 4, row, rows)) - apart
            assert weights[row] - weights[4] == pytest.approx(expected, abs=1e-9)
            compared += 1
    assert compared > 50
