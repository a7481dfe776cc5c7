"""A tiny network that guesses at every candidate, so that the default tagger is asked only where it is needed.

It reads the tagger's word embeddings of a row and of the token on each side, and passes what it makes of them to
the two nearest rows of the same run. That takes about a thousandth of the tagger's work.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits

from pipeline.extract.candidates import Candidates
from pipeline.extract.choice import DEFAULT_TAGGER
from pipeline.models.bert_model import model_folder
from pipeline.models.vocabulary import WORD, Embeddings, open_vocabulary

WEIGHTS = Path(__file__).with_name("screen.safetensors")
SIDES, LAYERS = ("word", "before", "after"), 2
_CHUNK, _STRINGS = 1024, 128  # rows and strings whose arrays fit the processor's cache
_GAIN = 25  # brings the embeddings to the scale of the other inputs


class Guesses(NamedTuple):
    """Each row's chance of being in a person's name, and of going on with one from the row before."""

    personal: np.ndarray
    continues: np.ndarray


class Screen:
    """Its vocabulary loads on another core, while the caller lists the candidates."""

    def __init__(self, path: Path = WEIGHTS) -> None:
        folder, pool = model_folder(DEFAULT_TAGGER), ThreadPoolExecutor(1)
        self._weights = {name: array.astype(np.float32) for name, array in load_file(path).items()}
        self._vocabulary = pool.submit(open_vocabulary, folder, recase=True)
        pool.shutdown(wait=False)

    @threadpool_limits.wrap(1)  # the products are small, and threads that spin on a busy core make them slow
    def guess(self, candidates: Candidates) -> Guesses:
        sides, used = [getattr(candidates.rows, side) for side in SIDES], np.zeros(len(candidates.strings), bool)
        for side in sides:
            used[side] = True
        strings, place = [candidates.strings[at] for at in np.flatnonzero(used).tolist()], used.cumsum() - 1
        self._vocabulary.result()
        said, odds = self._said(Spellings(strings), len(strings)), np.empty((len(candidates), 2), np.float32)
        for first in range(0, len(candidates), _CHUNK):
            rows = slice(start := max(0, first - LAYERS - 1), first + _CHUNK + LAYERS + 1)
            states = sum(said[at].take(place.take(side[rows]), axis=0) for at, side in enumerate(sides))
            found = log_odds(self._weights, states, candidates.joint[rows])
            odds[first : first + _CHUNK] = found[first - start :][:_CHUNK]
        return Guesses(*(1 + np.tanh(odds.T / 2)) / 2)

    def _said(self, spellings: "Spellings", count: int) -> np.ndarray:
        """For each side, what each string says there."""
        said = np.empty((len(SIDES), count, self._weights["joint"].shape[1]), np.float32)
        for first in range(0, count, _STRINGS):
            found = read(self._weights, spellings[(part := slice(first, first + _STRINGS))])
            said[:, part] = np.split(found, len(SIDES), axis=1)
        return said


class Spellings:
    """The first, second and last piece of each string, and its case, its length and how rare its pieces are."""

    def __init__(self, strings: Sequence[str]) -> None:
        folder = model_folder(DEFAULT_TAGGER)
        self._embeddings, pieces_of = Embeddings(folder), open_vocabulary(folder, recase=True).pieces

        def spelling(text: str) -> tuple[int, ...]:
            found = pieces_of(text) if text.isalpha() else [n for word in WORD.findall(text) for n in pieces_of(word)]
            first, second, last = (found[0], found[:2][-1], found[-1]) if found else (0, 0, 0)
            cases = text.islower(), text.isupper(), text.istitle(), text.isdigit(), text == "\n"
            return first, second, last, len(found), len(text), *cases

        self._table = np.fromiter(map(spelling, strings), np.dtype((np.int32, 10)), len(strings))

    def __getitem__(self, strings: Any) -> np.ndarray:
        table = self._table[strings]
        pieces, sizes = table[:, :3], np.c_[table[:, 3:5], table[:, :3].max(axis=1) / 1e4]
        vectors = _GAIN * self._embeddings[pieces].reshape(len(table), -1)
        return np.concatenate([vectors, np.log1p(sizes), table[:, 5:]], axis=1, dtype=np.float32, casting="unsafe")


# These two serve NumPy's arrays and, in training, torch's tensors.
def read(weights: Mapping[str, Any], spellings: Any) -> Any:
    """What each string says as a row's word, and before and after it, side by side."""
    return (spellings @ weights["spelling"] + weights["spelling bias"]).clip(0) @ weights["sides"]


def log_odds(weights: Mapping[str, Any], states: Any, joints: Any) -> Any:
    """The two of `Guesses` for consecutive rows, from the sum of what their strings say."""
    states = states + weights["joint"][joints]
    states[:-1] += weights["next joint"][joints[1:]]
    joined = (joints[1:] > 0)[:, None]
    for layer in range(LAYERS):
        units = states.clip(0)
        states = states + units @ weights[f"own {layer}"]
        states[1:] += units[:-1] @ weights[f"left {layer}"] * joined
        states[:-1] += units[1:] @ weights[f"right {layer}"] * joined
    return states.clip(0) @ weights["output"] + weights["output bias"]
