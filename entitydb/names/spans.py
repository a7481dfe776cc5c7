"""How far a name reaches in running text: what may stand between its words, and what it takes in at its ends.

Only `whole_names` takes text as it was given. The rest reads normalised text.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cache, lru_cache

from entitydb.names.language import Language
from entitydb.names.parts import generation_of, is_title, may_be_particle, split_name, title_pattern, without_clitic
from entitydb.names.text import normalise
from entitydb.names.words import CAPITAL, MARK, SMALL, fold

Span = tuple[int, int]

_LETTER = rf"(?:[^\W\d_]|{MARK})"
_WORD = rf"{CAPITAL}{_LETTER}*(?:['-]{_LETTER}+)*"
_SPACE = r"(?: {1,3}(?![ \n])| {0,3}\n[ >]{0,8}(?![ \n]))"  # a tab, a wide gap or a blank line ends a name
_NICKNAME = rf"""(?<=[ \n].){_WORD}\.?(?: {_LETTER}+\.?){{0,2}}["'](?={_SPACE}{CAPITAL})"""
_NICKNAMES = [re.compile(quote + _NICKNAME) for quote in "\"'"]  # one opening character is found three times as fast
_CAPITALISED_BEFORE = re.compile(rf"({_WORD})\.?{_SPACE}\Z")

_JOINT = re.compile(
    rf"(?P<stop>\.)?(?P<space>{_SPACE})?(?P<nickname>_+{_SPACE})?"
    rf"(?P<particles>(?:-?{SMALL}{{1,5}}(?:{_SPACE}|['-]|\. ?)){{1,2}})?"
)
_FIELD_START = re.compile(r"""(?:^|[\n\t;:("]|[\d)]\.? |\w{3}\. |  ) *\Z""")
_LISTED_NAME = re.compile(rf"(?:^|[\n\t:]|  )\W*(?:\d+\W+)?{_WORD}\.?(?: (?:{SMALL}{{1,3}} )?{_WORD}\.?){{1,3}} *\Z")
_WRAPPED = re.compile(rf"\n(?<=[\w, ¬-]\n)[ >]*{SMALL}")
_LABEL = re.compile(rf"{_WORD}(?: {_WORD})?:(?: |\t|\n)")
_SURNAME_BEFORE = re.compile(rf"(?:{SMALL}{{2,3}} ){{0,2}}(?:{_WORD} )?{_WORD}(?:,? {CAPITAL}\w{{1,2}}\.?)?\Z")
# "Vennick, R-Ohio" gives a party and a state.
_GIVEN_AFTER = re.compile(
    rf", (?!\w-\w\w)({_WORD})(?:(?:\.[ -]?| ){_WORD}){{0,2}}(?:(?<=\b{CAPITAL})\.|(?=\.))?"
    r"""(?= *(?:\Z|[\n\t;<(\["@:/&\d–—-])|  |\. |\.\n|\.\Z|, \d|(?<=\.)[ ,])"""
)
_LAST_WORD = re.compile(rf"(?:(?<![\w-])|(?<={SMALL})(?={CAPITAL}))({_LETTER}+(?:-{_LETTER}+)*)(\.?{_SPACE}|[.'-])\Z")
_NEXT = re.compile(rf"(?P<ending>['-]{SMALL}+\b)|(?P<stop>\.)|(?P<comma>,)?{_SPACE}(?P<word>{CAPITAL}\w*)")
_BRACKETED = re.compile(rf" \({_WORD}\) {_WORD}")
_FIRST_WORD = re.compile(r"\w+")
_PROSE = re.compile(rf"[ ']{SMALL}")
_NEXT_CAPITAL = re.compile(rf" {CAPITAL}")
_REACH = 30  # characters before a name that may hold its title
_NEARBY = 400  # characters
_LONGEST_SYLLABLE, _MOST_TITLES = 5, 6


class Joint(IntEnum):
    """What stands between two capitalised words. All but NONE may lie inside a name."""

    NONE = 0
    SPACE = 1
    LINE = 2
    HYPHEN = 3
    GLUED = 4
    STOP = 5
    PARTICLE = 6
    SMALL_WORD = 7
    NICKNAME = 8
    BOUND = 9
    CONNECTOR = 10
    COMMA = 11
    WRAP = 12


_SIMPLE_JOINTS = {" ": Joint.SPACE, "": Joint.GLUED, "-": Joint.HYPHEN, "'": Joint.BOUND, "·": Joint.BOUND}


def without_nicknames(text: str, language: Language) -> str:
    """The text with underscores over each quoted nickname, so that the words around it are neighbours."""

    def hidden(nickname: re.Match[str]) -> str:
        before = _CAPITALISED_BEFORE.search(text, max(0, nickname.start() - _REACH), nickname.start())
        inside = before and before[1].lower() not in language.function_words and not is_title(before[1], language)
        return "_" * len(nickname[0]) if inside else nickname[0]

    return _NICKNAMES[1].sub(hidden, _NICKNAMES[0].sub(hidden, text))


def joint(between: str, language: Language) -> Joint:
    """A STOP joins only after an initial or an abbreviation, and `over_line_end` judges one with a line end."""
    if between in _SIMPLE_JOINTS:
        return _SIMPLE_JOINTS[between]
    if between == ".-":
        return Joint.STOP
    if not (found := _JOINT.fullmatch(between)):
        return Joint.NONE
    if found["stop"]:
        return Joint.STOP if set(_small_words(found)) <= language.particles else Joint.NONE
    if found["nickname"]:
        return Joint.NICKNAME
    if not found["particles"]:
        return Joint.LINE if "\n" in between else Joint.SPACE
    if between.strip() in language.connectors - language.conjunctions and between[0].isspace():
        return Joint.CONNECTOR
    unlisted = [word for word in _small_words(found) if fold(word) not in language.particles | language.connectors]
    if not unlisted and (found["space"] or between[0] == "-"):
        return Joint.PARTICLE
    spaced = len(between.split()) == 1 and between[0].isspace() and between[-1].isspace()
    return Joint.SMALL_WORD if spaced and may_be_particle(between.strip(), language) else Joint.NONE


def _small_words(found: re.Match[str]) -> list[str]:
    return re.findall(r"\w+", found["particles"] or "")


def over_line_end(text: str, end: int, start: int, kind: int) -> int:
    """The joint from `end` to `start` in the next line. No name goes on into "Sent:", nor down a list.

    A LINE is a WRAP where other lines nearby end within a sentence.
    """
    if _LABEL.match(text, start) or _LISTED_NAME.search(text, max(0, end - 60), end):
        return Joint.NONE
    return Joint.WRAP if kind == Joint.LINE and _WRAPPED.search(text, max(0, end - _NEARBY), end + _NEARBY) else kind


def inverts(text: str, comma: int, language: Language) -> bool:
    """Whether a comma parts a "Surname, Given" that fills a field of a list, a header or a citation."""
    given = _GIVEN_AFTER.match(text, comma)
    if not given or (given[1].lower() in language.function_words and len(given[1]) > 1):
        return False
    before = _SURNAME_BEFORE.search(text, max(0, comma - 40), comma)
    if not before or not all(fold(word) in language.particles for word in before[0].split() if word.islower()):
        return False
    opens_field = _FIELD_START.search(text, max(0, before.start() - 8), before.start())
    return bool(opens_field and split_name(text[before.start() : given.end()], language=language.code).order)


def may_end_alias_cue(token: str, language: Language) -> bool:
    return token in _ends_of_cues(language)


@cache
def _ends_of_cues(language: Language) -> set[str]:
    return {'"', *(cue[at:] for cue in language.alias_cues for at in range(len(cue)))}


def alias_after(text: str, end: int, language: Language) -> int | None:
    """Where another name of the same person begins, if a cue such as "née" follows a name."""
    return found.end() if (found := _alias_cue(language).match(text, end)) else None


@cache
def _alias_cue(language: Language) -> re.Pattern[str]:
    cues = "|".join(map(re.escape, sorted(language.alias_cues, key=len, reverse=True)))
    return re.compile(rf"""(?:, | ?\(| )(?:{SMALL}+ )?(?:{cues})\s"?""")


def whole_names(text: str, spans: Iterable[Span], language: Language) -> list[Span]:
    """Somebody else's ordered spans of people, each as a whole name."""
    view = normalise(text)
    spans = list(spans)
    bare = [(view.position(start), view.position(end)) for start, end in spans]
    whole = zip(spans, extents(view.text, bare, language), strict=True)
    return [view.original(start, end) if start < end else given for given, (start, end) in whole]


def extents(text: str, spans: Sequence[Span], language: Language) -> Iterator[Span]:
    """Each of the ordered spans with its titles, particles and generation, and without a possessive or an affix."""
    floor = 0
    for (start, end), (ceiling, _) in zip(spans, [*spans[1:], (len(text), 0)], strict=False):
        name = text[start:end]
        if "'" in name or "-" in name:
            start, end = _trimmed(name, start, language)
        if name[-2:-1] == " " and name[-1].lower() in language.function_words and _PROSE.match(text, end):
            end -= 2  # a pronoun or an article, and no initial
        titled, suffixed = _start_of(text, start, language), _end_of(text, start, end, language)
        start, end = titled if titled >= floor else start, suffixed if suffixed <= ceiling else end
        yield start, end
        floor = max(floor, end)


def _trimmed(name: str, start: int, language: Language) -> Span:
    name = without_clitic(name, language).rstrip("'") or name
    first, _, rest = name.partition("-")
    if rest and fold(first) in language.affixes and not first.isupper() and fold(rest) not in language.titles:
        name, start = rest, start + len(first) + 1
    stem, _, last = name.rpartition("-")
    return start, start + len(stem if stem and last.islower() and fold(last) in language.affixes else name)


def _start_of(text: str, start: int, language: Language) -> int:
    if not language.spaces and (titles := title_pattern(language).split(text[max(0, start - 6) : start]))[1:]:
        return start if titles[-1] else start - len(titles[-2])
    # A particle belongs to a surname. Before a given name or a title it is a preposition.
    first = _FIRST_WORD.match(text, start)
    uncased, titled = text[start : start + 1].islower(), first is not None and _opens_name(first[0], language)
    for _ in range(_MOST_TITLES):
        before = text[start - _REACH : start] if start > _REACH else text[:start]
        length, titled = _attached(before[before.rstrip().rfind(" ") + 1 :], language, uncased, titled)
        if not length:
            break
        start -= length
    return start


@lru_cache(maxsize=1 << 16)
def _opens_name(word: str, language: Language) -> bool:
    return len(word) == 1 or language.is_given_name(fold(word)) or is_title(word, language)


@lru_cache(maxsize=1 << 16)
def _attached(before: str, language: Language, uncased: bool, titled: bool) -> tuple[int, bool]:
    """The length of the title or particle with which the text ends, or 0, and whether it is a title."""
    if not (found := _LAST_WORD.search(before)):
        return 0, titled
    word, key, stop = found[1], fold(found[1]), found[2].startswith(".")
    if "-" in word and not (word[0].isupper() and is_title(word, language)):
        return _attached(word.rpartition("-")[2] + found[2], language, uncased, titled)
    if stop and fold(word.rpartition("-")[2]) not in language.abbreviations:
        return 0, titled
    if key in language.particles and not (titled and word.islower() and found[2] != "-"):
        # Alone before a surname, a particle that is also an everyday word is that word.
        doubtful = word.lower() in language.function_words or language.is_given_name(key) or "\n" in found[2]
        return len(found[0]) * (not doubtful or found[2] in "-'"), False
    if not is_title(word, language) and not (titled and key in language.modifiers and word[0].isupper()):
        return 0, titled
    cased = word[0].isupper() or not language.capitalised_titles or (uncased and key in language.abbreviations)
    several = key in language.titles and language.titles[key].plural
    return len(found[0]) * (cased and not several), True


def _end_of(text: str, start: int, end: int, language: Language) -> int:
    if language.titles_follow and (title := title_pattern(language).match(text, end)):
        return title.end()
    if text.startswith(" (", end) and language.is_given_name(fold(text[start:end])):
        end = nickname.end() if (nickname := _BRACKETED.match(text, end)) else end
    while (found := _NEXT.match(text, end)) and _goes_on(text, text[start:end], found, language):
        end = found.end()
    return end


def _goes_on(text: str, name: str, found: re.Match[str], language: Language) -> bool:
    """Whether what was `found` after a name is a syllable, the stop of an abbreviation, or a generation."""
    last = name[max(name.rfind(" "), name.rfind(".")) + 1 :]
    if ending := found["ending"]:
        if ending in language.clitics or fold(ending) in language.affixes or len(ending) > _LONGEST_SYLLABLE + 1:
            return False
        return len(last) <= (3 if ending[0] == "'" else _LONGEST_SYLLABLE) and (ending[0] == "'" or " " in name)
    if found["stop"]:
        is_initial = len(last) == 1 and last.isupper() and not generation_of(last, language)
        return is_initial or (fold(last) in language.generations and fold(last) in language.abbreviations)
    word = found["word"]
    if not generation_of(word, language) or generation_of(last.rstrip("."), language):
        return False
    if fold(word) in language.abbreviations or (word.isupper() and len(word) > 1 and not found["comma"]):
        return True
    # "Senior" may open an office, and one letter may be an initial or a pronoun.
    following = text[found.end() : found.end() + 2]
    if len(word) == 1:
        ends_clause = following[:1] in ",;)" or word.lower() not in language.function_words
        return ends_clause and not found["comma"] and following[:1] in " ,;)\n" and not _NEXT_CAPITAL.match(following)
    return not _NEXT_CAPITAL.match(following) and (not found["comma"] or word.isupper() or following[:1] in ",.;)")
