"""The words of a corpus that could be part of a name, with what their spelling and their neighbours say."""

import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import count, islice
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from entitydb.names.census import commonness
from entitydb.names.language import Language
from entitydb.names.parts import generation_of
from entitydb.names.spans import Joint, alias_after, inverts, joint, may_end_alias_cue, over_line_end
from entitydb.names.words import fold
from pipeline.extract.scanning import Rows, is_unspaced, scan

_LAST_WORD = re.compile(r"(\w+)(\.?)\Z")
_FIRST_WORD = re.compile(r"'?\w+")
_STEM = 5  # letters
_BATCH = 500_000  # characters that are scanned at once

Text = tuple[str, Language]


class Word(NamedTuple):
    """What a spelling says by itself.

    `key` numbers its folded form, `stem` that form's first letters and `shorter` all but its last.
    `opening` packs the first three into a number.
    """

    key: int
    stem: int
    shorter: int
    opening: int
    length: int
    small: bool
    shouted: bool
    unspaced: bool
    letter: bool
    abbreviation: bool
    function: bool
    title: bool
    particle: bool
    generation: bool
    institution: bool
    given: bool
    given_anywhere: bool
    given_rate: float
    surname_rate: float
    lower_case_uses: int


class Neighbour(NamedTuple):
    """What stands on one side of a word. `key` numbers the word or the mark that is nearest.

    `boundary` is a sentence's or a field's. `cue` is a title before or a verb of speech after, `grammar` an article
    before or a clitic after, and `thing` a word that names a place or a body after a person.
    """

    key: int
    boundary: bool
    shouted: bool
    cue: bool
    grammar: bool
    thing: bool


class Columns:
    """The fields of a Word or a Neighbour, each as an array with an entry for every row. None is kept."""

    def __init__(self, table: np.ndarray, ids: np.ndarray) -> None:
        self._table, self._ids = table, ids

    def __getitem__(self, rows: np.ndarray) -> "Columns":
        return Columns(self._table, self._ids[rows])

    def __getattr__(self, field: str) -> np.ndarray:
        if field.startswith("_"):
            raise AttributeError(field)
        return self._table[field].copy()[self._ids]


