"""The characters of a text as an array, and the kind of each."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
from numpy.typing import DTypeLike

from entitydb.names.language import language

# From SMALL on they are letters. A script without spaces has IDEOGRAPHs, or else SYLLABLEs, as kana and Hangul are.
SIGN, SPACE, DIGIT, MARK, SMALL, CASELESS, SYLLABLE, IDEOGRAPH, CAPITAL = range(1, 10)

_UNSPACED = re.compile(f"[{language().unspaced}]")


class Lookup:
    """A function of small whole numbers, applied to arrays. It sees each number once, and must not give 0."""

    def __init__(self, function: Callable[[int], int], kind: DTypeLike = np.uint8) -> None:
        self._function, self._values = function, np.zeros(0, kind)

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        values = self._values
        if (most := int(numbers.max(initial=0))) >= len(values):
            self._values = values = np.pad(values, (0, 2 * most + 1 - len(values)))
        if (found := values.take(numbers)).all():
            return found
        new = list(set(numbers[found == 0].tolist()))
        values[new] = list(map(self._function, new))
        return values.take(numbers)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def kind_of(character: str) -> int:
    if not character.isalpha():
        if unicodedata.category(character).startswith("M"):
            return MARK
        return DIGIT if character.isdigit() else SPACE if character == " " else SIGN
    if _UNSPACED.match(character):
        return IDEOGRAPH if "IDEOGRAPH" in unicodedata.name(character, "") else SYLLABLE
    return CAPITAL if character.isupper() else SMALL if character.islower() else CASELESS


kinds_of = Lookup(lambda code: kind_of(chr(code)))
