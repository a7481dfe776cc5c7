"""One pass over a corpus, which lists the words that could be part of a name. It keeps no document."""

import re
import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, count, pairwise
from math import log1p
from typing import NamedTuple

import numpy as np

from entitydb.names.census import commonness
from entitydb.names.language import Language, language
from entitydb.names.parts import generation_of
from entitydb.names.spans import Joint, joint, runs_on, without_nicknames
from entitydb.names.words import CAPITAL, MARK, SMALL, fold

_UNSPACED = language().unspaced
_REST = rf"[^\W\d_{CAPITAL[1:-1]}{_UNSPACED}]"
# Any letter but a small one opens a word, so that "VennickThe" is two and a script without case has only candidates.
_WORD = re.compile(
    rf"([^\x00-@\[-\xbf{SMALL[1:-1]}](?<=[^\W\d])"
    rf"(?:(?<=[{_UNSPACED}])|(?:{SMALL}(?={CAPITAL}))?{CAPITAL}*{_REST}*(?:{MARK}+{CAPITAL}*{_REST}*)*))"
)
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]")
_INNER_CAPITAL = re.compile(rf" (?<=[\w,] ){CAPITAL}{SMALL}")
_SMALL_PARAGRAPH = re.compile(rf"\n(?<=[.?!\n]\n) *({SMALL}[^\n]*)")
_ADDRESS = re.compile(r"[:.@#](?:(?<=:)//\S+|(?<=www\.)\S+|(?<=[@#])\w+(?P<domain>[\w-]*\.\w\S*)?)")
_MAILBOX = re.compile(r"[\w.+-]*\Z")
_LAST_WORD = re.compile(r"(\w+)(\.?)\Z")
_FIRST_WORD = re.compile(r"'?\w+")
_LONGEST_JOINT, _LONGEST_NEIGHBOUR = 14, 20  # characters
_STEM = 5  # letters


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
    calendar: bool
    title: bool
    particle: bool
    generation: bool
    institution: bool
    given: bool
    given_anywhere: bool
    given_rate: float
    surname_rate: float
    lower_case_uses: int
    lower_case_stem: bool
    among_nouns: bool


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
    """The fields of a Word or a Neighbour, each as an array with an entry for every row."""

    def __init__(self, table: np.ndarray, ids: np.ndarray) -> None:
        self._table, self._ids = table, ids

    def __getattr__(self, field: str) -> np.ndarray:
        if field.startswith("_"):
            raise AttributeError(field)
        setattr(self, field, column := np.ascontiguousarray(self._table[field])[self._ids])
        return column


