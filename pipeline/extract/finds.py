"""The possible names in a phrase, each with what it needs from its document."""

from enum import Enum, auto
from typing import NamedTuple

from entitydb.names.census import commonness
from entitydb.names.words import TITLES
from pipeline.extract.evidence import Evidence, Words, core
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.second_pass import reread
from pipeline.extract.word_classes import PLURAL_TITLES

_SURE, _UNLIKELY = 0.7, 0.15  # shares of the occurrences that were taken for a person
_WELL_KNOWN = 5  # occurrences as a surname


class Need(Enum):
    """What a word that stands alone needs, where it occurs, to be taken for a person."""

    NOTHING = auto()
    NO_DETERMINER = auto()
    ANY_SIGN = auto()  # a fuller name in its document, or the tagger's word for that document
    FULLER_NAME = auto()
    FULLER_NAME_AND_FIT = auto()  # and a place in its sentence that fits a person
    NEVER = auto()


class Find(NamedTuple):
    """A possible name at `start`:`end` of its phrase. A full or titled name `vouches` for its words nearby."""

    start: int
    end: int
    words: Words
    need: Need
    vouches: bool = False


def finds_in(phrase: Phrase, tagged: tuple[Name, ...], evidence: Evidence, *, caseless: bool = False) -> list[Find]:
    finds = []
    for name in reread(phrase, tagged, evidence):
        name = _without_ordinary_lead(phrase, name, evidence)
        words = core(phrase, name)
        by_tagger = any(first <= name.first < stop for first, stop in tagged)
        if len(words) > 1 or _is_titled(phrase, name, evidence, by_tagger=by_tagger):
            finds.append(Find(*phrase.span(name), words, Need.NOTHING, vouches=True))
            continue
        if len(phrase.words) == 1:
            need = _need_alone(words[0], evidence)
        elif by_tagger:
            need = _need_when_tagged(phrase.spelling(name.first), words[0], evidence, caseless=caseless)
        else:
            need = _need_when_missed(words[0], evidence, caseless=caseless)
        if need is not Need.NEVER:
            finds.append(Find(*phrase.span(name), words, need))
    return finds


def _without_ordinary_lead(phrase: Phrase, name: Name, evidence: Evidence) -> Name:
    """Sheds the "Team" of "Team Vennick": an everyday word, and no given name, before a far better known surname."""
    words = core(phrase, name)
    everyday = len(words[0]) > 2 and evidence.is_ordinary(words[0]) and not commonness(words[0]).given
    if len(words) == 2 and everyday and evidence.surnames[words[1]] >= _WELL_KNOWN * max(evidence.full[words], 1):
        return Name(name.first + 1, name.stop)
    return name


def _is_titled(phrase: Phrase, name: Name, evidence: Evidence, *, by_tagger: bool) -> bool:
    title, word = phrase.before(name.first), phrase.words[name.first]
    if title not in TITLES and title not in PLURAL_TITLES:
        return False
    return by_tagger or (evidence.share((word,)) > 0.5 and not evidence.is_ordinary(word))


def _need_alone(word: str, evidence: Evidence) -> Need:
    share, support, things = evidence.share((word,)), evidence.support(word), evidence.things[word]
    seen = evidence.yes[word,] + evidence.no[word,]
    if _is_family(word, evidence):
        return Need.NEVER
    if not support:
        if things > seen / 2 + 2 or (evidence.is_ordinary(word) and evidence.yes[word,] < 3):
            return Need.NEVER
        return Need.NOTHING if share >= _SURE else Need.ANY_SIGN if share > 0.3 else Need.NEVER
    if things > 4 * support + 4 or (seen and share <= _UNLIKELY):
        return Need.FULLER_NAME_AND_FIT
    return Need.NOTHING if share >= _SURE and not evidence.is_ordinary(word) else Need.ANY_SIGN


def _need_when_tagged(spelling: str, word: str, evidence: Evidence, *, caseless: bool) -> Need:
    if caseless:
        junk = spelling.isupper() and evidence.is_ordinary(word) and not evidence.support(word)
        return Need.NEVER if junk or _is_family(word, evidence) else Need.NOTHING
    need = _need_alone(word, evidence)
    if need is Need.ANY_SIGN and not evidence.is_ordinary(word):
        return Need.NOTHING
    return Need.FULLER_NAME if need is Need.FULLER_NAME_AND_FIT else need


def _need_when_missed(word: str, evidence: Evidence, *, caseless: bool) -> Need:
    """For a known word among others, in which the tagger saw no person."""
    need = _need_alone(word, evidence)
    if word in TITLES or evidence.is_ordinary(word) or need not in (Need.NOTHING, Need.ANY_SIGN):
        return Need.NEVER
    if evidence.surnames[word] < 3 * evidence.forenames[word]:
        return Need.FULLER_NAME if caseless or need is Need.NOTHING else Need.NEVER
    return need if need is Need.NOTHING and evidence.surnames[word] >= _WELL_KNOWN else Need.FULLER_NAME


def _is_family(word: str, evidence: Evidence) -> bool:
    """Whether the word is the plural of a far better known surname."""
    stems = {word.removesuffix("s"), word.removesuffix("es")} - {word}
    return any(evidence.surnames[stem] > 20 * evidence.support(word) for stem in stems)
