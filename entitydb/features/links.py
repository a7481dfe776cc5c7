"""The model's nodes, and the links that each may take.

The nodes are the aliases, then the groups, then each mention that two names of its document could claim.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from entitydb.features.alias_links import alias_links, new_people, story_links
from entitydb.features.group_links import local_links, mention_links, orphan_links
from entitydb.features.groups import Corpus
from entitydb.features.profiles import Profiles
from entitydb.model.default.model import Candidates
from entitydb.names.parts import Name


class Links(Profiles):
    """`candidates` and `node_traits` make the model, and `node` has each mention's node.

    `known` has each alias's place among the known people, no two of whom are one, or -1.
    """

    def __init__(
        self,
        corpus: Corpus,
        names: Sequence[Name],
        *,
        person: bool,
        prototypes: int = 0,
        known: int = 0,
        learned: Mapping[str, Any] = {},
    ) -> None:
        super().__init__(corpus, names, person=person, prototypes=prototypes, learned=learned)
        groups, pairs, nodes = self.groups, self.pairs, np.arange(self.size + len(self.groups.alias))
        claims = (pairs.has("lone for first", "lone for last") & ~pairs.has("lone variant"))[self.near.pair]
        is_free = np.array([not first.handle for first in self.aliases.firsts])[groups.alias]
        is_contested = (
            (np.bincount(self.near.sources[claims], minlength=len(is_free)) > 1) & (groups.size > 1) & is_free
        )
        contested = np.flatnonzero(is_contested[corpus.group])
        self.node = self.size + corpus.group
        self.node[contested] = len(nodes) + np.arange(len(contested))

        places = {known_handle(at): at for at in range(known)}
        self.known = np.array([places.get(first.handle, -1) for first in self.aliases.firsts])
        given = self.is_prototype * (1 + nodes[: self.size]), 1 + self.known
        traits = np.stack([*self.traits(), *given], axis=1).astype(np.int32)
        unmarked = np.zeros((len(contested), traits.shape[1]), np.int32)
        self.node_traits = np.concatenate([traits, traits[groups.alias] * groups.fresh[:, None], unmarked])
        self.candidates = self._with_handles(
            new_people(self),
            alias_links(self),
            story_links(self),
            Candidates(nodes[self.size :], groups.alias, tuple),
            local_links(self),
            *orphan_links(self),
            Candidates(self.node[contested], self.size + corpus.group[contested], tuple),
            mention_links(self, contested, self.node, claims),
        )

    def _with_handles(self, *candidates: Candidates) -> list[Candidates]:
        """A node with a handle has no choice: it follows the handle's first alias, whose traits speak for all."""
        leaders: dict[str, int] = {}
        handles = (first.handle for first in self.aliases.firsts)
        leader = np.array([leaders.setdefault(handle, at) if handle else -1 for at, handle in enumerate(handles)])
        leader = np.r_[leader, leader[self.groups.alias]]
        bound = np.flatnonzero((leader >= 0) & (leader != np.arange(len(leader))))
        self.node_traits[bound] = 0
        return [*(each.without(bound) for each in candidates), Candidates(bound, leader[bound], tuple)]


def known_handle(place: int) -> str:
    return f"\0known {place}"
