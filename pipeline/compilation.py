"""Compiles the samplers ahead of a run, or else explains the pause, which would look like a hang."""

import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import AbstractContextManager
from itertools import permutations

from numba.core import event

from entitydb.fitting import fit
from entitydb.mention import Mention


class _Notice(event.Listener):
    is_given = False

    def on_start(self, event: event.Event) -> None:
        if not self.is_given:
            self.is_given = True
            print("Compiling the sampler, which later runs need not do.", file=sys.stderr, flush=True)

    def on_end(self, event: event.Event) -> None:
        pass


def compilation_notice() -> AbstractContextManager[object]:
    return event.install_listener("numba:compile", _Notice())


def compile_sampler(model: str) -> None:
    """Fit a tiny table, which leaves the model's kernels in the user's cache."""
    names = ["Mayor Orla Vennick", "Vennick", "Corin Halvorne", "Mr. Halvorne"]
    story = " ".join(map("".join, permutations("story")))  # documents are compared only if they have many words
    texts = {str(day): f"{name} {story}" for day, name in enumerate(names * 5)}
    mentions = [Mention(str(day), 0, len(name), name, epoch=day % 2) for day, name in enumerate(names * 5)]
    rare = Mention("rare", 0, 4, "Orla", pruned="rare")
    fit([*mentions, rare], model=model, texts=texts.items(), sweeps=100)


if __name__ == "__main__":
    with ProcessPoolExecutor(2) as pool:
        list(pool.map(compile_sampler, ("default", "paper-temporal")))
