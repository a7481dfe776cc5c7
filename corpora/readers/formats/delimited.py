"""CSV and TSV, with whichever separator splits the header best."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, dropwhile, islice
from typing import Any

from corpora import limits
from corpora.errors import InputError
from corpora.readers.files import File
from corpora.readers.records import TOP_ROWS, IsColumn, Record, Row, filled, find_header, read_grid

_SEPARATORS = ",;\t|"
_TOP_CHARACTERS = 2**18
_CODE_FENCE = re.compile(r"```\w*")  # left around a table that was pasted from Markdown


def read_delimited(file: File, is_column: IsColumn) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.DOCUMENT_CHARACTERS))
    lines = file.lines()
    top = list(_top_lines(lines))
    dialect = _find_dialect(top, is_column)
    if dialect["delimiter"] == "\t" and _quotes_are_text(file):
        dialect["quoting"] = csv.QUOTE_NONE
    rows = _rows(chain(top, lines), file, strict=True, **dialect)
    yield from read_grid(rows, is_column, file=file, unit="line")


def _top_lines(lines: Iterator[str]) -> Iterator[str]:
    size = 0
    while size < _TOP_CHARACTERS and (line := next(lines, "")):
        size += len(line)
        yield line


def _rows(lines: Iterable[str], place: object, **dialect: Any) -> Iterator[Row]:
    """Each row with the line on which it starts."""
    reader = csv.reader(lines, **dialect)
    start = 1
    try:
        for cells in reader:
            if not (len(cells) == 1 and _CODE_FENCE.fullmatch(cells[0])):
                yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error):
            raise limits.too_long(f"{place}, line {start}") from error
        raise InputError(
            f"{place}, line {start} has a quoted cell that is not closed properly, so the file may be cut short. "
            'End the cell with a quote, and write each quote inside it as "".'
        ) from error


def _find_dialect(lines: list[str], is_column: IsColumn) -> dict[str, Any]:
    best: dict[str, Any] = {"delimiter": ","}
    best_fit: tuple[int, ...] = ()
    for separator in _SEPARATORS:
        top: list[Row] = []
        with suppress(InputError):  # the real pass reports it
            top.extend(islice(filled(_rows(lines, "", delimiter=separator)), TOP_ROWS))
        if top:
            header = find_header(top, is_column)
            cells = top[header.position][1]
            overfull = sum(len(row) > len(cells) for _, row in top[header.position :])
            fit = (header.known, len(cells) > 1, -overfull, len(cells))
            if fit > best_fit:
                spaced = len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])
                best, best_fit = {"delimiter": separator, "skipinitialspace": spaced}, fit
    return best


def _quotes_are_text(file: File) -> bool:
    """Many tools write TSV without quoting. There every line is a whole row, and a text may open with a quote."""
    lines = dropwhile(lambda line: "\t" not in line, file.lines())
    tabs = Counter(line.count("\t") for line in lines if line.strip("\r\n"))
    if len(tabs) != 1:
        return False
    try:
        rows = _rows(file.lines(), file, delimiter="\t", strict=True)
        return sum(len(cells) > 1 for _, cells in rows) != tabs.total()
    except InputError:
        return True
