"""The types, levels and order of mentions."""

from corpora.document import Span

TYPES = ("PER", "ORG", "GPE", "LOC", "FAC")
PLACES = ("GPE", "LOC", "FAC")
LEVELS = ("NAM", "NOM", "PRO")


def kind_of(mention_type: str | None) -> str | None:
    """The type, with all places as LOC: corpora disagree on how places divide."""
    return "LOC" if mention_type in PLACES else mention_type


def reading_order(span: Span) -> tuple[int, int]:
    return span.start, -span.end
