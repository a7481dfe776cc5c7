import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from pipeline.evaluate import single_link
from pipeline.evaluate.matching import precision_and_recall
from pipeline.evaluate.single_link import precision_at, single_link_curve


@pytest.mark.parametrize("most_points", [500, 3])
def test_the_curve_passes_through_the_dense_clustering_at_each_distance(most_points, monkeypatch):
    monkeypatch.setattr(single_link, "_MOST_POINTS", most_points)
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
