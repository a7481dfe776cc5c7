"""Whole-table readings of a state: its probability, its rows' labels, and how each row's aliases are read."""

import numpy as np

from entitydb.model.default.corpus import NONE, Corpus
from entitydb.model.default.model import Model, log_own_name, log_row_name, log_seating_gain, row_aliases
from entitydb.model.default.naming import log_naming, reading_weight
from entitydb.model.default.state import State, seat, unseat
from entitydb.model.jit import kernel
from entitydb.model.slots import next_free


def founders(state: State) -> np.ndarray:
    """For each group, the first group of its row. Unlike a row's number, that means the same in every sample."""
    rows = state.seats["row"]
    first = np.empty(len(state.rows), np.int32)
    first[rows[::-1]] = np.arange(len(rows), dtype=np.int32)[::-1]
    return first[rows]


@kernel(allocates=False)
def log_joint(corpus: Corpus, model: Model, state: State, rows: np.ndarray) -> float:
    """The log probability, up to a constant, of the state whose `founders` are `rows`. The state ends as it began."""
    for group in range(len(rows)):
        unseat(corpus, model.lexicon.aliases, state, group)
    total = 0.0
    for group in range(len(rows)):
        row = next_free(state.row_slots) if rows[group] == group else np.int64(state.seats[rows[group]].row)
        total += log_seating_gain(corpus, model.parameters[0], state, group, row)
        seat(corpus, model.lexicon.aliases, state, group, row)
    for group in range(len(rows)):
        if rows[group] == group:
            total += log_own_name(model, state, np.int64(state.seats[group].row))
    return total


@kernel
def likeliest_readings(model: Model, state: State) -> np.ndarray:
    """A line of (row, alias, reading) for each alias of each row, under the row's likeliest cells."""
    found = np.empty((state.node_slots.taken[0], 3), np.int64)
    starts, readings = model.lexicon.readings
    size = 0
    for row in state.row_slots.order[: state.row_slots.taken[0]]:
        aliases = model.scratch[2, : row_aliases(state, row, model.scratch[0, :0], model.scratch[2])]
        _, _, cells = log_naming(model.lexicon, model.parameters[0], aliases, model.scratch)
        for alias in aliases:
            best, best_weight = starts[alias], 0.0
            for at in range(starts[alias], starts[alias + 1]):
                weight = reading_weight(model.lexicon, model.parameters[0], readings[at], cells)
                if weight > best_weight:
                    best, best_weight = at, weight
            found[size, 0], found[size, 1], found[size, 2] = row, alias, best
            size += 1
    return found


@kernel
def part_impossible_rows(corpus: Corpus, model: Model, state: State) -> None:
    """Where a row's aliases cannot be one name, move each group that breaks it to the first part that it fits."""
    alias = np.zeros(1, np.int64)
    broken = [
        (np.int64(state.seats[group].row), np.int64(group))
        for group in range(len(state.seats))
        if state.seats[group].row != NONE and log_own_name(model, state, np.int64(state.seats[group].row)) == -np.inf
    ]
    for _, group in broken:
        unseat(corpus, model.lexicon.aliases, state, group)
    parts = broken[:0]
    for source, group in broken:
        alias[0] = corpus.groups[group].alias
        target = np.int64(NONE)
        for origin, part in parts:
            if target == NONE and origin == source and log_row_name(model, state, part, alias, np.int64(0)) > -np.inf:
                target = part
        if target == NONE:
            target = next_free(state.row_slots)
            parts.append((source, target))
        seat(corpus, model.lexicon.aliases, state, group, target)
