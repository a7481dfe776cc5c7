"""The file from which an interrupted run of chains carries on."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from entitydb.digests import code_digest

Arrays = dict[str, np.ndarray]


class SavedChain(NamedTuple):
    sweeps: int
    rng_state: Mapping[str, Any]
    state: Arrays
    samples: list[Arrays]


class Checkpoint(NamedTuple):
    """An .npz file, written at most every `seconds`. It resumes only a run with the same `fingerprint`."""

    path: Path
    fingerprint: str
    seconds: float = 10.0

    def save(self, chains: Sequence[SavedChain]) -> None:
        arrays: dict[str, Any] = {
            f"{number}/{part}/{name}": array
            for number, chain in enumerate(chains)
            for part, named in enumerate([chain.state, *chain.samples])
            for name, array in named.items()
        }
        progress = [(chain.sweeps, chain.rng_state, len(chain.samples)) for chain in chains]
        self.path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = self.path.with_name(self.path.name + ".part")
        with unfinished.open("wb") as file:
            np.savez(file, fingerprint=self.fingerprint, progress=json.dumps(progress), **arrays)
        unfinished.replace(self.path)

    def load(self) -> list[SavedChain]:
        """The saved chains, or none if the file is missing, damaged or another run's: starting over ends the same."""
        try:
            with self.path.open("rb") as file:
                arrays = dict(np.load(file))
        except (OSError, EOFError, ValueError, BadZipFile):
            return []
        if str(arrays.pop("fingerprint", "")) != self.fingerprint:
            return []
        progress = json.loads(str(arrays.pop("progress")))
        chains = [SavedChain(sweeps, rng, {}, [{} for _ in range(kept)]) for sweeps, rng, kept in progress]
        for key, array in arrays.items():
            number, part, name = key.split("/", 2)
            chain = chains[int(number)]
            (chain.samples[int(part) - 1] if int(part) else chain.state)[name] = array
        return chains


def fingerprint(*parts: object) -> str:
    """A digest of a run's arrays and settings, and of the samplers' code."""
    digest = hashlib.sha256(code_digest("entitydb/model").encode())
    for part in parts:
        digest.update(
            repr(part.shape).encode() + part.tobytes() if isinstance(part, np.ndarray) else repr(part).encode()
        )
    return digest.hexdigest()
