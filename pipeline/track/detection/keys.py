"""Features as hashes, so that they are computed for a whole passage at once and the weights hold no text."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

_ODD = np.uint32(0x9E3779B1)


@lru_cache(maxsize=1 << 16)
def _hash(value: str) -> int:
    return zlib.crc32(value.encode())


def hashed(values: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(_hash, values), dtype=np.uint32)


def conjoin(template: str, *parts: np.ndarray) -> np.ndarray:
    """The key of the feature "this template sees these values", elementwise."""
    key = np.array([_hash(template)], dtype=np.uint32)
    for part in parts:
        key = (key ^ part.astype(np.uint32, copy=False)) * _ODD
        key ^= key >> 15
    return key


def shifted(values: np.ndarray, offset: int) -> np.ndarray:
    """At each word, the value `offset` words on, or 0 past either end."""
    margin = np.zeros(abs(offset), dtype=values.dtype)
    start = abs(offset) + offset
    return np.concatenate([margin, values, margin])[start : start + len(values)]
