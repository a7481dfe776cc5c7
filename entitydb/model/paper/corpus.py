"""Mentions and prototypes as arrays of word numbers, in the order of a sweep."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entitydb.mention import Mention
from entitydb.model.paper.state import EMPTY, Text
from entitydb.prototypes import Prototypes

Name = tuple[str, ...]


class Corpus(NamedTuple):
    """A group is the mentions of one name in one epoch, which the model cannot tell apart.

    Groups run by epoch, and then from the longest name. `names` has each group's words as written. `groups` has
    the group of each mention given, or None for one left out. `prototypes` has the word in each given cell,
    under the `columns` that hold any.
    """

    text: Text
    vocabulary: list[str]
    names: list[tuple[int, ...]]
    groups: list[int | None]
    prototypes: np.ndarray
    columns: list[str]
    lend_names: bool


def encode(mentions: Sequence[Mention], prototypes: Prototypes, *, temporal: bool) -> Corpus:
    names = [() if mention.pruned else tuple(mention.text.replace(",", " ").split()) for mention in mentions]
    keys = list(zip(_epochs(mentions, names) if temporal else [0] * len(names), names, strict=True))
    sizes = Counter(key for key in keys if key[1])
    order = sorted(sizes, key=lambda key: (key[0], -len(key[1]), -sizes[key], key[1]))
    rows = [row for row in prototypes.rows if any(row)]
    given = [column for column in range(len(prototypes.columns)) if any(row[column] for row in rows)]
    vocabulary = sorted({word for words in [*rows, *names] for word in words if word})
    numbers = {word: number for number, word in enumerate(vocabulary)}
    cells = [[numbers.get(row[column], EMPTY) for column in given] for row in rows]
    groups = {key: group for group, key in enumerate(order)}
    numbered = [tuple(numbers[word] for word in name) for _, name in order]
    return Corpus(
        text=_text(numbered, [epoch for epoch, _ in order], [sizes[key] for key in order]),
        vocabulary=vocabulary,
        names=numbered,
        groups=[groups.get(key) for key in keys],
        prototypes=np.array(cells, np.int32).reshape(len(rows), len(given)),
        columns=[prototypes.columns[column] for column in given],
        lend_names=prototypes.lend_names,
    )


def _epochs(mentions: Sequence[Mention], names: list[Name]) -> list[int]:
    """Number the epochs that hold a name, since no row outlives an empty one. Undated names follow the last."""
    held = sorted({m.epoch for m, name in zip(mentions, names, strict=True) if name and m.epoch is not None})
    numbers: dict[int | None, int] = {epoch: number for number, epoch in enumerate(held)}
    return [numbers.get(mention.epoch, len(held)) for mention in mentions]


def _text(names: list[tuple[int, ...]], epochs: list[int], sizes: list[int]) -> Text:
    """The model ignores word order, so each name leads with its rarest word: the one that fewest rows will hold."""
    spread = Counter(word for name in set(names) for word in name)
    names = [tuple(sorted(name, key=spread.__getitem__)) for name in names]
    group = np.repeat(np.arange(len(names), dtype=np.int32), sizes)
    lengths = np.array([len(name) for name in names], np.int64)[group]
    return Text(
        words=np.array([word for name, size in zip(names, sizes, strict=True) for word in name * size], np.int32),
        first_token=np.concatenate([[0], np.cumsum(lengths)]),
        group=group,
        first_mention=np.concatenate([[0], np.cumsum(np.bincount(np.array(epochs, np.int64)[group]))]),
    )
