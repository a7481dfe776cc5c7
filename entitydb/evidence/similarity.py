"""How alike documents are, by the cosine of their tf-idf vectors."""

from collections.abc import Sequence

import numpy as np

from entitydb.model.default.corpus import NONE, Guide, Lists, lists_from
from entitydb.model.jit import kernel

_TERM = np.dtype([("term", "i4"), ("weight", "f4")])
_TERMS_KEPT = 150
# Bounds on the comparisons made for one document, which keep the work linear.
_STORY_COMPARISONS = 400
_USES_COMPARED = 150
NEIGHBOURS = 3


def document_vectors(documents: Sequence[tuple[np.ndarray, np.ndarray]]) -> Lists:
    """Unit vectors of each document's weightiest terms, from its terms and their counts."""
    frequency = np.bincount(np.concatenate([terms for terms, _ in documents]))
    rarity = np.log((len(documents) + 1) / (frequency + 0.5))
    vectors = []
    for terms, counts in documents:
        weights = (1 + np.log(counts)) * rarity[terms]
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


@kernel(inline=True, allocates=False)
def _root(parents: np.ndarray, at: int) -> int:
    while parents[at] != at:
        parents[at] = parents[parents[at]]
        at = parents[at]
    return at


@kernel
def stories(vectors: Lists, documents: np.ndarray, threshold: float, dense: np.ndarray) -> np.ndarray:
    """Labels the documents by single link: two are in one story if a chain of alike documents joins them."""
    parents = np.arange(len(documents))
    for at in range(len(documents)):
        _spread(vectors, documents[at], dense, 1.0)
        for earlier in range(max(at - _STORY_COMPARISONS, 0), at):
            own, other = _root(parents, at), _root(parents, earlier)
            if own != other and _cosine(vectors, documents[earlier], dense) >= threshold:
                parents[max(own, other)] = min(own, other)
        _spread(vectors, documents[at], dense, 0.0)
    for at in range(len(documents)):
        parents[at] = _root(parents, at)
    return parents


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
