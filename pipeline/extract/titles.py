"""Taking in the titles and particles that stand before a name."""

import re
from functools import lru_cache

from entitydb.names.words import TITLES, fold
from pipeline.extract.candidates import SPACE
from pipeline.extract.word_classes import LEADING_PARTICLES, SHORT_TITLES

_LAST_WORD = re.compile(rf"(?:(?<!\w)[^\W\d_]+|(?<=[a-z])[A-Z][a-z]+)(\.{SPACE}?|{SPACE}|-)\Z")
_REACH = 18


def with_titles(text: str, spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    """Widen each of the ordered spans to the left, unless it would then run into the one before."""
    widened, floor = [], 0
    for start, end in spans:
        titled = _titled_start(text, start)
        widened.append((titled if titled >= floor else start, end))
        floor = max(floor, end)
    return widened


def _titled_start(text: str, start: int) -> int:
    uncased = text[start : start + 1].islower()
    for kind in ("particle", "title"):
        while length := _attached(text[max(0, start - _REACH) : start], kind, uncased):
            start -= length
    return start


@lru_cache(maxsize=1 << 16)
def _attached(before: str, kind: str, uncased: bool) -> int:
    """The length of the particle or title with which the text ends, or 0."""
    last = before.rsplit(None, 1)[-1].lower() if before.strip() else ""
    if not last.rstrip(".-").endswith(_ENDINGS[kind]) or not (found := _LAST_WORD.search(before)):
        return 0
    spelling, gap = before[found.start() : found.start(1)], found[1]
    word = fold(spelling)
    if kind == "particle":
        fits = word in LEADING_PARTICLES and spelling.islower() and not gap.startswith(".")
    else:
        capitalised = spelling[0].isupper() or (word == "elect" and before[: found.start()].endswith("-"))
        fits = word in TITLES and (capitalised or (uncased and word in SHORT_TITLES))
        fits = fits and (word in SHORT_TITLES or not gap.startswith("."))
    return len(found[0]) * fits


_ENDINGS = {"particle": tuple(LEADING_PARTICLES), "title": tuple(TITLES)}
