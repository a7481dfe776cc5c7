"""Finds a mention again after its document has been edited, and never settles for another."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from entitydb.corrections.lines import Place
from entitydb.mention import Mention

CONTEXT, _NEAR = 40, 12  # characters on each side
_PLACES = 12

Clues = Sequence[str]


def context(text: str, start: int, end: int) -> tuple[str, str]:
    """The text before and after a span, on one line."""
    before, after = text[max(start - 4 * CONTEXT, 0) : start], text[end : end + 4 * CONTEXT]
    return " ".join(before.split())[-CONTEXT:].strip(), " ".join(after.split())[:CONTEXT].strip()


def text_clues(before: str, after: str) -> Clues:
    return [before, before[-_NEAR:], after[:_NEAR], after]


def name_clues(mentions: Sequence[Mention], at: int) -> Clues:
    """Where there is no text to go by: the two names on each side in the document, and how far off they stand."""
    own = mentions[at]
    near = [
        f"{mentions[other].start - own.start} {mentions[other].text}" if 0 <= other < len(mentions) else ""
        for other in (at - 2, at - 1, at + 1, at + 2)
    ]
    return near if len(mentions) > 1 else ["alone"]


def best_match(start: int, clues: Clues, candidates: Iterable[tuple[int, Clues]], *, least: int) -> int | None:
    """The one offset that agrees in most clues, and in `least` or more. The old offset counts as half a clue."""
    scores = Counter(
        {
            offset: 2 * sum(bool(one) and one == other for one, other in zip(clues, theirs, strict=False))
            + (offset == start)
            + 2 * least * (offset == start and list(clues) == list(theirs))
            for offset, theirs in candidates
        }
    )
    best = scores.most_common(2)
    is_clear = best and best[0][1] >= 2 * least - 1 and (len(best) == 1 or best[0][1] > best[1][1])
    return best[0][0] if is_clear else None


def is_in_phrase(around: tuple[str, str], before: str, after: str) -> bool:
    """Whether the whole words `before` and `after` stand next to a mention with this context."""
    left, right = around
    return _begins(left[::-1], before[::-1]) and _begins(right, after)


def occurrences(text: str, name: str) -> list[tuple[int, int]]:
    """The spans of a name as whole words, however its spaces are written."""
    found = re.finditer(r"\s+".join(map(re.escape, name.split())), text)
    return [
        match.span()
        for match in found
        if not _is_cased(text[max(match.start() - 1, 0) : match.start()] + text[match.end() : match.end() + 1])
    ]


def spread(mentions: Iterable[Mention], count: int = _PLACES) -> list[Place]:
    """A few of the mentions, from all over their documents."""
    places = {
        (mention.doc_id, mention.text): Place(mention.doc_id, mention.start, mention.text) for mention in mentions
    }
    chosen = sorted(places.values())
    return [chosen[step * len(chosen) // min(count, len(chosen))] for step in range(min(count, len(chosen)))]


def _begins(text: str, words: str) -> bool:
    return not words or (text.startswith(words) and not _is_cased(text[len(words) : len(words) + 1]))


def _is_cased(letters: str) -> bool:
    """Scripts without case may have no spaces either, so only a cased letter is known to carry a word on."""
    return letters.lower() != letters.upper()
