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
    uncased, particles = text[start : start + 1].islower(), True
    while True:
        before = text[start - _REACH : start] if start > _REACH else text[:start]
        length, particles = _attached(before[before.rstrip().rfind(" ") + 1 :], uncased, particles)
        if not length:
            return start
        start -= length


@lru_cache(maxsize=1 << 16)
def _attached(before: str, uncased: bool, particles: bool) -> tuple[int, bool]:
    """The length of the title or particle with which the text ends, or 0, and whether it is a particle."""
    if not (found := _LAST_WORD.search(before)):
        return 0, False
    spelling, stop = before[found.start() : found.start(1)], found[1].startswith(".")
    word = fold(spelling)
    if particles and word in LEADING_PARTICLES and spelling.islower() and not stop:
        return len(found[0]), True
    elect = word == "elect" and before[: found.start()].endswith("-")
    capitalised = spelling[0].isupper() or elect or (uncased and word in SHORT_TITLES)
    is_title = word in TITLES and capitalised and (word in SHORT_TITLES or not stop)
    return len(found[0]) * is_title, False
