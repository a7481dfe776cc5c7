"""Two logistic regressions over the features: whether a joint lies inside a name, and whether a name is a person's."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

WEIGHTS = Path(__file__).with_name("classifier.json")

Features = Iterator[tuple[str, np.ndarray]]
Weights = dict[str, float]


class Classifier(NamedTuple):
    joints: Weights
    people: Weights

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(self._asdict(), indent=1) + "\n", encoding="utf-8")


@cache
def load_classifier(path: Path = WEIGHTS) -> Classifier:
    return Classifier(**json.loads(path.read_bytes()))


def probabilities(weights: Weights, features: Features) -> np.ndarray:
    """Only one feature is held at a time."""
    odds = np.asarray(sum(np.float32(weights.get(name, 0)) * values for name, values in features), np.float32)
    return (1 + np.tanh(odds / 2)) / 2
