"""How alike sets of documents are, in their words and in time."""

from typing import NamedTuple

import numpy as np

from entitydb.model.default.model import constant
from entitydb.model.jit import kernel

# A set of documents is known by this many of them, which keeps the work linear.
_MOST_COMPARED = 24


class Documents(NamedTuple):
    """Unit tf-idf vectors as a sparse matrix, and each document's day and epoch, which are NaN if it is undated.

    A document is `worded` if it has enough terms to be compared. `dense` is room for one vector, and is left all zeros.
    """

    starts: np.ndarray
    terms: np.ndarray
    weights: np.ndarray
    worded: np.ndarray
    days: np.ndarray
    epochs: np.ndarray
    dense: np.ndarray


class Sets(NamedTuple):
    """Set i is `members[starts[i] : starts[i + 1]]`. `words` has the terms of the name that each set is about."""

    starts: np.ndarray
    members: np.ndarray
    words: np.ndarray


def likeness(
    documents: Documents, these: Sets, those: Sets, ones: np.ndarray, others: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """How much closer than usual pairs of sets are in topic and in time, as logs, or 0 with nothing to compare."""
    everything = Sets(np.array([0, len(documents.days)]), np.arange(len(documents.days)), those.words[:1, :0].copy())
    usual = compare_sets(documents, everything, everything, *np.zeros((2, 1)))[0]
    # A higher usual cosine is that of a few documents on one story, and no measure of chance.
    mean = (usual[1::2] / usual[::2].clip(1)).clip(0, [constant("highest usual cosine"), 1, 1])
    floors = np.array([constant(f"floor of {each}") for each in ("cosines", "closeness", "shared epochs")], np.float32)
    sums = compare_sets(documents, these, those, ones, others)
    pairs = sums[:, ::2]
    topic, days, epoch = ((pairs > 0) * np.log((sums[:, 1::2] / pairs.clip(1) + floors) / (mean + floors))).T
    return topic, (days + epoch) / (pairs[:, 1:] > 0).sum(axis=1).clip(1)


def compare_sets(documents: Documents, these: Sets, those: Sets, ones: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each pair of sets: how many pairs of two documents were compared, their summed cosine, how many of the pairs
    were dated, their summed closeness in days, how many had epochs, and how many shared one."""
    sums = np.zeros((len(ones), 6), np.float32)
    _compare_sets(
        documents,
        these,
        those,
        ones.astype(np.int64),
        others.astype(np.int64),
        constant("days that halve closeness"),
        sums,
    )
    return sums


@kernel(inline=True, allocates=False)
def _sampled(sets: Sets, at: int) -> range:
    start, end = sets.starts[at], sets.starts[at + 1]
    return range(start, end, 1 + max(end - start - 1, 0) // _MOST_COMPARED)


@kernel(allocates=False)
def _compare_sets(
    documents: Documents, these: Sets, those: Sets, ones: np.ndarray, others: np.ndarray, month: float, sums: np.ndarray
) -> None:
    first, dense = 0, documents.dense
    while first < len(ones):
        last = first + 1
        while last < len(ones) and ones[last] == ones[first]:
            last += 1
        for member in _sampled(these, ones[first]):
            one = these.members[member]
            for at in range(documents.starts[one], documents.starts[one + 1]):
                dense[documents.terms[at]] = documents.weights[at]
            for word in these.words[ones[first]]:
                dense[word] = 0
            for pair in range(first, last):
                for other in _sampled(those, others[pair]):
                    if those.members[other] != one:
                        _add_pair(documents, one, those.members[other], month, sums[pair])
            for at in range(documents.starts[one], documents.starts[one + 1]):
                dense[documents.terms[at]] = 0
        first = last


@kernel(inline=True, allocates=False)
def _add_pair(documents: Documents, one: int, other: int, month: float, sums: np.ndarray) -> None:
    cosine = 0.0
    for at in range(documents.starts[other], documents.starts[other + 1]):
        cosine += documents.dense[documents.terms[at]] * documents.weights[at]
    if documents.worded[one] and documents.worded[other]:
        sums[0] += 1
        sums[1] += cosine
    days = abs(documents.days[one] - documents.days[other])
    if not np.isnan(days):
        sums[2] += 1
        sums[3] += month / (month + days)
    epochs = documents.epochs[one] - documents.epochs[other]
    if not np.isnan(epochs):
        sums[4] += 1
        sums[5] += epochs == 0
