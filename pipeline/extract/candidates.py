"""The words of a corpus that could be part of a name, with what their spelling and their neighbours say."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import count
from math import log1p
from typing import NamedTuple

import numpy as np

from entitydb.characters import IDEOGRAPH, SYLLABLE, Lookup, kind_of
from entitydb.names.census import commonness
from entitydb.names.language import Language
from entitydb.names.parts import generation_of
from entitydb.names.spans import Joint, alias_after, inverts, joint, may_end_alias_cue, over_line_end
from entitydb.names.words import fold
from pipeline.extract.scanning import Rows, Strings, Text, scan
from pipeline.parallel import batches

_LAST_WORD = re.compile(r"(\w+)(\.?)\Z")
_FIRST_WORD = re.compile(r"'?\w+")
_STEM = 5  # letters
_BATCH = 2**17  # characters that are scanned at once: their arrays stay in the processor's cache
_JOINT, _BROKEN, _COMMA, _LISTED, _SEEN = 15, 16, 32, 64, 128  # the bits that describe a gap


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
    modifier: bool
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

    def __init__(self, table: dict[str, np.ndarray], strings: np.ndarray) -> None:
        self.table, self._strings = table, strings

    def __getattr__(self, field: str) -> np.ndarray:
        if field.startswith("_"):
            raise AttributeError(field)
        return self.table[field].take(self._strings)


class Candidates:
    """Each array has an entry for each of the `rows`, whose numbers index `strings`.

    `joint` ties a row to the one before, `alias` says that a cue such as "née" stands between them, and `listed` that a
    comma or a conjunction does.
    """

    def __init__(self, texts: Iterable[Text]) -> None:
        self.digests: list[int] = []
        self._lower_case: Counter[str] = Counter()
        *rows, joint, alias, listed = self._scan(texts)
        self.rows = Rows(*(np.frombuffer(column, np.int32) for column in rows))
        self.joint, self.alias, self.listed = map(np.frombuffer, (joint, alias, listed), (np.int8, bool, bool))
        self.word = self._table(self.rows.word, Word, self._word)
        self.before = self._table(self.rows.before, Neighbour, self._before)
        self.after = self._table(self.rows.after, Neighbour, self._after)
        after_abbreviation = np.roll(self.word.letter | self.word.abbreviation, 1)
        self.joint[(self.joint == Joint.STOP) & ~after_abbreviation] = Joint.NONE
        self._find_wraps()
        self._find_compound_titles()
        # Whether a capital may be there only to open a sentence.
        self.opens = self.before.boundary & (self.joint != Joint.STOP)
        # The log odds that the corpus writes a row's word in lower case, rather than with a capital of its own.
        capitals = np.bincount(self.word.key, ~(self.opens | self.word.small | self.word.shouted)).astype(np.float32)
        self.ordinary = np.log(
            (self.word.lower_case_uses + np.float32(0.5)) / (capitals[self.word.key] + 0.5), dtype="f"
        )
        del self._languages, self._lower_case

    def __len__(self) -> int:
        return len(self.joint)

    def keep(self, chosen: np.ndarray) -> None:
        """Forgets the rows that a mask leaves out."""
        follows = np.roll(chosen, 1)
        self.joint, self.alias, self.listed = self.joint * follows, self.alias & follows, self.listed & follows
        rows = np.flatnonzero(chosen)
        self.in_document = self.in_document[rows]
        self.rows, title = Rows(*(column[rows] for column in self.rows)), self.word.title[rows]
        for name in ("joint", "alias", "listed", "opens", "ordinary"):
            setattr(self, name, getattr(self, name)[rows])
        for side in ("word", "before", "after"):
            setattr(self, side, Columns(getattr(self, side).table, getattr(self.rows, side)))
        vars(self.word).update(title=title, key=self.word.key.astype(np.intp))  # most features group by the key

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

    def _find_compound_titles(self) -> None:
        """A modifier that is also a given name is a title only before a title and a name: "Lance Corporal Vennick"."""
        title, joined = self.word.title, np.roll(self.joint, -1) > 0
        vars(self.word)["title"] = title | (self.word.modifier & joined & np.roll(title & joined, -1))

    def _scan(self, texts: Iterable[Text]) -> list[bytearray]:
        """The columns of `rows`, then `joint`, `alias` and `listed`. As bytes they grow without being copied."""
        strings, uses = Strings(), np.zeros(0, np.int64)
        words, tongues = self.strings, self._languages = strings.texts, strings.languages
        gap_bits = Lookup(lambda at: _gap(words[at], tongues[at]))
        cue_bits = Lookup(lambda at: _SEEN | may_end_alias_cue(words[at], tongues[at]))
        columns = [bytearray() for _ in range(len(Rows._fields) + 3)]
        for batch in batches(texts, lambda text: len(text[0]), size=_BATCH):
            rows, gaps, small_words = scan(batch, strings)
            if len(uses) < len(words):
                uses = np.pad(uses, (0, len(words)))
            np.add.at(uses, small_words, 1)
            ties = _ties(batch, rows, gap_bits(gaps), cue_bits(rows.before) != _SEEN)
            for column, part in zip(columns, (rows.document + len(self.digests), *rows[1:], *ties), strict=True):
                column += part.tobytes()
            self.digests += [zlib.crc32(text.encode(errors="replace")) for text, _ in batch]
        for word, times in zip(words, uses.tolist(), strict=False):
            if times:
                self._lower_case[word] += times
        return columns

    def _table(self, strings: np.ndarray, kind: type[tuple], describe: Callable[..., tuple]) -> Columns:
        keys: dict[str, int] = defaultdict(count().__next__)
        types = {int: np.int32, float: np.float32, bool: np.bool_}
        fields = [(name, types[each]) for name, each in kind.__annotations__.items()]
        table, used = np.zeros(len(self.strings), fields), np.flatnonzero(np.bincount(strings))
        described = (describe(self.strings[at], self._languages[at], keys) for at in used.tolist())
        table[used] = np.fromiter(described, table.dtype, len(used))
        return Columns({name: table[name].copy() for name, _ in fields}, strings)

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
            not cased and kind_of(text[0]) in (IDEOGRAPH, SYLLABLE),
            cased and len(text) == 1,
            key in tongue.abbreviations,
            lower in tongue.function_words,
            key in tongue.titles or (key in tongue.modifiers and not tongue.is_given_name(key)),
            key in tongue.modifiers,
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


def _gap(gap: str, tongue: Language) -> int:
    """Its joint, and whether it holds a line end, is a comma, and parts the items of a list."""
    listed = gap.strip() in (",", ";", "/", "、") or gap.strip(", \n") in tongue.conjunctions
    return _SEEN | joint(gap, tongue) | _BROKEN * ("\n" in gap) | _COMMA * (gap == ", ") | _LISTED * listed


def _ties(texts: list[Text], rows: Rows, gaps: np.ndarray, after_cue: np.ndarray) -> tuple[np.ndarray, ...]:
    """The `joint`, `alias` and `listed` of each row. Few depend on more than the gap before it."""

    def places(chosen: np.ndarray) -> Iterator[tuple[int, int, int, int]]:
        at = np.flatnonzero(chosen)
        return zip(*(x.tolist() for x in (at, rows.document[at], rows.end[at - 1], rows.start[at])), strict=True)

    follows = np.diff(rows.document, prepend=-1) == 0
    gaps, alias = gaps * follows, after_cue & follows
    joints = gaps & _JOINT
    for row, number, end, start in places((joints > 0) & (gaps & _BROKEN > 0)):
        joints[row] = over_line_end(texts[number][0], end, start, joints[row])
    for row, number, end, _ in places(gaps & _COMMA):
        joints[row] = Joint.COMMA * inverts(texts[number][0], end, texts[number][1])
    for row, number, end, start in places(alias):
        alias[row] = alias_after(texts[number][0], end, texts[number][1]) == start
    return joints, alias, gaps & _LISTED > 0


def numbered(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A number from 0 for each distinct pair. `np.unique` would take twice the memory."""
    pairs = first.astype(np.int64) << 32 | second
    order, numbers = np.argsort(pairs), np.zeros(len(pairs), np.int32)
    pairs.sort()
    numbers[order[1:]] = np.cumsum(pairs[1:] != pairs[:-1], dtype=np.int32)
    return numbers
