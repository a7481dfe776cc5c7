"""Fits the detector by maximum conditional likelihood, on corpora that differ in what they label."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corpora.document import Span
from pipeline.track.detection.detector import Detector
from pipeline.track.detection.edges import Edges, candidate_edges
from pipeline.track.detection.model import LABELS, DetectionModel
from pipeline.track.detection.streams import STREAMS, Stream, word_features
from pipeline.track.mentions import LEVELS, PLACES, TYPES, Corpus, Located, locate_mentions
from pipeline.track.network import IMPOSSIBLE
from pipeline.track.passage import Passage
from pipeline.track.trainable import Trainable

_FEATURES = 50_000
_PASSES = 14


class Scheme(NamedTuple):
    """What a corpus's labels rule out."""

    unlabelled: list[bool]  # the labels that a word without a mention may still have
    places: set[str]  # what LOC may mean

    def possible(self, length: int, mentions: list[Located]) -> np.ndarray:
        """Words by labels."""
        possible = np.tile(self.unlabelled, (length, 1))
        for span, _, head, _ in mentions:
            types = self.places if span.type == "LOC" else [span.type] if span.type else TYPES
            levels = [span.level] if span.level in LEVELS else LEVELS
            possible[head] = [mention_type in types and level in levels for mention_type, level in LABELS]
        return possible


def schemes(corpora: Sequence[Corpus]) -> list[Scheme]:
    """A corpus says nothing of a type or level that only the others use. Where it has only LOC, that is any place."""
    spans = [[span for document in corpus for _, spans in document for span in spans] for corpus in corpora]
    taught = _used([span for corpus in spans for span in corpus])
    results = []
    for used in map(_used, spans):
        places = taught & set(PLACES) if used & set(PLACES) == {"LOC"} else {"LOC"}
        silent = taught - used - (places if "LOC" in used else set())
        unlabelled = [label == LABELS[0] or (set(label) <= taught and bool(silent & set(label))) for label in LABELS]
        results.append(Scheme(unlabelled, places))
    return results


def _used(spans: list[Span]) -> set[str]:
    """The types and levels of the spans. One that is unknown may be any."""
    return {
        name
        for span in spans
        for name in (*([span.type] if span.type else TYPES), *([span.level] if span.level else LEVELS))
    }


class _Example(NamedTuple):
    passage: Passage
    features: tuple[np.ndarray, np.ndarray]
    possible: Tensor  # words by labels: those that the labelled document does not rule out
    sides: list[Edges]
    steps: list[Tensor]  # from each head to its edge on each side


def train_detector(corpora: Sequence[Corpus], *, streams: Sequence[Stream] = STREAMS, dense: bool = True) -> Detector:
    labelled = [
        (passage, locate_mentions(passage, [span for span in spans if span.type in (*TYPES, None)]), scheme)
        for corpus, scheme in zip(corpora, schemes(corpora), strict=True)
        for document in corpus
        for passage, spans in document
    ]
    keys = [word_features(passage, streams) for passage, _, _ in labelled]
    heads = [[mention.head for mention in mentions] for _, mentions, _ in labelled]
    network = Trainable()
    model = DetectionModel(network, _vocabulary(keys, heads), dense)
    examples = []
    for rows, (passage, mentions, scheme) in zip(keys, labelled, strict=True):
        possible = torch.from_numpy(scheme.possible(len(passage), mentions))
        examples.append(_Example(passage, model.known_features(rows), possible, *_edges(passage, mentions, streams)))
    sparse = {"lr": 0.006 if dense else 0.03, "weight_decay": 0.1 if dense else 0.02, "eps": 1e-4}
    network.minimise(
        partial(_loss, model, streams),
        examples,
        settings=lambda name: {"lr": 0.002, "weight_decay": 0.2} if name.startswith("dense") else sparse,
        passes=_PASSES,
        description="Training detection",
    )
    return Detector(model._replace(network=network.trained()), streams)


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


def _loss(model: DetectionModel, streams: Sequence[Stream], example: _Example) -> Tensor:
    """Minus the log probability of the labels that are possible, and of each mention's edges."""
    passage, features, possible, sides, steps = example
    dense = model.dense_stream(passage, streams)
    previous = np.r_[0, possible.numpy().argmax(axis=1)[:-1]]
    scores = model.label_scores(features, dense) + model.previous_scores(previous)
    loss = (scores.logsumexp(1) - scores.masked_fill(~possible, IMPOSSIBLE).logsumexp(1)).sum()
    for log_probabilities, step in zip(model.edge_log_probabilities(sides, dense), steps, strict=True):
        loss = loss - log_probabilities.gather(1, step[:, None]).sum()
    return loss / 200
