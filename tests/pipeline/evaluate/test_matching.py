from itertools import permutations

import numpy as np
import pytest

from pipeline.evaluate.matching import precision_and_recall, tokens


def test_a_worked_example():
    reference = [{"Ann", "Lee", "Dr."}, {"Bo", "Wu"}, {"Cy"}]
    response = [{"Ann", "Lee"}, {"Lee"}, {"Bo", "Wu", "Mr.", "Jr."}, {"Zed"}]
    assert precision_and_recall(response, reference) == {"precision": 0.375, "recall": 0.5556, "rows": 4}


def test_each_score_is_that_of_the_best_of_all_matchings():
    rng = np.random.default_rng(0)
    for _ in range(20):
        sets = [set(rng.choice(list("abcdefgh"), rng.integers(1, 5))) for _ in range(9)]
        response, reference = sets[:5], sets[5:]
        matchings = [list(zip(rows, reference, strict=True)) for rows in permutations(response, 4)]
        precision = max(sum(len(row & person) / len(row) for row, person in pairs) for pairs in matchings) / 5
        recall = max(sum(len(row & person) / len(person) for row, person in pairs) for pairs in matchings) / 4
        expected = {"precision": precision, "recall": recall, "rows": 5}
        assert precision_and_recall(response, reference) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("response", "reference"), [([], [{"a"}]), ([{"a"}], []), ([{"a"}], [{"b"}])])
def test_nothing_in_common_scores_zero(response, reference):
    assert precision_and_recall(response, reference) == {"precision": 0, "recall": 0, "rows": len(response)}


def test_a_cell_may_hold_several_words():
    assert tokens(["van der Berg, Jr.", "Dr. Prof."]) == {"van", "der", "Berg", "Jr.", "Dr.", "Prof."}
