"""The small tables that users edit or take from other tools: mentions, prototypes, gold lists and corrections."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from corpora.cells import restore
from corpora.document import Document
from corpora.errors import InputError, quoted, some
from corpora.gold import DRAFT_MARK, GoldList, GoldPerson
from corpora.options import AUTOMATIC, ReadOptions
from corpora.readers.columns import column_named
from corpora.readers.dates import DateColumn
from corpora.readers.decoding import format_suffix
from corpora.readers.documents import read_documents
from corpora.readers.formats import JSON_LINES, PARQUET, read_table
from corpora.readers.formats.grid import unnamed
from corpora.readers.labels import read_offsets
from corpora.readers.record import Record, as_text

MentionRow = tuple[str, int, int, str, str | None]


def read_records(
    path: Path, *, required: Sequence[str], optional: Sequence[str] = (), options: ReadOptions = AUTOMATIC
) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number, and its cell under every name asked for."""
    names = (*required, *optional)
    return [
        (record.number, {name: cell.strip() for name, cell in zip(names, cells, strict=True)})
        for record, cells in _named_cells(path, required, optional, options)
    ]


def read_mentions(path: Path, *, options: ReadOptions = AUTOMATIC) -> list[MentionRow]:
    """Rows of `doc_id, start, end, text, date`."""

    def rows() -> Iterator[tuple[Record, list[str]]]:
        required = ("doc_id", "start", "end", "text")
        if options.date_column:
            return _named_cells(path, (*required, options.date_column), (), options)
        return _named_cells(path, required, ("date",), options)

    dates = DateColumn(lambda: (cells[-1] for _, cells in rows()), order=options.date_order)
    shared: dict[str, str] = {}  # a million mentions hold far fewer distinct strings
    mentions = []
    for record, (doc_id, start, end, text, date) in rows():
        doc_id = doc_id.strip()
        if not doc_id or not text.strip():
            raise InputError(f"{record.place} has no {'text' if doc_id else 'doc_id'}. Fill it in, or remove the row.")
        first, last = read_offsets(start, end, record)
        doc_id, text = shared.setdefault(doc_id, doc_id), shared.setdefault(text, text)
        mentions.append((doc_id, first, last, text, dates.read(date, record)))
    return mentions


def read_prototypes(
    path: Path, *, options: ReadOptions = AUTOMATIC
) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """The names of the columns, and the rows under them."""
    records = list(read_table(path, encoding=options.encoding, is_column=lambda name: False, note=_ignore))
    if not records:
        raise InputError(f"{path} has no prototypes. Give a header of column names, then a row for each example.")
    names = dict.fromkeys(name for record in records for name in record.fields)
    columns = {name: [restore(as_text(record.fields.get(name))).strip() for record in records] for name in names}
    for position, (name, cells) in enumerate(list(columns.items())):
        if name == unnamed(position):
            if words := [cell for cell in cells if cell and not cell.isdigit()]:
                raise InputError(f"{path}: {name} holds {quoted(words[0])} but has no name. Name it in the header.")
            del columns[name]
    return tuple(map(restore, columns)), tuple(zip(*columns.values(), strict=True))


def read_gold(path: Path, *, options: ReadOptions = AUTOMATIC) -> GoldList | list[Document]:
    """A gold list of `name, tokens`, or labelled documents."""
    if format_suffix(path) in (".json", *JSON_LINES, *PARQUET):
        first = next(read_table(path, encoding=options.encoding, is_column=bool, note=_ignore), None)
        if first is None or not column_named("tokens", list(first.fields)) or "mentions" in first.fields:
            return _labelled_documents(path, options)
    else:
        _refuse_draft(path, options)
    people = []
    for _, (name, tokens) in _named_cells(path, ("name", "tokens"), (), options):
        if words := tuple(dict.fromkeys(tokens.split() or name.split())):
            people.append(GoldPerson(name.strip() or " ".join(words), words))
    if not people:
        raise InputError(f"{path} lists nobody. Give the header name,tokens and a row for each person.")
    return GoldList(tuple(people))


def _labelled_documents(path: Path, options: ReadOptions) -> list[Document]:
    documents = list(
        read_documents(path, options=ReadOptions(encoding=options.encoding, date_order=options.date_order))
    )
    if labelled := [document for document in documents if document.mentions is not None]:
        return labelled
    raise InputError(f"{path} has no labels. Give documents with `mentions`, or a gold list with name,tokens.")


def _refuse_draft(path: Path, options: ReadOptions) -> None:
    """The mark lies above the header, where a title would, so it is looked for as though it were the header."""

    def is_mark(cell: str) -> bool:
        if cell.upper().startswith(DRAFT_MARK):
            raise InputError(
                f"{path} is an unconfirmed draft, and a score against it would mean nothing. "
                f"Check and edit its people, then delete the line that starts with {DRAFT_MARK}."
            )
        return False

    next(read_table(path, encoding=options.encoding, is_column=is_mark, note=_ignore), None)


def _named_cells(
    path: Path, required: Sequence[str], optional: Sequence[str], options: ReadOptions
) -> Iterator[tuple[Record, list[str]]]:
    wanted = (*required, *optional)
    names: tuple[str, ...] | None = None
    for record in read_table(
        path, encoding=options.encoding, is_column=lambda name: column_named(name, wanted) is not None, note=_ignore
    ):
        if names != (names := tuple(record.fields)):
            columns = [column_named(name, names) for name in wanted]
            if missing := [name for name, column in zip(required, columns, strict=False) if column is None]:
                raise InputError(
                    f"{path} has no column {some(missing)}, only {some(names)}. Give it the header {','.join(wanted)}."
                )
        yield record, [restore(as_text(record.fields[column])) if column else "" for column in columns]


def _ignore(line: str) -> None:
    pass
