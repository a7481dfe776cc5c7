"""The detector's conditional distributions: a word's label given the previous label, and a head's two edges.

Each is a maximum-entropy model, p(y | x) ∝ exp(w_y · f(x) + v_y · g(x)). f is the binary features of the streams,
and g the dense stream, which is learned from the transformer's states.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from pipeline.track.detection.edges import EDGE_BUCKETS, Edges
from pipeline.track.labels import LEVELS, TYPES, kind_of
from pipeline.track.passage import Passage
from pipeline.track.states import STATE_WIDTH, Register, dropped, standardised

LABELS = ((None, None), *((mention_type, level) for mention_type in TYPES for level in LEVELS))
# As the previous label, all places are one, since some corpora do not say which a place is.
AS_PREVIOUS = np.array([LABELS.index((kind_of(mention_type), level)) for mention_type, level in LABELS])
IMPOSSIBLE = -1e4
_WIDTH, _EDGE_WIDTH = 160, 64
_DROPOUT = 0.25


class DenseStream(nn.Module):
    """A word's state, mixed twice with those of its neighbours and its parent in the parse."""

    def __init__(self) -> None:
        super().__init__()
        self.project = nn.Linear(STATE_WIDTH, _WIDTH)
        self.register = Register(_WIDTH)
        self.mixers = nn.ModuleList(nn.Linear(4 * _WIDTH, _WIDTH) for _ in range(2))

    def forward(self, passage: Passage) -> Tensor:
        states = standardised(passage.states)
        words = torch.relu(self.project(dropped(states, _DROPOUT, self.training)) + self.register(states.mean(0)))
        parents = torch.from_numpy(passage.parents)
        for mixer in self.mixers:
            words = dropped(words, _DROPOUT, self.training)
            around = torch.cat([words.roll(1, 0), words, words.roll(-1, 0), words.index_select(0, parents)], dim=1)
            words = words + torch.relu(mixer(around))
        return dropped(words, _DROPOUT, self.training)


class EdgeScorer(nn.Module):
    """The dense stream's score for an edge: for stopping there, plus for taking in each word on the way."""

    def __init__(self) -> None:
        super().__init__()
        self.roles = nn.Linear(_WIDTH, 3 * _EDGE_WIDTH)
        self.steps = nn.Parameter(torch.zeros(64, _EDGE_WIDTH))
        self.score = nn.Linear(_EDGE_WIDTH, 2)

    def forward(self, dense: Tensor, edges: Edges) -> Tensor:
        words, outside = torch.from_numpy(edges.words), torch.from_numpy(edges.outside)
        head, inner, outer = self.roles(dense).chunk(3, dim=1)
        look_up = nn.functional.embedding
        hidden = head[words[:, :1]] + look_up(words, inner) + look_up(outside, outer) + self.steps[: words.shape[1]]
        stop, take = self.score(torch.relu(hidden)).unbind(2)
        return stop + take.cumsum(1)


class DetectionModel(nn.Module):
    """`vocabulary` is the sorted keys of the word features that have weights."""

    def __init__(self, vocabulary: np.ndarray, *, dense: bool) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.label_weights = nn.Parameter(torch.zeros(len(vocabulary), len(LABELS)))
        self.edge_weights = nn.Parameter(torch.zeros(EDGE_BUCKETS))
        self.previous_weights = nn.Parameter(torch.zeros(len(LABELS), len(LABELS)))
        self.dense = DenseStream() if dense else None
        self.dense_labels = nn.Linear(_WIDTH, len(LABELS))
        self.dense_edges = nn.ModuleList(EdgeScorer() for _ in range(2))

    def known_features(self, keys: np.ndarray) -> tuple[Tensor, Tensor]:
        """The word and the row of weights for each key that is in the vocabulary."""
        rows = self.vocabulary.searchsorted(keys).clip(max=len(self.vocabulary) - 1)
        known = self.vocabulary[rows] == keys
        return torch.from_numpy(known.nonzero()[0]), torch.from_numpy(rows[known])

    def dense_stream(self, passage: Passage) -> Any:
        return self.dense(passage) if self.dense else None

    def label_scores(self, length: int, features: tuple[Tensor, Tensor], dense: Tensor | None) -> Tensor:
        """Log weights of each word's labels, before the previous label's share."""
        words, rows = features
        scores = torch.zeros(length, len(LABELS)) if dense is None else self.dense_labels(dense)
        return scores.index_add(0, words, self.label_weights.index_select(0, rows))

    def edge_log_probabilities(self, sides: list[Edges], dense: Tensor | None) -> list[Tensor]:
        results = []
        for edges, scorer in zip(sides, self.dense_edges, strict=True):
            features = torch.from_numpy(edges.features)
            sums = self.edge_weights.index_select(0, features.ravel()).view(features.shape).sum(1)
            scores = torch.full(edges.allowed.shape, IMPOSSIBLE).masked_scatter(torch.from_numpy(edges.allowed), sums)
            results.append((scores if dense is None else scores + scorer(dense, edges)).log_softmax(1))
        return results
