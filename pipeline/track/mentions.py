"""Mentions in passages: their types and levels, their order, and the word that stands for each."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corpora.document import Span
from pipeline.track.passage import Passage

TYPES = ("PER", "ORG", "GPE", "LOC", "FAC")
PLACES = ("GPE", "LOC", "FAC")
LEVELS = ("NAM", "NOM", "PRO")


def kind_of(mention_type: str | None) -> str | None:
    """The type, with all places as LOC: corpora disagree on how places divide."""
    return "LOC" if mention_type in PLACES else mention_type


def reading_order(span: Span) -> tuple[int, int]:
    return span.start, -span.end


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


_NOMINAL = frozenset(["NN", "NNS", "NNP", "NNPS", "PRP", "PRP$"])
_ENDS_THE_CORE = frozenset(["IN", "TO", "WP", "WP$", "WDT", "WRB"])
_FOLLOWS_A_NOUN = frozenset(
    [",", ":", "CC", "DT", "PRP", "PRP$", "RB", "MD", "-LRB-", "VBG", "VBN", "VBD", "VBZ", "VBP"]
)


class Located(NamedTuple):
    """A mention, with its first, head and last word in a passage."""

    span: Span
    first: int
    head: int
    last: int


def locate_mentions(passage: Passage, spans: Sequence[Span]) -> list[Located]:
    """Give each span a head outside the spans nested in it, so that nested mentions have different heads.

    The rule reads tags and not the parse, which is often wrong in just the long phrases that need it.
    """
    extents = [passage.locate(span) for span in spans]
    heads: dict[tuple[int, int], int] = {}
    taken: set[int] = set()
    for first, last in sorted(set(extents), key=lambda extent: (extent[1] - extent[0], extent)):
        words = range(first, last + 1)
        heads[first, last] = _head(passage, [word for word in words if word not in taken] or [last])
        taken.update(words)
    return [Located(span, first, heads[first, last], last) for span, (first, last) in zip(spans, extents, strict=True)]


def _head(passage: Passage, free: list[int]) -> int:
    """The last noun before any modifier that follows a noun; failing a noun, the last word before a preposition."""
    noun, other = None, free[0]
    for word in free:
        tag = passage.tags[word]
        hyphenated = "HYPH" in passage.tags[max(word - 1, 0) : word + 2]
        closes = tag in _ENDS_THE_CORE or (noun is not None and tag in _FOLLOWS_A_NOUN)
        if closes and word != free[0] and not hyphenated:
            break
        if tag in _NOMINAL:
            noun = word
        elif tag != "POS" and passage.words[word][0].isalnum():
            other = word
    return other if noun is None else noun
