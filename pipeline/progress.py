"""The progress bar of long stages."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager

from tqdm import tqdm


def progress(
    iterable: Iterable | None = None, *, total: int | None = None, initial: int = 0, unit: str, description: str
) -> tqdm:
    """A bar on stderr that shows only once the work proves slow, and that spares a log file."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(
        iterable,
        total=total,
        initial=initial,
        unit=f" {unit}",
        desc=description,
        delay=max(interval, 1),
        mininterval=interval,
        leave=False,
    )


@contextmanager
def reported_progress(*, unit: str, description: str) -> Iterator[Callable[[int, int], None]]:
    """A function of (done, total). Its bar starts at the first call, so that compiling does not skew the time left."""
    bar = None
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                bar = stack.enter_context(progress(initial=done, total=total, unit=unit, description=description))
            bar.total = total
            bar.update(done - bar.n)

        yield report
