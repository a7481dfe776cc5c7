"""The default model from end to end: mentions in, table out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from entitydb.corrections import Correction
from entitydb.evidence.constraints import Constraints, prototype_uses
from entitydb.evidence.correcting import Corrector
from entitydb.evidence.encoding import Evidence, encode
from entitydb.evidence.groups import Use
from entitydb.evidence.people import Person, describe_rows
from entitydb.evidence.rates import WordRates
from entitydb.evidence.surroundings import read_surroundings
from entitydb.mention import Mention
from entitydb.model.default.corpus import NONE
from entitydb.model.default.parameters import constants_for
from entitydb.model.default.posterior import Posterior, sample_posterior
from entitydb.names.columns import discover_columns
from entitydb.names.parts import split_name
from entitydb.prototypes import Prototypes
from entitydb.table import Entity, Link, PossibleMatch, Table

_POSSIBLE_FROM = 0.05


def fit_default(
    mentions: Sequence[Mention],
    prototypes: Prototypes,
    *,
    entity_type: str,
    texts: Iterable[tuple[str, str]],
    corrections: Sequence[Correction],
    previous: Table | None,
    **sampling: Any,
) -> Table:
    """Ids run from 1 in order of mentions. `sampling` goes to `sample_posterior`."""
    person = entity_type == "PER"
    as_found = [Use(mention, split_name(mention.text, person=person)) for mention in mentions]
    names = {id(use.name): use.name for use in as_found}.values()
    columns = discover_columns(prototypes, names, person=person)
    constraints = Constraints()
    corrected = Corrector(as_found, corrections, previous, person=person).apply(constraints)
    named = {at: use for at, use in enumerate(corrected.uses) if use and use.name.words and use.mention.level == "NAM"}
    table = Table(columns.headings, [], [Link(mention, None, 1.0) for mention in mentions], next_id=1)
    table.diagnostics = {"model": "default", "entity_type": entity_type, "surname_first": columns.surname_first}
    if corrections:
        table.diagnostics |= {"unmatched_corrections": corrected.unmatched, "row_documents": corrected.row_documents}
    if not named:
        return table

    constraints.renumber({at: place for place, at in enumerate(named)})
    uses = [*named.values(), *prototype_uses(prototypes, columns, constraints, person=person)]
    rates = WordRates(names, person=person, surname_first=columns.surname_first)
    evidence = encode(uses, read_surroundings([use.mention for use in uses], texts), rates, constraints)
    constants = constants_for(person=person, surname_first=columns.surname_first)._replace(roaming=evidence.roaming)
    posterior = sample_posterior(evidence.lexicon, evidence.corpus, evidence.guide, constants, **sampling)

    groups = evidence.grouping.group_of_use
    people = dict(describe_rows(uses, evidence, posterior.rows[groups], posterior.readings, columns, person=person))
    groups = groups[: len(named)]
    ids = _number_rows(posterior.rows, groups)
    answers = _answers(posterior, ids)
    for at, group in zip(named, groups.tolist(), strict=True):
        table.links[at] = Link(mentions[at], *answers[group])
    table.entities = _entities({int(ids[row]): found for row, found in people.items() if ids[row]})
    table.next_id = len(table.entities) + 1
    table.possible_matches = _possible_matches(evidence, posterior, ids)
    table.diagnostics |= posterior.diagnostics
    _rename(table, corrected.renames)
    return table


def _number_rows(rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each row's id, or 0 for a row with no mention. `groups` has each mention's group."""
    found, first, counts = np.unique(rows[groups], return_index=True, return_counts=True)
    ids = np.zeros(len(rows) + 2, np.int64)
    ids[found[np.lexsort((first, -counts))]] = np.arange(1, len(found) + 1)
    return ids


def _answers(posterior: Posterior, ids: np.ndarray) -> list[tuple[int, float, int | None]]:
    """For each group, its row's id, the probability of that, and the id of the next likeliest row."""
    own, votes = ids[posterior.rows], posterior.votes
    second = np.where(votes.runner_up == NONE, 0, own[votes.runner_up])
    second[second == own] = 0
    lines = zip(own.tolist(), votes.probability.round(3).tolist(), second.tolist(), strict=True)
    return [(row, probability, runner_up or None) for row, probability, runner_up in lines]


def _entities(people: dict[int, Person]) -> list[Entity]:
    bearers = Counter(person.name for person in people.values())
    return [
        Entity(entity_id, person.polite_name if bearers[person.name] > 1 else person.name, person.fields)
        for entity_id, person in sorted(people.items())
    ]


def _possible_matches(evidence: Evidence, posterior: Posterior, ids: np.ndarray) -> list[PossibleMatch]:
    """The rows whose first group, their best-known name, sat in another row in some of the samples.

    A row known only by a word that others bear too is left to the doubtful links: no correction could name it.
    """
    votes, own, aliases = posterior.votes, ids[posterior.rows], evidence.corpus.groups["alias"]
    holders = np.bincount(posterior.readings[:, 1], minlength=len(evidence.grouping.aliases))
    nameable = (aliases < evidence.grouping.full_aliases) | (holders[aliases] == 1)
    doubted = (votes.row == np.arange(len(own))) & (votes.runner_up_probability >= _POSSIBLE_FROM) & nameable
    pairs = [(own[votes.runner_up[group]], own[group], group) for group in np.flatnonzero(doubted)]
    return [
        PossibleMatch(int(first), int(second), round(float(votes.runner_up_probability[group]), 3))
        for first, second, group in pairs
        if first and second and first != second and nameable[votes.runner_up[group]]
    ]


def _rename(table: Table, renames: list[tuple[list[int], str]]) -> None:
    for bearers, name in renames:
        ids = Counter(entity_id for at in bearers if (entity_id := table.links[at].entity_id))
        for entity_id, _ in ids.most_common(1):
            table.entities[entity_id - 1] = table.entities[entity_id - 1]._replace(name=name)
