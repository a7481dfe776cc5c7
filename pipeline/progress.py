"""The progress bar of long stages."""

import sys
from collections.abc import Iterable

from tqdm import tqdm


def progress(iterable: Iterable | None = None, *, total: int | None = None, unit: str, description: str) -> tqdm:
    """A bar on stderr that shows only once the work proves slow, and that spares a log file."""
    interval = 0.2 if sys.stderr.isatty() else 10
    return tqdm(
        iterable,
        total=total,
        unit=f" {unit}",
        desc=description,
        delay=max(interval, 1),
        mininterval=interval,
        leave=False,
    )
