"""The link model's verdict on a whole document."""

from typing import NamedTuple

import numpy as np
import torch

from pipeline.track.linking.candidates import candidate_antecedents
from pipeline.track.linking.features import mention_features
from pipeline.track.linking.model import LinkModel, pair_block
from pipeline.track.linking.profiles import Profiles

_BLOCK = 128  # mentions scored at once


class Links(NamedTuple):
    """A row per mention, and a column per candidate antecedent. Padding has the candidate -1 and no probability."""

    candidates: np.ndarray
    chosen: np.ndarray  # p(this antecedent | mention); what a row lacks of 1 is the chance of having none
    linked: np.ndarray  # p(linked | mention, candidate)
    alone: np.ndarray  # p(linked | mention, null)


@torch.inference_mode()
def score_links(model: LinkModel, profiles: Profiles) -> Links:
    candidates = candidate_antecedents(profiles)
    own_features, _ = mention_features(profiles)
    parts = []
    for start in range(0, len(candidates), _BLOCK):
        scores = model(profiles, own_features, pair_block(profiles, candidates, start, start + _BLOCK))
        parts.append((scores.choices.softmax(1)[:, 1:], scores.links.sigmoid(), scores.alone.sigmoid()))
    return Links(candidates, *(torch.cat(part).numpy() for part in zip(*parts, strict=True)))
