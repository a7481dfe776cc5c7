"""Which row each group sits in, and the counts that follow from that."""

from typing import NamedTuple

import numpy as np

from entitydb.model.default.corpus import FULL, NONE, SHORT, Corpus
from entitydb.model.default.counts import add_count, count_of, empty_counts
from entitydb.model.jit import kernel
from entitydb.model.slots import Slots, free_slots, next_free, release, take

# A visit is a row's presence in one document. It is bare when no full alias introduces it there.
_ROW_FIELDS = ("first_group", "first_alias", "groups", "visits", "bare_visits", "lean")
_ROW = np.dtype([("hash", "u8"), *((name, "i4") for name in _ROW_FIELDS)])
_SEAT = np.dtype([("row", "i4"), ("before", "i4"), ("after", "i4")])
_ALIAS_NODE = np.dtype([("alias", "i4"), ("after", "i4")])


class State(NamedTuple):
    """Each row heads a linked list of its groups in `seats`, and of its distinct aliases in `nodes`.

    `visitors[d]` counts the rows in document d, and its last entry all visits. `counts` holds, for each row,
    the uses of each trait, the draws from each urn, and the full and short groups in each document.
    """

    seats: np.ndarray
    rows: np.ndarray
    row_slots: Slots
    nodes: np.ndarray
    node_slots: Slots
    visitors: np.ndarray
    counts: np.ndarray


def empty_state(corpus: Corpus) -> State:
    groups = corpus.groups
    capacity = len(groups) + 2
    seats, rows = np.zeros(len(groups), _SEAT), np.zeros(capacity, _ROW)
    seats["row"] = rows["first_group"] = rows["first_alias"] = NONE
    draws = sum(int(np.count_nonzero(groups[trait] != NONE)) for trait in ("alias", "title", "story", "epoch"))
    visitors = np.zeros(groups["document"].max(initial=0) + 2, np.int64)
    nodes = np.zeros(capacity, _ALIAS_NODE)
    counts = empty_counts(2 * draws + len(groups))
    return State(seats, rows, free_slots(capacity), nodes, free_slots(capacity), visitors, counts)


@kernel(inline=True, allocates=False)
def trait_key(trait: int) -> int:
    return 4 * trait + 2


@kernel(inline=True, allocates=False)
def urn_key(urn: int) -> int:
    return 4 * urn + 3


@kernel(inline=True, allocates=False)
def visit_key(document: int, kind: int) -> int:
    return 4 * document + kind


@kernel(inline=True, allocates=False)
def visit_size(counts: np.ndarray, row: int, document: int) -> tuple[int, int]:
    """The row's full groups and short groups in the document."""
    return count_of(counts, row, visit_key(document, FULL)), count_of(counts, row, visit_key(document, SHORT))


@kernel(allocates=False)
def seat(corpus: Corpus, aliases: np.ndarray, state: State, group: int, row: int) -> None:
    """Put an unseated group in a row, which may be a free one."""
    place, record = state.seats[group], state.rows[row]
    place.row, place.before, place.after = row, NONE, record.first_group
    if record.groups:
        state.seats[record.first_group].before = group
    else:
        take(state.row_slots, row)
    record.first_group = group
    _recount(corpus, aliases, state, group, row, np.int64(1))


@kernel(allocates=False)
def unseat(corpus: Corpus, aliases: np.ndarray, state: State, group: int) -> None:
    place = state.seats[group]
    row = np.int64(place.row)
    if place.before == NONE:
        state.rows[row].first_group = place.after
    else:
        state.seats[place.before].after = place.after
    if place.after != NONE:
        state.seats[place.after].before = place.before
    place.row = NONE
    _recount(corpus, aliases, state, group, row, np.int64(-1))
    if not state.rows[row].groups:
        release(state.row_slots, row)


@kernel
def seat_all(corpus: Corpus, aliases: np.ndarray, state: State, rows: np.ndarray) -> None:
    """Seat each group in its entry of `rows`, but for those with NONE."""
    for group in range(len(rows)):
        if rows[group] != NONE:
            seat(corpus, aliases, state, group, rows[group])


@kernel(allocates=False)
def _recount(corpus: Corpus, aliases: np.ndarray, state: State, group: int, row: int, step: int) -> None:
    observed, record, counts = corpus.groups[group], state.rows[row], state.counts
    record.groups += step
    record.lean += step * observed.lean
    if _count_trait(corpus.traits, counts, row, observed.alias, step) == (step > 0):
        _list_alias(aliases, state, row, observed.alias, step)
    _count_trait(corpus.traits, counts, row, observed.title, step)
    _count_trait(corpus.traits, counts, row, observed.story, step)

    kind = corpus.traits[observed.alias].kind
    if add_count(counts, row, visit_key(observed.document, kind), step) != (step > 0):
        return
    if not count_of(counts, row, visit_key(observed.document, FULL + SHORT - kind)):
        record.visits += step
        record.bare_visits += step * (kind == SHORT)
        state.visitors[observed.document] += step
        state.visitors[-1] += step
        _count_trait(corpus.traits, counts, row, observed.epoch, step)
    elif kind == FULL:
        record.bare_visits -= step


@kernel(inline=True, allocates=False)
def _count_trait(traits: np.ndarray, counts: np.ndarray, row: int, trait: int, step: int) -> int:
    if trait == NONE:
        return 0
    add_count(counts, row, urn_key(traits[trait].urn), step)
    return add_count(counts, row, trait_key(trait), step)


@kernel(inline=True, allocates=False)
def _list_alias(aliases: np.ndarray, state: State, row: int, alias: int, step: int) -> None:
    record, nodes = state.rows[row], state.nodes
    record.hash ^= aliases[alias].hash
    if step > 0:
        node = next_free(state.node_slots)
        take(state.node_slots, node)
        nodes[node].alias, nodes[node].after = alias, record.first_alias
        record.first_alias = node
        return
    # The head's alias takes the place of the one that leaves, so that only the head is ever unlinked.
    head = node = record.first_alias
    while nodes[node].alias != alias:
        node = nodes[node].after
    nodes[node].alias = nodes[head].alias
    record.first_alias = nodes[head].after
    release(state.node_slots, head)
