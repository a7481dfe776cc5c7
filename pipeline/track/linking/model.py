"""The link model: p(antecedent | mention), the paper's p(linked | two mentions), and its p(linked | mention, null).

Each is a maximum-entropy model over the binary features and over a dense stream, which is learned from those features
and the transformer's states of the two heads.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from pipeline.track.linking.features import mention_features, pair_features
from pipeline.track.linking.profiles import TRAITS, Profiles
from pipeline.track.states import STATE_WIDTH, Register, dropped, standardised

_WIDTH, _STATE_SUMMARY, _MATCHES = 128, 64, 32
_UNLISTED = -1e4


class Block(NamedTuple):
    """Some mentions and their candidates. `rows` lists every mention involved, and the two sides index that."""

    listed: Tensor  # mentions by candidates: false for padding
    rows: np.ndarray
    own: Tensor
    mentions: Tensor
    antecedents: Tensor
    features: Tensor


class Scores(NamedTuple):
    """Log weights. Column 0 of `choices` is to have no antecedent."""

    choices: Tensor
    links: Tensor
    alone: Tensor
    traits: Tensor


def pair_block(profiles: Profiles, candidates: np.ndarray, start: int, stop: int) -> Block:
    listed = candidates[start:stop] >= 0
    own = start + np.arange(len(listed))
    mentions, antecedents = own[listed.nonzero()[0]], candidates[start:stop][listed]
    rows = np.union1d(own, antecedents)
    indices = (torch.from_numpy(rows.searchsorted(side)) for side in (own, mentions, antecedents))
    features, _ = pair_features(profiles, mentions, antecedents)
    return Block(torch.from_numpy(listed), rows, *indices, torch.from_numpy(features))  # type: ignore[call-arg]


def feature_counts(profiles: Profiles) -> tuple[int, int]:
    """How many binary features a mention and a pair have, which is the same for any document."""
    first = np.zeros(1, dtype=np.int64)
    return mention_features(profiles)[1], pair_features(profiles, first, first)[1]


def _binary(features: Tensor, count: int) -> Tensor:
    return torch.zeros(len(features), count).scatter_(1, features.long(), 1.0)


class LinkModel(nn.Module):
    def __init__(self, mention_count: int, pair_count: int) -> None:
        super().__init__()
        self.summary = nn.Linear(STATE_WIDTH, _STATE_SUMMARY)
        self.trait = nn.Linear(STATE_WIDTH, len(TRAITS) - 1)
        self.register = Register(_WIDTH)
        self.mention = nn.Linear(mention_count + _STATE_SUMMARY + len(TRAITS) - 1, _WIDTH)
        self.roles = nn.Linear(_WIDTH, 2 * (_WIDTH + _MATCHES))
        self.pair = nn.Linear(pair_count, _WIDTH + 2)
        self.match = nn.Linear(_MATCHES + 2, _WIDTH, bias=False)
        self.conjoin = nn.Linear(_WIDTH, _WIDTH // 2)
        self.pair_scores = nn.Linear(_WIDTH // 2, 2)
        self.mention_scores = nn.Sequential(nn.Linear(_WIDTH, _WIDTH // 2), nn.ReLU(), nn.Linear(_WIDTH // 2, 2))
        self.counts = mention_count, pair_count

    def forward(self, profiles: Profiles, own_features: np.ndarray, block: Block) -> Scores:
        states = standardised(profiles["state"][block.rows])
        trait_scores = self.trait(dropped(states, 0.3, self.training))
        stated = torch.from_numpy(profiles["trait"][block.rows])
        traits = torch.where(stated[:, None] > 0, torch.eye(len(TRAITS))[stated, 1:], trait_scores.detach().softmax(1))
        summary = self.summary(dropped(states, 0.3, self.training))
        binary = _binary(torch.from_numpy(own_features[block.rows]), self.counts[0])
        hidden = self.mention(torch.cat([binary, dropped(summary, 0.3, self.training), traits], dim=1))
        hidden = dropped(torch.relu(hidden + self.register(standardised(profiles["mean_state"]))), 0.2, self.training)
        pairs = self._pair_scores(block, hidden, traits, nn.functional.normalize(states, dim=1))
        new, alone = self.mention_scores(hidden[block.own]).unbind(1)
        padded = torch.full((*block.listed.shape, 2), _UNLISTED).masked_scatter(block.listed[..., None], pairs)
        return Scores(torch.cat([new[:, None], padded[..., 0]], dim=1), padded[..., 1], alone, trait_scores[block.own])

    def _pair_scores(self, block: Block, hidden: Tensor, traits: Tensor, directions: Tensor) -> Tensor:
        as_mention, as_antecedent = self.roles(hidden).chunk(2, dim=1)
        this, our_match = as_mention.index_select(0, block.mentions).split([_WIDTH, _MATCHES], dim=1)
        that, their_match = as_antecedent.index_select(0, block.antecedents).split([_WIDTH, _MATCHES], dim=1)
        alike = [(vectors @ vectors.T)[block.mentions, block.antecedents, None] * 3 for vectors in (traits, directions)]
        linear, direct = self.pair(_binary(block.features, self.counts[1])).split([_WIDTH, 2], dim=1)
        dense = torch.relu(linear + this + that + self.match(torch.cat([our_match * their_match, *alike], dim=1)))
        return direct + self.pair_scores(torch.relu(self.conjoin(dense)))
