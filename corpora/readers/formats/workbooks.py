"""Excel and OpenDocument workbooks. Every sheet whose header is as good as the best one's is read."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, Any

from corpora import limits
from corpora.errors import InputError, quoted, some
from corpora.options import Note
from corpora.readers.decoding import format_suffix, unpacked_size
from corpora.readers.formats.grid import TOP_ROWS, IsColumn, Row, filled, find_header, read_grid
from corpora.readers.record import Record

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>\s*<[^/]')
_EXCEL_CELL_CHARACTERS = 32_767


def read_workbook(path: Path, is_column: IsColumn, note: Note) -> Iterator[Record]:
    sheets = _sheets(path)
    headers = {name: find_header(list(islice(rows, TOP_ROWS)), is_column) for name, rows in sheets.items()}
    best = max(headers.values(), key=lambda header: header.known, default=None)
    for name, header in headers.items():
        if best and (header.names == best.names or header.known >= max(1, min(2, best.known))):
            unit = f"sheet {quoted(name)}, row" if len(sheets) > 1 else "row"
            yield from read_grid(sheets[name], is_column, path=path, unit=unit)
            if full := [str(number) for number, cells in sheets[name] if any(map(_is_full, cells))]:
                note(f"{path}, {unit} {some(full)}: a cell is at Excel's limit, so Excel may have cut its text short.")
        else:
            note(f"Left out sheet {quoted(name)} of {path}: it does not have the columns of the other sheets.")


def _is_full(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) == _EXCEL_CELL_CHARACTERS


def _sheets(path: Path) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    limits.check_whole_file(path, unpacked_size(path))
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with_merges = format_suffix(path) != ".ods"  # the library cannot read them there
        with CalamineWorkbook.from_path(path) as book:
            sheets = {name: _rows(book, name, with_merges=with_merges) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError) as error:
        raise InputError(
            f"{path} is not a workbook that can be opened ({quoted(error)}). Save it again, without a password."
        ) from error
    return {name: rows for name, rows in sheets.items() if rows}


def _rows(book: Any, name: str, *, with_merges: bool) -> list[Row]:
    """A cell merged down over several records, such as their common date, belongs to each of them."""
    sheet = book.get_sheet_by_name(name, load_merged_cells=with_merges)
    grid = sheet.to_python(skip_empty_area=False)
    rows = list(filled(enumerate(grid, 1)))
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if with_merges else ():
        for cells in grid[top + 1 : bottom + 1]:
            if column < len(cells):
                cells[column] = grid[top][column]
    return rows


def _check_archive(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner could take all memory."""
    with zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
        limits.check_unpacked(path, size)
        limits.check_whole_file(path, size)
        for name in archive.namelist():
            with archive.open(name) as member:
                rows, columns = _extent(member)
            if rows * columns > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"{path} has a sheet that reaches to row {rows:,} and column {columns:,}, past the limit of "
                    f"{limits.WORKBOOK_CELLS:,} cells. Delete the stray cells, or save it as CSV."
                )


def _extent(sheet: IO[bytes]) -> tuple[int, int]:
    """Found from the cells, since the extent that a sheet declares also counts those that are only formatted."""
    rows = columns = 0
    block = b""
    while more := sheet.read(2**20):
        block = block[-200:] + more
        if cells := _FILLED_CELL.findall(block):
            rows = max(rows, *(int(row) for _, row in cells))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
