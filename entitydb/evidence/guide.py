"""Tells the moves where to look, and how often."""

import numpy as np

from entitydb.evidence.discourse import Tie
from entitydb.evidence.groups import TITLE_LEAN
from entitydb.model.default.corpus import LEAN_UNIT, NONE, Lists, lists_from

_RARE_USES, _INTRODUCED_PACE, _SETTLED_PACE = 3, 3, 8


def story_ties(groups: np.ndarray) -> list[Tie]:
    """Weightless ties along each story, so that a namesake finds its own row among many of the same name."""
    members = np.flatnonzero(groups["story"] != NONE)
    members = members[np.argsort(groups["story"][members], kind="stable")]
    follows = np.flatnonzero(np.diff(groups["story"][members]) == 0)
    return [(group, other, 0.0) for group, other in zip(members[follows], members[follows + 1], strict=True)]


def blocks_of(groups: np.ndarray, full_aliases: int, within_documents: list[Tie], bound: list[np.ndarray]) -> Lists:
    """Each group with those tied to it in its document, and each story with the same. Then the groups that the user
    has bound together, the uses of each alias, and those of each short alias under each title."""
    followers: dict[int, list[int]] = {}
    for group, other, _ in within_documents:
        followers.setdefault(group, [group]).append(other)
    stories: dict[int, set[int]] = {}
    for group in np.flatnonzero(groups["story"] != NONE).tolist():
        stories.setdefault(groups["story"][group], set()).update(followers.get(group, [group]))
    blocks = [*followers.values(), *map(sorted, stories.values()), *(members.tolist() for members in bound)]
    sizes = np.array([len(block) for block in blocks], np.int64)
    titled = np.flatnonzero((groups["alias"] >= full_aliases) & (groups["title"] != NONE))
    parts = [
        Lists(np.r_[0, np.cumsum(sizes)], np.array([group for block in blocks for group in block], np.int64)),
        _sharing(np.arange(len(groups)), groups["alias"]),
        _sharing(titled, groups["alias"][titled].astype(np.int64) << 32 | groups["title"][titled]),
    ]
    sizes = np.concatenate([np.diff(part.starts) for part in parts])
    return Lists(np.r_[0, np.cumsum(sizes)], np.concatenate([part.items for part in parts]))


def swaps_of(groups: np.ndarray) -> Lists:
    """For each alias, its groups whose title gives a sex."""
    sexed = np.flatnonzero(np.abs(groups["lean"]) == round(TITLE_LEAN / LEAN_UNIT))
    return _sharing(sexed, groups["alias"][sexed])


def paces_of(groups: np.ndarray, full_aliases: int, kin: Lists, introduced: np.ndarray) -> np.ndarray:
    """Bare names are the most in doubt, then namesakes and rare full names that have a rival."""
    aliases = groups["alias"]
    rivals = np.add.reduceat(kin.items < full_aliases, kin.starts[:-1]) > 1
    doubtful = (rivals & (np.bincount(aliases) <= _RARE_USES))[aliases] | (groups["story"] != NONE)
    of_full, of_short = np.where(doubtful, 1, _SETTLED_PACE), np.where(introduced, _INTRODUCED_PACE, 1)
    return np.where(aliases < full_aliases, of_full, of_short)


def _sharing(members: np.ndarray, keys: np.ndarray) -> Lists:
    """A list for each key that two or more of the members have."""
    _, numbers, counts = np.unique(keys, return_inverse=True, return_counts=True)
    repeated = counts[numbers] > 1
    kept, owners = np.unique(numbers[repeated], return_inverse=True)
    return lists_from(owners, members[repeated], len(kept))
