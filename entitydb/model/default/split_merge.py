"""Metropolis-Hastings moves that split a row or merge two, by sequential allocation (Dahl 2003)."""

from math import exp, log

import numpy as np
from numpy.random import Generator

from entitydb.model.default.block_moves import Workspace, draw_item
from entitydb.model.default.corpus import NONE, Corpus, Guide
from entitydb.model.default.model import Model, log_own_name, log_row_name, log_seating_gain, row_aliases
from entitydb.model.default.naming import log_add
from entitydb.model.default.state import State, seat, unseat
from entitydb.model.draws import accept
from entitydb.model.jit import kernel
from entitydb.model.slots import next_free

# Half a row may lack the full name that holds it together, so the proposal doubts such a step and does not forbid it.
_LOG_DOUBT = -15.0


@kernel(inline=True, allocates=False)
def _attempt_rate(work: Workspace, size: int, smaller: int) -> float:
    """How often a move on `size` groups is tried. A merge counts the smaller row, and a split has `smaller` 1."""
    return min(1.0, work.routine_size * smaller / size)


@kernel(inline=True, allocates=False)
def _list_members(state: State, row: int, members: np.ndarray, size: int) -> int:
    group = state.rows[row].first_group
    while group != NONE:
        members[size] = group
        size, group = size + 1, state.seats[group].after
    return size


@kernel(allocates=False)
def _reseat(corpus: Corpus, model: Model, state: State, members: np.ndarray, sides: np.ndarray, split: bool) -> float:
    """Seat the members afresh, in one row or by their `sides`. Returns the log probability that they add."""
    for member in members:
        unseat(corpus, model.lexicon.aliases, state, member)
    left = right = np.int64(NONE)
    total = 0.0
    for at, member in enumerate(members):
        if split and sides[at]:
            row = right = next_free(state.row_slots) if right == NONE else right
        else:
            row = left = next_free(state.row_slots) if left == NONE else left
        total += log_seating_gain(corpus, model.parameters[0], state, member, row)
        seat(corpus, model.lexicon.aliases, state, member, row)
    total += log_own_name(model, state, left)
    return total + (log_own_name(model, state, right) if split else 0.0)


@kernel(inline=True, allocates=False)
def _log_appeal(corpus: Corpus, model: Model, state: State, work: Workspace, group: int, row: int) -> float:
    work.aliases[0] = corpus.groups[group].alias
    after = log_row_name(model, state, row, work.aliases[:1], np.int64(corpus.groups[group].lean))
    before = log_own_name(model, state, row)
    name_gain = _LOG_DOUBT if after == -np.inf else 0.0 if before == -np.inf else after - before
    return name_gain + log_seating_gain(corpus, model.parameters[0], state, group, row)


@kernel(allocates=False)
def _allocate(
    rng: Generator, corpus: Corpus, model: Model, state: State, work: Workspace,
    size: int, first: int, second: int, drawing: bool,
) -> float:  # fmt: skip
    """Deal the members out between the rows of `first` and `second`, and return the log probability of that deal.

    When `drawing`, their sides are written to `work.rows`. Otherwise they are read from it.
    """
    members, sides, aliases = work.members[:size], work.rows, model.lexicon.aliases
    for member in members:
        unseat(corpus, aliases, state, member)
    seat(corpus, aliases, state, first, next_free(state.row_slots))
    seat(corpus, aliases, state, second, next_free(state.row_slots))
    left, right = np.int64(state.seats[first].row), np.int64(state.seats[second].row)
    log_proposal = 0.0
    for at, member in enumerate(members):
        if member in (first, second):
            sides[at] = member == second
            continue
        log_left = _log_appeal(corpus, model, state, work, member, left)
        log_right = _log_appeal(corpus, model, state, work, member, right)
        log_total = log_add(log_left, log_right)
        if drawing:
            sides[at] = rng.random() < exp(log_right - log_total)
        log_proposal += (log_right if sides[at] else log_left) - log_total
        seat(corpus, aliases, state, member, right if sides[at] else left)
    return log_proposal


@kernel
def _sort(members: np.ndarray) -> None:
    members.sort()


@kernel(allocates=False)
def split_or_merge(
    rng: Generator, corpus: Corpus, model: Model, state: State, work: Workspace, first: int, second: int
) -> None:
    """Propose to part two groups that share a row, or to merge the rows of two that do not."""
    left, right = np.int64(state.seats[first].row), np.int64(state.seats[second].row)
    splitting = left == right
    size = state.rows[left].groups + (0 if splitting else state.rows[right].groups)
    smaller = 1 if splitting else min(state.rows[left].groups, state.rows[right].groups)
    if rng.random() >= _attempt_rate(work, size, smaller):
        return
    if not splitting:
        added = work.aliases[: row_aliases(state, right, work.aliases[:0], work.aliases)]
        if log_row_name(model, state, left, added, np.int64(0)) == -np.inf:
            return
        _list_members(state, right, work.members, state.rows[left].groups)
    _list_members(state, left, work.members, 0)
    members, sides = work.members[:size], work.rows
    _sort(members)
    for at, member in enumerate(members):
        sides[at] = state.seats[member].row == right
    log_proposal = _allocate(rng, corpus, model, state, work, size, first, second, splitting)
    smaller = min(state.rows[state.seats[first].row].groups, state.rows[state.seats[second].row].groups)
    log_proposal += log(_attempt_rate(work, size, 1) / _attempt_rate(work, size, smaller))
    log_split = _reseat(corpus, model, state, members, sides, np.bool_(True))
    log_split_ratio = log_split - _reseat(corpus, model, state, members, sides, np.bool_(False)) - log_proposal
    if accept(rng, log_split_ratio if splitting else -log_split_ratio) == splitting:
        _reseat(corpus, model, state, members, sides, np.bool_(True))


@kernel(allocates=False)
def split_and_merge(
    rng: Generator, corpus: Corpus, guide: Guide, model: Model, state: State, work: Workspace, aliases: np.ndarray
) -> None:
    """Try one pair for each of the aliases: a use of it, and a use of one of its kin."""
    for alias in aliases:
        first, second = draw_item(rng, guide.uses, alias), draw_item(rng, guide.uses, draw_item(rng, guide.kin, alias))
        if first != second:
            split_or_merge(rng, corpus, model, state, work, first, second)
