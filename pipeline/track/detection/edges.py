"""The words at which a mention might begin or end, given its head, and their features."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pipeline.track.detection.streams import Stream, conjoin, hashed
from pipeline.track.passage import Passage

EDGE_BUCKETS = 1 << 17
_REACH = {-1: 14, 1: 40}  # words to the left and to the right of the head
_DISTANCES = np.array([1, 2, 3, 4, 6, 9, 14, 22])


class Edges(NamedTuple):
    """One side of some heads. Column k is the choice to stop k words from the head, with `outside` the next word."""

    words: np.ndarray
    outside: np.ndarray
    allowed: np.ndarray
    features: np.ndarray  # one row for each allowed choice


def candidate_edges(passage: Passage, heads: np.ndarray, streams: Iterable[Stream]) -> list[Edges]:
    """The left side, then the right."""
    values = {stream.name: stream.hashes(passage) for stream in streams if stream.marks_edges}
    return [_side(passage, heads, direction, values) for direction in _REACH]


def _side(passage: Passage, heads: np.ndarray, direction: int, values: dict[str, np.ndarray]) -> Edges:
    reached = heads[:, None] + direction * np.arange(_REACH[direction] + 1)
    words, outside = (np.clip(at, 0, len(passage) - 1) for at in (reached, reached + direction))
    allowed = (words == reached) & (passage.blocks[words] == passage.blocks[heads, None])
    head, edge, beyond = np.broadcast_to(heads[:, None], words.shape)[allowed], words[allowed], outside[allowed]
    distance = _DISTANCES.searchsorted(np.abs(edge - head), "right")
    templates = _parse_templates(passage, head, edge, beyond, distance)
    stops = np.isin(passage.tags, [",", ":", ".", "-LRB-", "-RRB-", "``", "''"])[words].cumsum(axis=1).clip(max=3)
    templates["punctuation"] = (stops[allowed], hashed(passage.tags)[beyond])
    for name, value in values.items():
        templates[f"{name} in"] = (value[edge], distance > 0)
        templates[f"{name} out"] = (value[beyond], distance.clip(max=2))
        templates[f"{name} head"] = (value[head], value[beyond], distance > 0)
        if name != "Word":
            templates[f"{name} across"] = (value[edge], value[beyond])
    keys = np.stack([conjoin(f"{name}{direction}", *parts) for name, parts in templates.items()], axis=1)
    return Edges(words, outside, allowed, (keys % EDGE_BUCKETS).astype(np.int32))


def _parse_templates(
    passage: Passage, head: np.ndarray, edge: np.ndarray, beyond: np.ndarray, distance: np.ndarray
) -> dict[str, tuple[np.ndarray, ...]]:
    """How the choice cuts the parse tree."""
    left, right, parents = passage.left_edges, passage.right_edges, passage.parents
    tags, relations = hashed(passage.tags), hashed(passage.relations)
    low, high = np.minimum(head, edge), np.maximum(head, edge)

    def under_head(word: np.ndarray) -> np.ndarray:
        return (left[head] <= word) & (word <= right[head])

    def top(word: np.ndarray) -> np.ndarray:
        """The highest phrase that holds the word and not the head."""
        for _ in range(8):
            parent = parents[word]
            word = np.where((left[parent] <= head) & (head <= right[parent]), word, parent)
        return word

    subtree = under_head(edge) * 2 + under_head(beyond)
    last, following = top(edge), top(beyond)
    splits = last == following
    hangs_inside = (low <= parents[edge]) & (parents[edge] <= high)
    return {
        "distance": (distance, tags[head]),
        "subtree": (subtree, tags[head], distance > 0),
        "subtree distance": (subtree, distance),
        "subtree relation": (subtree, relations[head]),
        "last phrase": (subtree, splits, relations[last], distance > 0),
        "next phrase": (subtree, splits, relations[following], tags[beyond]),
        "both phrases": (subtree, splits, relations[last], relations[following]),
        "hangs": (hangs_inside, relations[edge], distance > 0),
        "sentence": (
            passage.sentences[edge] == passage.sentences[head],
            passage.blocks[beyond] == passage.blocks[head],
        ),
    }
