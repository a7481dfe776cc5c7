"""Documents from a file or a folder, one at a time, with a note of each choice and of all that is left out."""

import multiprocessing
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from corpora.document import Document
from corpora.errors import UNREAD, InputError, Notes, some
from corpora.options import AUTOMATIC, Note, ReadOptions, unheard
from corpora.readers.dates import DateColumn
from corpora.readers.files import File, walk
from corpora.readers.formats import TABLES, recognised
from corpora.readers.languages import with_languages
from corpora.readers.reading import file_documents, unpacked

_Read = tuple[str, Document]
"""A document, and the name of its file."""
_Batch = tuple[list[_Read], Notes]

_BATCH_FILES, _BATCH_BYTES = 64, 2**19
_STREAMED_BYTES = 2**20
_SECONDS_ALONE = 1.0  # more processes would take about as long to start


def read_documents(
    path: Path,
    *,
    options: ReadOptions = AUTOMATIC,
    note: Note = unheard,
    exclude: Iterable[Path] = (),
    workers: int = 1,
) -> Iterator[Document]:
    """Stream the documents under `path`, but for the files and folders in `exclude`.

    `note` takes each line for the user. Those about what could not be read begin with `UNREAD`.
    Repeated ids are raised after the last document, so that the error can name them all.
    """
    notes = Notes(note)
    exclude = list(exclude)

    def read(notes: Notes) -> Iterator[_Read]:
        files = (inner for file in _files(path, options, exclude) for inner in unpacked(file, notes))
        return _in_parallel(files, notes, workers=workers)

    # The documents that are files settle the order and the century of their dates together.
    dates = DateColumn(lambda: (one.date or "" for _, one in read(Notes())), order=options.date_order, notes=notes)
    count = undated = 0
    for document in with_languages(_with_distinct_ids(read(notes), path, notes), language=options.language):
        day = dates.read(document.date or "", document.id)
        count, undated = count + 1, undated + (day is None)
        if not document.text or document.text.isspace():
            notes.name("Documents with no text", document.id)
        yield document if day == document.date else document._replace(date=day)
    notes.finish()
    if not count:
        unread = [line for line in notes.said if line.startswith((UNREAD, "Left out"))]
        raise InputError(f"{path} holds no documents. {' '.join(unread[:3]) or 'Give at least one.'}")
    if undated:
        notes.say(f"Documents with no date: {undated:,} of {count:,}.")


def input_files(path: Path, *, exclude: Iterable[Path] = ()) -> list[Path]:
    """The files on disk that `read_documents` reads, in its order."""
    files = (file for file in _files(path, AUTOMATIC, exclude) if file.is_input or recognised(file).format)
    return [file.content for file in files if isinstance(file.content, Path)]


def _files(path: Path, options: ReadOptions, exclude: Iterable[Path]) -> Iterator[File]:
    if not path.exists():
        raise InputError(f"{path} does not exist. Give the path of a file or a folder of documents.")
    if not path.is_dir():
        return iter([File.given(path, options)])
    return (File(file, file.relative_to(path).as_posix(), options) for file in walk(path, exclude=exclude))


def _in_parallel(files: Iterator[File], notes: Notes, *, workers: int) -> Iterator[_Read]:
    """In order, with only a few batches in hand. A long table is streamed here, as its parser outruns a pipe."""
    pending: deque[Future[_Batch]] = deque()
    pool, spent = None, 0.0
    with ExitStack() as stack:
        for batch, is_streamed in _batches(files):
            if is_streamed or workers == 1 or spent < _SECONDS_ALONE:
                while pending:
                    yield from _heard(pending.popleft().result(), notes)
                started = time.perf_counter()
                yield from ((file.name, document) for file in batch for document in file_documents(file, notes))
                spent += time.perf_counter() - started
                continue
            if pool is None:
                pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"))
                stack.callback(pool.shutdown, cancel_futures=True)
            pending.append(pool.submit(_read_batch, batch))
            if len(pending) > 2 * workers:
                yield from _heard(pending.popleft().result(), notes)
        while pending:
            yield from _heard(pending.popleft().result(), notes)


def _batches(files: Iterator[File]) -> Iterator[tuple[list[File], bool]]:
    batch: list[File] = []
    size = 0
    for file in files:
        is_passing = file.depth and isinstance(file.content, Path)  # unpacked to disk until the next is asked for
        if is_passing or (file.format in TABLES and file.size > _STREAMED_BYTES):
            yield from ((batch, False), ([file], True))
            batch, size = [], 0
            continue
        batch.append(file)
        size += file.size
        if len(batch) == _BATCH_FILES or size > _BATCH_BYTES:
            yield batch, False
            batch, size = [], 0
    yield batch, False


def _read_batch(files: list[File]) -> _Batch:
    notes = Notes()
    return [(file.name, document) for file in files for document in file_documents(file, notes)], notes


def _heard(batch: _Batch, notes: Notes) -> list[_Read]:
    documents, told = batch
    for line in told.said:
        notes.say(line)
    for line, names in told.names.items():
        notes.name(line, *names)
    return documents


def _with_distinct_ids(documents: Iterable[_Read], path: Path, notes: Notes) -> Iterator[Document]:
    """Files that were numbered apart may share ids. Within one file, a repeated id is a mistake."""
    files: dict[str, str] = {}
    repeated: dict[str, None] = {}
    renamed = ""
    for name, document in documents:
        if files.get(document.id, name) != name:
            if name != renamed:
                notes.name("Files that repeat another's ids, and so put their own name in front", renamed := name)
            document = document._replace(id=f"{name}#{document.id}")
        if document.id in files:
            repeated[document.id] = None
        files[document.id] = name
        yield document
    if repeated:
        raise InputError(
            f"{path} has repeated ids: {some(list(repeated), most=20)}. Remove the copies, name a column of unique ids "
            "with --id-column, or give --id-column '' to go by each document's position or path."
        )
