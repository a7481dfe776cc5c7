"""Whether two languages write one name: Джонсон and Johnson, or Miedwiediew and Medvedev.

Writers spell a foreign name as they hear it, so its consonants last better than its vowels or its letters.
"""

import re
import unicodedata
from functools import lru_cache
from itertools import product
from math import log
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein, Prefix

from entitydb.names.parts import Word
from entitydb.names.words import fold, is_latin

# What the letters of a folded word can stand for. "S" is any hushing sound, and "s" any hissing one.
_SOUNDS = {
    "shch|szcz|d[jz]h|dj|t?s[cz]?h|t?sz|cz|tch|zh": ("S",),
    "s(?=[pt])|c(?=[eiy])|^x": ("s", "S"),
    "dz|t?[sz]": ("s",),
    "ph": ("f",),
    "th": ("t",),
    "dh": ("d",),
    "ch": ("S", "k", "h"),
    "kh": ("h",),
    "g?h": ("h", "g", ""),
    "g(?=[eiy])": ("g", "S"),
    "ck": ("k", "sk"),
    "c?q": ("k",),
    "c": ("k", "s"),
    "x": ("ks",),
    "j": ("S", "i", "h"),
    "w": ("v", "u"),
    "y": ("i",),
    "rz": ("S", "rs"),
    "mp": ("mp", "b"),
}
_HUSHING = str.maketrans(dict.fromkeys("čćçĉšśşșžźż", "sh"))  # which folding would lose
# Other scripts write what they hear in the vowels of English and French.
_HEARD = {"a": "e", "e": "i", "u": "ae", "i": "e", "ai": "e", "ei": "a", "oo": "u", "ee": "i", "ea": "i", "au": "o"}
_LETTERS, _OPTIONS = re.compile(f"({')|('.join(_SOUNDS)})|."), list(_SOUNDS.values())
_DOUBLED, _CONSONANT = re.compile(r"([^eo])(?=\1)"), re.compile("([^aeiou])")
_UNVOICED = str.maketrans("bdgvlS", "ptkfrs")  # with other differences that some scripts do not show
_MOST_LETTERS, _MOST_AMBIGUOUS, _CONSONANTS_FOR_EACH_FLAW = 24, 4, 5


class Reading(NamedTuple):
    """`outline` is the consonants without their voicing. `vowels` has those before each, and those after the last."""

    consonants: str
    outline: str
    vowels: list[str]


class Flaws(NamedTuple):
    """Counts of what differs between two readings, the gravest first."""

    changed_consonant: int
    ending: int
    voicing: int
    vowels: int
    dropped_vowels: int
    last_vowel: int


@lru_cache(maxsize=1 << 16)
def readings(word: Word) -> list[Reading]:
    """The ways to say a word. An initial or a word in ideographs has none."""
    if not (word.key.isascii() and word.key.isalpha() and len(word.key) <= _MOST_LETTERS):
        return []
    letters = _LETTERS.finditer(_DOUBLED.sub("", fold(word.text.lower().translate(_HUSHING))))
    options = [_OPTIONS[each.lastindex - 1] if each.lastindex else (each[0],) for each in letters]
    for at in [at for at, each in enumerate(options) if len(each) > 1][_MOST_AMBIGUOUS:]:
        options[at] = options[at][:1]
    found = (_CONSONANT.split("".join(sounds)) for sounds in product(*options))
    return [Reading(own, own.translate(_UNVOICED), each[::2]) for each in found if (own := "".join(each[1::2]))]


def outlines(word: Word) -> set[str]:
    """Those by which to look a word up."""
    return {each.outline for each in readings(word)}


def transcription(word: Word, other: Word) -> dict[str, float] | None:
    """The features of two words as one name in two languages, or None if they sound too different.

    Within a script a name is seldom respelt, so there a short one must sound just the same.
    """
    if is_latin(other.text):
        word, other = other, word
    is_heard = is_latin(word.text) != is_latin(other.text)
    fits = (_fit(*both, is_heard=is_heard) for both in product(readings(word), readings(other)))
    if not (found := min(filter(None, fits), key=lambda fit: (fit[0], -fit[1]), default=None)):
        return None
    flaws, shared = found
    if unicodedata.bidirectional(other.text[0]) in ("AL", "R"):  # Arabic and Hebrew leave out most vowels
        flaws = flaws._replace(dropped_vowels=0, last_vowel=0)
    if not is_heard and sum(flaws) > shared // _CONSONANTS_FOR_EACH_FLAW:
        return None
    values = flaws._asdict() | {"consonants": log(shared), "script is the same": not is_heard}
    named = {f"transcription's {name.replace('_', ' ')}": value for name, value in values.items()}
    return named | {"transcription": 1, "rough transcription": any(flaws[:-1])}


def _fit(one: Reading, other: Reading, *, is_heard: bool) -> tuple[Flaws, int] | None:
    """What differs, and how many consonants are shared."""
    short, long = sorted((len(one.outline), len(other.outline)))
    edits, stem = Levenshtein.distance(one.outline, other.outline), Prefix.similarity(one.outline, other.outline)
    is_ending = 1 < stem == short < long
    if edits > 1 or (edits and not is_ending and long < 3):
        return None
    after = short - stem - (edits and short == long)  # the consonants that follow a changed one
    pairs = [(one.vowels[at], other.vowels[at]) for at in (*range(stem), *range(-after - 1, -1))]
    if is_ending and all(last := (one.vowels[stem], other.vowels[stem])):
        pairs.append(last)
    differing = [both for both in pairs if _differ(*both, is_heard=is_heard)]
    vowels = sum(map(all, differing))
    last_vowel = not edits and _differ(one.vowels[-1], other.vowels[-1], is_heard=is_heard)
    voicing = max(Levenshtein.distance(one.consonants, other.consonants) - edits, 0)
    return Flaws(edits - is_ending, is_ending, voicing, vowels, len(differing) - vowels, last_vowel), long - edits


def _differ(written: str, other: str, *, is_heard: bool) -> bool:
    """Whether two runs of vowels have no sound in common. An "e" may be silent, and an "i" only a glide."""
    if not written or not other:
        return written + other not in ("", "e")
    shared = set(other).intersection(written + _HEARD.get(written, "") * is_heard)
    return not shared or abs(len(written) - len(other)) > 1 or (shared == {"i"} and len(written) > 1 and len(other) > 1)
