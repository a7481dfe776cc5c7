"""Which words of a corpus can stand for which others: nicknames, inflections, misspellings and clippings."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, pairwise

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from entitydb.names.inflection import SHORTEST_STEM, Inflection
from entitydb.names.language import Language

Pair = tuple[str, str]
ALIKE = 0.6
_SHORTEST_MISSPELLING = 4
# Bounds on the words that one word is compared with, which keep the work linear.
_MOST_AT_ONCE, _MOST_ALIKE = 300, 12
_OPPOSITE_SEX = 0.8


def nicknames(words: Mapping[str, int], language: Language) -> Iterator[Pair]:
    """A formal name with each of its familiar forms, and those with each other."""
    for formal, familiar in language.nicknames.items():
        for one, other in combinations(sorted(word for word in {formal, *familiar} if word in words), 2):
            if abs(language.female_share(one) - language.female_share(other)) < _OPPOSITE_SEX:
                yield one, other


def misspellings(words: Iterable[str]) -> Iterator[Pair]:
    """Words that are the same once a letter of each is deleted. Give the commonest first."""
    alike = defaultdict(list)
    for word in words:
        if len(word) >= _SHORTEST_MISSPELLING:
            for shortened in {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}:
                alike[shortened].append(word)
    for found in alike.values():
        for at in range(1, len(found)):
            for other in found[: min(at, _MOST_ALIKE)]:
                if len(other) > _SHORTEST_MISSPELLING + 1 or OSA.distance(other, found[at]) == 1:
                    yield other, found[at]


def clippings(words: Mapping[str, int]) -> Iterator[Pair]:
    """Each word with those that it begins with. Give the commonest first."""
    longer: dict[str, int] = defaultdict(int)
    for word in words:
        for clipped in (word[:length] for length in range(SHORTEST_STEM, len(word))):
            if clipped in words and longer[clipped] < _MOST_ALIKE:
                longer[clipped] += 1
                yield clipped, word


def inflections(words: Mapping[str, int], inflection: Inflection) -> Iterator[Pair]:
    return ((word, form) for word in words for form in inflection.forms(word) if form in words and form != word)


def alike_among(words: Iterable[str]) -> Iterator[Pair]:
    """The words of one document, or those seen beside one word, that share a stem or most of their letters."""
    ordered = sorted(words)
    yield from (pair for pair in pairwise(ordered) if shares_stem(*pair))
    for start in range(0, len(ordered) - 1, _MOST_AT_ONCE):
        some = ordered[start : start + _MOST_AT_ONCE]
        ones, others = np.nonzero(cdist(some, some, scorer=OSA.normalized_similarity, score_cutoff=ALIKE))
        yield from ((some[i], some[j]) for i, j in zip(ones.tolist(), others.tolist(), strict=True) if i < j)


def shares_stem(one: str, other: str) -> bool:
    stem = Prefix.similarity(one, other)
    return stem >= SHORTEST_STEM and 2 * stem > min(len(one), len(other))
