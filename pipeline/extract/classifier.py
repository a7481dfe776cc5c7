"""Two small networks over the features: whether a joint lies inside a name, and whether a name is a person's."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pipeline.extract.features import Features

WEIGHTS = Path(__file__).with_name("classifier.json")
_CHUNK = 1 << 14  # items whose features are held in full precision at once


class Network(NamedTuple):
    """Log odds are linear in the features and in the rectified hidden units.

    Column 0 of `weights` and `biases` goes straight to the output, and each other one feeds a unit.
    """

    features: list[str]
    weights: np.ndarray
    biases: np.ndarray
    outputs: np.ndarray

    def probabilities(self, features: Features) -> np.ndarray:
        known = {name: values.astype(np.float16) if values.itemsize > 2 else values for name, values in features}
        columns = [known[name] for name in self.features]
        found = np.empty(len(columns[0]), np.float32)
        for start in range(0, len(found), _CHUNK):
            block = np.array([column[start : start + _CHUNK] for column in columns], np.float32)
            found[start : start + _CHUNK] = self.forward(block.T)[1]
        return found

    def forward(self, inputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The units and the probabilities, for a row of features each."""
        units = inputs @ self.weights + self.biases
        np.maximum(units[:, 1:], 0, out=units[:, 1:])
        return units, (1 + np.tanh(units @ self.outputs / 2)) / 2


class Classifier(NamedTuple):
    joints: Network
    people: Network

    def save(self, path: Path) -> None:
        """One line for each feature, so that the file can be read."""
        networks = []
        for name, network in self._asdict().items():
            rows = {"biases": network.biases, "outputs": network.outputs}
            rows |= dict(zip(network.features, network.weights, strict=True))
            lines = (f'  "{key}": {row.astype(float).round(4).tolist()}' for key, row in rows.items())
            networks.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
        path.write_text("{" + ", ".join(networks) + "}\n", encoding="utf-8")


@cache
def load_classifier(path: Path = WEIGHTS) -> Classifier:
    def network(rows: dict[str, list[float]]) -> Network:
        biases, outputs, *weights = (np.array(row, np.float32) for row in rows.values())
        return Network(list(rows)[2:], np.array(weights), biases, outputs)

    return Classifier(**{name: network(rows) for name, rows in json.loads(path.read_bytes()).items()})
