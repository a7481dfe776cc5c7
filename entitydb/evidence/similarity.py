"""How alike documents are, by the cosine of their tf-idf vectors."""

from collections.abc import Sequence

import numpy as np

from entitydb.model.default.corpus import NONE, Guide, Lists, lists_from
from entitydb.model.jit import kernel

_TERM = np.dtype([("term", "i4"), ("weight", "f4")])
_TERMS_KEPT = 150
# Bounds on the comparisons made for one document, which keep the work linear.
_STORY_COMPARISONS = 1000
_USES_COMPARED = 150
NEIGHBOURS = 3


def document_vectors(documents: Sequence[tuple[np.ndarray, np.ndarray]]) -> Lists:
    """Unit vectors of each document's weightiest terms, from its terms and their weights in it."""
    frequency = np.bincount(np.concatenate([terms for terms, _ in documents]))
    rarity = np.log((len(documents) + 1) / (frequency + 0.5))
    vectors = []
    for terms, local_weights in documents:
        weights = local_weights * rarity[terms]
        length = np.sqrt(np.square(weights).sum())
        shared = np.flatnonzero(frequency[terms] > 1)
        kept = shared[np.argsort(-weights[shared], kind="stable")[:_TERMS_KEPT]]
        vector = np.empty(len(kept), _TERM)
        vector["term"], vector["weight"] = terms[kept], weights[kept] / length
        vectors.append(vector)
    owners = np.repeat(np.arange(len(vectors)), [len(vector) for vector in vectors])
    return lists_from(owners, np.concatenate(vectors), len(vectors))


def blank_vector(vectors: Lists) -> np.ndarray:
    return np.zeros(vectors.items["term"].max(initial=0) + 1, np.float32)


@kernel(inline=True, allocates=False)
def _spread(vectors: Lists, document: int, dense: np.ndarray, scale: float) -> None:
    for at in range(vectors.starts[document], vectors.starts[document + 1]):
        dense[vectors.items[at].term] = scale * vectors.items[at].weight


@kernel(inline=True, allocates=False)
def _cosine(vectors: Lists, document: int, dense: np.ndarray) -> float:
    total = 0.0
    for at in range(vectors.starts[document], vectors.starts[document + 1]):
        total += dense[vectors.items[at].term] * vectors.items[at].weight
    return total


@kernel
def _cosines(vectors: Lists, documents: np.ndarray, others: np.ndarray, dense: np.ndarray) -> np.ndarray:
    cosines = np.empty((len(documents), len(others)), np.float32)
    for at, document in enumerate(documents):
        _spread(vectors, document, dense, 1.0)
        for column, other in enumerate(others):
            cosines[at, column] = _cosine(vectors, other, dense)
        _spread(vectors, document, dense, 0.0)
    return cosines


def stories(vectors: Lists, documents: np.ndarray, threshold: float, dense: np.ndarray) -> np.ndarray:
    """Labels the documents from 0, by average link: stories join while their mean cosine reaches the threshold.

    Of very many documents only a sample is clustered, and each of the others follows the one most like it.
    """
    stride = len(documents) // _STORY_COMPARISONS + 1
    cosines = _cosines(vectors, documents, documents[::stride].copy(), dense)
    if len(documents) < 2:
        return np.zeros(len(documents), np.int64)
    from scipy.cluster.hierarchy import average, fcluster

    distances = np.maximum(1 - cosines[::stride][np.triu_indices(cosines.shape[1], 1)], 0)
    labels = fcluster(average(distances), 1 - threshold, "distance") - 1
    return labels if stride == 1 else labels[cosines.argmax(axis=1)]


@kernel
def nearest_introductions(
    vectors: Lists, groups: np.ndarray, guide: Guide, bare: np.ndarray, full_aliases: int, dense: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each bare group, the uses of a fitting full alias whose documents are most like its own, and how alike."""
    nearest, cosines = np.full((len(bare), NEIGHBOURS), NONE), np.zeros((len(bare), NEIGHBOURS))
    for at, group in enumerate(bare):
        alias, document = groups[group].alias, groups[group].document
        _spread(vectors, document, dense, 1.0)
        all_kin = guide.kin.items[guide.kin.starts[alias] : guide.kin.starts[alias + 1]]
        # One stride for all, or a rare namesake would be drawn on as often as a famous one.
        stride = 0
        for kin in all_kin:
            stride += (guide.uses.starts[kin + 1] - guide.uses.starts[kin]) * (kin < full_aliases)
        stride = stride // _USES_COMPARED + 1
        for kin in all_kin:
            start, end = guide.uses.starts[kin], guide.uses.starts[kin + 1]
            for use in range(start + (at + kin) % stride, end if kin < full_aliases else start, stride):
                cosine = _cosine(vectors, groups[guide.uses.items[use]].document, dense)
                weakest = cosines[at].argmin()
                if cosine > cosines[at, weakest]:
                    nearest[at, weakest], cosines[at, weakest] = guide.uses.items[use], cosine
        _spread(vectors, document, dense, 0.0)
    return nearest, cosines
