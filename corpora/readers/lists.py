"""Tables with known column names, which users edit or take from other tools."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora.cells import restore
from corpora.errors import InputError, some
from corpora.options import AUTOMATIC, ReadOptions
from corpora.readers.columns import column_named
from corpora.readers.formats import read_table
from corpora.readers.record import Record, as_text, storable


def read_records(
    path: Path, *, required: Sequence[str], optional: Sequence[str] = (), options: ReadOptions = AUTOMATIC
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cell under every name asked for."""
    names = (*required, *optional)
    return [
        (record.number, {name: cell.strip() for name, cell in zip(names, cells, strict=True)})
        for record, cells in named_cells(path, required, optional, encoding=options.encoding)
    ]


def named_cells(
    path: Path, required: Sequence[str], optional: Sequence[str], *, encoding: str | None
) -> Iterator[tuple[Record, list[str]]]:
    """Each record, and its cells in the order of the names."""
    wanted = (*required, *optional)
    names: tuple[str, ...] | None = None
    for record in read_table(path, encoding=encoding, is_column=lambda name: bool(column_named(name, wanted))):
        if names != (names := tuple(record.fields)):
            columns = [column_named(name, names) for name in wanted]
            if missing := [name for name, column in zip(required, columns, strict=False) if column is None]:
                raise InputError(
                    f"{path} has no column {some(missing)}, only {some(names)}. Give it the header {','.join(wanted)}."
                )
        yield record, [list_cell(record.fields[column]) if column else "" for column in columns]


def list_cell(value: object) -> str:
    if not isinstance(value, str):
        value = " ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
    return storable(restore(value))
