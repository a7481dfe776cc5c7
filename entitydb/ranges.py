"""Many ranges of numbers as one array."""

import numpy as np


def runs(starts: np.ndarray | int, sizes: np.ndarray) -> np.ndarray:
    """So many numbers in a row from each start."""
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())
