"""Letters, and the spelling under which words are compared."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

from anyascii import anyascii


def _class_of(belongs: Callable[[str], bool]) -> str:
    """Python's patterns have no Unicode properties. The scripts with case or combining marks all lie this low."""
    runs = ("".join(run) for inside, run in groupby(map(chr, range(0x2000)), belongs) if inside)
    return "[" + "".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else run for run in runs) + "]"


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


CAPITAL, SMALL, MARK = map(_class_of, (str.isupper, str.islower, _is_mark))


@lru_cache(maxsize=1 << 18)
def fold(word: str) -> str:
    """The word in Latin letters, without case, accents or punctuation.

    Ideographs stay, since many different names sound alike.
    """
    if word.isascii():
        return "".join(filter(str.isalnum, word.lower()))
    return "".join(map(_folded, unicodedata.normalize("NFKC", word)))


@cache
def _folded(character: str) -> str:
    if not (character.isalnum() or _is_mark(character)):
        return ""
    return character if "IDEOGRAPH" in unicodedata.name(character, "") else romanised(character)


def romanised(word: str) -> str:
    return "".join(filter(str.isalnum, anyascii(word.lower()))).lower()


def is_latin(text: str) -> bool:
    return not text[-1].isalpha() or "LATIN" in unicodedata.name(text[-1], "")
