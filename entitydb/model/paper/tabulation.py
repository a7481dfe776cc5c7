"""Turns a consensus into the Table that users get."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from entitydb.mention import Mention
from entitydb.model.paper.consensus import Consensus
from entitydb.model.paper.corpus import Corpus
from entitydb.names.language import Language, language
from entitydb.names.words import fold
from entitydb.table import Entity, Link, Table


def tabulate(
    mentions: Sequence[Mention],
    corpus: Corpus,
    agreed: Consensus,
    votes: csr_array,
    *,
    columns: tuple[str, ...],
) -> Table:
    """Link each group to its likeliest row. The rows that get a link are the entities, largest first."""
    ranked = _ranked_rows(agreed.votes)
    names: dict[int, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for group, size in Counter(group for group in corpus.groups if group is not None).items():
        names[ranked[group][0]][tuple(corpus.vocabulary[word] for word in corpus.names[group])] += size
    ids = {row: number for number, row in enumerate(sorted(names, key=lambda row: -names[row].total()), 1)}
    cells = {row: agreed.cells.get(row, {}) for row in ids}
    found = sorted({column for row in cells.values() for column in row if column > len(corpus.columns)})
    added = {column: f"column {number}" for number, column in enumerate(found, len(columns) + 1)}
    headings = dict(enumerate(corpus.columns, 1)) | added
    spoken = language(Counter(mention.language for mention in mentions).most_common(1)[0][0])
    entities = [
        Entity(
            ids[row],
            _shown_name(names[row], spoken),
            {headings[at]: corpus.vocabulary[word] for at, word in known.items()},
        )
        for row, known in cells.items()
    ]
    answers: dict[int | None, tuple[int | None, float, int | None, float]] = {None: (None, 1.0, None, 0.0)}
    probabilities = votes[np.arange(len(ranked)), [rows[0] for rows in ranked]].round(4).tolist()
    for group, (row, *others) in enumerate(ranked):
        second = next(((ids[o], round(float(votes[group, o]), 4)) for o in others if o in ids), (None, 0.0))
        answers[group] = ids[row], probabilities[group], *second
    links = [Link(mention, *answers[group]) for mention, group in zip(mentions, corpus.groups, strict=True)]
    return Table((*columns, *added.values()), entities, links, next_id=len(entities) + 1)


def _ranked_rows(votes: csr_array) -> list[list[int]]:
    """Each group's rows, likeliest first."""
    spans = [slice(*span) for span in pairwise(votes.indptr)]
    return [votes.indices[span][np.argsort(-votes.data[span], kind="stable")].tolist() for span in spans]


def _shown_name(names: Counter[tuple[str, ...]], spoken: Language) -> str:
    """The commonest name without its titles, and of more than one word if there is one."""
    bare: Counter[tuple[str, ...]] = Counter()
    titles = spoken.titles.keys() | spoken.modifiers
    for name, mentions in names.items():
        start = next((index for index, word in enumerate(name) if fold(word) not in titles), len(name) - 1)
        bare[name[start:]] += mentions
    return " ".join(max(bare, key=lambda name: (len(name) > 1, bare[name])))
