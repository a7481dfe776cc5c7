"""Which words of a corpus can stand for which others: nicknames, inflections, misspellings and clippings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations, pairwise

import numpy as np
from rapidfuzz.distance import OSA, Prefix
from rapidfuzz.process import cdist

from entitydb.names.inflection import SHORTEST_STEM, Inflection
from entitydb.names.language import Language

Pair = tuple[str, str]
ALIKE = 0.6
SHORTEST_VARIANT = 4
# Bounds on the words that one word is compared with, which keep the work linear.
_MOST_AT_ONCE, _MOST_ALIKE, _MOST_HOMOPHONES = 300, 12, 4
_OPPOSITE_SEX = 0.8
# Spellings of one sound, and then the sounds that transliteration confuses, each with the letters that stand for it.
_SPELLINGS = {
    "ph": "f",
    "th": "t",
    "c[ck]?(?![eihz])|q": "k",
    "w": "v",
    "y(?![aeiou])": "i",
    "x": "ks",
    "(?<=[aeiou])h$": "",
}
_SOUNDS = {"[dt]zh?|t?s[cz]h?|t?ch|cz|ts|z": "s", "[cg]": "k", "f": "v", "d": "t", "b": "p", "[eioujy]": "a", "h": ""}
_REPEATS = re.compile(r"(.)(?=\1)")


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
        if len(word) >= SHORTEST_VARIANT:
            for shortened in {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}:
                alike[shortened].append(word)
    for found in alike.values():
        for at in range(1, len(found)):
            for other in found[: min(at, _MOST_ALIKE)]:
                if len(other) > SHORTEST_VARIANT + 1 or OSA.distance(other, found[at]) == 1:
                    yield other, found[at]


@lru_cache(maxsize=1 << 17)
def spelling(word: str) -> str:
    """What all ways to write a folded word's sounds share: "Philipp" and "Filip" have the same."""
    return _respelt(word)


@lru_cache(maxsize=1 << 17)
def sound(word: str) -> str:
    """A folded word's classes of consonant, and where its vowels stand: "Yusuf" and "Youssef" have the same."""
    return _in_classes(spelling(word))


def _replacing(letters: Mapping[str, str]) -> Callable[[str], str]:
    pattern, values = re.compile(f"({')|('.join(letters)})"), ["", *letters.values()]
    return lambda word: _REPEATS.sub("", pattern.sub(lambda found: values[found.lastindex or 0], word))


_respelt, _in_classes = _replacing(_SPELLINGS), _replacing(_SOUNDS)


def homophones(words: Iterable[str]) -> Iterator[Pair]:
    """Give the commonest first."""
    alike: dict[str, list[str]] = defaultdict(list)
    for word in words:
        if len(word) >= SHORTEST_VARIANT:
            found = alike[sound(word)]
            yield from ((other, word) for other in found[:_MOST_HOMOPHONES])
            found.append(word)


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
