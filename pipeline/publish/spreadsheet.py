"""CSV that a spreadsheet shows as text and never runs."""

import csv
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TextIO

from corpora.cells import protect


def write_rows(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    protected = lru_cache(maxsize=1 << 16)(protect)
    csv.writer(file).writerows([protected(cell) if type(cell) is str else cell for cell in row] for row in rows)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows(file, rows)
