"""The model's numbers: where the learned ones start, and the fixed ones."""

from typing import NamedTuple

import numpy as np

from entitydb.model.default.corpus import FIRST_SHORT_FORM, Form

PARAMETERS = np.dtype(
    [
        ("row_concentration", "f8"),
        ("row_discount", "f8"),
        ("another_visitor", "f8"),
        ("another_full", "f8"),
        ("another_short", "f8"),
        ("another_bare", "f8"),
        ("never_introduced", "f8"),
        ("bare_rate", "f8"),
        ("bare_repeat", "f8"),
        ("bare_power", "f8"),
        ("form", "f8", len(Form)),
        ("urn_concentration", "f8", 5),
        ("urn_power", "f8", 5),
        ("middle_left_out", "f8"),
        ("initial", "f8", 3),
        ("generation", "f8"),
    ]
)

_PERSON_FORMS = {
    Form.GIVEN_SURNAME: 0.82,
    Form.GIVEN_MIDDLE_SURNAME: 0.12,
    Form.SURNAME_GIVEN: 0.003,
    Form.GIVEN_LONG_SURNAME: 0.01,
    Form.LONG_GIVEN_SURNAME: 0.005,
    Form.JUNK_GIVEN_SURNAME: 0.005,
    Form.GIVEN_SURNAME_JUNK: 0.002,
    Form.MIDDLE_SURNAME: 0.01,
    Form.GIVEN_MIDDLE: 0.01,
    Form.LONG_SURNAME: 0.01,
    Form.LONG_GIVEN: 0.005,
    Form.SURNAME: 0.76,
    Form.GIVEN: 0.2,
    Form.MIDDLE: 0.005,
    Form.ACRONYM: 0.035,
}


class Constants(NamedTuple):
    """The fixed numbers. The urns' are in the order full aliases, short aliases, titles, epochs, stories.

    An urn's power is below 1 because a row's traits are not independent: a title goes with an epoch and a source.
    At full weight, that alone would split a famous person's row.
    `roaming` is how readily a person turns up in an unrelated story. `population` is the least weight that strangers
    have against that, since a corpus gathered by searching for one name shows too few of them.
    """

    urn_concentration: tuple[float, ...] = (0.2, 0.4, 0.5, 2.0, 0.01)
    urn_power: tuple[float, ...] = (0.7, 0.75, 0.6, 0.3, 1.0)
    middle_left_out: float = 0.9
    initial: tuple[float, ...] = (0.1, 0.6, 0.003)
    generation: float = 0.02
    bare_repeat: float = 0.4
    bare_power: float = 1.1
    population: float = 2.5e4
    roaming: float = 0.02
    surname_first: bool = False


def constants_for(*, person: bool, surname_first: bool) -> Constants:
    """People drop their middle names. Other things seldom drop a word from the middle of theirs."""
    constants = Constants(surname_first=surname_first)
    return constants if person else constants._replace(middle_left_out=0.01)


def starting_parameters(constants: Constants) -> np.ndarray:
    """An array of one record. The learned fields start at values typical of news, which also serve as their priors."""
    parameters = np.zeros(1, PARAMETERS)
    forms = np.array([_PERSON_FORMS[form] for form in Form])
    if constants.surname_first:
        forms[[Form.GIVEN_SURNAME, Form.SURNAME_GIVEN]] = forms[[Form.SURNAME_GIVEN, Form.GIVEN_SURNAME]]
    learned = {
        "row_concentration": 30.0,
        "row_discount": 0.6,
        "another_visitor": 0.8,
        "another_full": 0.05,
        "another_short": 0.3,
        "another_bare": 0.1,
        "never_introduced": 0.15,
        "bare_rate": 0.2,
        "form": within_kind(forms),
    }
    for name in PARAMETERS.names or ():
        parameters[name] = learned[name] if name in learned else getattr(constants, name)
    return parameters


def within_kind(form_weights: np.ndarray) -> np.ndarray:
    """The weights scaled so that the full forms sum to one, and so do the short."""
    return np.concatenate([kind / kind.sum() for kind in np.split(form_weights, [FIRST_SHORT_FORM])])
