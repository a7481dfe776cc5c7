"""What a name and the words around it say of its bearer's gender. A weight is a log likelihood ratio."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from entitydb.names.census import commonness, female_log_odds, is_given_worldwide
from entitydb.names.language import Language
from entitydb.names.parts import Name
from entitydb.names.words import fold
from pipeline.describe.passage import Described, Passage
from pipeline.describe.pronouns import Pronoun
from pipeline.describe.quotations import NOBODY, Speech

_GENDERS = {"f": "woman", "m": "man"}
# How often a cue agrees with a given name that is near certain. The last is set by hand, for want of examples.
_TITLE, _ROLE, _VERB, _STATEMENT = 0.995, 0.96, 0.96, 0.999
# Fitted by `pipeline.describe.training`: what the odds of a pronoun's name are worth in English and in other languages,
# and how many pronouns of each sex a text is taken to have before it is read.
WEIGHTS = {"English": 1.26, "other": 0.17, "f": 0.48, "m": 1.11}
_BEST_ODDS = 19
_ONE_PRONOUN = 2.5  # the most that it weighs: one time in ten, even the likeliest "she" follows a man's name
_WEAKEST = 1  # weight of a name that is worth keeping
_LONGEST_WORD = 12
_GIVEN_OVER_FAMILY = 5  # how much commoner as a given name a word must be, for it to be read as one when alone


class Cue(NamedTuple):
    """`kind` is title, pronoun, verb, description, given name or lone name."""

    kind: str
    gender: str
    weight: float


def pronoun_cue(pronoun: Pronoun, probability: float, language: Language) -> Cue:
    """A pronoun that is somebody else's is like the text's others, so "she" tells most among many a "he"."""
    odds, share = pronoun_terms(pronoun, probability, language, WEIGHTS)
    return Cue("pronoun", _GENDERS[pronoun.sex], round(min(math.log1p(odds / share), _ONE_PRONOUN), 2))


def pronoun_terms(
    pronoun: Pronoun, probability: float, language: Language, weights: Mapping[str, float]
) -> tuple[float, float]:
    """The odds that a pronoun is the name's, and the chance that it has this sex if it is not."""
    odds = min(probability / (1 - probability), _BEST_ODDS) * weights["English" if language.code == "en" else "other"]
    same, others = pronoun.counts
    return odds, (same + weights[pronoun.sex]) / (others + weights["f"] + weights["m"])


def verb_cues(speech: Speech) -> Iterator[tuple[int, Cue]]:
    """Where a verb shows its subject's sex, as in "powiedziała Vennick": the name's place, and the cue."""
    text, _, words = speech.passage
    for (at, _, _), (start, end) in zip(speech.subjects, speech.verbs, strict=True):
        for sex, endings in words.verb_endings.items():
            if at != NOBODY and text.endswith(endings, start, end):
                yield at, Cue("verb", _GENDERS[sex], _log_odds(_VERB))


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
    if not name.words:
        return []
    cues = [Cue("title", _GENDERS[name.sex], _log_odds(_TITLE))] if name.sex else []
    key, american = given_name(name, language)
    if key in language.given_names:
        weight = _log_odds(language.female_share(key))
    elif _may_be_genitive(key, language):
        weight = 0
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


def _may_be_genitive(key: str, language: Language) -> bool:
    """In Polish, "Daniela" is a woman's name, and also means "of Daniel"."""
    stems = (key.removesuffix(ending) for ending in language.keys("describing", "genitive_endings"))
    return any(stem != key and female_log_odds(stem, american=False) <= -_WEAKEST for stem in stems)


def _log_odds(probability: float) -> float:
    return math.log(probability / (1 - probability))
