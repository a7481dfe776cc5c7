"""Assembles all that the default model observes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from entitydb.evidence.constraints import Constraints
from entitydb.evidence.context import find_stories, likeness_ties, vectors_of
from entitydb.evidence.discourse import Tie, document_ties
from entitydb.evidence.groups import Grouping, Use, gather
from entitydb.evidence.guide import blocks_of, paces_of, story_ties, swaps_of
from entitydb.evidence.kin import Kinship
from entitydb.evidence.lexicon import build_lexicon
from entitydb.evidence.offices import office_ties
from entitydb.evidence.rates import WordRates
from entitydb.evidence.surroundings import Surroundings
from entitydb.model.default.corpus import (
    EPOCH,
    FULL,
    JOINED,
    NONE,
    SHORT,
    STORY,
    TIE,
    TITLE,
    TRAIT,
    Corpus,
    Guide,
    Lexicon,
    Lists,
    lists_from,
)

# No evidence in a document comes near this, so such a tie never breaks.
_UNBREAKABLE = 200.0


class Evidence(NamedTuple):
    grouping: Grouping
    lexicon: Lexicon
    corpus: Corpus
    guide: Guide
    roaming: float


def encode(uses: Sequence[Use], surroundings: Surroundings, rates: WordRates, constraints: Constraints) -> Evidence:
    grouping = gather(uses, surroundings.pronouns * rates.person)
    lexicon = _constrained_lexicon(grouping, rates, constraints)
    groups, alias_count, full_aliases = grouping.groups.copy(), len(grouping.aliases), grouping.full_aliases
    kinship = Kinship(lexicon)
    uses_of_alias = lists_from(groups["alias"], np.arange(len(groups)), alias_count)
    vectors = vectors_of(grouping, surroundings)
    stories = find_stories(grouping, surroundings, vectors, uses_of_alias, rates)
    traits = _number_traits(groups, alias_count, full_aliases, stories.of_names)
    group_of = grouping.group_of_use
    bound = [np.unique(group_of[members]) for members in constraints.together]

    ties = document_ties(grouping, kinship)
    introduced = groups["alias"] < full_aliases
    introduced[[short for full, short, _ in ties if introduced[full]]] = True
    kin = kinship.kin(full_aliases)
    guide = Guide(
        kin,
        uses_of_alias,
        blocks_of(groups, full_aliases, ties, bound),
        swaps_of(groups),
        paces_of(groups, full_aliases, kin, introduced),
    )
    ties += list(office_ties(grouping, guide, ties))
    ties += likeness_ties(grouping, vectors, guide, introduced) + story_ties(groups)
    ties += [(members[0], group, _UNBREAKABLE) for members in bound for group in members[1:]]
    ties += [(group_of[one], group_of[other], -_UNBREAKABLE) for one, other in constraints.separate]
    return Evidence(grouping, lexicon, Corpus(groups, traits, _mutual(ties, len(groups))), guide, stories.roaming)


def _constrained_lexicon(grouping: Grouping, rates: WordRates, constraints: Constraints) -> Lexicon:
    numbers = defaultdict(list)
    joined = set()
    for number, alias in enumerate(grouping.aliases):
        numbers[key := alias.name.key].append(number)
        if key in constraints.readings:
            alias.readings[:] = [constraints.readings[key]]
        if key in constraints.second_names:
            alias.readings.extend(reading._replace(role=JOINED) for reading in constraints.second_names[key])
            joined.add(number)
    apart = [pair for one, other in constraints.apart for pair in product(numbers[one], numbers[other])]
    return build_lexicon(grouping.aliases, rates, apart, joined)


def _number_traits(
    groups: np.ndarray, alias_count: int, full_aliases: int, stories: Iterable[tuple[np.ndarray, np.ndarray]]
) -> np.ndarray:
    """Lists the aliases, titles, epochs and stories as one series of traits, and renumbers `groups` to match."""
    traits = [(FULL, FULL, 0.0)] * full_aliases + [(SHORT, SHORT, 0.0)] * (alias_count - full_aliases)

    def add(field: str, kind: int, urn: int, members: np.ndarray, values: np.ndarray) -> None:
        _, numbers, counts = np.unique(values, return_inverse=True, return_counts=True)
        groups[field][members] = len(traits) + numbers
        traits.extend((kind, urn, log_share) for log_share in np.log(counts / len(members)).tolist())

    for field, kind in (("title", TITLE), ("epoch", EPOCH)):
        members = np.flatnonzero(groups[field] != NONE)
        add(field, kind, kind, members, groups[field][members])
    for urn, (members, values) in enumerate(stories, STORY):
        add("story", STORY, urn, members, values)
    return np.array(traits, TRAIT)


def _mutual(ties: list[Tie], size: int) -> Lists:
    one_way = np.array(ties, [("owner", "i8"), ("group", "i8"), ("log_weight", "f8")])
    items = np.empty(2 * len(ties), TIE)
    items["group"] = np.r_[one_way["group"], one_way["owner"]]
    items["log_weight"] = np.tile(one_way["log_weight"], 2)
    return lists_from(np.r_[one_way["owner"], one_way["group"]], items, size)