class Candidates:
    """Each array has a row for each word that is capitalised, or stands where capitals say nothing.

    Offsets run on through the normalised texts, and document `n` begins at `offsets[n]` and at row `first_rows[n]`.
    `joint` ties a row to the one before.
    """

    def __init__(self, texts: Iterable[tuple[str, Language]]) -> None:
        self._tokens: Counter[str] = Counter()
        self._lengths, self._joints = array("i"), array("b")
        self._ids = [array("i"), array("i"), array("i")]
        self._counters = [count(), count(), count()]
        self._spellings: dict[Language, list[dict[str, int]]] = {}
        self.offsets, self.first_rows = [0], [0]
        digests = array("I")
        for text, tongue in texts:
            digests.append(zlib.crc32(text.encode(errors="replace")))
            self.offsets.append(self.offsets[-1] + self._scan(text, tongue))
            self.first_rows.append(len(self._joints))
        self.document = np.repeat(np.arange(len(digests), dtype=np.int32), np.diff(self.first_rows))
        self.digest = np.array(digests)[self.document]
        self.start, self.end = np.cumsum(self._lengths, dtype=np.int64).reshape(-1, 2).T.copy()
        self.word = self._table(0, Word, self._word)
        self.before, self.after = self._table(1, Neighbour, self._before), self._table(2, Neighbour, self._after)
        self.joint = np.array(self._joints)
        after_abbreviation = np.roll(self.word.letter | self.word.abbreviation, 1)
        self.joint[(self.joint == Joint.STOP) & ~after_abbreviation] = Joint.NONE
        del self._tokens, self._lengths, self._joints, self._ids, self._spellings

    def __len__(self) -> int:
        return len(self.joint)

    @cached_property
    def opens(self) -> np.ndarray:
        """Whether a capital may be there only to open a sentence."""
        return self.before.boundary & (self.joint != Joint.STOP)

    @cached_property
    def ordinary(self) -> np.ndarray:
        """The log odds that the corpus writes a row's word in lower case, rather than with a capital of its own."""
        key = self.word.key
        capitals = np.bincount(key, ~(self.opens | self.word.small | self.word.shouted))
        return np.log((self.word.lower_case_uses + 0.5) / (capitals[key] + 0.5)).astype(np.float32)

    def _scan(self, text: str, tongue: Language) -> int:
        """Adds a text's rows, and returns its length up to the end of the last one."""
        cased = _INNER_CAPITAL.search(text)
        if cased or not (text.islower() or text.isupper()):
            self._tokens.update(text.split())
        plain = without_nicknames(_without_addresses(text), tongue)
        raised = _raised(plain, [line.span(1) for line in _SMALL_PARAGRAPH.finditer("\n\n" + plain)] if cased else None)
        pieces = _WORD.split(raised)
        lengths = list(map(len, pieces))
        if raised is not plain:
            pieces = [plain[start:end] for start, end in pairwise(accumulate(lengths, initial=0))]
        gaps, words = pieces[::2], pieces[1::2]
        joints = [_joint(gap, tongue) if len(gap) < _LONGEST_JOINT or "__" in gap[:4] else 0 for gap in gaps[:-1]]
        joints[:1] = [0] * bool(words)
        if broken := [row for row, kind in enumerate(joints) if kind and "\n" in gaps[row]]:
            ends = list(accumulate(lengths))
            for row in broken:
                joints[row] *= runs_on(plain, ends[2 * row - 1], ends[2 * row])
        before = zip(gaps, ["\n", *words[:-1]][: len(words)], strict=False)
        after = zip(gaps[1:], [*words[1:], "\n"], strict=False)
        strings = (
            words,
            [gap[-_LONGEST_NEIGHBOUR:].rstrip(" ").rpartition(" ")[2] or word for gap, word in before],
            [gap[:_LONGEST_NEIGHBOUR].lstrip(" ").partition(" ")[0] or word for gap, word in after],
        )
        if tongue not in self._spellings:
            self._spellings[tongue] = [defaultdict(counter.__next__) for counter in self._counters]
        for ids, numbers, found in zip(self._ids, self._spellings[tongue], strings, strict=True):
            ids.extend(map(numbers.__getitem__, found))
        self._joints.extend(joints)
        self._lengths.extend(lengths[:-1])
        return len(text) - lengths[-1]

    def _table(self, side: int, kind: type[Word] | type[Neighbour], describe: Callable[..., tuple]) -> Columns:
        """Describes each distinct string once, and gives each row its string's description."""
        keys: dict[str, int] = defaultdict(count().__next__)
        types = {int: np.int32, float: np.float32, bool: np.bool_}
        table = np.zeros(next(self._counters[side]), [(name, types[t]) for name, t in kind.__annotations__.items()])
        for tongue, spellings in self._spellings.items():
            table[list(spellings[side].values())] = [describe(text, tongue, keys) for text in spellings[side]]
        return Columns(table, np.array(self._ids[side], dtype=np.int32))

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
            not cased and bool(_IS_UNSPACED.match(text)),
            cased and len(text) == 1,
            key in tongue.abbreviations,
            lower in tongue.function_words,
            lower in tongue.words("calendar"),
            key in tongue.titles or key in tongue.modifiers,
            key in tongue.particles,
            len(text) > 1 and bool(generation_of(text, tongue)),
            lower in tongue.words("named_after"),
            tongue.is_given_name(key),
            tongue.may_be_given_name(key),
            log1p(1e5 * census.given),
            log1p(1e5 * census.surname),
            self._tokens.get(lower, 0),
            len(lower) > 4 and any(lower[:length] in self._tokens for length in (-1, -2)),
            tongue.capitals == "nouns",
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


_joint = lru_cache(maxsize=1 << 16)(joint)


def _without_addresses(text: str) -> str:
    """Web and mail addresses, hashtags and handles are blanked out."""
    if not any(mark in text for mark in ("://", "www.", "@", "#")):
        return text
    return _replaced(text, ((start, "=" * (end - start)) for start, end in _addresses(text)))


def _addresses(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for found in _ADDRESS.finditer(text):
        mailbox = found["domain"] and _MAILBOX.search(text, max(end, found.start() - 64), found.start())
        yield mailbox.start() if mailbox else found.start(), (end := found.end())


def _raised(text: str, paragraphs: list[tuple[int, int]] | None) -> str:
    """Puts in capitals the paragraphs whose writer uses none, or the whole text. Offsets hold."""
    spans = [(0, len(text))] if paragraphs is None else [(start - 2, end - 2) for start, end in paragraphs]
    return _replaced(text, ((start, _upper(text[start:end])) for start, end in spans)) if spans else text


def _upper(text: str) -> str:
    upper = text.upper()
    return upper if len(upper) == len(text) else "".join(letter.upper()[0] for letter in text)


def _replaced(text: str, replacements: Iterable[tuple[int, str]]) -> str:
    pieces: list[str] = []
    position = 0
    for start, new in replacements:
        pieces += text[position:start], new
        position = start + len(new)
    return "".join([*pieces, text[position:]])
