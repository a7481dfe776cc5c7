"""The example rows that tell the model what its columns mean."""

from pathlib import Path

from corpora.errors import InputError, quoted
from corpora.options import AUTOMATIC, ReadOptions
from corpora.readers.formats import read_table
from corpora.readers.formats.grid import unnamed
from corpora.readers.lists import list_cell

Cells = tuple[str, ...]


def read_prototypes(path: Path, *, options: ReadOptions = AUTOMATIC) -> tuple[Cells, tuple[Cells, ...]]:
    """The names of the columns, and the rows under them."""
    records = [record.fields for record in read_table(path, encoding=options.encoding)]
    columns = {}
    for position, name in enumerate(dict.fromkeys(name for fields in records for name in fields)):
        cells = [" ".join(list_cell(fields.get(name)).split()) for fields in records]
        if name != unnamed(position):
            columns[list_cell(name)] = cells
        elif words := [cell for cell in cells if cell and not cell.isdigit()]:
            raise InputError(f"{path}: {name} holds {quoted(words[0])} but has no name. Name it in the header.")
    if not columns:
        raise InputError(f"{path} has no prototypes. Give a header of column names, then a row for each example.")
    return tuple(columns), tuple(zip(*columns.values(), strict=True))
