"""The layers that both models are written in. They run on NumPy, so that only training needs torch."""

from types import ModuleType
from typing import Any

import numpy as np
from scipy.special import log_softmax

Array = Any  # NumPy's, or in training torch's
IMPOSSIBLE = -1e4


class Network:
    """Named weights, and the operations in which the two libraries differ. `xp` has those in which they agree."""

    xp: ModuleType = np

    def __init__(self, weights: dict[str, Array]) -> None:
        self.weights = weights

    def table(self, name: str, *shape: int) -> Array:
        return self.weights[name]

    def linear(self, name: str, values: Array, width: int, *, bias: bool = True) -> Array:
        product = values @ self.weights[f"{name}.weight"].T
        return product + self.weights[f"{name}.bias"] if bias else product

    def has(self, name: str) -> bool:
        """Weights of format 1 lack some inputs."""
        return name in self.weights

    def added(self, name: str, values: Array, width: int) -> Array:
        return self.linear(name, values, width, bias=False) if self.has(f"{name}.weight") else 0

    def summed(self, table: Array, indices: np.ndarray, counted: np.ndarray | bool = True) -> Array:
        """For each row of indices, the sum of those rows of the table."""
        ones = np.broadcast_to(counted, indices.shape)[:, None].astype(np.float32)
        return (self.xp.asarray(ones) @ self.rows(table, indices))[:, 0]

    def rows(self, values: Array, indices: np.ndarray) -> Array:
        return values[indices]

    def log_softmax(self, scores: Array) -> Array:
        return log_softmax(scores, axis=-1)

    def dropped(self, values: Array, rate: float) -> Array:
        return values

    def constant(self, values: Array) -> Array:
        """The values, with no gradient flowing back through them."""
        return values

    def relu(self, values: Array) -> Array:
        return np.maximum(values, 0)

    def scattered(self, values: Array, listed: np.ndarray) -> Array:
        """The values in the places where `listed` is true, in order, and an impossible score in the rest."""
        padded = self.xp.concat([self.xp.asarray(np.array([IMPOSSIBLE], np.float32)), values])
        return self.rows(padded, listed.cumsum().reshape(listed.shape) * listed)

    def register(self, name: str, mean_state: Array, width: int) -> Array:
        """The kind of text, as two numbers read from its mean state. Fiction and news follow different conventions."""
        kind = self.xp.tanh(self.linear(f"{name}.read", mean_state, 2))
        return self.linear(f"{name}.spread", kind, width, bias=False)


def standardised(states: np.ndarray) -> np.ndarray:
    """A few of BERT's dimensions are many times larger than the rest, and would swamp them."""
    return states.astype(np.float32).clip(-3, 3)
