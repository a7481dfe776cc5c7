"""From the model's distributions to mentions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from corpora.document import Span
from pipeline.track.detection.edges import candidate_edges
from pipeline.track.detection.model import LABELS, DetectionModel
from pipeline.track.detection.streams import Stream, word_features
from pipeline.track.mentions import LEVELS, PLACES, TYPES
from pipeline.track.passage import Passage

_HEAD_THRESHOLD = 0.5  # below this, a word's edges are not worth scoring
_MENTION_THRESHOLD = 0.5
_POOLING = 4
_IS_PLACE = np.isin(TYPES, PLACES)


@dataclass
class Detector:
    model: DetectionModel
    streams: Sequence[Stream]

    def detect(self, passage: Passage) -> list[Span]:
        """Any word may head a mention, so mentions can nest. They never cross, and no span is given twice."""
        dense = self.model.dense_stream(passage, self.streams)
        labels = self._label_probabilities(passage, dense)
        heads = np.flatnonzero(labels[:, 0] < 1 - _HEAD_THRESHOLD)
        sides = candidate_edges(passage, heads, self.streams)
        left, right = map(np.exp, self.model.edge_log_probabilities(sides, dense))
        firsts, lasts = heads - left.argmax(axis=1), heads + right.argmax(axis=1)
        confidence = (1 - labels[heads, 0]) * np.sqrt(left.max(axis=1) * right.max(axis=1))
        kept = _nested(firsts.tolist(), lasts.tolist(), confidence)
        found = _best_labels([passage.words[head] for head in heads[kept]], labels[heads[kept]])
        extents = zip(passage.starts[firsts[kept]].tolist(), passage.ends[lasts[kept]].tolist(), strict=True)
        return [Span(*extent, *label) for extent, label in zip(extents, found, strict=True)]

    def _label_probabilities(self, passage: Passage, dense: np.ndarray | None) -> np.ndarray:
        """Each word's marginal, summing over the previous label by the forward recursion."""
        features = self.model.known_features(word_features(passage, self.streams))
        scores = self.model.label_scores(features, dense)
        steps = softmax(scores[:, None] + self.model.previous_scores(np.arange(len(LABELS))), axis=2)
        marginals = np.empty(scores.shape, dtype=np.float32)
        marginal = np.eye(len(LABELS), dtype=np.float32)[0]
        for word, step in enumerate(steps):
            marginals[word] = marginal = marginal @ step
        return marginals


def _best_labels(head_words: list[str], probabilities: np.ndarray) -> list[tuple[str, str]]:
    """A name leans to the type that its other uses have. A place wins if the three kinds together are likeliest."""
    table = probabilities[:, 1:].reshape(-1, len(TYPES), len(LEVELS))
    types, levels = table.sum(axis=2), table.sum(axis=1).argmax(axis=1)
    names = np.flatnonzero(levels == LEVELS.index("NAM"))
    _, words, uses = np.unique(np.array(head_words)[names], return_inverse=True, return_counts=True)
    pooled = np.zeros((len(uses), len(TYPES)))
    np.add.at(pooled, words, types[names])
    types[names] += _POOLING * (pooled / uses[:, None])[words]
    is_place = types[:, _IS_PLACE].sum(axis=1) > types[:, ~_IS_PLACE].max(axis=1)
    best = (types * (is_place[:, None] == _IS_PLACE)).argmax(axis=1)
    return [(TYPES[kind], LEVELS[level]) for kind, level in zip(best, levels, strict=True)]


def _nested(firsts: list[int], lasts: list[int], confidence: np.ndarray) -> list[int]:
    """The likely spans that neither repeat nor cross a likelier one, in reading order."""
    kept: list[int] = []
    covering: dict[int, list[tuple[int, int]]] = {}
    for k in np.argsort(-confidence, kind="stable")[: np.count_nonzero(confidence > _MENTION_THRESHOLD)].tolist():
        first, last = firsts[k], lasts[k]
        others = covering.get(first, []) + covering.get(last, [])
        if not any((a, b) == (first, last) or a < first <= b < last or first < a <= last < b for a, b in others):
            kept.append(k)
            for word in range(first, last + 1):
                covering.setdefault(word, []).append((first, last))
    return sorted(kept, key=lambda k: (firsts[k], -lasts[k]))
