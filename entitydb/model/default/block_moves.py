"""Gibbs draws of the row of one group, or of a block of groups that share a row.

A draw is among a new row and the rows of some other groups, chosen without looking at the state. Those rows
do not depend on where the block sits, so a draw that is made only when the block's own row is among them is exact.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from entitydb.model.default.corpus import NONE, Corpus, Guide, Lists
from entitydb.model.default.model import Model, log_own_name, log_row_name, log_seating_gain
from entitydb.model.default.small_sets import add_distinct
from entitydb.model.default.state import State, seat, unseat
from entitydb.model.draws import draw_index, draw_log
from entitydb.model.jit import kernel
from entitydb.model.slots import next_free


class Workspace(NamedTuple):
    """A move's cost grows with its groups, so one with more than `routine_size` is tried only now and then."""

    members: np.ndarray
    aliases: np.ndarray
    rows: np.ndarray
    log_weights: np.ndarray
    routine_size: int = 20


def new_workspace(corpus: Corpus) -> Workspace:
    size = len(corpus.groups) + 2
    return Workspace(np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size))


@kernel(inline=True, allocates=False)
def draw_item(rng: Generator, lists: Lists, owner: int) -> int:
    start = lists.starts[owner]
    size = lists.starts[owner + 1] - start
    return lists.items[start + (draw_index(rng, size) if size > 1 else 0)]


@kernel(allocates=False)
def _nearby_rows(rng: Generator, corpus: Corpus, guide: Guide, state: State, group: int, rows: np.ndarray) -> int:
    """Fills `rows` with those of the group's ties and of one use of each kin alias. Returns their number."""
    size = 0
    starts, ties = corpus.ties
    for at in range(starts[group], starts[group + 1]):
        size = add_distinct(rows, size, state.seats[ties[at].group].row)
    alias = corpus.groups[group].alias
    starts, kin = guide.kin
    for at in range(starts[alias], starts[alias + 1]):
        row = state.seats[draw_item(rng, guide.uses, kin[at])].row
        if row == NONE:
            row = state.seats[guide.uses.items[guide.uses.starts[kin[at]]]].row
        size = add_distinct(rows, size, row)
    return size


@kernel(allocates=False)
def distinct_aliases(corpus: Corpus, members: np.ndarray, aliases: np.ndarray) -> tuple[int, int]:
    """Fills `aliases` with the members'. Returns their number, and the members' total lean."""
    size = lean = 0
    for member in members:
        size = add_distinct(aliases, size, corpus.groups[member].alias)
        lean += corpus.groups[member].lean
    return size, lean


@kernel(allocates=False)
def log_block_weight(
    corpus: Corpus, model: Model, state: State, members: np.ndarray, aliases: np.ndarray, lean: int, row: int
) -> float:
    """What seating the unseated members in a row would add to the log probability."""
    gain = log_row_name(model, state, row, aliases, lean)
    if gain == -np.inf:
        return gain
    gain -= log_own_name(model, state, row)
    last = len(members) - 1
    for at in range(last + 1):
        gain += log_seating_gain(corpus, model.parameters[0], state, members[at], row)
        if at < last:
            seat(corpus, model.lexicon.aliases, state, members[at], row)
    for at in range(last):
        unseat(corpus, model.lexicon.aliases, state, members[at])
    return gain


@kernel(allocates=False)
def _redraw(
    rng: Generator, corpus: Corpus, guide: Guide, model: Model, state: State, work: Workspace,
    group: int, size: int, block: np.ndarray,
) -> None:  # fmt: skip
    """Draw a row for the first `size` of `work.members`, which are all of `block` that share the row of `group`.

    A row with other groups of the block is no choice: the way back from it would move those too.
    """
    members, rows, source = work.members[:size], work.rows, np.int64(state.seats[group].row)
    for member in members if source != NONE else members[:0]:
        unseat(corpus, model.lexicon.aliases, state, member)
    choices = _nearby_rows(rng, corpus, guide, state, group, rows)
    for other in block:
        for at in range(choices):
            if rows[at] == state.seats[other].row:
                choices -= 1
                rows[at] = rows[choices]
                break
    target = source
    alone = source == NONE or not state.rows[source].groups
    if alone or (add_distinct(rows, choices, source) == choices and log_own_name(model, state, source) > -np.inf):
        rows[choices] = target = next_free(state.row_slots)
        if choices:
            alias_count, lean = distinct_aliases(corpus, members, work.aliases)
            aliases = work.aliases[:alias_count]
            for at in range(choices + 1):
                work.log_weights[at] = log_block_weight(corpus, model, state, members, aliases, lean, rows[at])
            target = rows[draw_log(rng, work.log_weights, choices + 1)]
    for member in members:
        seat(corpus, model.lexicon.aliases, state, member, target)


@kernel(allocates=False)
def move_groups(
    rng: Generator, corpus: Corpus, guide: Guide, model: Model, state: State, work: Workspace, groups: np.ndarray
) -> None:
    """Draw the row of each of the groups. One that has no row yet gets its first."""
    for group in groups:
        work.members[0] = group
        _redraw(rng, corpus, guide, model, state, work, group, np.int64(1), guide.blocks.items[:0])


@kernel(allocates=False)
def move_blocks(
    rng: Generator, corpus: Corpus, guide: Guide, model: Model, state: State, work: Workspace, blocks: np.ndarray
) -> None:
    """In each of the blocks, pick a group and move it with those of the block that share its row."""
    starts, items = guide.blocks
    for number in blocks:
        block = items[starts[number] : starts[number + 1]]
        # Within one document the first group has the fullest name, and so the fewest rows to try.
        in_one_document = corpus.groups[block[0]].document == corpus.groups[block[-1]].document
        group = block[0] if in_one_document else draw_item(rng, guide.blocks, number)
        size = np.int64(0)
        for other in block:
            work.members[size] = other
            size += state.seats[other].row == state.seats[group].row
        if size > 1 and rng.random() * size < work.routine_size:
            _redraw(rng, corpus, guide, model, state, work, group, size, block)
