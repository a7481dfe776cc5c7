"""Excel and OpenDocument workbooks. Every sheet in view whose header is as good as the best one's is read."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import IO, Any

from corpora import limits
from corpora.errors import InputError, Notes, quoted, some
from corpora.readers.files import File
from corpora.readers.formats.archives import open_zip
from corpora.readers.records import TOP_ROWS, IsColumn, Record, Row, filled, find_header, read_grid

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>\s*<[^/]')
_EXCEL_CELL_CHARACTERS = 32_767


def read_workbook(file: File, is_column: IsColumn, notes: Notes) -> Iterator[Record]:
    sheets = _sheets(file, notes)
    headers = {name: find_header(list(islice(rows, TOP_ROWS)), is_column) for name, rows in sheets.items()}
    best = max(headers.values(), key=lambda header: header.known, default=None)
    for name, header in headers.items():
        if best and (header.names == best.names or header.known >= max(1, min(2, best.known))):
            unit = f"sheet {quoted(name)}, row" if len(sheets) > 1 else "row"
            yield from read_grid(sheets[name], is_column, file=file, unit=unit)
            if full := [str(number) for number, cells in sheets[name] if any(map(_is_full, cells))]:
                notes.say(f"{file.name}, {unit} {some(full)}: a cell is at Excel's limit, so it may be cut short.")
        else:
            notes.say(f"Left out sheet {quoted(name)} of {file.name}: it does not have the columns of the others.")


def _is_full(cell: object) -> bool:
    return isinstance(cell, str) and len(cell) == _EXCEL_CELL_CHARACTERS


def _sheets(file: File, notes: Notes) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    content = file.read_bytes()
    if content.startswith(b"PK"):
        _check_archive(file)
    sheets = {}
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            for sheet in book.sheets_metadata:
                if sheet.visible != SheetVisibleEnum.Visible:
                    notes.say(
                        f"Left out sheet {quoted(sheet.name)} of {file.name}: it is hidden. Unhide it to read it."
                    )
                elif rows := _rows(book, sheet.name, with_merges=file.ending != ".ods"):  # the library lacks them there
                    sheets[sheet.name] = rows
    except (CalamineError, OSError) as error:
        raise InputError(
            f"{file} is not a workbook that can be opened ({quoted(error)}). Save it again, without a password."
        ) from error
    return sheets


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


def _check_archive(file: File) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner could take all memory."""
    with open_zip(file) as archive:
        for name in archive.namelist():
            with archive.open(name) as member:
                rows, columns = _extent(member)
            if rows * columns > limits.WORKBOOK_CELLS:
                raise InputError(
                    f"{file} has a sheet that reaches to row {rows:,} and column {columns:,}, past the limit of "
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
