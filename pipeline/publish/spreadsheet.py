"""CSV that a spreadsheet shows as text and never runs."""

import csv
import re
import sys
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from corpora.cells import protect
from entitydb.errors import EntityDBError
from pipeline.terminal import prepare_streams, printable


def write_rows(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    """Few cells need protecting, so each batch's distinct values are checked, and not each row's cells."""
    writer, rows = csv.writer(file), iter(rows)
    while batch := list(islice(rows, 8192)):
        texts = (cell for cell in set(chain.from_iterable(batch)) if type(cell) is str and not cell[:1].isalnum())
        changed: dict[object, str] = {text: safe for text in texts if (safe := protect(text)) != text}
        is_safe = changed.keys().isdisjoint
        writer.writerows([row if is_safe(row) else map(changed.get, row, row) for row in batch] if changed else batch)


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows(file, rows)


def check_destination(out: Path | None, headings: Sequence[str], *, command: str) -> None:
    """A command may replace only its own earlier result, whose header ends with `headings`."""
    if out and (not out.parent.is_dir() or out.is_dir()):
        raise EntityDBError(f"Cannot write {out}. Give --out the name of a CSV file in a folder that exists.")
    if out and out.exists():
        with out.open("rb") as file:
            if not file.readline(2000).strip().endswith(",".join(headings).encode()):
                raise EntityDBError(f"{out} exists, and `entitydb {command}` did not write it. Give --out a new name.")


def write_output(rows: Iterable[Sequence[object]], out: Path | None) -> None:
    """To standard output, or to a file that is replaced only once it is whole."""
    if out is None:
        prepare_streams(newline="")  # CSV has line ends of its own, which Windows would double
        write_rows(sys.stdout, ([_printable_cell(cell) for cell in row] for row in rows))
    else:
        with TemporaryDirectory(dir=out.parent, prefix=".writing-") as scratch:
            write_csv(Path(scratch, out.name), rows)
            Path(scratch, out.name).replace(out)


def _printable_cell(cell: object) -> object:
    """Line breaks stay, since CSV quotes them and a name may hold one."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r"(?:(?!\r?\n).)+", lambda line: printable(line[0]), cell)
