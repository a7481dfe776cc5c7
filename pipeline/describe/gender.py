"""What a name and the words around it say of its bearer's gender. A weight is a log likelihood ratio."""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from entitydb.names.census import commonness
from entitydb.names.language import Language
from entitydb.names.parts import Name, share_of_women
from pipeline.describe.passage import Passage
from pipeline.describe.roles import Described

_GENDERS = {"f": "woman", "m": "man"}
# How often a cue is about the person whose name it stands beside.
_TITLE, _ROLE, _STATEMENT = 0.99, 0.9, 0.999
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
    keys = [word.key for word in name.words]
    if len(keys) > 1:
        # A middle name may be a family's, so it counts only after an initial.
        kind, given = "given name", next((word for word in name.words[:-1] if not word.is_initial), None)
    else:
        word = commonness(keys[0])
        is_given = word.given > _GIVEN_OVER_FAMILY * word.surname or keys[0] in language.given_names
        kind, given = "lone name", name.words[0] if is_given and (not name.titles or name.title.given) else None
    if given and not name.spouse and (share := share_of_women(given, language)) != 0.5:
        # The world's counts are blurred by their sources' slips, so a census that agrees makes a name surer.
        census = _log_odds(commonness(given.key).female) * (1 if share > 0.5 else -1)
        weight = max(abs(_log_odds(share)), min((abs(_log_odds(share)) + census) / 2, _log_odds(_TITLE)))
        cues.append(Cue(kind, "woman" if share > 0.5 else "man", weight))
    return cues


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
