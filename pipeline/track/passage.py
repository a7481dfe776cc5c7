"""A stretch of a document, with what the parser and the two taggers say about each word."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from corpora.document import Span


@dataclass
class Passage:
    """Every field has one entry per word. `starts` and `ends` index the document's text.

    A root is its own parent. `blocks` numbers the runs of words that no mention can leave: paragraphs, and lines
    that end a sentence. `states` holds the encoder's vector for each word, and `queries` and `keys` have one for each
    of its upper attention heads. It reads the words of one of the `windows` together.
    """

    words: list[str]
    lemmas: list[str]
    tags: list[str]
    relations: list[str]
    spacy_labels: list[str]
    transformer_labels: list[str]
    starts: np.ndarray
    ends: np.ndarray
    parents: np.ndarray
    sentences: np.ndarray
    blocks: np.ndarray
    paragraphs: np.ndarray
    noun_phrase_starts: np.ndarray  # -1 outside a base noun phrase
    left_edges: np.ndarray
    right_edges: np.ndarray
    states: np.ndarray
    queries: np.ndarray
    keys: np.ndarray
    windows: np.ndarray
    hashes: dict[str, np.ndarray] = field(default_factory=dict)  # kept by the streams, which share them

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def lowered(self) -> list[str]:
        return [word.lower().replace("’", "'") for word in self.words]

    def locate(self, span: Span) -> tuple[int, int]:
        """The first and last word of a span, or the nearest word if it covers none."""
        first = min(int(self.ends.searchsorted(span.start, side="right")), len(self) - 1)
        return first, max(first, int(self.starts.searchsorted(span.end)) - 1)
