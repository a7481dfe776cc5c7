"""What the referent model knows of a stretch of mentions of one kind, and of the candidates that are named in it.

A candidate is the names of one chain that end in one word. Nothing depends on who is named.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg import solve_triangular

from pipeline.track.linking.model import Links
from pipeline.track.linking.profiles import DETERMINERS, FORMS, KINDS, NAME, NOUN, ROLES, TRAITS, Profiles

_CORE, _MARGIN = 300, 150  # mentions decided at once, and those read on each side, so that time is linear
_I, _YOU, _HE, _SHE = map(FORMS.index, ("i", "you", "he", "she"))
_FAR = 1000


class Stretch(NamedTuple):
    """`rows` numbers its mentions in the document. Other arrays are by mention, by candidate, or by both."""

    rows: np.ndarray
    decided: np.ndarray
    members: np.ndarray  # 1 where the mention is one of the candidate's names
    nearest: np.ndarray  # the candidate's last name before the mention, or else its first
    mentions: np.ndarray
    candidates: np.ndarray
    pairs: np.ndarray
    relations: np.ndarray  # for each relation, how much each mention listens to each other


def stretches(profiles: Profiles, links: Links, chains: np.ndarray, kinds: np.ndarray) -> Iterator[Stretch]:
    """Only the first mentions are read, if `kinds` is cut short."""
    for kind in np.unique(kinds):
        rows = np.flatnonzero(kinds == kind)
        for core in np.array_split(np.arange(len(rows)), max(1, (len(rows) - _MARGIN) // _CORE + 1)):
            read = rows[max(core[0] - _MARGIN, 0) : core[-1] + _MARGIN + 1]
            if (profiles["form"][read] == NAME).any():
                yield _Mentions(profiles, links, chains, read, kind).stretch(np.isin(read, rows[core]))


def _shares(weights: np.ndarray, *, spare: float = 1e-6) -> np.ndarray:
    return weights / (weights.sum(axis=1, keepdims=True) + np.float32(spare))


def _scaled(*probabilities: np.ndarray) -> list[np.ndarray]:
    """Each with its logarithm, which tells the unlikely from the impossible."""
    return [*probabilities, *(np.log(each + 1e-3) / 4 + 1 for each in probabilities)]


def _log(counts: np.ndarray) -> np.ndarray:
    return np.log1p(counts) / 3


def _one_hot(values: np.ndarray, size: int) -> np.ndarray:
    return values[:, None] == np.arange(size)


def together(chosen: np.ndarray) -> np.ndarray:
    """p(two mentions share a chain), where each picks an earlier one independently, with these probabilities."""
    shared = np.eye(len(chosen), dtype=np.float32)
    for row in range(1, len(chosen)):
        shared[row, :row] = shared[:row, row] = chosen[row, :row] @ shared[:row, :row]
    return shared


class _Mentions:
    def __init__(self, profiles: Profiles, links: Links, chains: np.ndarray, rows: np.ndarray, kind: int) -> None:
        self.profiles, self.links, self.rows, self.kind = profiles, links, rows, kind
        self.place = rows / len(chains)
        stated = _one_hot(self["trait"], len(TRAITS))[:, 1:]
        self.traits = np.where(stated.any(axis=1, keepdims=True), stated, links.traits[rows])
        self.chosen, self.linked = self._agreeing(self._square(links.chosen)), self._square(links.linked)
        self.shared = together(self.chosen)
        self.chained = chains[rows, None] == chains[rows]
        self.is_name = self["form"] == NAME
        keys = chains[rows] * len(profiles["strings"]) + self["head_word"]
        self.members = ((keys[:, None] == np.unique(keys[self.is_name])) & self.is_name[:, None]).astype(np.float32)
        self.of_candidate = _shares(self.members.T)
        self.chain_traits = _shares(self.shared) @ self.traits
        self.is_vocative = self["set_off"] & (self["form"] <= NOUN)
        self.is_narrator = (self["form"] == _I) & (self["turn"] == 0)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.profiles[name][self.rows]

    def _same(self, name: str) -> np.ndarray:
        return self[name][:, None] == self[name]

    def _square(self, probabilities: np.ndarray) -> np.ndarray:
        """From a column for each antecedent considered to one for each mention."""
        antecedents = self.links.candidates[self.rows]
        columns = self.rows.searchsorted(antecedents)
        inside = self.rows[columns] == antecedents
        square = np.zeros((len(self.rows),) * 2, np.float32)
        square[inside.nonzero()[0], columns[inside]] = probabilities[self.rows][inside]
        return square

    def _agreeing(self, chosen: np.ndarray) -> np.ndarray:
        """The choices, given that no "he" is a "she". The link model weighs a sex that is only guessed too lightly."""
        clashing = chosen * (self.traits[:, :2] @ self.traits[:, 1::-1].T) * np.float32(0.99)
        return (chosen - clashing) / (1 - clashing.sum(axis=1, keepdims=True))

    def stretch(self, decided: np.ndarray) -> Stretch:
        numbers = np.arange(len(self.rows))[:, None]
        named = np.where(self.members > 0, numbers, -1)
        before = np.maximum.accumulate(np.r_[np.full_like(named[:1], -1), named[:-1]])
        after = np.minimum.accumulate(np.where(named < 0, len(named), named)[::-1])[::-1]
        pairs = [*self._by_links(), *self._by_place(before, after), *self._by_wording()]
        features = [
            np.column_stack(self._of_mentions()),
            np.column_stack(self._of_candidates()),
            np.stack(pairs, axis=2),
            np.stack([each * (numbers != numbers.T) for each in self._relations()]),
        ]
        nearest = self.rows[np.where(before < 0, after, before)]
        return Stretch(self.rows, decided, self.members, nearest, *(each.astype(np.float32) for each in features))

    def _of_mentions(self) -> list[np.ndarray]:
        return [
            _one_hot(self["form"], len(FORMS)),
            _one_hot(self["role"], len(ROLES)),
            _one_hot(self["determiner"], len(DETERMINERS) + 1),
            _one_hot(np.full(len(self.rows), self.kind), len(KINDS)),
            *(self[name] > 0 for name in ("turn", "tagged", "speaks", "set_off", "refers", "reflexive")),
            self.is_narrator,
            self.traits,
            self.chain_traits,
            self.links.alone[self.rows],
            self.chosen.sum(axis=1),
            *map(_log, (self.shared.sum(axis=1), self.chained.sum(axis=1), self["last"] - self["first"])),
            *_scaled((self.shared * self.is_name).max(axis=1)),
            (self.chained & self.is_name).any(axis=1),
            _shares(self.shared) @ np.c_[self["form"] == NOUN, self.is_narrator],
            np.full(len(self.rows), _log(self.members.shape[1])),
        ]

    def _of_candidates(self) -> list[np.ndarray]:
        counts, is_quoted = self.members.sum(axis=0), self["turn"] > 0
        is_third = np.isin(self["form"], (_HE, _SHE))
        flags = [
            *(is_quoted, self.is_vocative, self.is_vocative & is_quoted, self["role"] == 0, self["speaks"] > 0),
            *(self["title"] > 0, self["core_words"][:, 1] > 0, self["self_introduced"], self["own_line"]),
            *(self["own_line"] & (self.place > 0.9), self.place < 0.03),
        ]
        sizes = self.shared @ np.c_[np.ones(len(is_third)), is_third, self.is_narrator, self["form"] == _YOU]
        return [
            _log(counts),
            counts / counts.max(),
            counts / counts.sum(),
            self.of_candidate @ np.column_stack([*flags, self.chain_traits, _log(sizes)]),
            self.members.T @ np.column_stack(flags[-4:]) > 0,
        ]

    def _by_links(self) -> list[np.ndarray]:
        """How the link model ties each mention to each candidate: directly, by walks, and in its chains."""
        members, unnamed, identity = self.members, ~self.is_name[:, None], np.eye(len(self.rows), dtype=np.float32)
        in_chain = _shares(self.chosen * self.chained)
        backward = [
            solve_triangular(identity - steps * unnamed, members, lower=True) for steps in (self.chosen, in_chain)
        ]
        either_way = np.linalg.solve(identity - _shares(self.chosen + self.chosen.T, spare=0.02) * unnamed, members)
        names = np.flatnonzero(self.is_name)[np.argsort(members[self.is_name].argmax(axis=1))]
        firsts = np.r_[0, members.sum(axis=0).cumsum()[:-1]].astype(int)
        best = [
            np.maximum.reduceat(each[:, names], firsts, axis=1) for each in (self.shared, self.linked + self.linked.T)
        ]
        pooled = _shares(self.shared) @ best[1]
        return [
            *_scaled(*backward, either_way.clip(0), *best, pooled, self.chosen @ members, self.chosen.T @ members),
            *(_shares(each, spare=0.01) for each in (backward[0], either_way, best[0], pooled)),
            _shares(self.chained @ members),
        ]

    def _by_place(self, before: np.ndarray, after: np.ndarray) -> list[np.ndarray]:
        """Agreement, and how far away the candidate is named, also beside the others who agree."""
        agrees = self.chain_traits @ (self.of_candidate @ self.chain_traits).T
        features = [*_scaled(agrees, self.traits @ (self.of_candidate @ self.traits).T)]
        features += [_shares(agrees**2 * self.members.sum(axis=0), spare=0.1)]
        for nearest in (before, after):
            exists = (nearest >= 0) & (nearest < len(self.rows))
            gaps = {
                name: np.where(exists, abs(self[name].take(nearest, mode="clip") - self[name][:, None]), _FAR)
                for name in ("head", "sentence", "paragraph")
            }
            features += [exists, *(_log(gap.clip(max=_FAR)) for gap in gaps.values()), gaps["head"] < 5]
            features.append(_shares(exists * agrees**2 / (5.0 + gaps["head"]), spare=1e-4))
        return features

    def _by_wording(self) -> list[np.ndarray]:
        is_noun = (self["form"] == NOUN)[:, None]
        is_title = (self["head_word"][:, None] == self["title"]) & (self["title"] > 0)
        governs = self["governor"][:, None] == self["head"]
        holds = (self["first"][:, None] <= self["first"]) & (self["last"][:, None] >= self["last"])
        ties = (is_title & is_noun, self._same("head_word"), governs, governs.T, self._same("governor"), holds, holds.T)
        return [tie @ self.members > 0 for tie in ties]

    def _relations(self) -> Iterator[np.ndarray]:
        """Whose referent bears on each mention's own."""
        others = ~np.eye(len(self.rows), dtype=bool)
        steps = np.arange(len(self.rows))[:, None] - np.arange(len(self.rows))
        is_spoken_of = (self["turn"] == 0) & np.isin(self["form"], (NAME, _HE, _SHE))
        agrees = self.chain_traits @ self.chain_traits.T
        yield self.chosen
        yield _shares(self.chosen.T, spare=0.5)
        for weights in (self.shared, self.chained, self.linked + self.linked.T):
            yield _shares(weights * others, spare=0.3)
        yield _shares(self._same("head_word") * self._same("form") * others, spare=0.3)
        yield _shares(self.is_narrator[:, None] * self.is_narrator * others, spare=0.3)
        yield _shares(is_spoken_of * others * 1.0, spare=1)
        for side in (steps > 0, steps < 0):
            yield _shares(side * is_spoken_of * agrees**2 * 0.8 ** abs(steps), spare=0.05)
        yield _shares(self._same("governor") * others * 1.0)
        yield from self._speech(others)

    def _speech(self, others: np.ndarray) -> Iterator[np.ndarray]:
        """The speaker and the addressee of a mention's turn, and of the turns around it."""
        turn, form = self["turn"], self["form"]
        is_addressed = (form == _YOU) | self.is_vocative
        for voice in ((form == _I) & (self["tagged"] > 0), (form == _I) & (self["tagged"] == 0), form != _I):
            yield (self["speaker"][:, None] == self.rows) & voice[:, None]
        for turns in (self["speaks"] + turn * (form == _I) * (self["speaks"] == 0), turn * is_addressed):
            gaps = np.where((turn[:, None] > 0) & (turns > 0) & others, turn[:, None] - turns, _FAR)
            for ties in (gaps == 0, gaps == 1, gaps == -1, abs(gaps) == 2):
                yield _shares(ties * 1.0)
