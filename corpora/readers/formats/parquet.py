"""Parquet, a few rows at a time."""

from collections.abc import Iterator

from corpora.errors import InputError, quoted
from corpora.readers.files import File
from corpora.readers.formats.json import as_record
from corpora.readers.records import Record

_ROWS = 16


def read_parquet(file: File) -> Iterator[Record]:
    from pyarrow import ArrowException, DictionaryType
    from pyarrow.parquet import ParquetFile

    with file.open() as stream:
        try:
            table = ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            file.check_unpacked(sum(group.total_byte_size for group in groups))
            size = number = 0
            # Each batch carries a copy of a category column's whole dictionary.
            has_categories = any(isinstance(field.type, DictionaryType) for field in table.schema_arrow)
            batches = table.iter_batches(batch_size=32 * _ROWS if has_categories else _ROWS, use_threads=False)
            for rows in (batch.slice(at, _ROWS).to_pylist() for batch in batches for at in range(0, len(batch), _ROWS)):
                # A dictionary stores a repeated text once, so neither the file's figure nor Arrow's is the size.
                size += _size(rows)
                file.check_unpacked(size)
                for row in rows:
                    number += 1
                    yield as_record(row, file, "row", number)
        except (ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise InputError(f"{file} is not a whole Parquet file ({quoted(error)}). Export it again.") from error


def _size(value: object) -> int:
    if isinstance(value, list | tuple | dict):
        return sum(map(_size, value.values() if isinstance(value, dict) else value))
    return len(value) if isinstance(value, str | bytes) else 1
