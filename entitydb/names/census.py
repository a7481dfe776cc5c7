"""How common a word is as a name, from the name frequency files of the 1990 US Census (public domain).

`census.csv` counts bearers per 100,000 men, women and people. It holds words, and no particular person.
"""

from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple


class Commonness(NamedTuple):
    """The shares of people with this given name and this surname, and of women among those given it."""

    given: float = 0.0
    surname: float = 0.0
    female: float = 0.5


UNLISTED = Commonness()
# Given names cross the sexes more often, across the world, than in one country's census.
_SUREST_SEX = 0.998


@lru_cache(maxsize=1 << 17)
def commonness(folded_word: str) -> Commonness:
    if (line := _census().get(folded_word)) is None:
        return UNLISTED
    men, women, surnames = map(int, line.split(","))
    female = min(max((women + 0.5) / (men + women + 1), 1 - _SUREST_SEX), _SUREST_SEX)
    return Commonness((men + women) / 2e5, surnames / 1e5, female)


@cache
def _census() -> dict[str, str]:
    lines = (files(__package__) / "census.csv").read_text(encoding="utf-8").splitlines()
    return dict(line.split(",", 1) for line in lines[1:])
