from itertools import permutations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from pipeline.evaluate import gold_list
from pipeline.evaluate.gold_list import precision_and_recall, precision_at, single_link_curve, tokens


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


@pytest.mark.parametrize("most_points", [500, 3])
def test_the_curve_passes_through_the_dense_clustering_at_each_distance(most_points, monkeypatch):
    monkeypatch.setattr(gold_list, "_MOST_POINTS", most_points)
    rng, words = np.random.default_rng(0), [f"w{number}" for number in range(60)]
    strings = sorted({" ".join(rng.choice(words, rng.integers(1, 4), replace=False)) for _ in range(50)})
    names = [set(string.split()) for string in strings]
    tree = linkage([[word in name for word in words] for name in names], "single", "jaccard")
    curve = single_link_curve(strings * 2, names[:10])
    assert curve[0]["rows"] == len(strings)
    for distance in sorted(set(tree[:, 2]) - {1.0}):
        labels = fcluster(tree, distance + 1e-9, "distance")
        clusters = [set().union(*(names[at] for at in np.flatnonzero(labels == label))) for label in set(labels)]
        assert precision_and_recall(clusters, names[:10]) | {"distance": round(distance, 4)} in curve
    assert curve[-1]["rows"] == len(clusters)


def test_the_precision_to_beat_is_the_best_at_no_less_recall():
    curve = [{"precision": 0.2, "recall": 0.9}, {"precision": 0.4, "recall": 0.8}, {"precision": 0.3, "recall": 0.5}]
    assert [precision_at(curve, recall) for recall in (0.95, 0.85, 0.8, 0.1)] == [0, 0.2, 0.4, 0.4]
