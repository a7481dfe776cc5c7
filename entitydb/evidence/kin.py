"""Which aliases could be one person's, found through the values that they show."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from entitydb.model.default.corpus import NONE, REFERS, Form, Lexicon, Lists, lists_from

# A bare "Smith" with no clue is tried against this many of the commonest fitting aliases, which keeps a sweep linear.
MOST_KIN = 16
_NOTHING: frozenset[int] = frozenset()


class Kinship:
    """An alias offers keys, one for each shorter way to write it, and wants those of the names that it may shorten."""

    def __init__(self, lexicon: Lexicon) -> None:
        values = lexicon.values
        self._size = len(values) + 1
        self._initials, self._bits = values["initials"].tolist(), values["initials_bits"].tolist()
        self._spelling = values["spelling"].tolist()
        written_as = {self._spelling[value]: value for value in np.flatnonzero(values["is_initials"]).tolist()}
        self._as_initials = [written_as.get(initials, NONE) for initials in self._initials]
        weights, alone = lexicon.variants.items["weight"].T, lexicon.variants.items["alone"]
        self._meant = [_meanings(lexicon.variants, weight > 0) for weight in weights]
        self._meant_alone = [_meanings(lexicon.variants, weight * alone > 0) for weight in weights]
        starts, items = lexicon.readings
        readings = list(zip(items["form"].tolist(), items["role"].tolist(), items["cells"].tolist(), strict=True))
        by_alias = [readings[start:end] for start, end in pairwise(starts.tolist())]
        self._firsts_before: dict[int, set[int]] = defaultdict(set)
        self._lasts_after: dict[int, set[int]] = defaultdict(set)
        self.offers = [
            tuple({key for _, role, cells in own if role != REFERS for key in self._offers(*cells)}) for own in by_alias
        ]
        self.wants = [tuple({key for form, _, cells in own for key in self._wants(form, cells)}) for own in by_alias]

    def kin(self, full_aliases: int) -> Lists:
        """For each alias, itself and then the best-ranked aliases that it could share a row with."""
        offering: dict[int, list[int]] = defaultdict(list)
        for alias, keys in enumerate(self.offers):
            for key in keys:
                if len(offering[key]) <= MOST_KIN:
                    offering[key].append(alias)
        kin = [{other for key in keys for other in offering.get(key, ())} for keys in self.wants]
        for alias, others in enumerate(kin[:full_aliases]):
            for other in list(others):
                kin[other].add(alias)
        ranked = [[alias, *sorted(others - {alias})[:MOST_KIN]] for alias, others in enumerate(kin)]
        owners = np.repeat(np.arange(len(ranked)), [len(others) for others in ranked])
        return lists_from(owners, np.array([other for others in ranked for other in others]), len(ranked))

    def _pair(self, first: int, second: int) -> int:
        return (first + 1) * self._size + second

    def _offer_pair(self, first: int, last: int) -> int:
        self._firsts_before[last].add(first)
        self._lasts_after[first].add(last)
        return self._pair(first, last)

    def _offers(self, given: int, middle: int, surname: int) -> Iterator[int]:
        shown = [cell for cell in (given, middle, surname) if cell != NONE]
        yield from shown
        if len(shown) > 1:
            acronym = 0
            for cell in shown:
                acronym = acronym << self._bits[cell] | self._initials[cell]
            yield -acronym
            yield self._offer_pair(shown[0], shown[-1])
            yield from (self._offer_pair(*pair) for pair in pairwise(shown) if len(shown) > 2)
            if self._as_initials[shown[0]] != NONE:
                yield self._offer_pair(self._as_initials[shown[0]], shown[-1])

    def _wants(self, form: int, cells: list[int]) -> Iterator[int]:
        columns = [column for column, cell in enumerate(cells) if cell != NONE]
        first, last = cells[columns[0]], cells[columns[-1]]
        if form == Form.ACRONYM:
            yield from [-self._spelling[last]] if self._spelling[last] else ()
        elif len(columns) == 1:
            yield last
            yield from self._meant_alone[columns[0]].get(last, ())
        else:
            firsts, lasts = self._firsts_before.get(last, _NOTHING), self._lasts_after.get(first, _NOTHING)
            if first in firsts:
                yield self._pair(first, last)
            for meant in firsts & self._meant[columns[0]].get(first, _NOTHING):
                yield self._pair(meant, last)
            for meant in lasts & self._meant[columns[-1]].get(last, _NOTHING):
                yield self._pair(first, meant)


def _meanings(variants: Lists, usable: np.ndarray) -> dict[int, set[int]]:
    written = np.repeat(np.arange(len(variants.starts) - 1), np.diff(variants.starts))
    meanings = defaultdict(set)
    for value, meant in zip(written[usable].tolist(), variants.items["meant"][usable].tolist(), strict=True):
        meanings[value].add(meant)
    return meanings
