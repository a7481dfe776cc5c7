import numpy as np
import pytest

from entitydb.model.chain import run_chains
from entitydb.model.checkpoint import Checkpoint


class Walk:
    def __init__(self):
        self.place = np.zeros(1)

    def advance(self, rng, first, last):
        self.place = self.place + rng.normal(size=last - first).sum()

    def sample(self):
        return {"place": self.place}

    save = sample

    def restore(self, arrays):
        self.place = arrays["place"]


def walk(seed=0, **options):
    chains = run_chains([Walk(), Walk(), Walk()], rounds=[2, 4, 6, 7], keep={4, 7}, seed=seed, **options)
    return [[sample["place"].item() for sample in chain.samples] for chain in chains]


def interrupt(checkpoint):
    def fail_late(done, total):
        if done == total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        walk(checkpoint=checkpoint, on_progress=fail_late)


def test_the_seed_alone_decides_the_samples():
    assert walk(workers=1) == walk(workers=3) != walk(seed=1)
    assert len(np.unique(walk())) == 6


def test_an_interrupted_run_carries_on_to_the_same_end(tmp_path):
    checkpoint, rounds_run = Checkpoint(tmp_path / "chains.npz", "walk", seconds=0), []
    interrupt(checkpoint)
    assert walk(checkpoint=checkpoint, on_progress=lambda done, _: rounds_run.append(done)) == walk()
    assert rounds_run == [7]


def test_a_foreign_or_damaged_checkpoint_is_ignored(tmp_path):
    checkpoint = Checkpoint(tmp_path / "chains.npz", "walk", seconds=0)
    interrupt(checkpoint)
    assert walk(seed=1, checkpoint=checkpoint._replace(fingerprint="seed 1")) == walk(seed=1)
    checkpoint.path.write_bytes(checkpoint.path.read_bytes()[:200])
    assert walk(checkpoint=checkpoint) == walk()
