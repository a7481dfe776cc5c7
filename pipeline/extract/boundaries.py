"""From a tagger's spans to whole names, by the form of the words alone."""

from collections.abc import Iterable, Iterator

from entitydb.names.words import GENERATIONS, PARTICLES, SUFFIXES, TITLES
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.word_classes import (
    ADJECTIVE_ENDINGS,
    CALENDAR,
    DEITIES,
    DOTTED_PAIRS,
    FUNCTION_WORDS,
    INSTITUTIONS,
    NAMING_WORDS,
    PLURAL_TITLES,
    PREFIXES,
    SURE_TITLES,
    SURNAME_TITLES,
    given_names,
)

_ROLES = TITLES | PLURAL_TITLES
_NO_NAME = (_ROLES - SURNAME_TITLES) | GENERATIONS | DEITIES | FUNCTION_WORDS | (PARTICLES - {"al", "le"})


def whole_names(phrase: Phrase, spans: Iterable[tuple[int, int]]) -> tuple[Name, ...]:
    """The names that the tagged spans of a phrase, and its titles, point to."""
    names: list[Name] = []
    for piece in _merged(phrase, _pieces(phrase, spans)):
        name = completed(phrase, piece)
        if is_name(phrase, name) and not names_a_place(phrase, name) and not (names and name.first < names[-1].stop):
            names.append(name)
    return tuple(names) or _after_titles(phrase)


def completed(phrase: Phrase, name: Name) -> Name:
    """Take in the initials, particles, nickname, other barrel and generation that a span lacks, and shed roles."""
    first, stop = name
    while phrase.joined[first] and _leads(phrase, first - 1):
        first -= 1
    while phrase.joined[stop] and _follows(phrase, stop, stop - first):
        stop += 1
    return _without_roles(phrase, Name(first, stop))


def names_a_place(phrase: Phrase, name: Name) -> bool:
    """As in "Vennick Memorial Library" and "Fort Vennick", but not in the headline "Vennick Opens Library"."""
    for index in range(name.stop, name.stop + 3):
        word = phrase.at(index)
        if not word or "\n" in phrase.gaps[index] or not phrase.is_capitalised(index):
            break
        if word in INSTITUTIONS:
            return True
        if word in FUNCTION_WORDS or word.endswith(("s", "ed")):
            break
    return phrase.before(name.first) in NAMING_WORDS and phrase.is_capitalised(name.first - 1)


def _pieces(phrase: Phrase, spans: Iterable[tuple[int, int]]) -> Iterator[Name]:
    """Each span as whole words, cut at punctuation."""
    for start, end in spans:
        inside = [index for index, word in enumerate(phrase.spans) if word[0] < end and start < word[1]]
        firsts = [index for index in inside if index == inside[0] or not phrase.joined[index]]
        if inside:
            yield from map(Name, firsts, [*firsts[1:], inside[-1] + 1])


def _merged(phrase: Phrase, pieces: Iterable[Name]) -> list[Name]:
    """Taggers often begin a new span within a name. Only a span of several words is trusted to begin one."""
    names: list[Name] = []
    for piece in pieces:
        touches = names and piece.first <= names[-1].stop and phrase.joined[piece.first]
        if touches and (
            piece.stop - piece.first == 1 or phrase.gaps[piece.first] == "-" or _leads(phrase, piece.first - 1)
        ):
            names[-1] = Name(names[-1].first, piece.stop)
        else:
            names.append(piece)
    return names


def _leads(phrase: Phrase, index: int) -> bool:
    """Whether a word belongs to the name that follows it."""
    word, gap = phrase.words[index], phrase.gaps[index + 1]
    if len(word) == 1 and gap.startswith("."):
        return not _ends_abbreviation(phrase, index)
    if gap == "-" and word in given_names() and phrase.joined[index + 2]:
        return True
    return (word in PARTICLES and word != "ten") or word == "o" or gap == "" or _by_nickname(phrase, index)


def _ends_abbreviation(phrase: Phrase, index: int) -> bool:
    return phrase.before(index) + phrase.words[index] in DOTTED_PAIRS


