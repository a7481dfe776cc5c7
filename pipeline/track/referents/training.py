"""Fits the referent model, on the links of a model that has not seen the document, as in use it will not have."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pipeline.track.linking.decoders import best_chain
from pipeline.track.linking.model import Links, score_links
from pipeline.track.linking.profiles import NAME, Profiles
from pipeline.track.linking.training import Labelled, train_link_model
from pipeline.track.network import IMPOSSIBLE, Network
from pipeline.track.referents.features import Stretch, stretches
from pipeline.track.referents.model import rounds
from pipeline.track.trainable import Trainable

_PASSES = 7
_OPENINGS = (12, 40)  # mentions
_FEWEST_NAMES = 1000


class _Example(NamedTuple):
    stretch: Stretch
    right: Tensor  # mentions by nobody and the candidates
    counted: Tensor


def train_referent_model(documents: Sequence[Labelled]) -> Network:
    """It has no weights where there is too little to learn from."""
    halves = documents[::2], documents[1::2]
    if min(sum((each.profiles["form"] == NAME).sum() for each in half) for half in halves) < _FEWEST_NAMES:
        return Network({})
    examples: list[_Example] = []
    for seen, unseen in (halves, halves[::-1]):
        link_model = train_link_model(seen)
        for profiles, entities in unseen:
            examples += _examples(profiles, score_links(link_model, profiles), entities)
    return _fitted(examples)


def _fitted(examples: list[_Example]) -> Network:
    network = Trainable()
    network.minimise(
        partial(_loss, network),
        examples,
        settings=lambda name: {"lr": 0.004, "weight_decay": 0.1},
        passes=_PASSES,
        description="Training referents",
    )
    return network.trained()


def _examples(profiles: Profiles, links: Links, entities: np.ndarray) -> Iterator[_Example]:
    """A document's opening is an example too, since the corpora have no short texts."""
    chains, kinds = np.array(best_chain(profiles, links)), profiles["kind"]
    for stretch in chain.from_iterable(stretches(profiles, links, chains, kinds[:end]) for end in (None, *_OPENINGS)):
        own, members = entities[stretch.rows], stretch.members
        right = (own[:, None] == own) @ members >= members.sum(axis=0) / 2
        counted = stretch.decided & ~members.any(axis=1)
        if counted.any():
            yield _Example(stretch, torch.from_numpy(np.c_[~right.any(axis=1), right]), torch.from_numpy(counted))


def _loss(network: Network, example: _Example) -> Tensor:
    """One entity may be several candidates, whose probabilities are summed. Every round is scored."""
    stretch, right, counted = example
    logs = torch.stack(list(rounds(network, stretch)))
    return -logs.masked_fill(~right, IMPOSSIBLE).logsumexp(2)[:, counted].sum() / (100 + len(right))
