"""The process that applies decisions. It holds the whole table, and its work must not slow the server's answers."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

Refresh = Callable[[], list[str] | None]


class Refresher:
    """If the server is killed, the process finishes the decision in hand and ends."""

    def __init__(self, refresh: Refresh) -> None:
        self._refresh = refresh
        self._pipe: Any = None

    def refresh(self) -> tuple[list[str] | None, str | None]:
        """The changes, which are None if there was nothing to apply, and the error if the files are behind."""
        try:
            self._pipe = self._pipe or self._start()
            self._pipe.send(None)
            return self._pipe.recv()
        except (EOFError, OSError):
            self._pipe = None
            return [], "The process that updates them was stopped, perhaps for lack of memory."

    def _start(self) -> Any:
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            context.Process(target=_serve, args=(theirs, self._refresh), daemon=True).start()
        return ours


def _serve(pipe: Connection, refresh: Refresh) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server ends us
    if sys.platform != "win32":
        os.nice(5)  # the page comes first
    gc.disable()  # or whole tables of small objects are searched for garbage many times in each decision
    with suppress(EOFError, OSError):
        while True:
            pipe.recv()
            try:
                outcome: tuple = refresh(), None
            except Exception as error:  # whatever it is, the page must say that the files are behind
                outcome = [], str(error) or repr(error)
            pipe.send(outcome)
            if not pipe.poll(1):
                gc.collect()
                gc.freeze()  # or the next search would go through the whole table again
