"""Splits many texts into words at once, as arrays, and picks the words that could be part of a name.

Python sees only each distinct string. The rest of the work is done on the characters' codes.
"""

import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from entitydb.names.language import Language, language
from entitydb.names.spans import without_nicknames
from entitydb.names.words import CAPITAL, SMALL

_UNKNOWN, _SIGN, _SPACE, _DIGIT, _MARK, _SMALL, _CASELESS, _UNSPACED, _CAPITAL = range(9)
_KINDS = np.zeros(sys.maxunicode + 1, np.uint8)  # filled in as characters are met
# Whether a character of the second kind goes on from one of the first. "VennickThe" is two words.
_GOES_ON = np.zeros((16, 16), bool)
_GOES_ON[np.ix_(*[[_MARK, _SMALL, _CASELESS, _CAPITAL]] * 2)] = True
_GOES_ON[[_SPACE, _DIGIT, _SMALL, _CASELESS], [_SPACE, _DIGIT, _CAPITAL, _CAPITAL]] = True, True, False, False

_IS_UNSPACED = re.compile(f"[{language().unspaced}]")
_INNER_CAPITAL = re.compile(rf" (?<=[\w,] ){CAPITAL}{SMALL}")
_SMALL_PARAGRAPH = re.compile(rf"\n(?<=[.?!\n]\n) *({SMALL}[^\n]*)")
_ADDRESS = re.compile(r"[:.@#](?:(?<=:)//\S+|(?<=www\.)\S+|(?<=[@#])\w+(?P<domain>[\w-]*\.\w\S*)?)")
_MAILBOX = re.compile(r"[\w.+-]*\Z")
_BETWEEN = "\n\n"
_LONGEST_JOINT, _LONGEST_NICKNAME, _LONGEST_ABBREVIATION = 14, 80, 7  # characters
_BASE = 0x9E3779B97F4A7C15


class Rows(NamedTuple):
    """A row for each word that is capitalised, or stands where capitals say nothing. Offsets index its `document`.

    The last four are numbers of strings: the word, the tokens on each side, and the `gap` since the last row, which
    is a blank line wherever it is too long to lie inside a name.
    """

    document: np.ndarray
    start: np.ndarray
    end: np.ndarray
    word: np.ndarray
    before: np.ndarray
    after: np.ndarray
    gap: np.ndarray


def is_unspaced(text: str) -> bool:
    return bool(_IS_UNSPACED.match(text))


def scan(texts: Sequence[tuple[str, Language]], numbers: dict[str, int]) -> tuple[Rows, np.ndarray]:
    """The rows, and the number of each word that is in lower case by its writer's choice.

    `numbers` must give a number to each new string.
    """
    plain = [without_nicknames(_without_addresses(text), tongue) for text, tongue in texts]
    text = _BETWEEN.join(["", *plain, ""])
    offsets = np.cumsum([len(_BETWEEN), *(len(each) + len(_BETWEEN) for each in plain)])
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    start, end, kind = _tokens(codes)
    caseless, one_case = np.zeros((2, len(codes)), bool)
    for offset, each in zip(offsets.tolist(), plain, strict=False):
        paragraphs, one_case[offset : offset + len(each)] = _without_capitals(each)
        for first, last in paragraphs:
            caseless[offset + first : offset + last] = True
    rows = np.flatnonzero((kind > _SMALL) | ((kind == _SMALL) & caseless[start]))
    small = np.flatnonzero((kind == _SMALL) & (codes[start - 1] == ord(" ")) & ~one_case[start])
    spans = [
        (start[rows], end[rows]),
        *_neighbours(codes, start, end, kind, rows),
        _gaps(codes, start[rows], end[rows]),
    ]
    found = _numbered(text, codes, np.concatenate([*spans, (start[small], end[small])], axis=1), numbers)
    document = np.searchsorted(offsets, start[rows], side="right") - 1
    places = document, start[rows] - offsets[document], end[rows] - offsets[document]
    *strings, small_words = np.split(found, len(rows) * np.arange(1, 5))
    return Rows(*(column.astype(np.int32) for column in (*places, *strings))), small_words


