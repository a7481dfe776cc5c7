"""Excel and OpenDocument workbooks. Every sheet whose header is as good as the best one's is read."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from corpora import limits
from corpora.errors import InputError, quoted
from corpora.options import Note
from corpora.readers.decoding import unpacked_size
from corpora.readers.formats.grid import TOP_ROWS, IsColumn, Row, filled, find_header, read_grid
from corpora.readers.record import Record

_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')


def read_workbook(path: Path, is_column: IsColumn, note: Note) -> Iterator[Record]:
    sheets = _sheets(path)
    headers = {name: find_header(list(islice(rows, TOP_ROWS)), is_column) for name, rows in sheets.items()}
    best = max(headers.values(), key=lambda header: header.known, default=None)
    for name, header in headers.items():
        if best and (header.names == best.names or header.known >= max(1, min(2, best.known))):
            unit = f"sheet {quoted(name)}, row" if len(sheets) > 1 else "row"
            yield from read_grid(sheets[name], is_column, path=path, unit=unit)
        else:
            note(f"Left out sheet {quoted(name)} of {path}: it does not have the columns of the other sheets.")


def _sheets(path: Path) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    limits.check_whole_file(path, unpacked_size(path))
    try:
        if zipfile.is_zipfile(path):
            _check_archive(path)
        with CalamineWorkbook.from_path(path) as book:
            grids = {name: _cells(book.get_sheet_by_name(name, load_merged_cells=True)) for name in book.sheet_names}
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError) as error:
        raise InputError(
            f"{path} is not a workbook that can be opened ({quoted(error)}). Save it again, without a password."
        ) from error
    return {name: rows for name, rows in grids.items() if rows}


def _cells(sheet: Any) -> list[Row]:
    """A cell merged down over several records, such as their common date, belongs to each of them."""
    grid = sheet.to_python(skip_empty_area=False)
    rows = list(filled(enumerate(grid, 1)))
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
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
                last = _LAST_CELL.search(member.read(4096))
            if last and _column_number(last[1]) * int(last[2]) > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"{path} has a sheet that reaches to cell {last[1].decode()}{int(last[2])}, past the limit of "
                    f"{limits.WORKBOOK_CELLS:,} cells. Delete the unused rows and columns, or save it as CSV."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
