"""Section 4.1: the moves that give a mention a row and columns."""

from math import exp, sqrt

import numpy as np
from numpy.random import Generator

from entitydb.model.jit import kernel
from entitydb.model.paper.model import dependence, has_gap
from entitydb.model.paper.options import Options, list_options, weigh_readings
from entitydb.model.paper.place_draws import (
    NO_READING,
    draw_beyond_readings,
    draw_column,
    draw_from_all_rows,
    draw_reading,
)
from entitydb.model.paper.seating import Priors, seat, seat_token, unseat, unseat_token
from entitydb.model.paper.state import NEW, State, next_free


@kernel(inline=True, allocates=False)
def update_mentions(state: State, priors: Priors, options: Options, rng: Generator, mention: int, epoch: int) -> int:
    """Update each mention of one name from this one on, until the table grows. Returns the next to update."""
    words = state.text.words[state.text.first_token[mention] : state.text.first_token[mention + 1]]
    group, repeating, listed = state.text.group[mention], _repeats_a_word(words), False
    while _in_group(state, mention, group):
        row, columns = _place(state, mention, len(words))
        listed &= not unseat(state, priors, epoch, row, columns)
        plain = repeating or has_gap(state.rows, row, epoch)
        listed = not plain and (listed or list_options(state, priors, options, words))
        if not listed:
            _update_plainly(state, priors, options, rng, mention, epoch, words)
            return mention + 1
        weigh_readings(state, priors, options.readings, len(words))
        twin = True
        while twin:
            _redraw(state, priors, options, rng, mention, words)
            # To seat a mention and unseat its twin from the same cells would change no count.
            twin = _in_group(state, mention + 1, group) and _next_is_twin(state, mention, len(words))
            mention += 1
        row, columns = _place(state, mention - 1, len(words))
        if seat(state, priors, epoch, row, columns, words):
            break
    return mention


@kernel(inline=True, allocates=False)
def _redraw(state: State, priors: Priors, options: Options, rng: Generator, mention: int, words: np.ndarray) -> None:
    """Give an unseated mention of distinct words a new place. A reading of such words needs no correction."""
    readings, reading = options.readings, draw_reading(options, rng)
    if reading == NO_READING:
        row = draw_beyond_readings(state, priors, options, rng, words)
        _move_if_accepted(state, rng, mention, words, row, options.chosen)
        return
    state.places.row[mention], columns = readings.row[reading], _place(state, mention, len(words))[1]
    for token in range(len(words)):
        columns[token] = readings.columns[reading, token]


@kernel(allocates=False)
def _update_plainly(
    state: State, priors: Priors, options: Options, rng: Generator, mention: int, epoch: int, words: np.ndarray
) -> None:
    """Draw an unseated mention's row from all the rows, seat it, and draw each token's column in turn.

    The one mention that joins its row's past to its future cannot leave that row. And Equation 4 never proposes
    one new column for both uses of a word, so only the single draws reach those states.
    """
    if not has_gap(state.rows, state.places.row[mention], epoch):
        proposed = draw_from_all_rows(state, priors, options, rng, words)
        _move_if_accepted(state, rng, mention, words, proposed, options.chosen)
    row, columns = _place(state, mention, len(words))
    seat(state, priors, epoch, row, columns, words)
    for token, word in enumerate(words):
        unseat_token(state, priors, row, columns[token])
        column = draw_column(state.cells, state.columns, options.by_column, rng, row, word)
        columns[token] = _open_column(state, rng, NEW) if column == NEW else column
        seat_token(state, priors, row, columns[token], word)


@kernel(inline=True, allocates=False)
def _move_if_accepted(
    state: State, rng: Generator, mention: int, words: np.ndarray, proposed: int, chosen: np.ndarray
) -> None:
    """The Metropolis-Hastings correction of Equation 4."""
    row, columns = _place(state, mention, len(words))
    after = dependence(state.cells, state.columns, proposed, words, chosen)
    before = dependence(state.cells, state.columns, row, words, columns)
    if rng.random() * before < after:
        state.places.row[mention] = next_free(state.rows.slots) if proposed == NEW else proposed
        opened = NEW
        for token in range(len(words)):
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


@kernel(inline=True, allocates=False)
def _place(state: State, mention: int, tokens: int) -> tuple[int, np.ndarray]:
    """The mention's row, and a view of its columns."""
    start = state.text.first_token[mention]
    return state.places.row[mention], state.places.column[start : start + tokens]


@kernel(inline=True, allocates=False)
def _in_group(state: State, mention: int, group: int) -> bool:
    return mention < len(state.text.group) and state.text.group[mention] == group


@kernel(inline=True, allocates=False)
def _next_is_twin(state: State, mention: int, tokens: int) -> bool:
    start, columns = state.text.first_token[mention], state.places.column
    same = state.places.row[mention] == state.places.row[mention + 1]
    for token in range(start, start + tokens):
        same &= columns[token] == columns[token + tokens]
    return same