def _by_nickname(phrase: Phrase, index: int) -> bool:
    """Whether a word is a nickname in quotes within a name, or stands just before one."""
    return any(
        phrase.joined[nickname]
        and phrase.joined[nickname + 1]
        and phrase.gaps[nickname].endswith(tuple("\"“‘'"))
        and phrase.gaps[nickname + 1].startswith(tuple("\"”’'"))
        for nickname in (index, index + 1)
    )


def _follows(phrase: Phrase, index: int, length: int) -> bool:
    """Whether a word belongs to the name of `length` words before it."""
    word, last = phrase.words[index], phrase.words[index - 1]
    if word in GENERATIONS or phrase.gaps[index] == "" or _by_nickname(phrase, index - 1):
        return True
    capitalised = phrase.is_capitalised(index) and word not in _ROLES and word not in FUNCTION_WORDS
    if phrase.gaps[index] == "-" and length > 1:
        return not phrase.joined[index + 1] and (capitalised or len(last) < 6)
    if length == 1:
        ends_run = not phrase.joined[index + 1] and phrase.gaps[index] == " "
        return capitalised and ends_run and last in given_names() and word not in CALENDAR
    return capitalised and (len(last) == 1 or last in PARTICLES)


def _without_roles(phrase: Phrase, name: Name) -> Name:
    first, stop = name
    while stop > first and _is_trailer(phrase, stop - 1, stop - first):
        stop -= 1
    end = stop - (stop - first > 1 and phrase.words[stop - 1] in SUFFIXES)
    for index in range(first, end - 1):
        word = phrase.words[index]
        if (word in _ROLES and (index == first or word not in SURNAME_TITLES)) or _is_stuck_on(phrase, index):
            first = index + 1
    return Name(first, stop)


def _is_stuck_on(phrase: Phrase, index: int) -> bool:
    """Whether a word is a prefix, or a place or an agency in capitals, and merely stands before a name."""
    if phrase.gaps[index + 1] == "-" and phrase.words[index] in PREFIXES:
        return True
    shouted = len(phrase.words[index]) > 3 and phrase.spelling(index).isupper()
    return shouted and len(phrase.words[index + 1]) > 2 and phrase.is_capitalised(index + 1)


def _is_trailer(phrase: Phrase, index: int, length: int) -> bool:
    word = phrase.words[index]
    if length > 1 and phrase.gaps[index] == "-" and phrase.spelling(index).islower():
        is_syllable = length > 2 and len(word) < 6 and not word.endswith("ed")  # as in "Park Ji-won"
        return word in ADJECTIVE_ENDINGS or not (is_syllable or phrase.spelling(index - 1).islower())
    if phrase.gaps[index].endswith("(") and length > 1:
        return True
    if word in ("s", "i") and not phrase.gaps[index].startswith("."):
        return word == "s" and not phrase.text.startswith(".", phrase.spans[index][1])
    is_surname = word in SURNAME_TITLES or (length == 2 and phrase.words[index - 1] in given_names())
    return (word in _ROLES and not is_surname) or any(map(str.isdigit, word))


def is_name(phrase: Phrase, name: Name) -> bool:
    words = phrase.words[name.first : name.stop]
    if len(words) == 1 and words[0] in FUNCTION_WORDS:
        return phrase.before(name.first) in SURE_TITLES and len(words[0]) > 1
    initials = len(words) == 3 == len(letters := "".join(words)) and letters.isalpha()
    return initials or any(len(word) > 1 and word.isalpha() and word not in _NO_NAME for word in words)


def _after_titles(phrase: Phrase) -> tuple[Name, ...]:
    """The one or two words with which a run ends after "Mr." or "Sen." are a name, whatever the tagger says."""
    for first in range(max(1, len(phrase.words) - 2), len(phrase.words)):
        titled = phrase.before(first) in SURE_TITLES and phrase.is_capitalised(first - 1)
        if titled and phrase.spelling(first)[0].isupper() and phrase.words[first] not in FUNCTION_WORDS:
            following = phrase.at(first + 1) and phrase.spelling(first + 1)[0].isupper()
            name = _without_roles(phrase, Name(first, first + 1 + bool(following)))
            if is_name(phrase, name) and INSTITUTIONS.isdisjoint(phrase.words[first + 1 :]):
                return (name,)
    return ()