def _tokens(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and kind of each word, number and sign. A line end is a sign."""
    kinds = _KINDS.take(codes)
    if len(new := np.unique(codes[kinds == _UNKNOWN])):
        _KINDS[new] = [_kind(chr(code)) for code in new.tolist()]
        kinds = _KINDS.take(codes)
    opens = np.r_[True, ~_GOES_ON.take(kinds[:-1] << 4 | kinds[1:]), True]
    capital = kinds == _CAPITAL
    opens[2:-1] &= ~(opens[:-3] & capital[:-2] & (kinds[1:-1] == _SMALL) & capital[2:])  # "McVennick" is one
    edges = np.flatnonzero(opens)
    kept = np.flatnonzero((kind := kinds[edges[:-1]]) != _SPACE)
    return edges[kept], edges[kept + 1], kind[kept]


def _kind(character: str) -> int:
    if character.isalpha():
        caseless = _UNSPACED if is_unspaced(character) else _CASELESS
        return _CAPITAL if character.isupper() else _SMALL if character.islower() else caseless
    if unicodedata.category(character).startswith("M"):
        return _MARK
    return _DIGIT if character.isdigit() else _SPACE if character == " " else _SIGN


def _without_capitals(text: str) -> tuple[list[tuple[int, int]], bool]:
    """The paragraphs whose writer uses no capitals for names, or the whole text, and whether it is all in one case."""
    if not _INNER_CAPITAL.search(text):
        return [(0, len(text))], text.islower() or text.isupper()
    return [(found.start(1) - 2, found.end() - 2) for found in _SMALL_PARAGRAPH.finditer(_BETWEEN + text)], False


def _neighbours(
    codes: np.ndarray, start: np.ndarray, end: np.ndarray, kind: np.ndarray, rows: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The spans before and after the rows. A short word goes with its stop or apostrophe: "Mr.", "l'", "'s"."""

    def short_word(at: np.ndarray) -> np.ndarray:
        return (kind[at] >= _SMALL) & (end[at] - start[at] <= _LONGEST_ABBREVIATION)

    sign = codes[start[rows - 1]]
    both = ((sign == ord(".")) | (sign == ord("'"))) & short_word(rows - 2) & (end[rows - 2] == start[rows - 1])
    yield start[rows - 1 - both], end[rows - 1]
    both = (codes[start[rows + 1]] == ord("'")) & short_word(rows + 2) & (end[rows + 1] == start[rows + 2])
    yield start[rows + 1], end[rows + 1 + both]


def _gaps(codes: np.ndarray, start: np.ndarray, end: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    last = np.roll(end, 1)
    last[:1] = 0
    nickname = (codes[last + 1] == ord("_")) | (codes[np.minimum(last + 2, start)] == ord("_"))
    short = start - last < np.where(nickname, _LONGEST_NICKNAME, _LONGEST_JOINT)
    return last * short, np.where(short, start, len(_BETWEEN))


def _numbered(text: str, codes: np.ndarray, spans: np.ndarray, numbers: dict[str, int]) -> np.ndarray:
    """The number of each span's string. Equal strings are found by a rolling hash of 64 bits."""
    start, end = spans
    powers, inverses = _powers(len(codes).bit_length())
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(codes * powers[: len(codes)], out=sums[1:])
    hashes, which = np.unique((sums[end] - sums[start]) * inverses[start], return_inverse=True)
    example = np.empty(len(hashes), np.int64)
    example[which] = np.arange(len(which))
    distinct = zip(start[example].tolist(), end[example].tolist(), strict=True)
    return np.array([numbers[text[first:last]] for first, last in distinct], np.int32)[which]


@lru_cache(maxsize=1)
def _powers(bits: int) -> list[np.ndarray]:
    return [np.full(1 << bits, base, np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 1 << 64))]


def _without_addresses(text: str) -> str:
    """Web and mail addresses, hashtags and handles are blanked out."""
    if not any(mark in text for mark in ("://", "www.", "@", "#")):
        return text
    pieces: list[str] = []
    position = 0
    for start, end in _addresses(text):
        pieces += text[position:start], "=" * (end - start)
        position = end
    return "".join([*pieces, text[position:]])


def _addresses(text: str) -> Iterable[tuple[int, int]]:
    end = 0
    for found in _ADDRESS.finditer(text):
        mailbox = found["domain"] and _MAILBOX.search(text, max(end, found.start() - 64), found.start())
        yield mailbox.start() if mailbox else found.start(), (end := found.end())
