"""A module per file format, each turning a file into records. A format's library loads when it is first needed."""

from collections.abc import Iterator
from pathlib import Path

from corpora.options import Note, unheard
from corpora.readers.decoding import format_suffix
from corpora.readers.formats.delimited import read_delimited
from corpora.readers.formats.feeds import read_feed
from corpora.readers.formats.grid import IsColumn
from corpora.readers.formats.objects import read_json, read_json_lines
from corpora.readers.formats.pages import PAGE_SUFFIXES
from corpora.readers.formats.parquet import read_parquet
from corpora.readers.formats.workbooks import read_workbook
from corpora.readers.record import Record

DELIMITED = (".csv", ".tsv", ".tab")
WORKBOOK = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
JSON_LINES = (".jsonl", ".ndjson")
PARQUET = (".parquet", ".pq")
FEED = (".xml", ".rss", ".atom", ".rdf", ".wxr")
SUFFIXES = (*DELIMITED, *WORKBOOK, ".json", *JSON_LINES, *PARQUET, *FEED, *PAGE_SUFFIXES)


def read_table(
    path: Path, *, encoding: str | None, is_column: IsColumn = lambda name: False, note: Note = unheard
) -> Iterator[Record]:
    """The records of a file that holds many. `is_column` knows the names that mark a header row."""
    suffix = format_suffix(path)
    if suffix in WORKBOOK:
        return read_workbook(path, is_column, note)
    if suffix in JSON_LINES:
        return read_json_lines(path, encoding)
    if suffix == ".json":
        return read_json(path, encoding)
    if suffix in PARQUET:
        return read_parquet(path)
    if suffix in FEED:
        return read_feed(path, encoding, note)
    return read_delimited(path, encoding, is_column)
