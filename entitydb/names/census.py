"""How common a word is as a name, and among which sex. Both tables hold words, and no particular person.

`census.csv` counts bearers per 100,000 men, women and people, from the 1990 US Census (public domain).
`given_names.tsv` lists the given names that nine in ten of their bearers, across the world, share with one sex. It
derives from the nomquamgender package (Van Buskirk, MIT licence).
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple


class Commonness(NamedTuple):
    """The shares of people with this given name and this surname, and of women among those given it."""

    given: float = 0.0
    surname: float = 0.0
    female: float = 0.5


UNLISTED = Commonness()
GIVEN_NAMES = Path(__file__).with_name("given_names.tsv")
# Given names cross the sexes more often, across the world, than in one country's census.
_SUREST_SEX = 0.998


@lru_cache(maxsize=1 << 17)
def commonness(folded_word: str) -> Commonness:
    if (line := _census().get(folded_word)) is None:
        return UNLISTED
    men, women, surnames = map(int, line.split(","))
    female = min(max((women + 0.5) / (men + women + 1), 1 - _SUREST_SEX), _SUREST_SEX)
    return Commonness((men + women) / 2e5, surnames / 1e5, female)


def listed_words() -> list[str]:
    return list(_census())


@cache
def _census() -> dict[str, str]:
    lines = GIVEN_NAMES.with_name("census.csv").read_text(encoding="utf-8").splitlines()
    return dict(line.split(",", 1) for line in lines[1:])


@cache
def worldwide_female_shares() -> dict[str, float]:
    """By folded given name. The US census alone would make a woman of every Jean, Andrea and Kim."""
    lines = (line.split("\t") for line in GIVEN_NAMES.read_text(encoding="utf-8").splitlines())
    return {name: int(women) / 100 for women, names in lines for name in names.split()}
