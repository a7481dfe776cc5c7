"""The tagger's answers and the corpus's counts, pooled over all that share a word, a name or a context.

Pooling is how a few questions settle many occurrences.
"""

import numpy as np

from entitydb.names.spans import Joint
from pipeline.extract.candidates import Candidates, numbered
from pipeline.extract.questions import Tagged

_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def total(group: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
    """For each member, the sum of its group's values, or its group's size."""
    group = group.astype(np.intp, copy=False)
    return np.bincount(group, values).astype(np.float32).take(group)


def mean(group: np.ndarray, values: np.ndarray, *, doubt: float = 0) -> np.ndarray:
    """For each member, the mean of its group's values and of `doubt` noughts."""
    return (np.bincount(group, values) / (np.bincount(group) + doubt).clip(1)).astype(np.float32).take(group)


def pooled(
    group: np.ndarray, values: np.ndarray, known: np.ndarray, *, prior: np.ndarray | float, strength: float = 0.05
) -> np.ndarray:
    """For each member, the mean of its group's known values, drawn toward a prior."""
    return (total(group, values * known) + strength * prior) / (total(group, known) + strength)


def log_odds(chance: np.ndarray | float) -> np.ndarray:
    return np.log((chance + 0.005) / (1.005 - chance), dtype=np.float32)


class Counts:
    """The chance of a person for each row's word: `guessed` by the screen, and `by_word` after the answers so far."""

    def __init__(self, candidates: Candidates, tagged: Tagged) -> None:
        self.candidates, self.tagged = candidates, tagged
        self.seen, word = tagged.reach > 0, candidates.word
        self.guessed = mean(word.key, tagged.guess)
        self.by_stem = pooled(word.stem, tagged.personal, self.seen, prior=self.guessed, strength=0.5)
        self.by_word = pooled(word.key, tagged.personal, self.seen, prior=self.by_stem)
        self.next_joint = np.roll(candidates.joint, -1)


class Names:
    """The rows, cut into possible names: each runs from `first` to `last`.

    Those with the same words share a `form`, but a capitalised word that follows counts too: "Vennick Prize".
    """

    def __init__(self, candidates: Candidates, joined: np.ndarray) -> None:
        self.first, key = np.flatnonzero(~joined).astype(np.int32), candidates.word.key
        self.size = np.diff(self.first, append=np.int32(len(joined)))
        self.last = self.first + self.size - 1
        self._of_row = np.repeat(np.arange(len(self.first), dtype=np.int32), self.size)
        after = (self.last + 1) % len(key)
        capital = ~(candidates.word.small | candidates.word.shouted | candidates.word.generation)[after]
        self.before_capital = (candidates.joint[after] == Joint.SPACE) & capital
        words = np.add.reduceat(_hashed(key, np.arange(len(key)) - self.first[self._of_row]), self.first)
        self.form = np.unique(words + _hashed(key[after], 255) * self.before_capital, return_inverse=True)[1]
        self.form_in_document = numbered(candidates.rows.document[self.first], self.form)

    def sum(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self._of_row, values)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return (self.sum(values) / self.size).astype(np.float32).clip(0, 1)


def _hashed(key: np.ndarray, place: np.ndarray | int) -> np.ndarray:
    mixed = (key.astype(np.int64) << 8 | place).astype(np.uint64) * _MULTIPLIER
    return (mixed ^ mixed >> np.uint64(29)) * _MULTIPLIER
