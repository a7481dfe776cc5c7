"""A labelled document, as its passages with the mentions that start in each."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator

from corpora.document import Span
from pipeline.track.labels import reading_order
from pipeline.track.passage import Passage

LabelledPassage = tuple[Passage, list[Span]]
Corpus = list[list[LabelledPassage]]


def with_spans(passages: Iterable[Passage], spans: Iterable[Span]) -> Iterator[LabelledPassage]:
    """Every span goes to one passage, in reading order. Those past the last word go to the last passage."""
    left = sorted(spans, key=reading_order)
    passages = iter(passages)
    passage, done = next(passages, None), 0
    while passage is not None:
        following = next(passages, None)
        stop = len(left) if following is None else bisect_left(left, passage.ends[-1], key=lambda span: span.start)
        yield passage, left[done:stop]
        passage, done = following, stop
