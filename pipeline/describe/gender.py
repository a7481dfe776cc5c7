"""What a name and the words around it say of its bearer's gender. A weight is a log likelihood ratio."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from entitydb.names.census import commonness, female_log_odds, is_given_worldwide
from entitydb.names.language import Language
from entitydb.names.parts import Name
from entitydb.names.words import fold
from pipeline.describe.passage import Passage
from pipeline.describe.roles import Described

_GENDERS = {"f": "woman", "m": "man"}
# How often a cue is about the person whose name it stands beside.
_TITLE, _ROLE, _STATEMENT = 0.99, 0.9, 0.999
_WEAKEST = 1  # weight of a name that is worth keeping
_LONGEST_WORD = 12
_GIVEN_OVER_FAMILY = 5  # how much commoner as a given name a word must be, for it to be read as one when alone


class Cue(NamedTuple):
    """`kind` is title, pronoun, description, given name or lone name."""

    kind: str
    gender: str
    weight: float


def pronoun_cue(sex: str, probability: float) -> Cue:
    """A pronoun that is somebody else's still has the right gender half the time."""
    return Cue("pronoun", _GENDERS[sex], math.log((1 + probability) / (1 - probability)))


def described_cues(passage: Passage, at: int, described: Described) -> Iterator[Cue]:
    """Those of roles such as "wife", and of words such as "Mx." and "who is nonbinary"."""
    text, _, words = passage
    for role in described.roles:
        if sex := words.sexes.get(role.word):
            yield Cue("description", _GENDERS[sex], _log_odds(_ROLE))
    start = max(0, described.start - _LONGEST_WORD)
    if words.stated_gender.match(text, described.end) or words.other_gender.search(text, start, described.end):
        yield Cue("description", "other", _log_odds(_STATEMENT))


@lru_cache(maxsize=1 << 16)
def name_cues(name: Name, language: Language) -> list[Cue]:
    cues = [Cue("title", _GENDERS[name.sex], _log_odds(_TITLE))] if name.sex else []
    key, american = given_name(name, language)
    if key in language.given_names:
        weight = _log_odds(language.female_share(key))
    else:
        weight = female_log_odds(key, american=american)
    kind = "given name" if len(name.words) > 1 else "lone name"
    return cues + [Cue(kind, "woman" if weight > 0 else "man", round(abs(weight), 2))] * (abs(weight) >= _WEAKEST)


def given_name(name: Name, language: Language) -> tuple[str, bool]:
    """The folded word, if any, and whether the text is English and the surname one of the US Census."""
    last, surname = name.words[-1], commonness(name.words[-1].key)
    if len(name.words) == 1:
        is_given = surname.given > _GIVEN_OVER_FAMILY * surname.surname or last.key in language.given_names
        return last.key if is_given and (not name.titles or name.title.given) else "", False
    # A middle name may be a family's, so it counts only after an initial.
    given = next((word for word in name.words[:-1] if not word.is_initial and not name.spouse), None)
    if not given:
        return "", False
    if "-" in given.text:
        return given.key if is_given_worldwide(given.key) else fold(given.text.partition("-")[0]), False
    return given.key, language.code == "en" and any(commonness(key).surname for key in (last.key, *last.pieces))


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
