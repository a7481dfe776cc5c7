"""The mentions of a labelled document."""

from typing import Any

from corpora.document import Span
from corpora.errors import InputError
from corpora.readers.offsets import read_offsets
from corpora.readers.record import Record, as_text


def read_spans(record: Record, text: str) -> tuple[Span, ...] | None:
    """None where `mentions` is something else, such as the accounts that a tweet names."""
    mentions = record.fields.get("mentions")
    if not isinstance(mentions, list) or not all(isinstance(mention, dict) for mention in mentions):
        return None
    if mentions and not any("start" in mention for mention in mentions):
        return None
    return tuple(_span(mention, len(text), record) for mention in mentions)


def _span(mention: dict[str, Any], length: int, record: Record) -> Span:
    start, end = read_offsets(mention.get("start"), mention.get("end"), record)
    if end > length:
        raise InputError(
            f"{record.place}: a mention ends at {end}, but the text has {length} characters. "
            "Count offsets in characters, not bytes."
        )
    kind, level, entity = (as_text(mention.get(name)) or None for name in ("type", "level", "entity"))
    return Span(start, end, kind and kind.upper(), level and level.upper(), entity)
