"""What a corpus's labels rule out. Corpora differ in what they label, and one model learns from them all."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from corpora.document import Span
from pipeline.track.detection.model import LABELS
from pipeline.track.heads import Located
from pipeline.track.labelled import Corpus
from pipeline.track.labels import LEVELS, PLACES, TYPES


class Scheme(NamedTuple):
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
