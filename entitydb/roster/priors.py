"""What a corpus shows of a roster as a whole: how many names are listed, and what sort of listed people are named.

Both are learned by expectation maximisation, which is what keeps the long dead of a roster from attracting names.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import log_softmax, softmax

from entitydb.roster.index import Listed

_ROUNDS, _STEPS = 10, 10
_PRECISION = 4.0  # of the normal prior on the weight of a trait
_BINS, _FEWEST_BEARERS = 20, 10
YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d_]+")


def learn_priors(
    fits: Sequence[dict[int, float]], kinds: Sequence[Hashable], is_full: Sequence[bool], traits: csr_array
) -> tuple[list[float], list[float]]:
    """As logs: each person's share of the listed names, and each name's odds of being listed, which go by its kind.

    `fits` has, for each name, how much likelier it is from each person than by chance, also as a log. A lone word shows
    who is named only where most of its kind are listed.
    """
    name_of = np.array([at for at, each in enumerate(fits) for _ in each], int)
    person_of = np.array([person for each in fits for person in each], int)
    ratios = np.exp([value for each in fits for value in each.values()])
    codes = {kind: at for at, kind in enumerate(dict.fromkeys(kinds))}
    kind_of = np.array([codes[kind] for kind in kinds], int)
    weights, rates = np.zeros(traits.shape[1]), np.ones(len(fits))
    for _ in range(_ROUNDS):
        joint = ratios * softmax(traits @ weights)[person_of] * rates[name_of]
        posterior = joint / (1 + np.bincount(name_of, joint, len(fits)))[name_of]
        listed = np.bincount(kind_of[name_of], posterior, len(codes))
        rates = ((listed + 1) / (np.bincount(kind_of) - listed + 1))[kind_of]
        named = np.zeros(traits.shape[0])
        np.maximum.at(named, person_of, posterior * np.where(is_full, 1, (rates / (1 + rates)) ** 2)[name_of])
        weights = minimize(_loss, weights, (traits, named), "L-BFGS-B", jac=True, options={"maxiter": _STEPS}).x
    return log_softmax(traits @ weights).tolist(), np.log(rates).tolist()


def traits_of(roster: Sequence[Listed], sexes: Sequence[str]) -> csr_array:
    """A row for each person, with a one for their sex, for having aliases, and for each common word of their cells."""
    traits: list[set[Hashable]] = [{sex, bool(person.aliases)} for person, sex in zip(roster, sexes, strict=True)]
    for column in roster[0].columns:
        for own, words in zip(traits, _words([person.columns[column] for person in roster]), strict=True):
            own.update((column, word) for word in words)
    counts = Counter(trait for own in traits for trait in own)
    common = sorted((trait for trait, count in counts.items() if count >= _FEWEST_BEARERS), key=repr)
    places = {trait: at for at, trait in enumerate(common)}
    ones = np.array([(at, places[t]) for at, own in enumerate(traits) for t in own if t in places], int).reshape(-1, 2)
    return csr_array((np.ones(len(ones)), tuple(ones.T)), shape=(len(roster), len(places) + 1))


def _words(cells: list[str]) -> Iterable[Sequence[Hashable]]:
    """A number or a date has a word for each twentieth of its column that it passes, so that near ones share most."""
    if not all(cell[0].isdigit() for cell in cells if cell):
        return map(_WORD.findall, cells)
    cells = [min(YEAR.findall(cell), default=cell) for cell in cells]
    ranked = sorted((len(cell), cell) for cell in cells if cell)
    return (range(bisect_left(ranked, (len(cell), cell)) * _BINS // len(ranked)) if cell else [] for cell in cells)


def _loss(weights: np.ndarray, traits: csr_array, named: np.ndarray) -> tuple[float, np.ndarray]:
    """Of a multinomial regression of who is named on their traits."""
    log_shares = log_softmax(traits @ weights)
    loss = _PRECISION * weights @ weights / 2 - named @ log_shares
    return loss, _PRECISION * weights + traits.T @ (named.sum() * np.exp(log_shares) - named)
