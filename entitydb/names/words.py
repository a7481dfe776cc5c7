"""Letters, and the spelling under which words are compared."""

from collections.abc import Callable
from itertools import groupby


def _class_of(belongs: Callable[[str], bool]) -> str:
    """Python's patterns have no Unicode properties. The scripts with case or combining marks all lie this low."""
    runs = ("".join(run) for inside, run in groupby(map(chr, range(0x2000)), belongs) if inside)
    return "[" + "".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else run for run in runs) + "]"
