"""The paper's generative story told one draw at a time, and small states on which to hold the sampler to it.

A place is a row and a tuple of columns. Nothing here uses the sampler's counts.
"""

from collections import Counter, defaultdict
from itertools import pairwise, product
from math import log

import numpy as np

from entitydb.mention import Mention
from entitydb.model.paper.corpus import encode
from entitydb.model.paper.sampler import PaperSampler
from entitydb.model.paper.start import starting_state
from entitydb.model.paper.state import EMPTY, NEW
from entitydb.model.paper.storage import with_room
from entitydb.prototypes import Prototypes

ETA_ROW, ETA_COLUMN, ALPHA = 0.9, 0.6, 1.7
ONE_PROTOTYPE = Prototypes(("given", "surname"), (("Ann", "Lee"),))
NO_PROTOTYPES = Prototypes((), ())


def mentions_of(*epochs):
    return [Mention("d", 0, len(name), name, epoch=epoch) for epoch, names in enumerate(epochs) for name in names]


def sampler_for(epochs, prototypes):
    """With the hyperparameters above, a hyperprior that gives new columns the same α, and room to spare."""
    state = starting_state(encode(mentions_of(*epochs), prototypes, temporal=True))
    for tokens in (16, 32):
        state = with_room(state, tokens)
    state.rows.eta[0], state.columns.uses[NEW] = ETA_ROW, ETA_COLUMN
    state.columns.alpha[:], state.hyperprior[:] = ALPHA, (log(ALPHA), 0)
    return PaperSampler(state)


def places_of(state):
    columns = state.places.column.tolist()
    spans = pairwise(state.text.first_token.tolist())
    return [
        (row, tuple(columns[start:end])) for row, (start, end) in zip(state.places.row.tolist(), spans, strict=True)
    ]


def names_of(state):
    return [state.text.words[start:end].tolist() for start, end in pairwise(state.text.first_token)]


def given_cells(state):
    return {(row + 1, column + 1): word for (row, column), word in np.ndenumerate(state.prototypes) if word != EMPTY}


def joint(state, places):
    """P(rows, columns, known cells), with the state's text, prototypes and hyperparameters."""
    return _rows(state, places) * _columns(state, places) * _values(state, places)


def _seating(draws, customers, eta):
    probability = 1.0
    for table in draws:
        probability *= (customers[table] or eta) / (customers.total() + eta)
        customers[table] += 1
    return probability


def _rows(state, places):
    given = Counter(np.flatnonzero(state.rows.given).tolist())
    probability, previous, used = 1.0, Counter(), set(range(len(state.prototypes) + 1))
    for first, last in pairwise(state.text.first_mention):
        rows = [row for row, _ in places[first:last]]
        if any(row in used and not (given + previous)[row] for row in rows):
            return 0.0
        probability *= _seating(rows, given + previous, state.rows.eta[0])
        previous, used = Counter(rows), used | set(rows)
    return probability


def _columns(state, places):
    given = Counter(column for _, column in given_cells(state))
    return _seating([column for _, columns in places for column in columns], given, state.columns.uses[NEW])


def _values(state, places):
    table = given_cells(state)
    for (row, columns), name in zip(places, names_of(state), strict=True):
        for column, word in zip(columns, name, strict=True):
            if table.setdefault((row, column), word) != word:
                return 0.0
    probability, earlier, vocabulary = 1.0, defaultdict(list), len(state.columns.copies)
    for (_, column), word in table.items():
        alpha = state.columns.alpha[column]
        probability *= (earlier[column].count(word) + alpha / vocabulary) / (len(earlier[column]) + alpha)
        earlier[column].append(word)
    return probability


def canonical(state, places):
    """The same places, with the rows and columns beyond the prototypes numbered as they first appear."""
    rows, columns = ({number: number for number in range(1, size + 1)} for size in state.prototypes.shape)
    return tuple(
        (rows.setdefault(row, len(rows) + 1), tuple(columns.setdefault(column, len(columns) + 1) for column in taken))
        for row, taken in places
    )


def _labellings(length, given):
    found = [()]
    for _ in range(length):
        found = [(*labels, label) for labels in found for label in range(1, max((given, *labels)) + 2)]
    return found


def posterior(state):
    """Every canonical assignment that is possible, with its probability."""
    height, width = state.prototypes.shape
    weights = {}
    for rows, columns in product(_labellings(len(state.places.row), height), _labellings(len(state.text.words), width)):
        spans = pairwise(state.text.first_token)
        places = tuple((row, columns[start:end]) for row, (start, end) in zip(rows, spans, strict=True))
        weights[places] = joint(state, places)
    return normalised(weights)


def normalised(weights):
    total = sum(weights.values())
    return {outcome: weight / total for outcome, weight in weights.items() if weight}


def surprise(counts, probabilities):
    """Pearson's χ² over its degrees of freedom: near 1 for independent draws. Rare outcomes are pooled."""
    assert set(counts) <= set(probabilities)
    draws, cells = counts.total(), defaultdict(lambda: np.zeros(2))
    for outcome, probability in probabilities.items():
        cells[outcome if probability * draws >= 20 else None] += counts[outcome], probability * draws
    return sum((seen - expected) ** 2 / expected for seen, expected in cells.values()) / (len(cells) - 1)
