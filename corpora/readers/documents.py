"""Documents from a file or a folder, one at a time, with a note of each choice and of all that is left out."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from corpora import limits
from corpora.document import Document
from corpora.errors import InputError, NoDocumentsError, printable, some
from corpora.options import AUTOMATIC, Note, ReadOptions, unheard
from corpora.readers.dates import DateColumn
from corpora.readers.decoding import WINDOWS, find_encoding, format_suffix
from corpora.readers.entries import Entry, is_page, page_entries, table_entries
from corpora.readers.folders import FORMATS, list_files
from corpora.readers.formats import FEED, PARQUET, WORKBOOK
from corpora.readers.labels import read_spans
from corpora.readers.languages import with_languages
from corpora.readers.record import storable


def read_documents(
    path: Path, *, options: ReadOptions = AUTOMATIC, note: Note = unheard, exclude: Iterable[Path] = ()
) -> Iterator[Document]:
    """Stream the documents under `path`, but for the files and folders in `exclude`.

    Repeated ids are raised after the last document, so that the error can name them all.
    """
    files, others = list_files(path, exclude=exclude)
    note = _once(note)
    if others:
        note(f"Left out, as not in a known format: {some([str(file.relative_to(path)) for file in others])}.")
    ids: Counter[str] = Counter()
    empty, undated = [], 0
    for document in with_languages(_documents(path, files, options, note), language=options.language):
        ids[document.id] += 1
        undated += document.date is None
        if not document.text or document.text.isspace():
            empty.append(document.id)
        yield document
    _check_ids(ids, path)
    if not options.encoding and (legacy := [file.name for file in files if _is_windows_text(file)]):
        note(f"Read as Windows-1252, which --encoding overrides: {some(legacy, most=3)}.")
    if empty:
        note(f"Documents with no text: {some(empty)}.")
    if undated:
        note(f"Documents with no date: {undated:,} of {len(ids):,}.")


def _documents(root: Path, files: list[Path], options: ReadOptions, note: Note) -> Iterator[Document]:
    """Each table settles the order of its own dates, and all the pages settle theirs together."""
    pages = dict.fromkeys(file for file in files if is_page(file, options))
    for table in (file for file in files if file not in pages):
        started = False
        try:
            for document in _dated(partial(table_entries, table, root, options, note), options):
                started = True
                yield document
        except NoDocumentsError as error:
            if started or len(files) == 1:
                raise
            note(f"Left out a file. {error}")
    yield from _dated(partial(page_entries, list(pages), root, options, note), options)


def _dated(entries: "partial[Iterator[Entry]]", options: ReadOptions) -> Iterator[Document]:
    dates = DateColumn(lambda: (entry.date for entry in entries()), order=options.date_order)
    for entry in entries():
        if len(entry.text) > limits.DOCUMENT_CHARACTERS:
            raise limits.too_long(entry.record.place)
        yield Document(
            id=storable(entry.id),
            text=storable(entry.text),
            date=dates.read(entry.date, entry.record),
            source=storable(entry.source) or None,
            title=storable(entry.title) or None,
            mentions=read_spans(entry.record, entry.text),
        )


def _is_windows_text(path: Path) -> bool:
    return format_suffix(path) not in (*WORKBOOK, *PARQUET, *FEED) and find_encoding(path) == WINDOWS


def _once(note: Note) -> Note:
    said: set[str] = set()

    def say(line: str) -> None:
        if line not in said:
            said.add(line)
            note(printable(line))

    return say


def _check_ids(ids: Counter[str], path: Path) -> None:
    if not ids:
        raise NoDocumentsError(f"{path} holds no documents. Give at least one, as {FORMATS}.")
    if repeated := [name for name, count in ids.items() if count > 1]:
        raise InputError(
            f"{path} has repeated ids: {some(repeated, most=20)}. Remove the copies, name a column of unique ids "
            "with --id-column, or give --id-column '' to go by each document's position or path."
        )
