"""Assembles all that the default model observes."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from entitydb.evidence.constraints import Constraints
from entitydb.evidence.context import find_stories, likeness_ties, vectors_of
from entitydb.evidence.discourse import Tie, document_ties
from entitydb.evidence.groups import Grouping, Use, gather
from entitydb.evidence.kin import Kinship
from entitydb.evidence.lexicon import build_lexicon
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
)  # fmt: skip

# No evidence in a document comes near this, so such a tie never breaks.
_UNBREAKABLE = 200.0
_RARE_USES, _INTRODUCED_PACE, _SETTLED_PACE = 3, 3, 8


class Evidence(NamedTuple):
    grouping: Grouping
    lexicon: Lexicon
    corpus: Corpus
    guide: Guide
    roaming: float


def encode(uses: Sequence[Use], surroundings: Surroundings, rates: WordRates, constraints: Constraints) -> Evidence:
    grouping = gather(uses, surroundings.pronouns * rates.person)
    lexicon = _constrained_lexicon(grouping, rates, constraints)
    groups, alias_count, full_aliases = grouping.groups, len(grouping.aliases), grouping.full_aliases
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
    kin = kinship.kin([alias < full_aliases for alias in range(alias_count)])
    guide = Guide(kin, uses_of_alias, _blocks(groups, ties, bound), _paces(grouping, kin, introduced))
    ties += likeness_ties(grouping, vectors, guide, introduced) + _story_ties(groups)
    ties += [(members[0], group, _UNBREAKABLE) for members in bound for group in members[1:]]
    ties += [(group_of[one], group_of[other], -_UNBREAKABLE) for one, other in constraints.separate]
    return Evidence(grouping, lexicon, Corpus(groups, traits, _mutual(ties, len(groups))), guide, stories.roaming)


def _constrained_lexicon(grouping: Grouping, rates: WordRates, constraints: Constraints) -> Lexicon:
    numbers = {alias.name.key: number for number, alias in enumerate(grouping.aliases)}
    for key in constraints.readings.keys() & numbers.keys():
        grouping.aliases[numbers[key]].readings[:] = [constraints.readings[key]]
    joined = {numbers[key]: names for key, names in constraints.second_names.items() if key in numbers}
    for alias, readings in joined.items():
        grouping.aliases[alias].readings.extend(reading._replace(role=JOINED) for reading in readings)
    apart = [(numbers[one], numbers[other]) for one, other in constraints.apart if one in numbers and other in numbers]
    return build_lexicon(grouping.aliases, rates, apart, set(joined))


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


def _story_ties(groups: np.ndarray) -> list[Tie]:
    """Weightless ties along each story, so that a namesake finds its own row among many of the same name."""
    members = np.flatnonzero(groups["story"] != NONE)
    members = members[np.argsort(groups["story"][members], kind="stable")]
    follows = np.flatnonzero(np.diff(groups["story"][members]) == 0)
    return [(group, other, 0.0) for group, other in zip(members[follows], members[follows + 1], strict=True)]


def _blocks(groups: np.ndarray, within_documents: list[Tie], bound: list[np.ndarray]) -> Lists:
    """The uses of each alias, each group with those tied to it in its document, and each story with the same."""
    followers: dict[int, list[int]] = {}
    for group, other, _ in within_documents:
        followers.setdefault(group, [group]).append(other)
    stories: dict[int, set[int]] = {}
    for group in np.flatnonzero(groups["story"] != NONE).tolist():
        stories.setdefault(groups["story"][group], set()).update(followers.get(group, [group]))
    blocks = [*followers.values(), *map(sorted, stories.values()), *(members.tolist() for members in bound)]
    repeated = np.flatnonzero(np.bincount(groups["alias"])[groups["alias"]] > 1)
    _, alias_blocks = np.unique(groups["alias"][repeated], return_inverse=True)
    owners = np.r_[np.repeat(np.arange(len(blocks)), [len(block) for block in blocks]), len(blocks) + alias_blocks]
    members = np.r_[np.array([group for block in blocks for group in block], np.int64), repeated]
    return lists_from(owners, members, owners.max(initial=-1) + 1)


def _paces(grouping: Grouping, kin: Lists, introduced: np.ndarray) -> np.ndarray:
    """Bare names are the most in doubt, then namesakes and rare full names that have a rival."""
    aliases = grouping.groups["alias"]
    rivals = np.add.reduceat(kin.items < grouping.full_aliases, kin.starts[:-1]) > 1
    doubtful = (rivals & (np.bincount(aliases) <= _RARE_USES))[aliases] | (grouping.groups["story"] != NONE)
    is_full = aliases < grouping.full_aliases
    return np.where(is_full, np.where(doubtful, 1, _SETTLED_PACE), np.where(introduced, _INTRODUCED_PACE, 1))


def _mutual(ties: list[Tie], size: int) -> Lists:
    one_way = np.array(ties, [("owner", "i8"), ("group", "i8"), ("log_weight", "f8")])
    items = np.empty(2 * len(ties), TIE)
    items["group"] = np.r_[one_way["group"], one_way["owner"]]
    items["log_weight"] = np.tile(one_way["log_weight"], 2)
    return lists_from(np.r_[one_way["owner"], one_way["group"]], items, size)
