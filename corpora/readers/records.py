"""Records: the rows, objects and items of a user's file, and their cells as text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from corpora.errors import InputError, quoted, some
from corpora.readers.files import File

IsColumn = Callable[[str], bool]
Row = tuple[int, Sequence[Any]]

TOP_ROWS = 50
_NAME_CHARACTERS = 100
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[,.'\s]\d{3})+")


class Record(NamedTuple):
    """`number` counts in `unit`s, as the user's editor does."""

    fields: Mapping[str, Any]
    file: File
    unit: str
    number: int
    caption: str = ""  # what stands above the table's header

    def __str__(self) -> str:
        return f"{self.file}, {self.unit} {self.number}"


class Header(NamedTuple):
    """`known` counts the names that the caller expects."""

    position: int
    names: list[str]
    known: int


def as_text(value: object) -> str:
    """A cell as its user sees it: nothing for a missing value, and 7 for a spreadsheet's 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, list):
        nested = any(isinstance(item, list | dict) for item in value)
        return json.dumps(value, ensure_ascii=False, default=str) if nested else "; ".join(map(as_text, value))
    return str(value)


def whole_number(cell: object) -> int | None:
    """Reads 1200, 1200.0, 1.2E+03 and 1,200 alike. An offset has no fraction, so 1.200 is the same number."""
    text = as_text(cell).strip()
    if text.isdecimal() and len(text) < 10:
        return int(text)
    try:
        number = float(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text.replace(",", "."))
    except ValueError:
        return None
    return int(number) if number.is_integer() and 0 <= number < 2**31 else None


def read_offsets(start: object, end: object, record: Record) -> tuple[int, int]:
    first, last = whole_number(start), whole_number(end)
    if first is None or last is None or first >= last:
        raise InputError(
            f"{record}: a mention runs from {quoted(start)} to {quoted(end)}. "
            "Give start and end as whole numbers, with 0 <= start < end."
        )
    return first, last


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(as_text(cell).strip() for cell in row[1]))


def find_header(top: Sequence[Row], is_column: IsColumn) -> Header:
    """The first row with the most expected names or, where no row has any, the first of the widest rows."""
    rows = [[as_text(cell).strip() for cell in cells] for _, cells in top]
    headers = [Header(position, names, _known(names, is_column)) for position, names in enumerate(rows)]
    return max(headers, key=lambda header: (header.known, 0 if header.known else _width(header.names)))


def read_grid(rows: Iterable[Row], is_column: IsColumn, *, file: File, unit: str) -> Iterator[Record]:
    """Rows as people lay them out: perhaps a title, then a header, then records among empty rows."""
    rest = filled(rows)
    top = list(islice(rest, TOP_ROWS))
    if not top:
        return
    header = find_header(top, is_column)
    if header.position == len(top) - 1 and not header.known and len(top) < TOP_ROWS:
        raise InputError(
            f"{file} has the one row {some(header.names)}. Give a header of column names, and rows below it."
        )
    caption = " ".join(as_text(cell) for _, cells in top[: header.position] for cell in cells)
    names = _distinct(header, is_column, file)
    header_cells = top[header.position][1]
    for number, cells in chain(top[header.position + 1 :], rest):
        if len(cells) > len(names) and any(as_text(cell).strip() for cell in cells[len(names) :]):
            raise InputError(
                f"{file}, {unit} {number} has {len(cells)} cells, but the header has {len(names)}. "
                "Put quotes around any text that holds the separator."
            )
        if cells != header_cells:  # files that were joined end to end repeat their header
            padded = cells if len(cells) >= len(names) else [*cells, *[""] * len(names)]
            yield Record(dict(zip(names, padded, strict=False)), file, unit, number, caption)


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


def _distinct(header: Header, is_column: IsColumn, file: File) -> list[str]:
    names: dict[str, None] = {}
    for position, name in enumerate(header.names):
        if name in names and is_column(name):
            raise InputError(f"{file} has two columns called {quoted(name)}. Rename or remove one of them.")
        names[f"{name} {position + 1}" if name in names else name or unnamed(position)] = None
    return list(names)
