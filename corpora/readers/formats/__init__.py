"""A module for each format, and which of them a file is in. A format's library loads when it is first needed."""

import re
from collections.abc import Iterator
from dataclasses import replace

from corpora.errors import InputError, Notes
from corpora.readers.columns import chosen_columns, find_columns
from corpora.readers.files import File
from corpora.readers.formats.delimited import read_delimited
from corpora.readers.formats.feeds import read_feed
from corpora.readers.formats.json import read_json, read_json_lines
from corpora.readers.formats.parquet import read_parquet
from corpora.readers.formats.workbooks import read_workbook
from corpora.readers.messages import printed_header
from corpora.readers.records import IsColumn, Record

_ENDINGS = {
    "delimited": ".csv .tsv .tab",
    "workbook": ".xlsx .xlsm .xlsb .xls .ods",
    "json": ".json",
    "json lines": ".jsonl .ndjson",
    "parquet": ".parquet .pq",
    "feed": ".xml .rss .atom .rdf .wxr",
    "text": ".txt .text",
    "markdown": ".md .markdown .mdown .mkd .mdx",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "word": ".docx .docm .dotx",
    "opendocument": ".odt",
    "rtf": ".rtf",
    "mail": ".eml .emlx",
    "mailbox": ".mbox .mbx",
    "zip": ".zip",
    "tar": ".tar .tgz .tbz2 .txz",
}
_FORMATS = {ending: name for name, endings in _ENDINGS.items() for ending in endings.split()}
_TWEETS = re.compile(r"(?:.*/)?(?:note-)?tweets?(?:-part\d+)?\.js")  # the archive's other scripts are private
_MAILBOX = re.compile(r"\s*From \S.*\d\d:\d\d.*\n[!-9;-~]+:")
_ENCODED = re.compile(r"(?i)multipart|text/html|base64|quoted-printable|charset=\"?(?!us-ascii|ansi|utf-8|\")")
_OPENINGS = {"%PDF-": "pdf", "{\\rtf": "rtf"}
_REMEDIES = {
    ".doc": "Save it as .docx",
    ".msg": "Save it as .eml",
    ".pst": "Export it as mbox",
    ".ost": "Export it as mbox",
}

ENDINGS = tuple(_FORMATS)
TABLES = ("delimited", "workbook", "json", "json lines", "parquet", "feed")


def recognised(file: File) -> File:
    """The file with its format, which is empty if we know none. The ending decides, where it is a telling one."""
    if file.format:
        return file
    named = "json" if _TWEETS.fullmatch(file.name) else _FORMATS.get(file.ending, "")
    return replace(file, format=_by_content(file, named) if named in ("", "text") else named)


def remedy(file: File) -> str:
    return _REMEDIES.get(file.ending, "")


def read_table(file: File, notes: Notes, *, is_column: IsColumn = lambda name: False) -> Iterator[Record]:
    """The records of a file that holds many. `is_column` knows the names that mark a header row."""
    match file.format:
        case "workbook":
            return read_workbook(file, is_column, notes)
        case "json lines":
            return read_json_lines(file, notes)
        case "json":
            return read_json(file, notes)
        case "parquet":
            return read_parquet(file)
        case "feed":
            return read_feed(file)
    return read_delimited(file, is_column)


def _by_content(file: File, named: str) -> str:
    try:
        with file.open() as stream:
            start = stream.read(2**13)
    except InputError:
        return named or "text"  # whose reader names the cause
    text = start.decode("utf-16" if start.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig", "replace")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if opening := _OPENINGS.get(text[:5]):  # old Nexis calls its RTF .doc
        return opening
    if _MAILBOX.match(text):
        return "mailbox"
    header, _ = printed_header(text)
    if _ENCODED.search(f"{header.get('content-type')} {header.get('content-transfer-encoding')}") or (
        not named and re.match(r"(?i)(?:return-path|received|delivered-to|x-[\w-]+):", text)
    ):
        return "mail"
    if header:
        return "text"
    # Excel saves a table as .txt too, which shows in a first line of column names between tabs.
    names = [name.strip('"') for name in text.partition("\n")[0].split("\t")]
    columns = find_columns(names, chosen_columns(file.options)) if named and len(names) > 1 else {}
    return "delimited" if "text" in columns and len(columns) > 1 else named
