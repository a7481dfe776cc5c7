"""The detector's conditional distributions: a word's label given the previous label, and a head's two edges.

Each is a maximum-entropy model, p(y | x) ∝ exp(w_y · f(x) + v_y · g(x)). f is the binary features of the streams,
and g the dense stream, which is learned from the transformer's states.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pipeline.track.detection.edges import EDGE_BUCKETS, Edges
from pipeline.track.detection.streams import DENSE_INPUTS, Stream, dense_inputs
from pipeline.track.mentions import LEVELS, TYPES, kind_of
from pipeline.track.network import Array, Network, standardised
from pipeline.track.passage import Passage

LABELS = ((None, None), *((mention_type, level) for mention_type in TYPES for level in LEVELS))
# As the previous label, all places are one, since some corpora do not say which a place is.
_AS_PREVIOUS = np.array([LABELS.index((kind_of(mention_type), level)) for mention_type, level in LABELS])
_WIDTH, _EDGE_WIDTH, _MOST_STEPS = 160, 64, 64
_DROPOUT = 0.25


class DetectionModel(NamedTuple):
    """`vocabulary` is the sorted keys of the word features that have weights."""

    network: Network
    vocabulary: np.ndarray
    dense: bool

    def known_features(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each key's row of weights, and whether that row is really its own."""
        rows = self.vocabulary.searchsorted(keys).clip(max=len(self.vocabulary) - 1)
        return rows.astype(np.int32), self.vocabulary[rows] == keys

    def dense_stream(self, passage: Passage, streams: Sequence[Stream]) -> Array | None:
        """A word's state and its values in the streams, mixed twice with those of its neighbours and its parent."""
        if not self.dense:
            return None
        net, xp = self.network, self.network.xp
        states = xp.asarray(standardised(passage.states))
        projected = net.linear("dense.project", net.dropped(states, _DROPOUT), _WIDTH)
        if net.has("dense.inputs"):
            projected = projected + net.summed(
                net.table("dense.inputs", DENSE_INPUTS, _WIDTH), dense_inputs(passage, streams)
            )
        words = net.relu(projected + net.register("dense.register", states.mean(0), _WIDTH))
        for mixer in range(2):
            words = net.dropped(words, _DROPOUT)
            around = [xp.roll(words, 1, 0), words, xp.roll(words, -1, 0), net.rows(words, passage.parents)]
            words = words + net.relu(net.linear(f"dense.mixers.{mixer}", xp.concat(around, axis=1), _WIDTH))
        return net.dropped(words, _DROPOUT)

    def label_scores(self, features: tuple[np.ndarray, np.ndarray], dense: Array | None) -> Array:
        """Log weights of each word's labels, before the previous label's share."""
        net, (rows, known) = self.network, features
        scores = net.summed(net.table("label_weights", len(self.vocabulary), len(LABELS)), rows, known)
        return scores if dense is None else scores + net.linear("dense_labels", dense, len(LABELS))

    def previous_scores(self, previous: np.ndarray) -> Array:
        """What each of these labels adds to the scores of the word after it."""
        net = self.network
        return net.rows(net.table("previous_weights", len(LABELS), len(LABELS)), _AS_PREVIOUS[previous])

    def edge_log_probabilities(self, sides: list[Edges], dense: Array | None) -> list[Array]:
        net, results = self.network, []
        for side, edges in enumerate(sides):
            sums = net.rows(net.table("edge_weights", EDGE_BUCKETS), edges.features).sum(1)
            scores = net.scattered(sums, edges.allowed)
            if dense is not None:
                scores = scores + self._dense_edges(f"dense_edges.{side}", dense, edges)
            results.append(net.log_softmax(scores))
        return results

    def _dense_edges(self, name: str, dense: Array, edges: Edges) -> Array:
        """The dense stream's score for an edge: for stopping there, plus for taking in each word on the way."""
        net = self.network
        roles = net.linear(f"{name}.roles", dense, 3 * _EDGE_WIDTH).reshape(-1, 3, _EDGE_WIDTH)
        hidden = net.table(f"{name}.steps", _MOST_STEPS, _EDGE_WIDTH)[: edges.words.shape[1]]
        for role, words in enumerate((edges.words[:, :1], edges.words, edges.outside)):
            hidden = hidden + net.rows(roles[:, role], words)
        scores = net.linear(f"{name}.score", net.relu(hidden), 2)
        return scores[..., 0] + scores[..., 1].cumsum(1)
