"""CSV that a spreadsheet shows as text and never runs."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from corpora.cells import protect
from entitydb.errors import EntityDBError
from pipeline.terminal import prepare_streams, printable


def csv_lines(rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """The lines of `csv.writer`, protected. Cells repeat down a column, so a batch formats each of its values once."""
    for _, alike in groupby(rows, len):
        while batch := list(islice(alike, 8192)):
            columns = [
                map({cell: _written(cell) for cell in set(cells)}.get, cells) for cells in zip(*batch, strict=True)
            ]
            yield from map("%s\r\n".__mod__, map(",".join, zip(*columns, strict=True)))  # type: ignore[arg-type]


def write_rows(file: TextIO, rows: Iterable[Sequence[object]]) -> None:
    file.writelines(csv_lines(rows))


def write_csv(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_rows(file, rows)


def check_destination(out: Path | None, headings: Sequence[str], *, command: str) -> None:
    """A command may replace only its own earlier result, whose header has `headings`."""
    if out and (not out.parent.is_dir() or out.is_dir()):
        raise EntityDBError(f"Cannot write {out}. Give --out the name of a CSV file in a folder that exists.")
    if out and out.exists():
        with out.open("rb") as file:
            if ",".join(headings).encode() not in file.readline(2000):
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


def _written(cell: object) -> str:
    if not isinstance(cell, str):
        return "" if cell is None else str(cell)
    text = cell if cell[:1].isalnum() else protect(cell)
    return '"' + text.replace('"', '""') + '"' if '"' in text or "," in text or "\n" in text or "\r" in text else text


def _printable_cell(cell: object) -> object:
    """Line breaks stay, since CSV quotes them and a name may hold one."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r"(?:(?!\r?\n).)+", lambda line: printable(line[0]), cell)
