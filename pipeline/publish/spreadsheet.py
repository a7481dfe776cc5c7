"""CSV that a spreadsheet shows as text and never runs."""

import csv
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from pathlib import Path

from corpora.cells import protect


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    protected = lru_cache(maxsize=1 << 16)(protect)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [protected(cell) if type(cell) is str else cell for cell in row] for row in chain([header], rows)
        )
