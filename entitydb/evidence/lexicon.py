"""The values that a corpus's aliases offer to the table, and the noise that leads from one value to another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from entitydb.evidence.rates import Rates, WordRates
from entitydb.evidence.readings import Reading, Words, key_of
from entitydb.model.default.corpus import ALIAS, NONE, READING, VALUE, VARIANT, Lexicon, lists_from
from entitydb.names.census import UNLISTED
from entitydb.names.parts import Name
from entitydb.names.variants import Pair, Variant, clippings, misspellings, nicknames
from entitydb.names.words import GENERATIONS, fold

# The weight of writing a variant for a given name, a middle name and a surname.
NOISE = {
    Variant.NICKNAME: (0.2, 0.05, 0.0),
    Variant.OTHER_NICKNAME: (0.01, 0.0, 0.0),
    Variant.MISSPELLING: (0.02, 0.02, 0.02),
    Variant.NEAR_NAME: (0.002, 0.001, 0.0005),
    Variant.CLIPPING: (0.05, 0.0, 0.01),
    Variant.PIECE: (0.1, 0.1, 0.2),
    Variant.FIRST_WORD: (0.1, 0.1, 0.2),
    Variant.SECOND_WORD: (0.0, 0.0, 0.02),
}
# A word is counted as a name because it occurs. That overrates one that looks like a slip for a better-known word.
_SLIP_DISCOUNT = 0.02
_SLIP_FAME = 3
_ACRONYM_LETTERS = 12
_LETTER_BITS, _PACKED_LETTERS = 7, 9
_GENERATION_NUMBERS = {generation: number for number, generation in enumerate(["", *sorted(GENERATIONS)])}


class Alias(NamedTuple):
    name: Name
    documents: int
    readings: list[Reading]
    nicknames: frozenset[str] = frozenset()
    in_capitals: bool = False


def build_lexicon(
    aliases: Sequence[Alias], rates: WordRates, apart: Sequence[tuple[int, int]], joined: set[int]
) -> Lexicon:
    """`apart` and `joined` come from corrections: pairs of aliases, and the aliases that carry a second name."""
    cells = _cell_values(aliases)
    numbers = {key: number for number, key in enumerate(cells)}
    documents = _word_documents(aliases)
    pairs = sorted(
        set(_variants(aliases, cells, documents, person=rates.person)), key=lambda pair: (*pair[:2], pair[2].value)
    )
    word_rates = _WordRatesInContext(aliases, rates, documents, pairs)

    values = np.array([_value(words, word_rates) for words in cells.values()], VALUE)
    weights: dict[tuple[int, int], Rates] = {}
    for written, meant, kind in pairs:
        if written in numbers and meant in numbers:
            pair = numbers[written], numbers[meant]
            weights[pair] = tuple(map(max, weights[pair], NOISE[kind])) if pair in weights else NOISE[kind]  # type: ignore[assignment]
    variants = np.array([(meant, weight) for (_, meant), weight in weights.items()], VARIANT)
    numbers[""] = NONE
    readings = [
        (form, role, [numbers[key_of(cell)] for cell in shown], prod(sum(word_rates.of((word,))) for word in junk))
        for alias in aliases
        for form, role, shown, junk in alias.readings
    ]
    records = np.zeros(len(aliases), ALIAS)
    records["hash"] = np.random.default_rng(0).integers(1, 1 << 63, len(aliases))
    records["generation"] = [_GENERATION_NUMBERS[alias.name.generation] for alias in aliases]
    records["constrained"][[*joined, *(alias for pair in apart for alias in pair)]] = True
    owners = np.repeat(np.arange(len(aliases)), [len(alias.readings) for alias in aliases])
    return Lexicon(
        values,
        lists_from(np.array([written for written, _ in weights], np.int64), variants, len(values)),
        records,
        lists_from(owners, np.array(readings, READING), len(aliases)),
        np.array(apart, np.int64).reshape(-1, 2),
    )


def _cell_values(aliases: Sequence[Alias]) -> dict[str, Words]:
    """The words of each value. Where "Anne-Lise" and "Anne Lise" both occur, it is one word."""
    cells: dict[str, Words] = {}
    for alias in aliases:
        for reading in alias.readings:
            for words in filter(None, reading.cells):
                known = cells.setdefault(key := key_of(words), words)
                if (len(words), -len(words[0].pieces)) < (len(known), -len(known[0].pieces)):
                    cells[key] = words
    return cells


def _word_documents(aliases: Sequence[Alias]) -> Counter[str]:
    documents: Counter[str] = Counter()
    for alias in aliases:
        for word in alias.name.words:
            documents[word.key] += alias.documents
    return documents


def _variants(
    aliases: Sequence[Alias], cells: dict[str, Words], documents: Counter[str], *, person: bool
) -> Iterator[Pair]:
    yield from misspellings(documents)
    for key, words in cells.items():
        if len(words) == 1:
            yield from ((piece, key, Variant.PIECE) for piece in words[0].pieces)
        elif len(words) == 2 and person:
            yield words[0].key, key, Variant.FIRST_WORD
            yield words[1].key, key, Variant.SECOND_WORD
    if person:
        yield from nicknames(documents)
        yield from clippings(documents)
    for alias in aliases:
        given = alias.name.words[0].key
        for nickname in alias.nicknames:
            yield from ((nickname, given, Variant.NICKNAME), (given, nickname, Variant.NICKNAME))


class _WordRatesInContext:
    """The rates of words, lowered for those that are more likely a slip or an acronym than a name."""

    def __init__(self, aliases: Sequence[Alias], rates: WordRates, documents: Counter[str], pairs: list[Pair]) -> None:
        self.rates = rates
        self._known: dict[str, Rates] = {}
        self._discounts: dict[str, float] = defaultdict(lambda: 1.0)
        for written, meant, kind in pairs:
            slip = (
                kind in (Variant.MISSPELLING, Variant.CLIPPING) and documents[meant] >= _SLIP_FAME * documents[written]
            )
            if slip and rates.at_large(written) == UNLISTED:
                self._discounts[written] = _SLIP_DISCOUNT
        self.acronyms = {
            key
            for alias in aliases
            if alias.in_capitals and len(alias.name.words) == 1 and 1 < len(key := alias.name.words[0].key) <= 6
            if not rates.in_full_name(key)
        }
        for key in self.acronyms:
            self._discounts[key] = _ACRONYM_LETTERS ** (1.0 - len(key))

    def of(self, words: Words) -> Rates:
        if len(words) > 1:
            (given, middle, surname), (more_given, more_middle, more_surname) = self.of(words[:1]), self.of(words[1:])
            # A long name's rate must not underflow.
            return max(given * more_given, 1e-60), max(middle * more_middle, 1e-60), max(surname * more_surname, 1e-60)
        key = words[0].key
        if key not in self._known:
            given, middle, surname = self.rates.of(words[0])
            discount = self._discounts[key]
            self._known[key] = given * discount, middle * discount, surname * discount
        return self._known[key]


def _value(words: Words, word_rates: _WordRatesInContext) -> tuple:
    letters = "".join(fold(word.text.rpartition(" ")[2])[:1] for word in words)[:_PACKED_LETTERS]
    is_initials = all(word.is_initial for word in words)
    key = key_of(words)
    spelling = _packed(letters) if is_initials else _packed(key) if key in word_rates.acronyms else 0
    female = word_rates.rates.at_large(words[0].key).female
    return word_rates.of(words), female, _packed(letters), _LETTER_BITS * len(letters), spelling, is_initials


def _packed(letters: str) -> int:
    packed = 0
    for letter in letters:
        packed = packed << _LETTER_BITS | ord(letter) % 127 + 1
    return packed
