"""Fits the link model by maximum conditional likelihood, on the labelled mentions."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from pipeline.track.linking.features import Binary, candidate_antecedents, mention_features
from pipeline.track.linking.model import Block, pair_block, score_block
from pipeline.track.linking.profiles import TRAITS, Profiles, profile_mentions
from pipeline.track.mentions import LabelledPassage
from pipeline.track.network import IMPOSSIBLE, Network
from pipeline.track.trainable import Trainable

_BLOCK = 100
_PASSES = 6  # more make it surer, and no better
_PAIR_WEIGHT = 0.03  # a mention has dozens of pairs, which would drown its one choice


class _Example(NamedTuple):
    profiles: Profiles
    own_features: Binary
    block: Block
    linked: Tensor
    alone: Tensor
    traits: Tensor  # -1 where the chain does not tell


class Labelled(NamedTuple):
    """A document's mentions, and the number of each one's entity."""

    profiles: Profiles
    entities: np.ndarray


def labelled_mentions(document: list[LabelledPassage]) -> Labelled:
    """A mention whose entity is unknown teaches nothing of links, and is left out."""
    known = [(passage, [span for span in spans if span.entity is not None]) for passage, spans in document]
    _, entities = np.unique([str(span.entity) for _, spans in known for span in spans], return_inverse=True)
    return Labelled(profile_mentions(known), entities)


def train_link_model(documents: Sequence[Labelled]) -> Network:
    network = Trainable()
    network.minimise(
        partial(_loss, network),
        [example for document in documents for example in _examples(*document)],
        settings=lambda name: {"lr": 0.002, "weight_decay": 0.2},
        passes=_PASSES,
        description="Training tracking",
    )
    return network.trained()


def _examples(profiles: Profiles, chains: np.ndarray) -> Iterator[_Example]:
    sizes = np.bincount(chains)
    votes = np.zeros((len(sizes), len(TRAITS)))
    np.add.at(votes, (chains, profiles["trait"]), profiles["trait"] > 0)
    candidates = candidate_antecedents(profiles)
    own_features = mention_features(profiles)
    linked = (candidates >= 0) & (chains[candidates] == chains[:, None])
    answers = linked, sizes[chains] == 1, votes.argmax(axis=1)[chains] - 1
    for rows in np.array_split(np.arange(len(chains)), -(-len(chains) // _BLOCK)):
        block = pair_block(profiles, candidates, rows[0], rows[-1] + 1)
        yield _Example(profiles, own_features, block, *(torch.from_numpy(answer[rows]) for answer in answers))


def _loss(network: Network, example: _Example) -> Tensor:
    """Any antecedent in the mention's chain is right, so their probabilities are summed."""
    profiles, own_features, block, linked, alone, traits = example
    scores = score_block(network, profiles, own_features, block)
    right = torch.cat([~linked.any(1, keepdim=True), linked], dim=1)
    choice = (scores.choices.logsumexp(1) - scores.choices.masked_fill(~right, IMPOSSIBLE).logsumexp(1)).sum()
    pairs = binary_cross_entropy_with_logits(scores.links, linked.float(), reduction="sum")
    single = binary_cross_entropy_with_logits(scores.alone, alone.float(), reduction="sum")
    trait = cross_entropy(scores.traits, traits, ignore_index=-1, reduction="sum")
    return (choice + _PAIR_WEIGHT * pairs + 0.3 * single + trait) / _BLOCK
