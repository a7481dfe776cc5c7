"""The parts of a document, picked out of a table's record or a page."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from corpora.errors import InputError, NoDocumentsError, some
from corpora.options import Note, ReadOptions
from corpora.readers.columns import chosen_columns, find_columns, is_document_column, no_such_column, plain_name
from corpora.readers.decoding import format_suffix, open_text
from corpora.readers.formats import read_table
from corpora.readers.formats.pages import PAGE_SUFFIXES, PLAIN, read_page
from corpora.readers.layouts import DateCell, date_in_path, usual_date
from corpora.readers.record import Record, as_text

_FLAGS = ("true", "false", "yes", "no", "1", "0")


class Entry(NamedTuple):
    """A document whose date is still as written."""

    record: Record
    id: str
    text: str
    date: object
    source: str
    title: str


class _Choice(NamedTuple):
    columns: dict[str, str]
    date: DateCell
    description: str


def is_page(path: Path, options: ReadOptions) -> bool:
    """Excel saves a table as .txt too, which shows in a first line of column names between tabs."""
    if format_suffix(path) not in PLAIN:
        return format_suffix(path) in PAGE_SUFFIXES
    with open_text(path, options.encoding) as file:
        names = [name.strip('"\r\n') for name in file.readline(2000).split("\t")]
    columns = find_columns(names, chosen_columns(options)) if len(names) > 1 else {}
    return not ("text" in columns and len(columns) > 1)


def table_entries(path: Path, root: Path, options: ReadOptions, note: Note) -> Iterator[Entry]:
    chosen = chosen_columns(options)
    choices: dict[tuple[str, ...], _Choice] = {}  # the objects of one JSON file may differ in their keys
    prefix = "" if path == root else f"{path.relative_to(root).as_posix()}#"
    is_column = partial(is_document_column, options=options)
    for number, record in enumerate(read_table(path, encoding=options.encoding, is_column=is_column, note=note), 1):
        names = tuple(record.fields)
        if names not in choices:
            choices[names] = _choose(record, chosen)
            _check_text_column(record, choices[names], chosen, place=record.place if number > 1 else path)
            note(f"Columns: {choices[names].description}.")
        choice = choices[names]
        cell = partial(_cell, record, choice)
        fallback_id = f"{prefix or 'row-'}{number}" if "id" in choice.columns else f"{prefix}{number}"
        text = _text(record.fields[choice.columns["text"]], record)
        yield Entry(record, cell("id") or fallback_id, text, choice.date(record.fields), cell("source"), cell("title"))
    _check_chosen(path, chosen, choices)


def page_entries(paths: Sequence[Path], root: Path, options: ReadOptions, note: Note) -> Iterator[Entry]:
    chosen = chosen_columns(options) | {"text": ""}
    choices: dict[tuple[str, ...], _Choice] = {}
    if paths:
        note(
            "Pages: date, source and title from front matter or HTML tags, else the date from the file's path and "
            "the source from its folder; id from an 'id' field, else the file's path."
        )
    for path in paths:
        record, text = read_page(path, options.encoding)
        # A blog engine's `post_id` or `guid` is unique only within that blog.
        choice = choices[tuple(record.fields)] = _choose(record, {"id": "id"} | chosen)
        cell = partial(_cell, record, choice)
        name = path.name if path == root else path.relative_to(root).as_posix()
        date = choice.date(record.fields) or date_in_path(name)
        folder = name.partition("/")[0] if "/" in name and not name[0].isdigit() else ""
        yield Entry(record, cell("id") or name, text, date, cell("source") or folder, cell("title"))
    if any(choices):
        _check_chosen(root, chosen, choices)


def _choose(record: Record, chosen: dict[str, str]) -> _Choice:
    names = [name for name, value in record.fields.items() if not _is_flag(name, value)]
    columns = find_columns(names, chosen)
    shown = {role: repr(name) for role, name in columns.items()}
    date: DateCell = itemgetter(columns["date"]) if "date" in columns else lambda fields: None
    if "date" in columns and "date" not in chosen:
        shown["date"], date = usual_date(columns["date"], names)
    roles = ("text", "date", "id", "source")
    shown.setdefault("id", "position")
    parts = (f"{role} from {shown[role]}" if role in shown else f"no {role}" for role in roles)
    return _Choice(columns, date, ", ".join(parts))


def _is_flag(name: str, value: object) -> bool:
    """`published` is as often a yes or no as a date."""
    return plain_name(name) in ("published", "posted", "updated") and as_text(value).lower() in _FLAGS


def _cell(record: Record, choice: _Choice, role: str) -> str:
    value = record.fields[choice.columns[role]] if role in choice.columns else None
    return ", ".join(map(as_text, value)) if isinstance(value, list) else as_text(value).strip()


def _text(value: object, record: Record) -> str:
    if not isinstance(value, list):
        return as_text(value)
    if all(isinstance(paragraph, str) for paragraph in value):
        return "\n\n".join(value)
    raise InputError(f"{record.place}: the text is a nested list. Give it as a string or a list of paragraphs.")


def _check_text_column(record: Record, choice: _Choice, chosen: dict[str, str], *, place: object) -> None:
    names = list(record.fields)
    if {"doc id", "start", "end", "text"} <= set(map(plain_name, names)) and "text" not in chosen:
        raise NoDocumentsError(
            f"{record.path} is a list of mentions. Give it to `entitydb fit`, or read it with --text-column text."
        )
    if "text" not in choice.columns:
        lacks = f"no column {chosen['text']!r}" if "text" in chosen else "no text column by a usual name"
        raise NoDocumentsError(f"{place} has {lacks}. Give --text-column one of {some(names, most=30)}.")


def _check_chosen(path: Path, chosen: dict[str, str], choices: dict[tuple[str, ...], _Choice]) -> None:
    """An empty name switches a role off. Any other must be in at least one record."""
    for role, name in chosen.items():
        if name and choices and not any(role in choice.columns for choice in choices.values()):
            raise no_such_column(path, role, name, list(dict.fromkeys(name for names in choices for name in names)))
