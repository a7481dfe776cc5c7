"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from pathlib import Path

from corpora import limits
from corpora.errors import InputError, quoted
from corpora.readers.decoding import open_bytes
from corpora.readers.formats.objects import as_record
from corpora.readers.record import Record


def read_parquet(path: Path) -> Iterator[Record]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    with open_bytes(path) as file:
        try:
            table = ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            groups = map(table.metadata.row_group, range(table.num_row_groups))
            limits.check_unpacked(path, sum(group.total_byte_size for group in groups))
            batches = table.iter_batches(batch_size=16, use_threads=False)
            size = number = 0
            for batch in batches:
                size += batch.nbytes  # a dictionary stores a repeated text once, so the file's own figure can be low
                limits.check_unpacked(path, size)
                for row in batch.to_pylist():
                    number += 1
                    yield as_record(row, path, "row", number)
        except (ArrowException, OSError, UnicodeError, OverflowError) as error:
            raise InputError(f"{path} is not a whole Parquet file ({quoted(error)}). Export it again.") from error
