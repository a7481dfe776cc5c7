"""Explains the pause while numba compiles, which would otherwise look like a hang."""

import sys
from contextlib import AbstractContextManager

from numba.core import event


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
