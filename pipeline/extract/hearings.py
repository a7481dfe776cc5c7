"""How many occurrences of a run the tagger should see."""

from collections.abc import Sequence

from entitydb.names.words import TITLES
from pipeline.extract.boundaries import whole_names
from pipeline.extract.evidence import Evidence
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.second_pass import known_full_names
from pipeline.extract.word_classes import PLURAL_TITLES, SURE_TITLES, given_names

FREQUENT = 3
_IN_DOUBT = 5


def speaks_for_itself(phrase: Phrase) -> bool:
    """Whether the run is like "Mr. Halvorne"."""
    return len(phrase.words) == 2 and phrase.words[0] in SURE_TITLES and bool(whole_names(phrase, ()))


def for_frequent(phrase: Phrase, count: int) -> int:
    if count < FREQUENT or speaks_for_itself(phrase):
        return 0
    step = 4 if len(phrase.words) == 1 else 8
    return 1 + (count >= step) + (count >= 4 * step)


def for_rare_phrase(phrase: Phrase, count: int, evidence: Evidence) -> int:
    """None if each word is already accounted for, as in "Iowa Tuesday" or a known name with a new title."""
    if count >= FREQUENT or len(phrase.words) == 1 or speaks_for_itself(phrase):
        return 0
    known = {index for name in known_full_names(phrase, evidence) for index in range(*name)}
    words = [word for index, word in enumerate(phrase.words) if index not in known]
    if not all(_is_nobody(word, evidence) for word in words):
        return 1
    if len(words) < 2:
        return 0
    rare_surname = len(words) == 2 and not evidence.is_ordinary(words[1]) and evidence.things[words[1]] < FREQUENT
    return int(rare_surname or _looks_personal(words))


def for_rare_word(phrase: Phrase, count: int, evidence: Evidence) -> int:
    """None for an ordinary word, or for one that only belongs to the names of things."""
    if count >= FREQUENT or len(phrase.words) > 1:
        return 0
    word = phrase.words[0]
    return int(not evidence.is_ordinary(word) and (evidence.things[word] < 2 * FREQUENT or evidence.support(word) > 0))


def for_doubted(phrase: Phrase, readings: Sequence[tuple[Name, ...]], evidence: Evidence, *, hesitant: bool) -> int:
    """More where the answers waver, differ among themselves, or differ from what the words suggest."""
    words = phrase.words
    if any(readings):
        doubted = len(set(readings)) > 1 or (len(readings) > 1 and len(words) == 1 and not evidence.support(words[0]))
    elif len(words) == 1:
        doubted = evidence.support(words[0]) > 0
    else:
        doubted = _looks_personal(words) or (len(words) == 2 and evidence.surnames[words[1]] >= FREQUENT)
    return _IN_DOUBT * (doubted or hesitant)


def _is_nobody(word: str, evidence: Evidence) -> bool:
    if word in TITLES or evidence.is_common(word, times=2):
        return True
    against = evidence.things.get(word, 0) >= 2 * FREQUENT or evidence.no.get((word,), 0) > FREQUENT
    return against and not evidence.support(word) and (word,) not in evidence.yes


def _looks_personal(words: list[str]) -> bool:
    """Whether a title stands before the last word, or a given name before one of the last two."""
    if words[-2] in TITLES or words[-2] in PLURAL_TITLES:
        return words[-1] not in TITLES
    return any(word in given_names() for word in words[-3:-1])
