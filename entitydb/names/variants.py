"""Which words of a corpus can stand for which others: nicknames, misspellings, clippings and halves of compounds."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum, auto
from functools import cache
from itertools import permutations

from nicknames import NickNamer
from rapidfuzz.distance import OSA

from entitydb.names.census import UNLISTED, commonness

_SHORTEST_MISSPELLING = 4
_SHORTEST_CLIPPING = 3
# A clipping is understood only where the whole word is much better known.
_CLIPPED_WORD_FAME = 5
_OPPOSITE_SEX = 0.8
_DOUBLED = re.compile(r"(.)\1+")
_SAME_SOUND = str.maketrans("ycqz", "ikks")
# The nickname list has these from old records. Today they are other people's names.
_NOT_NICKNAMES = {
    "robert": {"bill", "billy"},
    "bill": {"robert", "fred"},
    "billy": {"robert", "fred"},
    "willie": {"fred"},
    "roger": {"bob", "bobby"},
}


class Variant(Enum):
    NICKNAME = auto()
    FORMAL_NAME = auto()
    OTHER_NICKNAME = auto()
    SPELLING = auto()
    MISSPELLING = auto()
    NEAR_NAME = auto()
    CLIPPING = auto()
    PIECE = auto()
    FIRST_SURNAME = auto()


Pair = tuple[str, str, Variant]


def nicknames(documents: Mapping[str, int]) -> Iterator[Pair]:
    """(written, meant, kind) for the words in `documents`, which counts each word's documents."""
    namer = _namer()
    for word in documents:
        formal, familiar = namer.canonicals_of(word), namer.nicknames_of(word)
        siblings = {sibling for name in formal for sibling in namer.nicknames_of(name)} - {word}
        kinds = {Variant.NICKNAME: formal, Variant.FORMAL_NAME: familiar, Variant.OTHER_NICKNAME: siblings}
        for kind, others in kinds.items():
            yield from ((word, other, kind) for other in others if other in documents and _same_sex(word, other))


def _same_sex(word: str, other: str) -> bool:
    return abs(commonness(word).female - commonness(other).female) < _OPPOSITE_SEX


def spellings(documents: Mapping[str, int]) -> Iterator[Pair]:
    """Words that sound the same, as Marc and Mark do, or Mohamed and Mohammed."""
    alike = defaultdict(list)
    for word in documents:
        if len(word) >= _SHORTEST_MISSPELLING:
            alike[_DOUBLED.sub(r"\1", word.replace("ph", "f").replace("x", "ks").translate(_SAME_SOUND))].append(word)
    return ((written, meant, Variant.SPELLING) for words in alike.values() for written, meant in permutations(words, 2))


def misspellings(documents: Mapping[str, int]) -> Iterator[Pair]:
    """Words one edit apart, found through the strings that they share once a letter is deleted."""
    alike = defaultdict(list)
    for word in documents:
        if len(word) >= _SHORTEST_MISSPELLING and word.isalpha():
            for shortened in {word, *(word[:at] + word[at + 1 :] for at in range(len(word)))}:
                alike[shortened].append(word)
    pairs = {(a, b) for words in alike.values() if len(words) > 1 for a in words for b in words if a != b}
    for written, meant in pairs:
        if OSA.distance(written, meant) == 1:
            is_name = commonness(written) != UNLISTED
            doubtful = is_name or max(len(written), len(meant)) == _SHORTEST_MISSPELLING or written[0] != meant[0]
            yield written, meant, Variant.NEAR_NAME if doubtful else Variant.MISSPELLING


def clippings(documents: Mapping[str, int]) -> Iterator[Pair]:
    for word, count in documents.items():
        if count >= _CLIPPED_WORD_FAME:
            for clipped in (word[:length] for length in range(_SHORTEST_CLIPPING, len(word) - 1)):
                if 0 < documents.get(clipped, 0) <= count / _CLIPPED_WORD_FAME and not commonness(clipped).surname:
                    yield clipped, word, Variant.CLIPPING


@cache
def _namer() -> NickNamer:
    lookup = NickNamer.default_lookup()
    return NickNamer(nickname_lookup={name: short - _NOT_NICKNAMES.get(name, set()) for name, short in lookup.items()})
