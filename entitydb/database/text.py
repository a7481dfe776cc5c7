"""The forms in which the database keeps text for reading and for look-up."""

import re
from functools import lru_cache
from typing import NamedTuple

from entitydb.mending import View, mend
from entitydb.names.words import fold

CONTEXT = 90  # characters on each side of a snippet's mention
_WORD_BREAK = re.compile(r"[\s.\-‐–]+")


class Snippet(NamedTuple):
    text: str
    mark_start: int
    mark_end: int


def single_spaced(text: str) -> str:
    return " ".join(text.split())


@lru_cache(maxsize=1 << 17)
def readable(text: str) -> str:
    """The text on one line, without its markup."""
    return single_spaced(mend(text).text)


@lru_cache(maxsize=1 << 17)
def folded(name: str) -> str:
    """The name's words without case, accents or punctuation."""
    return " ".join(filter(None, map(fold, _WORD_BREAK.split(name))))


def cut_snippet(view: View, start: int, end: int) -> Snippet:
    """The mention with the whole words around it, on one line. The offsets are those of the text as given."""
    text, start, end = view.text, view.position(start), view.position(end)
    # The sentinels keep the space, or its absence, between the mention and its neighbours.
    before = single_spaced(text[max(start - CONTEXT, 0) : start] + "|")[:-1]
    after = single_spaced("|" + text[end : end + CONTEXT])[1:]
    if start > CONTEXT:
        before = "…" + (before.partition(" ")[2] or before)
    if end + CONTEXT < len(text):
        after = (after.rpartition(" ")[0] or after) + "…"
    mention = single_spaced(text[start:end])
    return Snippet(before + mention + after, len(before), len(before) + len(mention))
