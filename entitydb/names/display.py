"""Chooses, among the spellings of a word, the one to print."""

import re
from collections import Counter
from collections.abc import Container

_WORD_START = re.compile(r"(?:^|(?<=[\s-])|(?<=^.['’])|(?<=^mc))\w")
_INITIALS = re.compile(r"(\w\.)+")
# Writers drop accents far more often than they add them. One on the last letter may be an inflection.
_ACCENTED_SHARE = 0.1


def best_spelling(spellings: Counter[str], *, particles: Container[str] = (), capitals_allowed: bool = False) -> str:
    """Prefers normal case, then accents, then frequency. A word seen only in one case is put in normal case."""
    most = max(spellings.values())

    def merit(text: str) -> tuple[bool, bool, int]:
        accented = any(letter.isalpha() and not letter.isascii() for letter in text[:-1])
        return _in_normal_case(text), accented and spellings[text] >= _ACCENTED_SHARE * most, spellings[text]

    best = max(spellings, key=merit) if len(spellings) > 1 else next(iter(spellings))
    if _in_normal_case(best) or (capitals_allowed and best.isupper()):
        return best
    *before, last = best.lower().split(" ")
    return " ".join([*(word if word in particles else _capitalised(word) for word in before), _capitalised(last)])


def _in_normal_case(text: str) -> bool:
    return not text.islower() and (not text.isupper() or _INITIALS.fullmatch(text) is not None)


def _capitalised(word: str) -> str:
    return _WORD_START.sub(lambda letter: letter[0].upper(), word)
