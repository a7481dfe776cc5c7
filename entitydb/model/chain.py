"""Runs several Markov chains side by side, whatever their model."""

import time
from collections.abc import Callable, Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.random import Generator

from entitydb.model.checkpoint import Arrays, Checkpoint, SavedChain


class Sampler(Protocol):
    """One chain's state and moves."""

    def advance(self, rng: Generator, first: int, last: int) -> None:
        """Run sweeps `first` to `last - 1`, counted from 0, with no other source of chance than `rng`."""

    def sample(self) -> Arrays:
        """A copy of what the model's summary needs from the present state."""

    def save(self) -> Arrays:
        """All that `restore` needs to carry on exactly."""

    def restore(self, arrays: Arrays) -> None: ...


SamplerT = TypeVar("SamplerT", bound=Sampler)
Progress = Callable[[int, int], None]


@dataclass
class Chain(Generic[SamplerT]):
    """A sampler, its own stream of random numbers, the sweeps that it has run and the samples kept."""

    sampler: SamplerT
    rng: Generator
    sweeps: int = 0
    samples: list[Arrays] = field(default_factory=list)


def run_chains(
    samplers: Sequence[SamplerT],
    *,
    rounds: Sequence[int],
    keep: Container[int],
    seed: int,
    workers: int = 1,
    checkpoint: Checkpoint | None = None,
    on_progress: Progress | None = None,
) -> list[Chain[SamplerT]]:
    """Bring every chain to each sweep count in `rounds` in turn, and keep a sample at those also in `keep`.

    `on_progress` gets the sweeps done and their total. Chains share nothing, so `workers` cannot change the result.
    """
    streams = np.random.SeedSequence(seed).spawn(len(samplers))
    chains = [Chain(sampler, np.random.default_rng(stream)) for sampler, stream in zip(samplers, streams, strict=True)]
    for chain, saved in zip(chains, checkpoint.load() if checkpoint else [], strict=False):
        _resume(chain, saved)
    saved_at = time.monotonic()
    with ThreadPoolExecutor(workers) as pool:
        for last in [last for last in rounds if last > chains[0].sweeps]:
            for round_done in [pool.submit(_advance, chain, last, keep=last in keep) for chain in chains]:
                round_done.result()
            if on_progress:
                on_progress(last, rounds[-1])
            if checkpoint and time.monotonic() - saved_at >= checkpoint.seconds:
                checkpoint.save([_saved(chain) for chain in chains])
                saved_at = time.monotonic()
    return chains


def _advance(chain: Chain, last: int, *, keep: bool) -> None:
    chain.sampler.advance(chain.rng, chain.sweeps, last)
    chain.sweeps = last
    if keep:
        chain.samples.append(chain.sampler.sample())


def _saved(chain: Chain) -> SavedChain:
    return SavedChain(chain.sweeps, chain.rng.bit_generator.state, chain.sampler.save(), chain.samples)


def _resume(chain: Chain, saved: SavedChain) -> None:
    chain.sweeps, chain.samples = saved.sweeps, saved.samples
    chain.rng.bit_generator.state = saved.rng_state
    chain.sampler.restore(saved.state)
