"""Parts a name's documents into stories by topic, and finds the names whose stories may be namesakes'."""

import numpy as np

from entitydb.model.default.model import constant
from entitydb.model.jit import kernel
from entitydb.model.similarity import Documents, Sets, compare_sets
from entitydb.names.census import commonness
from entitydb.names.parts import Name

_MOST_CLUSTERED = 200
_INITIALS = 15  # as many as are in common use, of which a middle name shows one


def find_stories(alias: np.ndarray, document: np.ndarray, words: np.ndarray, documents: Documents) -> np.ndarray:
    """Each mention's story among those of its alias, numbered from the largest."""
    places, first, place = np.unique(alias << 32 | document, return_index=True, return_inverse=True)
    singly = Sets(np.arange(len(places) + 1), document[first], words[first])
    story = np.zeros(len(places), np.int64)
    # So that the first run compiles it, and no later one.
    _link_by_average(np.zeros((0, 0)), np.zeros(0), story[:0], 0.0)
    for members in np.split(np.arange(len(places)), np.flatnonzero(np.diff(places >> 32)) + 1):
        if len(members) > 1:
            story[members] = _cluster(members, singly, documents)
    return story[place]


def may_have_namesakes(
    names: list[Name], surname: np.ndarray, stories: np.ndarray, documents: np.ndarray
) -> np.ndarray:
    """Whether each name turns up in new stories more readily than those of other families do.

    A famous person is in many stories, but in few for so many documents.
    """
    further, repeats, least = stories - 1, (documents - 1).clip(0), constant("least share of new stories")
    others, total = (
        (each.sum() - np.bincount(surname, each))[surname] for each in (repeats > 0, further / repeats.clip(1))
    )
    usual, weight = (total + least / 2) / (others + 0.5) + least, constant("documents that show a scatter")
    scatter = (further / usual + weight) / (repeats + weight)
    doubted = (scatter >= constant("scatter of any namesakes")) & (further >= constant("stories of any namesakes"))
    for at in np.flatnonzero(scatter >= constant("scatter of common namesakes")).tolist():
        share = commonness(names[at].words[0].key).given * commonness(names[at].words[-1].key).surname
        doubted[at] |= share / _INITIALS ** (len(names[at].words) - 2) >= constant("share of people with a common name")
    return doubted


def _cluster(members: np.ndarray, singly: Sets, documents: Documents) -> np.ndarray:
    """Of very many documents a sample is clustered, and each other follows the one most like it."""
    stride = len(members) // _MOST_CLUSTERED + 1
    sample = members[::stride]
    pairs = np.repeat(members, len(sample)), np.tile(sample, len(members))
    cosines = compare_sets(documents, singly, singly, *pairs)[:, 1].reshape(len(members), len(sample))
    labels = np.arange(len(sample))
    _link_by_average(cosines[::stride].astype(float), np.ones(len(sample)), labels, constant("cosine within a story"))
    cosines[np.arange(0, len(members), stride), np.arange(len(sample))] = 2
    labels = labels[cosines.argmax(axis=1)]
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


@kernel(allocates=False)
def _link_by_average(sums: np.ndarray, sizes: np.ndarray, labels: np.ndarray, least: float) -> None:
    """Joins the two clusters of highest mean cosine until none reaches `least`. Mutates all three arrays.

    SciPy takes longer to load its version than this takes to run.
    """
    while True:
        best, one, other = least, -1, -1
        for i in range(len(sizes)):
            for j in range(i if sizes[i] else 0):
                if sums[i, j] > best * sizes[i] * sizes[j] > 0:
                    best, one, other = sums[i, j] / (sizes[i] * sizes[j]), j, i
        if one < 0:
            return
        sizes[one], sizes[other] = sizes[one] + sizes[other], 0
        for k in range(len(sizes)):
            sums[one, k] = sums[k, one] = sums[max(one, k), min(one, k)] + sums[max(other, k), min(other, k)]
            labels[k] = one if labels[k] == other else labels[k]
