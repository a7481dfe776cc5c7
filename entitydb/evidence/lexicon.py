"""The values that a corpus's aliases offer to the table, with their rates, variants and readings, as arrays."""

from collections.abc import Sequence
from math import log, prod

import numpy as np

from entitydb.evidence.aliases import Alias
from entitydb.evidence.noise import Variation
from entitydb.evidence.rates import Rates, WordRates
from entitydb.evidence.readings import Reading, Words, key_of
from entitydb.model.default.corpus import ALIAS, NONE, READING, VALUE, VARIANT, Form, Lexicon, lists_from
from entitydb.names.words import GENERATIONS, fold

# A word is counted as a name because it occurs. That overrates one that looks like a slip, or like an acronym.
_SLIP_DISCOUNT = 0.05
_ACRONYM_LETTERS = 12
# A row pays for an alias once, but these readings are so unusual that each document must count. Each has a
# weight for the first document and one for every further one.
# One stray "Corin Halvorne Vennick" must not let every bare "Halvorne" into a Vennick's row.
_SHOWING_MIDDLE, _MIDDLE_AS_NAME = (Form.MIDDLE, Form.GIVEN_MIDDLE, Form.MIDDLE_SURNAME), (1.0, 0.6)
# People are named after others, so "Corin Halvorne" is seldom short for "Corin Halvorne Vennick".
_LAST_WORD_NO_SURNAME, _NAMED_AFTER = (Form.GIVEN_MIDDLE, Form.LONG_GIVEN, Form.GIVEN_SURNAME_JUNK), (0.02, 0.2)
_GIVEN_NAME_AFTER_TITLE = (5e-4, 0.2)
# A son's name is his father's, however rare that is.
_INHERITED_RATE = 2e-5
_SMALLEST_RATE = 1e-60
_LETTER_BITS, _PACKED_LETTERS = 7, 9
_GENERATION_NUMBERS = {generation: number for number, generation in enumerate(["", *sorted(GENERATIONS)])}


def build_lexicon(
    aliases: Sequence[Alias], rates: WordRates, apart: Sequence[tuple[int, int]], joined: set[int]
) -> Lexicon:
    """`apart` and `joined` come from corrections: pairs of aliases, and the aliases that carry a second name."""
    cells = _cell_values(aliases)
    numbers = {key: number for number, key in enumerate(cells)} | {"": NONE}
    variation = Variation(aliases, cells, rates)
    values = _Values(aliases, rates, variation.slips)
    noise = sorted((numbers[written], numbers[meant], *noise) for (written, meant), noise in variation.noise.items())
    readings = [
        (reading.form, reading.role, [numbers[key_of(cell)] for cell in reading.cells], values.weight(reading, alias))
        for alias in aliases
        for reading in alias.readings
    ]
    records = np.zeros(len(aliases), ALIAS)
    records["hash"] = np.random.default_rng(0).integers(1, 1 << 63, len(aliases))
    records["generation"] = [_GENERATION_NUMBERS[alias.name.generation] for alias in aliases]
    plain = {alias.name.key for alias in aliases}
    for number, alias in enumerate(aliases):
        if alias.name.generation and len(alias.name.words) > 1 and (*alias.name.key[:-1], "") in plain:
            records["log_inherited"][number] = log(max(_INHERITED_RATE / values.name_rate(alias.readings[0]), 1))
    records["constrained"][[*joined, *(alias for pair in apart for alias in pair)]] = True
    owners = np.repeat(np.arange(len(aliases)), [len(alias.readings) for alias in aliases])
    written = np.array([line[0] for line in noise], np.int64)
    return Lexicon(
        np.array([values.record(key, words) for key, words in cells.items()], VALUE),
        lists_from(written, np.array([line[1:] for line in noise], VARIANT), len(cells)),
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
                known = cells.setdefault(key_of(words), words)
                if known is not words and (len(words), -len(words[0].pieces)) < (len(known), -len(known[0].pieces)):
                    cells[key_of(words)] = words
    return cells


class _Values:
    def __init__(self, aliases: Sequence[Alias], rates: WordRates, slips: set[str]) -> None:
        self._rates = rates
        self._known: dict[str, Rates] = {}
        lone = (alias.name.words[0].key for alias in aliases if alias.in_capitals and len(alias.name.words) == 1)
        self._acronyms = {key for key in lone if 1 < len(key) <= 6 and not rates.in_full_name(key)}
        self._discounts = dict.fromkeys(slips, _SLIP_DISCOUNT)
        self._discounts |= {key: _ACRONYM_LETTERS ** (1.0 - len(key)) for key in self._acronyms}

    def record(self, key: str, words: Words) -> tuple:
        letters = "".join([fold(word.text.rpartition(" ")[2])[:1] for word in words[:_PACKED_LETTERS]])
        is_initials = key.count(".") == len(words)
        initials = _packed(letters)
        spelling = initials if is_initials else _packed(key) if key in self._acronyms else 0
        female = self._rates.at_large(words[0].key).female
        return self._rate(words), female, initials, _LETTER_BITS * len(letters), spelling, is_initials

    def weight(self, reading: Reading, alias: Alias) -> float:
        weight = prod(sum(self._rate((word,))) for word in reading.junk)
        if not self._rates.person or len(alias.readings) == 1:
            return weight
        if reading.form == Form.GIVEN and alias.titled_as_surname:
            first, further = _GIVEN_NAME_AFTER_TITLE
        elif reading.form in _LAST_WORD_NO_SURNAME and not alias.name.words[-1].is_initial:
            first, further = _NAMED_AFTER
        else:
            first, further = _MIDDLE_AS_NAME if reading.form in _SHOWING_MIDDLE else (1.0, 1.0)
        return weight * first * further ** (alias.documents - 1)

    def name_rate(self, reading: Reading) -> float:
        return prod(self._rate(words)[column] for column, words in enumerate(reading.cells) if words)

    def _rate(self, words: Words) -> Rates:
        if len(words) > 1:
            first, rest = self._rate(words[:1]), self._rate(words[1:])
            given, middle, surname = (max(one * other, _SMALLEST_RATE) for one, other in zip(first, rest, strict=True))
            return given, middle, surname
        key = words[0].key
        if key not in self._known:
            given, middle, surname = self._rates.of(words[0])
            discount = self._discounts.get(key, 1.0)
            self._known[key] = given * discount, middle * discount, surname * discount
        return self._known[key]


def _packed(letters: str) -> int:
    packed = 0
    for letter in letters:
        packed = packed << _LETTER_BITS | ord(letter) % 127 + 1
    return packed
