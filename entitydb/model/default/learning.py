"""Monte Carlo EM: sets the learned parameters to their likeliest values for the present state.

Each starting value counts as a few observations, so that a small corpus stays near it.
"""

from math import lgamma, log

import numpy as np

from entitydb.model.concentration import likeliest_shared_concentration
from entitydb.model.default.corpus import FULL, SHORT, STORY, Corpus, Form
from entitydb.model.default.model import Model
from entitydb.model.default.parameters import Constants, starting_parameters, within_kind
from entitydb.model.default.rows import likeliest_readings
from entitydb.model.default.state import State

_PRIOR_WEIGHT = 50
_DISCOUNTS = np.linspace(0.0, 0.9, 19).tolist()
_CONCENTRATIONS = np.geomspace(1.0, 1e5, 41).tolist()


def learn(corpus: Corpus, model: Model, state: State, constants: Constants) -> None:
    """Mutates the model's parameters, and clears its memo."""
    prior, learned = starting_parameters(constants)[0], model.parameters[0]
    rows = state.rows[state.rows["groups"] > 0]
    readings = likeliest_readings(model, state)
    forms = np.bincount(model.lexicon.readings.items["form"][readings[:, 2]], minlength=len(Form))
    learned["form"] = within_kind(forms + _PRIOR_WEIGHT * prior["form"])
    learned["row_concentration"], learned["row_discount"] = _pitman_yor(rows["visits"], prior)
    _learn_bare_visits(rows, learned, prior)

    kinds = corpus.traits["kind"][corpus.groups["alias"]]
    for name, (more, stops) in _continuations(corpus, state, kinds).items():
        learned[name] = _blend(more / max(more + stops, 1), more + stops, prior[name])
    for kind in (FULL, SHORT):
        draws = np.bincount(state.seats["row"][kinds == kind])
        # A row's first draw says nothing of how readily it takes up another alias.
        repeats = np.sort(draws[draws > 1]) - 1
        extra = np.count_nonzero(corpus.traits["kind"][readings[:, 1]] == kind) - np.count_nonzero(draws)
        likeliest = min(likeliest_shared_concentration(extra, repeats, np.ones_like(repeats)), 1.0)
        learned["urn_concentration"][kind] = _blend(likeliest, len(repeats), prior["urn_concentration"][kind])
    new_row_weight = learned["row_concentration"] + learned["row_discount"] * len(rows)
    learned["urn_concentration"][STORY] = constants.roaming * min(new_row_weight / constants.population, 1.0)
    model.memo["hash"] = 0


def _blend(estimate: float, observations: int, prior: float) -> float:
    return (estimate * observations + prior * _PRIOR_WEIGHT) / (observations + _PRIOR_WEIGHT)


def _continuations(corpus: Corpus, state: State, kinds: np.ndarray) -> dict[str, tuple[int, int]]:
    """For each geometric count, how often it went on and how often it stopped."""
    visit_codes = state.seats["row"].astype(np.int64) << 32 | corpus.groups["document"]
    _, visit_of_group = np.unique(visit_codes, return_inverse=True)
    fulls, shorts = (np.bincount(visit_of_group, kinds == kind).astype(np.int64) for kind in (FULL, SHORT))
    introduced = fulls > 0
    introductions, bare = int(introduced.sum()), int((~introduced).sum())
    return {
        "another_visitor": (len(fulls), int(np.count_nonzero(state.visitors[:-1]))),
        "another_full": (fulls.sum() - introductions, introductions),
        "another_short": (shorts[introduced].sum(), introductions),
        "another_bare": (shorts[~introduced].sum() - bare, bare),
    }


def _learn_bare_visits(rows: np.ndarray, learned: np.void, prior: np.void) -> None:
    """Sets the weights of bare visits to sum to their number, as those of introductions do."""
    introduced = rows["visits"] - rows["bare_visits"]
    known = np.sort(introduced[introduced > 0])
    odds = (len(rows) - len(known)) / max(len(known), 1)
    learned["never_introduced"] = _blend(min(odds, 1.0), len(rows), prior["never_introduced"])
    fame = ((known - learned["row_discount"]) ** learned["bare_power"]).sum()
    earned = (1 - learned["bare_repeat"]) * rows["bare_visits"][introduced > 0].sum()
    learned["bare_rate"] = _blend(earned / max(fame, 1.0), len(known), prior["bare_rate"])


def _pitman_yor(visits: np.ndarray, prior: np.void) -> tuple[float, float]:
    """The concentration and discount, on a grid, under which rows of these sizes are likeliest."""
    sizes, counts = (part.tolist() for part in np.unique(visits, return_counts=True))
    rows, total = len(visits), int(visits.sum())

    def log_growth(discount: float) -> float:
        growth = sum(
            count * (lgamma(size - discount) - lgamma(1 - discount)) for size, count in zip(sizes, counts, strict=True)
        )
        return growth - (discount - prior["row_discount"]) ** 2 / 0.05

    def log_openings(concentration: float, discount: float) -> float:
        ratio = concentration / discount if discount else 0.0
        opened = rows * log(discount) + lgamma(ratio + rows) - lgamma(ratio) if discount else rows * log(concentration)
        doubt = log(concentration / prior["row_concentration"]) ** 2 / 2
        return opened + lgamma(concentration) - lgamma(concentration + total) - doubt

    growth = {discount: log_growth(discount) for discount in _DISCOUNTS}
    grid = [(concentration, discount) for concentration in _CONCENTRATIONS for discount in _DISCOUNTS]
    return max(grid, key=lambda pair: log_openings(*pair) + growth[pair[1]])
