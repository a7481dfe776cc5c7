"""Rows of cells as people lay them out: perhaps a title, then a header, then records among empty rows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from corpora.errors import InputError, NoDocumentsError, quoted, some
from corpora.readers.record import Record, as_text

IsColumn = Callable[[str], bool]
Row = tuple[int, Sequence[Any]]

TOP_ROWS = 50
_NAME_CHARACTERS = 100


class Header(NamedTuple):
    """`known` counts the names that the caller expects."""

    position: int
    names: list[str]
    known: int


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(as_text(cell).strip() for cell in row[1]))


def find_header(top: Sequence[Row], is_column: IsColumn) -> Header:
    """The first row with the most expected names or, where no row has any, the first of the widest rows."""
    rows = [[as_text(cell).strip() for cell in cells] for _, cells in top]
    headers = [Header(position, names, _known(names, is_column)) for position, names in enumerate(rows)]
    return max(headers, key=lambda header: (header.known, 0 if header.known else _width(header.names)))


def read_grid(rows: Iterable[Row], is_column: IsColumn, *, path: Path, unit: str) -> Iterator[Record]:
    rest = filled(rows)
    top = list(islice(rest, TOP_ROWS))
    if not top:
        return
    header = find_header(top, is_column)
    if header.position == len(top) - 1 and not header.known and len(top) < TOP_ROWS:
        raise NoDocumentsError(
            f"{path} has the one row {some(header.names)}. Give a header of column names, and rows below it."
        )
    caption = " ".join(as_text(cell) for _, cells in top[: header.position] for cell in cells)
    names = _distinct(header, is_column, path)
    header_cells = top[header.position][1]
    for number, cells in chain(top[header.position + 1 :], rest):
        if len(cells) > len(names) and any(as_text(cell).strip() for cell in cells[len(names) :]):
            raise InputError(
                f"{path}, {unit} {number} has {len(cells)} cells, but the header has {len(names)}. "
                "Put quotes around any text that holds the separator."
            )
        if cells != header_cells:  # files that were joined end to end repeat their header
            padded = cells if len(cells) >= len(names) else [*cells, *[""] * len(names)]
            yield Record(dict(zip(names, padded, strict=False)), path, unit, number, caption)


def unnamed(position: int) -> str:
    return f"column {position + 1}"


def _known(names: Sequence[str], is_column: IsColumn) -> int:
    """A row with a number or a sentence in it is likelier to be data, which may say "blog" or "article" too."""
    short = [name for name in names if name and len(name) <= _NAME_CHARACTERS and name.count(" ") < 4]
    like_data = len(short) < sum(map(bool, names)) or any(name[0].isdigit() for name in short)
    return max(0, sum(map(is_column, short)) - like_data)


def _width(names: Sequence[str]) -> int:
    """R and pandas leave the first column, of row numbers, without a name."""
    width = sum(map(bool, names))
    return width + (width > 1 and not names[0])


def _distinct(header: Header, is_column: IsColumn, path: Path) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(header.names):
        if name in names and is_column(name):
            raise InputError(f"{path} has two columns called {quoted(name)}. Rename or remove one of them.")
        names[f"{name} {position + 1}" if name in names else name or unnamed(position)] = None
    return list(names)
