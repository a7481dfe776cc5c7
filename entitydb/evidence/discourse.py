"""Ties between the groups of one document, from the order in which it names people."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from entitydb.evidence.groups import Grouping
from entitydb.evidence.kin import MOST_KIN, Kinship

Tie = tuple[int, int, float]

# Log weights. A writer means one person by one name, with or without a title.
_SAME_ALIAS = 2.5
# A short name follows its full name, and most often the one that came last or came first.
_INTRODUCED, _SHORT_COMES_FIRST, _NEAREST, _FIRST_INTRODUCED = 0.7, -2.5, 1.5, 0.7
# Where one bearer of a surname is in every other story, the bare surname stays theirs beside a relative.
_OVERSHADOWED, _HOUSEHOLD_SHARE, _HOUSEHOLD_LEAD = -2.0, 0.1, 6
# A writer may drop a "Jr." after using it, but one that is added later marks somebody else.
_SUFFIX_ADDED, _SUFFIX_DROPPED, _SENIOR_DROPPED = -8.0, -1.0, -5.0
# A headline shortens names before the text has given them.
_HEADLINE_LENGTH = 120


def document_ties(grouping: Grouping, kinship: Kinship) -> list[Tie]:
    """A tie, lower group first, for each pair in a document that could be one person. It may weigh nothing."""
    weigher = _Weigher(grouping)
    documents = grouping.groups["document"]
    order = np.argsort(documents, kind="stable").tolist()
    bounds = np.r_[0, np.cumsum(np.bincount(documents))].tolist()
    ties: list[Tie] = []
    for start, end in pairwise(bounds):
        if end - start > 1:
            ties += weigher.weigh(sorted(_fitting_pairs(order[start:end], weigher.alias_of, kinship)))
    return ties


def _fitting_pairs(groups: list[int], alias_of: list[int], kinship: Kinship) -> set[tuple[int, int]]:
    offering = defaultdict(list)
    for group in groups:
        for key in kinship.offers[alias_of[group]]:
            offering[key].append(group)
    return {
        (min(group, other), max(group, other))
        for group in groups
        for key in offering.keys() & kinship.wants[alias_of[group]]
        for other in offering[key][: 2 * MOST_KIN]
        if other != group
    }


def _overshadowed(grouping: Grouping) -> set[tuple[int, str]]:
    """Each full alias, with its surname, that shares that surname with a far better known one."""
    fulls = grouping.aliases[: grouping.full_aliases]
    famous = [alias for alias in fulls if alias.documents >= _HOUSEHOLD_SHARE * len(grouping.doc_ids)]
    household = {alias.name.words[-1].key: alias for alias in reversed(famous)}
    return {
        (number, surname)
        for number, alias in enumerate(fulls)
        if (rival := household.get(surname := alias.name.words[-1].key))
        and rival.documents >= _HOUSEHOLD_LEAD * alias.documents
    }


class _Weigher:
    def __init__(self, grouping: Grouping) -> None:
        self.alias_of: list[int] = grouping.groups["alias"].tolist()
        self._names = [alias.name for alias in grouping.aliases]
        self._keys = [name.key for name in self._names]
        self._overshadowed = _overshadowed(grouping)
        self._full_aliases = grouping.full_aliases
        self._bounds, self._offsets = (part.tolist() for part in grouping.offsets)

    def weigh(self, pairs: list[tuple[int, int]]) -> Iterator[Tie]:
        introductions = defaultdict(list)
        for group, other in pairs:
            alias, other_alias = self.alias_of[group], self.alias_of[other]
            if self._keys[alias] == self._keys[other_alias]:
                yield group, other, _SAME_ALIAS
            elif other_alias < self._full_aliases:
                yield group, other, self._between_full_names(group, other)
            elif alias < self._full_aliases:
                introductions[other].append(group)
            else:
                yield group, other, 0.0
        for short, fulls in introductions.items():
            yield from ((full, short, weight) for full, weight in self._antecedents(short, fulls).items())

    def _starts(self, group: int) -> list[int]:
        return self._offsets[self._bounds[group] : self._bounds[group + 1]]

    def _between_full_names(self, *groups: int) -> float:
        (start, earlier), (_, later) = sorted((self._starts(group)[0], self.alias_of[group]) for group in groups)
        first, second = self._names[earlier].generation, self._names[later].generation
        if first == second:
            return 0.0
        if "sr" in (first, second):
            return _SENIOR_DROPPED if first or start < _HEADLINE_LENGTH else _SUFFIX_ADDED
        same_words = self._keys[earlier][:-1] == self._keys[later][:-1]
        return _SUFFIX_ADDED if second and same_words else _SUFFIX_DROPPED

    def _antecedents(self, short: int, fulls: list[int]) -> dict[int, float]:
        starts = self._starts(short)
        in_text = next((start for start in starts if start >= _HEADLINE_LENGTH), None)
        word = self._keys[self.alias_of[short]][0]
        weights = {
            full: _OVERSHADOWED if (self.alias_of[full], word) in self._overshadowed else _INTRODUCED for full in fulls
        }
        introduced = sorted((start, full) for full in fulls for start in self._starts(full))
        if in_text is not None and in_text < introduced[0][0]:
            weights[introduced[0][1]] += _SHORT_COMES_FIRST
        elif len(fulls) > 1:
            weights[introduced[0][1]] += _FIRST_INTRODUCED
        for start in starts if len(fulls) > 1 else ():
            if before := bisect_left(introduced, (start, 0)):
                weights[introduced[before - 1][1]] += _NEAREST / len(starts)
        return weights
