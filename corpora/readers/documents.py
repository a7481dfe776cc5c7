"""Documents from a file or a folder, one at a time, with a note of each choice and of all that is left out."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from corpora.document import Document
from corpora.errors import UNREAD, InputError, Notes, printable, some
from corpora.options import AUTOMATIC, Map, Note, ReadOptions, unheard
from corpora.readers.dates import DateColumn
from corpora.readers.files import File, storable, walk
from corpora.readers.formats import TABLES, recognised
from corpora.readers.languages import with_languages
from corpora.readers.reading import file_documents, unpacked

_Read = tuple[str, Document]
"""A document, and the name of its file."""

_STREAMED_BYTES = 2**20


def read_documents(
    path: Path,
    *,
    options: ReadOptions = AUTOMATIC,
    note: Note = unheard,
    exclude: Iterable[Path] = (),
    cached_map: Map = map,
) -> Iterator[Document]:
    """Stream the documents under `path`, but for the files and folders in `exclude`.

    `note` takes each line for the user. Those about what could not be read begin with `UNREAD`.
    Repeated ids are raised after the last document, so that the error can name them all.
    """
    notes = Notes(note)
    exclude = list(exclude)

    def read(notes: Notes) -> Iterator[_Read]:
        files = (inner for file in _files(path, options, exclude) for inner in unpacked(file, notes))
        return _documents(files, notes, cached_map)

    # The documents that are files settle the order and the century of their dates together.
    dates = DateColumn(lambda: (one.date or "" for _, one in read(Notes())), order=options.date_order, notes=notes)
    count = undated = 0
    documents = _with_distinct_ids(read(notes), path, notes)
    for document in with_languages(documents, language=options.language, cached_map=cached_map):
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
    return (File(file, storable(file.relative_to(path).as_posix()), options) for file in walk(path, exclude=exclude))


def _documents(files: Iterator[File], notes: Notes, cached_map: Map) -> Iterator[_Read]:
    for is_streamed, group in groupby(files, _is_streamed):
        if is_streamed:
            yield from ((file.name, document) for file in group for document in file_documents(file, notes, cached_map))
            continue
        for name, documents, lines, listed in cached_map(_read_whole, group):
            for line in lines:
                notes.say(line)
            for line, names in listed.items():
                notes.name(line, *names)
            yield from ((name, document) for document in documents)


def _is_streamed(file: File) -> bool:
    """A long table is not held whole, and a large member of an archive is on disk only until the next is unpacked."""
    is_passing = file.depth > 0 and isinstance(file.content, Path)
    return file.is_input or is_passing or (file.format in TABLES and file.size > _STREAMED_BYTES)


def _read_whole(file: File) -> tuple[str, list[Document], list[str], dict[str, list[str]]]:
    documents = list(file_documents(file, notes := Notes()))
    return file.name, documents, list(map(printable, notes.said)), notes.names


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
