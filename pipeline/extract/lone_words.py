"""Whether a word that stands alone is a person: "Ford" may be, and "Will" and "Washington" sometimes are."""

import re
from enum import Enum, auto

from pipeline.extract.evidence import Evidence
from pipeline.extract.word_classes import DETERMINERS

_SURE, _LIKELY, _UNLIKELY = 0.7, 0.5, 0.15
_AND_SPOUSE = re.compile(r"\s+(?:and|&)\s+[^\W\d_]+\s+([^\W\d_]+)")


class Standing(Enum):
    """What a word needs, where it occurs, to be taken for a person."""

    NOTHING = auto()
    ANY_SIGN = auto()  # a fuller name in its document, or the tagger's word for that document
    FULLER_NAME = auto()
    FULLER_NAME_AND_FIT = auto()  # and a place in its sentence that fits a person
    NO_DETERMINER = auto()
    NEVER = auto()


def standing(word: str, evidence: Evidence) -> Standing:
    share, support = evidence.share((word,)), evidence.support(word)
    if not support:
        if not share or _is_family(word, evidence) or (evidence.is_ordinary(word) and evidence.yes[word,] < 3):
            return Standing.NEVER
        return Standing.NOTHING if share >= _SURE else Standing.ANY_SIGN if share >= _LIKELY else Standing.NEVER
    if share >= _SURE and not evidence.is_ordinary(word):
        return Standing.NOTHING
    return Standing.ANY_SIGN if share > _UNLIKELY else Standing.FULLER_NAME_AND_FIT


def _is_family(word: str, evidence: Evidence) -> bool:
    stems = (word.removesuffix("s"), word.removesuffix("es"))
    return any(stem != word and stem in evidence.surnames for stem in stems)


def word_before(text: str, start: int) -> str:
    return "".join(text[max(0, start - 12) : start].lower().split()[-1:])


def follows_determiner(text: str, start: int) -> bool:
    return word_before(text, start) in DETERMINERS


def spouse_surname(text: str, end: int) -> str:
    """The surname in what follows the first word of "Ilse and Corin Halvorne"."""
    found = _AND_SPOUSE.match(text, end)
    return found[1] if found else ""
