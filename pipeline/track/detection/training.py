"""Fits the detector by maximum conditional likelihood."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from pipeline.track.detection.detector import Detector
from pipeline.track.detection.edges import Edges, candidate_edges
from pipeline.track.detection.model import AS_PREVIOUS, IMPOSSIBLE, DetectionModel
from pipeline.track.detection.schemes import schemes
from pipeline.track.detection.streams import STREAMS, Stream, word_features
from pipeline.track.heads import Located, locate_mentions
from pipeline.track.labelled import Corpus
from pipeline.track.labels import TYPES
from pipeline.track.optimiser import minimise
from pipeline.track.passage import Passage

_FEATURES = 50_000
_PASSES = 14


class _Example(NamedTuple):
    passage: Passage
    features: tuple[Tensor, Tensor]
    possible: Tensor  # words by labels: those that the labelled document does not rule out
    sides: list[Edges]
    steps: list[Tensor]  # from each head to its edge on each side


def train_detector(corpora: Sequence[Corpus], *, streams: Sequence[Stream] = STREAMS, dense: bool = True) -> Detector:
    torch.manual_seed(0)
    labelled = [
        (passage, locate_mentions(passage, [span for span in spans if span.type in (*TYPES, None)]), scheme)
        for corpus, scheme in zip(corpora, schemes(corpora), strict=True)
        for document in corpus
        for passage, spans in document
    ]
    keys = [word_features(passage, streams) for passage, _, _ in labelled]
    heads = [[mention.head for mention in mentions] for _, mentions, _ in labelled]
    model = DetectionModel(_vocabulary(keys, heads), dense=dense)
    examples = []
    for rows, (passage, mentions, scheme) in zip(keys, labelled, strict=True):
        possible = torch.from_numpy(scheme.possible(len(passage), mentions))
        examples.append(_Example(passage, model.known_features(rows), possible, *_edges(passage, mentions, streams)))
    sparse = [model.label_weights, model.edge_weights, model.previous_weights]
    layers = [weights for name, weights in model.named_parameters() if name.startswith("dense")]
    groups = [
        {"params": sparse, "lr": 0.006 if dense else 0.03, "weight_decay": 0.1 if dense else 0.02, "eps": 1e-4},
        {"params": layers, "lr": 0.002, "weight_decay": 0.2},
    ]
    minimise(model, partial(_loss, model), examples, groups=groups, passes=_PASSES, description="Training detection")
    return Detector(model, streams)


def _vocabulary(keys: list[np.ndarray], heads: list[list[int]]) -> np.ndarray:
    """The commonest features. Heads are rare among words, so a sighting at one counts for more."""
    at_heads = [rows[words] for rows, words in zip(keys, heads, strict=True)]
    seen, counts = np.unique(np.concatenate(keys + at_heads * 4), return_counts=True)
    return np.sort(seen[np.argsort(-counts, kind="stable")[:_FEATURES]])


def _edges(passage: Passage, mentions: list[Located], streams: Sequence[Stream]) -> tuple[list[Edges], list[Tensor]]:
    first, head, last = np.array([mention[1:] for mention in mentions], dtype=np.int64).reshape(-1, 3).T
    sides = candidate_edges(passage, head, streams)
    steps = [
        torch.from_numpy(np.minimum(distance, side.allowed.sum(axis=1) - 1))
        for distance, side in zip((head - first, last - head), sides, strict=True)
    ]
    return sides, steps


def _loss(model: DetectionModel, example: _Example) -> Tensor:
    """Minus the log probability of the labels that are possible, and of each mention's edges."""
    passage, features, possible, sides, steps = example
    dense = model.dense_stream(passage)
    previous = torch.from_numpy(AS_PREVIOUS[np.r_[0, possible.numpy().argmax(axis=1)[:-1]]])
    scores = model.label_scores(len(passage), features, dense) + model.previous_weights.index_select(0, previous)
    loss = (scores.logsumexp(1) - scores.masked_fill(~possible, IMPOSSIBLE).logsumexp(1)).sum()
    for log_probabilities, step in zip(model.edge_log_probabilities(sides, dense), steps, strict=True):
        loss = loss - log_probabilities.gather(1, step[:, None]).sum()
    return loss / 200
