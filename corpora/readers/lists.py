"""Side files: lists of mentions, prototypes, gold lists, and other tables whose column names are known."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from corpora.cells import restore
from corpora.document import Document
from corpora.errors import InputError, Notes, quoted, some
from corpora.options import AUTOMATIC, ReadOptions
from corpora.readers.columns import column_named
from corpora.readers.dates import DateColumn
from corpora.readers.documents import read_documents
from corpora.readers.files import File, storable
from corpora.readers.formats import read_table, recognised
from corpora.readers.records import Record, as_text, read_offsets, unnamed

Cells = tuple[str, ...]
MentionRow = tuple[str, int, int, str, str | None]

_COLUMNS = ("doc_id", "start", "end", "text")

DRAFT_MARK = "UNCONFIRMED DRAFT"
DRAFT_LINE = f"{DRAFT_MARK}: check and edit every person below. Then delete this line to confirm the list."


class GoldPerson(NamedTuple):
    name: str
    tokens: tuple[str, ...]


class GoldList(NamedTuple):
    """The people that a run should find, each as the words of their names."""

    people: tuple[GoldPerson, ...]


def read_records(
    path: Path, *, required: Sequence[str], optional: Sequence[str] = (), options: ReadOptions = AUTOMATIC
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cell under every name asked for."""
    names = (*required, *optional)
    return [
        (record.number, {name: cell.strip() for name, cell in zip(names, cells, strict=True)})
        for record, cells in named_cells(path, required, optional, encoding=options.encoding)
    ]


def read_mentions(path: Path, *, options: ReadOptions = AUTOMATIC) -> list[MentionRow]:
    """Rows of `doc_id, start, end, text, date`."""
    dates = DateColumn(
        lambda: (cells[-1] for _, cells in _mention_rows(path, options)), order=options.date_order, notes=Notes()
    )
    shared: dict[str, str] = {}  # a million mentions hold far fewer distinct strings
    mentions = []
    for record, (doc_id, start, end, text, date) in _mention_rows(path, options):
        doc_id, name = doc_id.strip(), text.strip()
        if not doc_id or not name:
            raise InputError(f"{record} has no {'text' if doc_id else 'doc_id'}. Fill it in, or remove the row.")
        first, last = read_offsets(start, end, record)
        if len(text) != last - first:  # the spaces are padding, not part of the span
            text = name
        doc_id, text = shared.setdefault(doc_id, doc_id), shared.setdefault(text, text)
        mentions.append((doc_id, first, last, text, dates.read(date, record)))
    if not mentions and not path.stat().st_size:
        raise InputError(f"{path} is empty. Give it the header {','.join(_COLUMNS)} and a row for each mention.")
    return mentions


def _mention_rows(path: Path, options: ReadOptions) -> Iterator[tuple[Record, list[str]]]:
    """Leaves out the pronouns and descriptions that a tracked run lists beside the names."""
    required, optional = ((*_COLUMNS, options.date_column), ()) if options.date_column else (_COLUMNS, ("date",))
    for record, (*cells, date, level) in named_cells(path, required, (*optional, "level"), encoding=options.encoding):
        if level.strip().upper() not in ("NOM", "PRO"):
            yield record, [*cells, "" if options.date_column == "" else date]


def read_prototypes(path: Path, *, options: ReadOptions = AUTOMATIC) -> tuple[Cells, tuple[Cells, ...]]:
    """The names of the columns, and the rows under them."""
    records = [record.fields for record in read_table(_file(path, options.encoding), Notes())]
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


def read_gold(path: Path, *, options: ReadOptions = AUTOMATIC) -> GoldList | list[Document]:
    if not _holds_documents(path, options):
        return _gold_list(path, options)
    # The other options describe the run's input, which may have other columns. Scoring needs no language.
    own = ReadOptions(date_column="", encoding=options.encoding, language="en")
    if labelled := [document for document in read_documents(path, options=own) if document.mentions is not None]:
        return labelled
    raise InputError(f"{path} has no labels. Give documents with `mentions`, or a gold list with name,tokens.")


def _holds_documents(path: Path, options: ReadOptions) -> bool:
    if path.is_dir() or _file(path, options.encoding).format not in ("json", "json lines", "parquet"):
        return path.is_dir()
    first = next(read_table(_file(path, options.encoding), Notes()), None)
    return first is None or not {"name", "tokens"} <= first.fields.keys()


def _gold_list(path: Path, options: ReadOptions) -> GoldList:
    people = []
    for record, (name, tokens) in named_cells(path, ("name", "tokens"), (), encoding=options.encoding):
        if DRAFT_MARK in f"{record.caption} {name}".upper():
            raise InputError(
                f"{path} is an unconfirmed draft, and a score against it would mean nothing. "
                f"Check and edit its people, then delete the line that starts with {DRAFT_MARK}."
            )
        if words := tuple(dict.fromkeys(tokens.split() or name.split())):
            people.append(GoldPerson(" ".join(name.split() or words), words))
    if not people:
        raise InputError(f"{path} lists nobody. Give the header name,tokens and a row for each person.")
    return GoldList(tuple(people))


def named_cells(
    path: Path, required: Sequence[str], optional: Sequence[str], *, encoding: str | None
) -> Iterator[tuple[Record, list[str]]]:
    """Each record, and its cells in the order of the names."""
    wanted = (*required, *optional)
    names: tuple[str, ...] | None = None
    for record in read_table(_file(path, encoding), Notes(), is_column=lambda name: bool(column_named(name, wanted))):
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


def _file(path: Path, encoding: str | None) -> File:
    """The other options describe the run's input."""
    return recognised(File.given(path, ReadOptions(encoding=encoding)))
