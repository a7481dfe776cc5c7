"""The joint probability, as the change that one more group brings. Nothing here draws.

A state's log probability is the sum of `log_seating_gain` over its groups, seated in any order,
and of `log_row_name` over its rows.
"""

from math import lgamma, log
from typing import NamedTuple

import numpy as np

from entitydb.model.default.corpus import FULL, LEAN_UNIT, NONE, Corpus, Lexicon, Record
from entitydb.model.default.counts import count_of
from entitydb.model.default.naming import log_add, log_naming
from entitydb.model.default.state import State, trait_key, urn_key, visit_size
from entitydb.model.jit import kernel

_MEMO = np.dtype([("hash", "u8"), ("log_man", "f8"), ("log_woman", "f8")])


class Model(NamedTuple):
    """`memo` remembers `log_naming` by a hash of the aliases, and must be zeroed when the parameters change."""

    lexicon: Lexicon
    parameters: np.ndarray
    memo: np.ndarray
    scratch: np.ndarray


def new_model(lexicon: Lexicon, parameters: np.ndarray) -> Model:
    memo = np.zeros(1 << (8 * len(lexicon.aliases)).bit_length(), _MEMO)
    return Model(lexicon, parameters, memo, np.zeros((3, len(lexicon.readings.items) + 2), np.int64))


@kernel(inline=True, allocates=False)
def _log_urn_gain(traits: np.ndarray, parameters: Record, counts: np.ndarray, row: int, trait: int) -> float:
    """A row repeats a trait with weight uses^w, or takes it up with weight β share, out of (draws + β)^w."""
    if trait == NONE:
        return 0.0
    observed = traits[trait]
    concentration, power = parameters.urn_concentration[observed.kind], parameters.urn_power[observed.kind]
    total = count_of(counts, row, urn_key(observed.urn)) + concentration
    uses = count_of(counts, row, trait_key(trait))
    return power * log(uses / total) if uses else log(concentration) + observed.log_share - power * log(total)


@kernel(allocates=False)
def _log_bare_visits(parameters: Record, introduced: int, bare: int) -> float:
    """The weight of a row's bare visits: each has ε (k + those before it), where k grows with its introductions.

    Fame thus has to be earned in full names, and a minor namesake cannot grow on a famous person's bare surname.
    """
    if not bare:
        return 0.0
    repeat, discount = parameters.bare_repeat, parameters.row_discount
    if not introduced:
        return (
            log(parameters.never_introduced) + (bare - 1) * log(repeat) + lgamma(bare - discount) - lgamma(1 - discount)
        )
    earned = parameters.bare_rate * (introduced - discount) ** parameters.bare_power / repeat
    return bare * log(repeat) + lgamma(earned + bare) - lgamma(earned)


@kernel(inline=True, allocates=False)
def _log_fame_gain(parameters: Record, record: Record, more_introduced: int, more_bare: int) -> float:
    """Introductions follow a Pitman-Yor process that counts documents."""
    introduced, bare = np.int64(record.visits - record.bare_visits), np.int64(record.bare_visits)
    gain = _log_bare_visits(parameters, introduced + more_introduced, bare + more_bare)
    gain -= _log_bare_visits(parameters, introduced, bare)
    return gain + (log(introduced - parameters.row_discount) if more_introduced and introduced else 0.0)


@kernel(inline=True, allocates=False)
def _log_new_visit(parameters: Record, state: State, row: int, document: int, kind: int) -> float:
    """One more visitor to the document, with one group. The number of visitors is geometric."""
    record, concentration = state.rows[row], parameters.row_concentration
    weight = (state.visitors[document] + 1) * parameters.another_visitor / (state.visitors[-1] + concentration)
    if not record.visits:
        weight *= concentration + parameters.row_discount * state.row_slots.taken[0]
    if kind == FULL:
        weight *= (1 - parameters.another_full) * (1 - parameters.another_short)
    else:
        weight *= 1 - parameters.another_bare
    return log(weight) + _log_fame_gain(parameters, record, np.int64(kind == FULL), np.int64(kind != FULL))


@kernel(inline=True, allocates=False)
def _log_repeat(parameters: Record, record: Record, fulls: int, shorts: int, kind: int) -> float:
    """One more group in a visit, whose numbers of full and short groups are geometric."""
    if kind != FULL:
        return log((shorts + 1) * (parameters.another_short if fulls else parameters.another_bare))
    if fulls:
        return log((fulls + 1) * parameters.another_full)
    as_bare = log(1 - parameters.another_bare) + (shorts - 1) * log(parameters.another_bare)
    as_introduced = log((1 - parameters.another_full) * (1 - parameters.another_short))
    as_introduced += shorts * log(parameters.another_short)
    return as_introduced - as_bare + _log_fame_gain(parameters, record, np.int64(1), np.int64(-1))


@kernel(allocates=False)
def log_seating_gain(corpus: Corpus, parameters: Record, state: State, group: int, row: int) -> float:
    """What seating an unseated group in a row would add to the log probability, apart from the row's name."""
    observed, traits, counts = corpus.groups[group], corpus.traits, state.counts
    gain = 0.0
    for trait in (observed.alias, observed.title, observed.story):
        gain += _log_urn_gain(traits, parameters, counts, row, trait)
    starts, ties = corpus.ties
    for at in range(starts[group], starts[group + 1]):
        if state.seats[ties[at].group].row == row:
            gain += ties[at].log_weight
    kind = traits[observed.alias].kind
    fulls, shorts = visit_size(counts, row, observed.document)
    if fulls or shorts:
        return gain + _log_repeat(parameters, state.rows[row], fulls, shorts, kind)
    gain += _log_urn_gain(traits, parameters, counts, row, observed.epoch)
    return gain + _log_new_visit(parameters, state, row, observed.document, kind)


@kernel(allocates=False)
def row_aliases(state: State, row: int, added: np.ndarray, found: np.ndarray) -> int:
    """Fills `found` with the aliases of the row and of `added`, sorted to hide history. Returns how many."""
    size, node = 0, state.rows[row].first_alias
    while node != NONE:
        found[size] = state.nodes[node].alias
        size, node = size + 1, state.nodes[node].after
    for alias in added:
        if not count_of(state.counts, row, trait_key(alias)):
            found[size] = alias
            size += 1
    for placed in range(1, size):
        at, alias = placed, found[placed]
        while at and found[at - 1] > alias:
            found[at] = found[at - 1]
            at -= 1
        found[at] = alias
    return size


@kernel(allocates=False)
def log_row_name(model: Model, state: State, row: int, added: np.ndarray, added_lean: int) -> float:
    """The log probability of the row's aliases and of the evidence of its sex, with the distinct aliases `added`."""
    code = state.rows[row].hash
    for alias in added:
        if not count_of(state.counts, row, trait_key(alias)):
            code ^= model.lexicon.aliases[alias].hash
    if not code:
        return 0.0
    known = model.memo[code & np.uint64(len(model.memo) - 1)]
    if known.hash != code:
        aliases = model.scratch[2, : row_aliases(state, row, added, model.scratch[2])]
        known.log_man, known.log_woman, _ = log_naming(model.lexicon, model.parameters[0], aliases, model.scratch)
        known.hash = code
    half_lean = (state.rows[row].lean + added_lean) * LEAN_UNIT / 2
    return log_add(known.log_man - half_lean, known.log_woman + half_lean)


@kernel(inline=True, allocates=False)
def log_own_name(model: Model, state: State, row: int) -> float:
    return log_row_name(model, state, row, model.scratch[0, :0], np.int64(0))
