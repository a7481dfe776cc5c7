"""Letters, and the spelling under which words are compared."""

import unicodedata
from collections.abc import Callable
from functools import lru_cache

from anyascii import anyascii


def _class_of(belongs: Callable[[str], bool]) -> str:
    """Python's patterns have no Unicode properties. The scripts with case or combining marks all lie this low."""
    return "[" + "".join(filter(belongs, map(chr, range(0x2000)))) + "]"


CAPITAL, SMALL = _class_of(str.isupper), _class_of(str.islower)
MARK = _class_of(lambda character: unicodedata.category(character).startswith("M"))


@lru_cache(maxsize=1 << 18)
def fold(word: str) -> str:
    """The word in Latin letters, without case, accents or punctuation.

    Ideographs stay, since many different names sound alike.
    """
    if word.isascii():
        return "".join(filter(str.isalnum, word.lower()))
    letters = (letter for letter in unicodedata.normalize("NFKC", word) if letter.isalnum() or _is_mark(letter))
    return "".join(letter if _is_ideograph(letter) else romanised(letter) for letter in letters)


def romanised(word: str) -> str:
    return "".join(filter(str.isalnum, anyascii(word.lower()))).lower()


def _is_mark(character: str) -> bool:
    return unicodedata.category(character).startswith("M")


def _is_ideograph(letter: str) -> bool:
    return not letter.isascii() and "IDEOGRAPH" in unicodedata.name(letter, "")
