"""Section 4.1: the moves that give a mention a row and columns."""

from math import exp, log, sqrt

import numpy as np
from numpy.random import Generator

from entitydb.model.draws import accept
from entitydb.model.jit import kernel
from entitydb.model.paper.model import dependence, has_gap
from entitydb.model.paper.options import Options, list_options
from entitydb.model.paper.place_draws import draw_column, draw_from_all_rows, draw_from_options
from entitydb.model.paper.seating import Priors, seat, seat_token, unseat, unseat_token
from entitydb.model.paper.state import NEW, State
from entitydb.model.slots import next_free


@kernel(inline=True, allocates=False)
def update_mentions(state: State, priors: Priors, options: Options, rng: Generator, mention: int, epoch: int) -> int:
    """Update each mention of one name from this one on, until the table grows. Returns the next to update."""
    text, places = state.text, state.places
    words = text.words[text.first_token[mention] : text.first_token[mention + 1]]
    group, repeating, listed = text.group[mention], _repeats_a_word(words), False
    while mention < len(text.group) and text.group[mention] == group:
        start = text.first_token[mention]
        row, columns = places.row[mention], places.column[start : start + len(words)]
        listed &= not unseat(state, priors, epoch, row, columns)
        # The one mention that joins its row's past to its future cannot leave that row.
        pinned = has_gap(state.rows, row, epoch)
        if not pinned:
            listed = listed or list_options(state, priors, options, words)
            if listed:
                proposed = draw_from_options(state, priors, options, rng, words)
            else:
                proposed = draw_from_all_rows(state, priors, options, rng, words)
            if _accepted(state, rng, words, row, columns, proposed, options.chosen):
                row = places.row[mention] = next_free(state.rows.slots) if proposed == NEW else proposed
                _take_columns(state, rng, columns, options.chosen)
        mention += 1
        changed = seat(state, priors, epoch, row, columns, words)
        # Equation 4 never proposes one new column for both uses of a word. Single draws reach those states.
        if pinned or repeating:
            update_columns(state, priors, options, rng, row, columns, words)
        if changed or pinned or repeating:
            break
    return mention


@kernel(allocates=False)
def update_columns(
    state: State, priors: Priors, options: Options, rng: Generator, row: int, columns: np.ndarray, words: np.ndarray
) -> None:
    """Section 4.1.2: draw the column of each of a seated mention's tokens in turn."""
    for token, word in enumerate(words):
        unseat_token(state, priors, row, columns[token])
        column = draw_column(state.cells, state.columns, options.by_column, rng, row, word)
        columns[token] = _open_column(state, rng, NEW) if column == NEW else column
        seat_token(state, priors, row, columns[token], word)


@kernel(inline=True, allocates=False)
def _accepted(
    state: State, rng: Generator, words: np.ndarray, row: int, columns: np.ndarray, proposed: int, chosen: np.ndarray
) -> bool:
    """The Metropolis-Hastings correction of Equation 4."""
    after = dependence(state.cells, state.columns, proposed, words, chosen)
    before = dependence(state.cells, state.columns, row, words, columns)
    return after >= before or accept(rng, log(after / before))


@kernel(inline=True, allocates=False)
def _take_columns(state: State, rng: Generator, columns: np.ndarray, chosen: np.ndarray) -> None:
    opened = NEW
    for token in range(len(columns)):
        columns[token] = chosen[token]
        if chosen[token] == NEW:
            columns[token] = opened = _open_column(state, rng, opened)


@kernel(inline=True, allocates=False)
def _open_column(state: State, rng: Generator, after: int) -> int:
    """The first unused column past `after`, with an α from the prior: one cell says nothing about it."""
    column = after + 1
    while state.columns.uses[column] > 0:
        column += 1
    state.columns.alpha[column] = exp(state.hyperprior[0] + sqrt(state.hyperprior[1]) * rng.standard_normal())
    return column


@kernel(inline=True, allocates=False)
def _repeats_a_word(words: np.ndarray) -> bool:
    for token in range(1, len(words)):
        for earlier in range(token):
            if words[earlier] == words[token]:
                return True
    return False
