"""Where a name could be: runs of capitalised words, and whole sentences where there is no case to go by."""

import re
from collections.abc import Iterable, Iterator

from entitydb.names.words import PARTICLES
from pipeline.extract.word_classes import ABBREVIATIONS, FUNCTION_WORDS


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words)) + ")"


def _after_capital(words: Iterable[str]) -> str:
    """Matches the rest of one of the words, once its capital has been read."""
    rests: dict[str, list[str]] = {}
    for word in words:
        rests.setdefault(word[0].upper(), []).append(word[1:])
    return _any_of(f"(?<={capital}){_any_of(rest)}" for capital, rest in rests.items())


LETTER = r"[\w\u0300-\u036f\u00ad]"
APOSTROPHE = r"['’](?!(?i:s|d|m|t|ll|re|ve)\b)"
SPACE = r"(?:[^\S\n]{1,3}+(?!\n)|[^\S\n]{0,3}+\n[^\S\n]{0,8}+)"  # a blank line ends a name
_CAPITAL = "[" + "".join(filter(str.isupper, map(chr, range(0x2000)))) + "]"
_WORD_REST = (
    rf"(?:(?:{_after_capital(ABBREVIATIONS | {'jr', 'sr'})})?\.|"
    rf"{LETTER}{{0,80}}+(?>(?:{APOSTROPHE}{LETTER}{{1,40}}+)?)(?>(?:-[a-z]{{1,9}}+\b)?))"
)
_WORD = _CAPITAL + _WORD_REST
_JOINT = (
    rf"(?:(?<![JS]r\.){SPACE}(?:{_any_of(PARTICLES)}(?:{SPACE}|-)|d['’]|[\"“‘'(]{_WORD}[\"”’')]{SPACE}){{0,2}}"
    rf"|-|(?<=[^r]\.)|(?<=[DM]r\.)|,{SPACE}(?=(?:[JS]r|II|III|IV)\b))"
)
# The pattern opens with a set of characters, which the matcher finds fastest. A run may begin inside a word, where
# two paragraphs have been glued together, but not inside a hashtag or a handle.
RUN = re.compile(
    rf"{_CAPITAL}(?:(?<![\w#@\u0300-\u036f].)|(?<=[a-z]{{2}}.))"
    rf"(?!{_after_capital(FUNCTION_WORDS)}(?:[\s,'’])){_WORD_REST}(?>(?:{_JOINT}{_WORD}){{0,11}})"
)

_SENTENCE_END = re.compile(r"([\w.]{0,8}[.?!])[\"”’')]*\s+|\n\s*\n")
_LONGEST_SENTENCE = re.compile(r"\S(?:.{0,600}(?<=\S)(?!\S)|\S{0,600})", re.DOTALL)
_LOWER_CASE_START = re.compile(r"[.?!\n](?:(?<=[a-z]{4}.) +|(?<=\n))[a-z]")
_LOWER_CASE_PARAGRAPH = re.compile(r"[.?!](?<![A-Z].)[^\S\n]*+\n\s*+([a-z]\S*+ [^\n]*[^\n.?!])")
_LINE = re.compile(r"[^\n]+")


def opens_sentence(before: str) -> bool:
    """Whether a capital that follows these few characters may be there for no other reason."""
    bare = before.rstrip(" \u00a0")
    return not bare or bare[-1] in '.?!:\n\r\t"“”‘([*>•—'


def sentences(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[int, int]]:
    """The spans of the sentences. One of more than 600 characters is cut."""
    end = len(text) if end is None else end
    stops = [stop.end() for stop in _SENTENCE_END.finditer(text, start, end) if not _is_abbreviation(stop[1] or "")]
    for first, last in zip([start, *stops], [*stops, end], strict=True):
        yield from (piece.span() for piece in _LONGEST_SENTENCE.finditer(text, first, last))


def _is_abbreviation(word: str) -> bool:
    stem = word.removesuffix(".").rpartition(".")[2].lower()
    return word.endswith(".") and (stem in ABBREVIATIONS or (len(stem) == 1 and stem.isalpha()))


def upper_case_stretches(text: str) -> list[tuple[int, int]]:
    if text.isupper():
        return [(0, len(text))]
    return [line.span() for line in _LINE.finditer(text) if line[0].isupper() and len(line[0].split()) > 1]


def lower_case_stretches(text: str, *, inner_capitals: int) -> list[tuple[int, int]]:
    """Where the writer does not trouble with capitals. `inner_capitals` counts the runs that open no sentence."""
    starts = len(_LOWER_CASE_START.findall(text))
    if not inner_capitals or (starts > inner_capitals and starts > sum(map(str.isupper, text))):
        return [(0, len(text))]
    return [(found.start(1) - 2, found.end(1) - 2) for found in _LOWER_CASE_PARAGRAPH.finditer(".\n" + text)]


def outermost(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """The spans in order, without those that begin inside another."""
    kept: list[tuple[int, int]] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end))
    return kept
