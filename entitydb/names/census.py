"""How common a word is as a name, and among which sex. `census.csv` holds words, and no particular person.

`given` counts bearers among 100,000 men and as many women, and `surnames` among 100,000 people, in the 1990 US Census.
`us` and `world` are ten times the log odds that a bearer of the given name is a woman: by the US births of 1900 to 2000
(Social Security Administration), and by the nomquamgender package (Van Buskirk, MIT licence).
"""

from functools import cache, lru_cache
from math import copysign
from operator import mul
from pathlib import Path
from typing import NamedTuple


class Commonness(NamedTuple):
    """The shares of people with this given name and this surname."""

    given: float = 0.0
    surname: float = 0.0


UNLISTED = Commonness()
CENSUS = Path(__file__).with_name("census.csv")
# Of `sex_features`, from a regression on people whose titles and pronouns are plain. See `pipeline.describe.training`.
SEX_WEIGHTS = {"us": 0.79, "world": 0.69, "agreement abroad": 0.84, "world abroad": 0.59, "mostly a surname": -0.52}


@lru_cache(maxsize=1 << 17)
def commonness(folded_word: str) -> Commonness:
    given, surnames, _, _ = _row(folded_word)
    return Commonness(given / 2e5, surnames / 1e5)


def is_given_worldwide(folded_word: str) -> bool:
    """Whether many countries give the word to one sex, which a surname entered in the wrong column would not show."""
    return abs(_row(folded_word)[3]) >= 20


def sex_features(folded_word: str, *, american: bool) -> tuple[float, ...]:
    """For a bearer who may not be American, the US births count only as far as the world agrees with them."""
    given, surnames, *tenths = _row(folded_word)
    us, world = (each / 10 for each in tenths)
    agreement = copysign(min(abs(us), abs(world)), us) * (us * world > 0)
    sources = (us, world, 0, 0) if american else (0, 0, agreement, world)
    return *sources, (2 * surnames > given) * (us + world if american else agreement + world) / 2


@lru_cache(maxsize=1 << 17)
def female_log_odds(folded_word: str, *, american: bool) -> float:
    return sum(map(mul, SEX_WEIGHTS.values(), sex_features(folded_word, american=american)))


def listed_words() -> list[str]:
    """Those of the US Census."""
    return [word for word, line in _census().items() if not line.startswith(",,")]


def _row(folded_word: str) -> list[int]:
    return [int(cell or 0) for cell in _census().get(folded_word, ",,,").split(",")]


@cache
def _census() -> dict[str, str]:
    return dict(line.split(",", 1) for line in CENSUS.read_text(encoding="utf-8").splitlines()[1:])