class Candidates:
    """Each array has an entry for each of the `rows`, whose numbers index `strings`.

    `joint` ties a row to the one before, `alias` says that a cue such as "née" stands between them, and `listed` that a
    comma or a conjunction does.
    """

    def __init__(self, texts: Iterable[Text]) -> None:
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._tongues: dict[Language, int] = defaultdict(count().__next__)
        self._uses = np.zeros(0, np.int64)
        self.strings: list[str] = []
        self.digests: list[int] = []
        *rows, tongues, self.joint, self.alias, self.listed = map(
            np.concatenate, zip(*map(self._scan, _batches(texts)), strict=True)
        )
        self.rows = Rows(*rows)
        self._lower_case = {self.strings[at]: int(self._uses[at]) for at in np.flatnonzero(self._uses).tolist()}
        self.word = self._table(self.rows.word, tongues, Word, self._word)
        self.before = self._table(self.rows.before, tongues, Neighbour, self._before)
        self.after = self._table(self.rows.after, tongues, Neighbour, self._after)
        after_abbreviation = np.roll(self.word.letter | self.word.abbreviation, 1)
        self.joint[(self.joint == Joint.STOP) & ~after_abbreviation] = Joint.NONE
        self._find_wraps()
        # Whether a capital may be there only to open a sentence.
        self.opens = self.before.boundary & (self.joint != Joint.STOP)
        # The log odds that the corpus writes a row's word in lower case, rather than with a capital of its own.
        capitals = np.bincount(self.word.key, ~(self.opens | self.word.small | self.word.shouted)).astype(np.float32)
        self.ordinary = np.log(
            (self.word.lower_case_uses + np.float32(0.5)) / (capitals[self.word.key] + 0.5), dtype="f"
        )
        del self._numbers, self._uses, self._lower_case

    def __len__(self) -> int:
        return len(self.joint)

    def keep(self, chosen: np.ndarray) -> None:
        """Forgets the rows that a mask leaves out."""
        follows = np.roll(chosen, 1)
        self.joint, self.alias, self.listed = self.joint * follows, self.alias & follows, self.listed & follows
        rows = np.flatnonzero(chosen)
        self.in_document = self.in_document[rows]
        self.rows = Rows(*(column[rows] for column in self.rows))
        for name in ("joint", "alias", "listed", "word", "before", "after", "opens", "ordinary"):
            setattr(self, name, getattr(self, name)[rows])

    def bounds(self, rows: np.ndarray) -> list[int]:
        """Where each document's share of some ordered rows begins, and where the last one ends."""
        return np.searchsorted(self.rows.document[rows], np.arange(len(self.digests) + 1)).tolist()

    def digest(self, rows: np.ndarray) -> np.ndarray:
        """That of each row's document."""
        return np.array(self.digests, np.uint32)[self.rows.document[rows]]

    @cached_property
    def in_document(self) -> np.ndarray:
        """A number for each word in each document."""
        return numbered(self.rows.document, self.word.key)

    def _find_wraps(self) -> None:
        """A line end between two words that elsewhere stand side by side is only a wrap."""
        key, lines, spaces = self.word.key, *(np.flatnonzero(self.joint == kind) for kind in (Joint.LINE, Joint.SPACE))
        broken, whole = (key[rows - 1].astype(np.int64) << 32 | key[rows] for rows in (lines, spaces))
        self.joint[lines[np.isin(broken, whole)]] = Joint.WRAP

    def _scan(self, texts: list[Text]) -> tuple[np.ndarray, ...]:
        rows, small_words = scan(texts, self._numbers)
        self.strings += islice(self._numbers, len(self.strings), None)
        uses = np.bincount(small_words, minlength=len(self.strings))
        uses[: len(self._uses)] += self._uses
        self._uses = uses
        tongues = np.array([self._tongues[tongue] for _, tongue in texts], np.int16)[rows.document]
        document = rows.document + len(self.digests)
        self.digests += [zlib.crc32(text.encode(errors="replace")) for text, _ in texts]
        return document, *rows[1:], tongues, *self._ties(texts, rows, tongues)

    def _ties(self, texts: list[Text], rows: Rows, tongues: np.ndarray) -> tuple[np.ndarray, ...]:
        """The `joint`, `alias` and `listed` of each row. Few depend on more than the gap before it."""

        def places(chosen: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
            at = np.flatnonzero(chosen)
            return zip(*(x.tolist() for x in (at, rows.document[at], rows.end[at - 1], rows.start[at])), strict=True)

        follows = np.diff(rows.document, prepend=-1) == 0
        gaps, ids = self._described(rows.gap, tongues, _gap, np.int8)
        joints, broken, comma, listed = gaps.reshape(-1, 4)[ids].T * follows
        for row, number, end, start in places(joints * broken):
            joints[row] = over_line_end(texts[number][0], end, start, joints[row])
        for row, number, end, _ in places(comma):
            joints[row] = Joint.COMMA * inverts(texts[number][0], end, texts[number][1])
        cues, ids = self._described(rows.before, tongues, may_end_alias_cue, np.bool_)
        alias = cues[ids] & follows
        for row, number, end, start in places(alias):
            alias[row] = alias_after(texts[number][0], end, texts[number][1]) == start
        return joints, alias, listed > 0

    def _described(
        self, strings: np.ndarray, tongues: np.ndarray, describe: Callable[[str, Language], object], kind: DTypeLike
    ) -> tuple[np.ndarray, np.ndarray]:
        """A description of each distinct string in each language, and each row's place among them."""
        ids = np.empty(len(strings), np.int32)
        descriptions: list[object] = []
        for tongue, number in self._tongues.items():
            rows = tongues == number
            used = np.bincount(strings[rows], minlength=1) > 0
            ids[rows] = (len(descriptions) - 1 + used.cumsum())[strings[rows]]
            descriptions += [describe(self.strings[at], tongue) for at in np.flatnonzero(used).tolist()]
        return np.array(descriptions, kind), ids

    def _table(
        self, strings: np.ndarray, tongues: np.ndarray, kind: type[tuple], describe: Callable[..., tuple]
    ) -> Columns:
        keys: dict[str, int] = defaultdict(count().__next__)
        types = {int: np.int32, float: np.float32, bool: np.bool_}
        fields = [(name, types[each]) for name, each in kind.__annotations__.items()]
        return Columns(*self._described(strings, tongues, partial(describe, keys=keys), fields))

    def _word(self, text: str, tongue: Language, keys: dict[str, int]) -> Word:
        key, lower = fold(text), text.lower()
        census, cased = commonness(key), lower != text.upper()
        return Word(
            keys[key],
            keys[key[:_STEM]],
            keys[key[:-1]],
            int.from_bytes(key.encode()[:3].ljust(3)),
            len(text),
            text.islower(),
            len(text) > 1 and text.isupper(),
            not cased and is_unspaced(text),
            cased and len(text) == 1,
            key in tongue.abbreviations,
            lower in tongue.function_words,
            key in tongue.titles or key in tongue.modifiers,
            key in tongue.particles,
            len(text) > 1 and bool(generation_of(text, tongue)),
            lower in tongue.words("named_after"),
            tongue.is_given_name(key),
            tongue.may_be_given_name(key),
            log1p(1e5 * census.given),
            log1p(1e5 * census.surname),
            self._lower_case.get(lower, 0),
        )

    @staticmethod
    def _before(text: str, tongue: Language, keys: dict[str, int]) -> Neighbour:
        found = _LAST_WORD.search(text)
        if not found or (found[2] and fold(found[1]) not in tongue.abbreviations):
            mark = "\n" if "\n" in text else text[-1]
            article = text.lower() in tongue.articles
            return Neighbour(keys[mark], mark in '.?!:\n\t"([*>·—|', False, False, article, False)
        word = found[0].lower()
        thing = found[1][0].isupper() and word in tongue.words("named_before")
        return Neighbour(
            keys[word], False, found[1].isupper(), fold(word) in tongue.titles, word in tongue.articles, thing
        )

    @staticmethod
    def _after(text: str, tongue: Language, keys: dict[str, int]) -> Neighbour:
        if not (found := _FIRST_WORD.match(text)):
            return Neighbour(keys[text[0]], text[0] in ":\n\t", False, False, False, False)
        word = found[0].lower()
        cue, thing = word in tongue.words("speech_verbs"), word in tongue.words("named_after")
        return Neighbour(keys[word], False, found[0].isupper(), cue, word in tongue.clitics, thing)


@lru_cache(maxsize=1 << 16)
def _gap(gap: str, tongue: Language) -> tuple[int, bool, bool, bool]:
    """Its joint, and whether it holds a line end, is a comma, and parts the items of a list."""
    listed = gap.strip() in (",", ";", "/", "、") or gap.strip(", \n") in tongue.conjunctions
    return int(joint(gap, tongue)), "\n" in gap, gap == ", ", listed


def numbered(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct pair. `np.unique` would take twice the memory."""
    pairs = first.astype(np.int64) << 32 | second
    order, numbers = np.argsort(pairs), np.zeros(len(pairs), np.int32)
    pairs.sort()
    numbers[order[1:]] = np.cumsum(pairs[1:] != pairs[:-1], dtype=np.int32)
    return numbers


def _batches(texts: Iterable[Text]) -> Iterator[list[Text]]:
    batch, size = [], 0
    for text in texts:
        batch.append(text)
        if (size := size + len(text[0])) > _BATCH:
            yield batch
            batch, size = [], 0
    yield batch
