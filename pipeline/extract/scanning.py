"""Splits many texts into words at once, as arrays, and picks the words that could be part of a name.

Python sees only each distinct string. The rest of the work is done on the characters' codes.
"""

import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from entitydb.characters import CAPITAL, CASELESS, DIGIT, MARK, SMALL, SPACE, code_points, kinds_of
from entitydb.names import words
from entitydb.names.language import Language
from entitydb.names.spans import without_nicknames

# Whether a character of the second kind goes on from one of the first. "VennickThe" is two words.
_GOES_ON = np.zeros((16, 16), bool)
_GOES_ON[np.ix_(*[[MARK, SMALL, CASELESS, CAPITAL]] * 2)] = True
_GOES_ON[[SPACE, DIGIT, SMALL, CASELESS], [SPACE, DIGIT, CAPITAL, CAPITAL]] = True, True, False, False

_INNER_CAPITAL = re.compile(rf" (?<=[\w,] ){words.CAPITAL}{words.SMALL}")
_SMALL_PARAGRAPH = re.compile(rf"\n(?<=[.?!\n]\n) *({words.SMALL}[^\n]*)")
_ADDRESS = re.compile(r"[:.@#](?:(?<=:)//\S+|(?<=www\.)\S+|(?<=[@#])\w+(?P<domain>[\w-]*\.\w\S*)?)")
_MAILBOX = re.compile(r"[\w.+-]*\Z")
_BETWEEN = "\n\n"
_LONGEST_JOINT, _LONGEST_NICKNAME, _LONGEST_ABBREVIATION = 14, 80, 7  # characters
_BASE, _SLOT_BITS = 0x9E3779B97F4A7C15, 19

Text = tuple[str, Language]


class Rows(NamedTuple):
    """A row for each word that is capitalised, or stands where capitals say nothing. Offsets index its `document`.

    The last three are numbers of strings: the word, and the tokens on each side.
    """

    document: np.ndarray
    start: np.ndarray
    end: np.ndarray
    word: np.ndarray
    before: np.ndarray
    after: np.ndarray


class Strings:
    """Numbers each string as it is met, and anew in each language. Equal ones are found by a hash of 64 bits."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.languages: list[Language] = []
        self._numbers: dict[int, int] = {}
        # Each slot remembers one hash and its number, which answers most questions without the dictionary.
        self._hashes, self._recent = np.ones(1 << _SLOT_BITS, np.uint64), np.zeros(1 << _SLOT_BITS, np.int32)

    def number(self, text: str, spans: np.ndarray, hashes: np.ndarray, tongues: Sequence[Language]) -> np.ndarray:
        """`spans` has the start and the end of each string, and the place of its language among `tongues`."""
        salts = np.array([zlib.crc32(each.code.encode()) << 32 for each in tongues], np.uint64)
        hashes = (hashes + salts[spans[2]]) * np.uint64(_BASE)
        slots = (hashes >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers, missed = self._recent.take(slots), np.flatnonzero(self._hashes.take(slots) != hashes)
        distinct, examples, which = np.unique(hashes[missed], return_index=True, return_inverse=True)
        found = np.array([self._numbers.setdefault(each, len(self._numbers)) for each in distinct.tolist()], np.int32)
        starts, ends, places = spans[:, missed[examples[found >= len(self.texts)]]].tolist()
        self.texts += map(text.__getitem__, map(slice, starts, ends))
        self.languages += map(tongues.__getitem__, places)
        taken, first = np.unique(slots[missed[examples]], return_index=True)
        self._hashes[taken], self._recent[taken], numbers[missed] = distinct[first], found[first], found[which]
        return numbers


def scan(texts: Sequence[Text], strings: Strings) -> tuple[Rows, np.ndarray, np.ndarray]:
    """The rows, the gap before each, and each word that is in lower case by its writer's choice.

    A gap runs from the last row, and is a blank line wherever it is too long to lie inside a name.
    """
    plain = [without_nicknames(_without_addresses(text), tongue) for text, tongue in texts]
    text = _BETWEEN.join(["", *plain, ""])
    offsets = np.cumsum([len(_BETWEEN), *(len(each) + len(_BETWEEN) for each in plain)])
    codes = code_points(text)
    start, end, kind = _tokens(codes)
    caseless, one_case = np.zeros((2, len(codes)), bool)
    for offset, each in zip(offsets.tolist(), plain, strict=False):
        paragraphs, one_case[offset : offset + len(each)] = _without_capitals(each)
        for first, last in paragraphs:
            caseless[offset + first : offset + last] = True
    rows = np.flatnonzero((kind > SMALL) | ((kind == SMALL) & caseless[start]))
    small = np.flatnonzero((kind == SMALL) & (codes[start - 1] == ord(" ")) & ~one_case[start])
    document, of_small = (
        np.repeat(np.arange(len(texts)), np.diff(start[each].searchsorted(offsets))) for each in (rows, small)
    )
    own = start[rows], end[rows]
    of_rows = [(*span, document) for span in (own, *_neighbours(codes, start, end, kind, rows), _gaps(codes, *own))]
    spans = np.concatenate([*of_rows, (start[small], end[small], of_small)], axis=1)
    found = strings.number(text, spans, _hashes(codes, *spans[:2]), [tongue for _, tongue in texts])
    *sides, gaps, small_words = np.split(found, len(rows) * np.arange(1, 5))
    columns = document, *(own - offsets[document]), *sides
    return Rows(*(column.astype(np.int32) for column in columns)), gaps, small_words


def _tokens(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and kind of each word, number and sign. A line end is a sign."""
    kinds = kinds_of(codes)
    opens = np.r_[True, ~_GOES_ON.take(kinds[:-1] * 16 + kinds[1:]), True]
    capital = kinds == CAPITAL
    opens[2:-1] &= ~(opens[:-3] & capital[:-2] & (kinds[1:-1] == SMALL) & capital[2:])  # "McVennick" is one
    edges = np.flatnonzero(opens)
    kept = np.flatnonzero((kind := kinds[edges[:-1]]) != SPACE)
    return edges[kept], edges[kept + 1], kind[kept]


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
        return (kind[at] >= SMALL) & (end[at] - start[at] <= _LONGEST_ABBREVIATION)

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


def _hashes(codes: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """A rolling hash of each span."""
    powers, inverses = _powers(len(codes).bit_length())
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(codes * powers[: len(codes)], out=sums[1:])
    return (sums[end] - sums[start]) * inverses[start]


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
