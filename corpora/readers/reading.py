"""One file's documents, whatever its format. Archives, mailboxes and attachments hold further files."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from corpora import limits
from corpora.document import Document
from corpora.errors import UNREAD, InputError, Notes, OptionError
from corpora.options import Map, ReadOptions
from corpora.readers.articles import split_articles, split_chapters
from corpora.readers.fields import described
from corpora.readers.files import WINDOWS, File, storable
from corpora.readers.formats import ENDINGS, TABLES, recognised, remedy
from corpora.readers.formats.archives import read_tar, read_zip
from corpora.readers.formats.mail import read_mailbox, read_message
from corpora.readers.formats.pdf import read_pdf
from corpora.readers.formats.text import read_text
from corpora.readers.formats.word import read_opendocument, read_rtf, read_word
from corpora.readers.messages import as_message
from corpora.readers.tables import table_documents

_CONTAINERS: dict[str, Callable[[File, Notes], Iterator[File]]] = {
    "zip": read_zip,
    "tar": lambda file, notes: read_tar(file),
    "mailbox": lambda file, notes: read_mailbox(file),
}
_DECODED = ("delimited", "json", "json lines", "text", "markdown", "html")


def unpacked(file: File, notes: Notes) -> Iterator[File]:
    """The file itself or, for an archive or a mailbox, the files inside it."""
    with _naming_failure(file, notes):
        file = recognised(file)
        if file.format in _CONTAINERS:
            for member in _CONTAINERS[file.format](file, notes):
                yield from unpacked(member, notes)
        elif file.format:
            yield file
        elif file.is_input:
            advice = remedy(file) or f"The known endings are {' '.join(ENDINGS)}"
            raise InputError(f"{file} is not in a format that can be read. {advice}.")
        else:
            advice = f". {remedy(file)}" if remedy(file) else ""
            notes.name(f"{UNREAD} what is not in a known format{advice}", file.name)


def file_documents(file: File, notes: Notes, cached_map: Map = map) -> Iterator[Document]:
    """A table's dates are settled, and the others are as written."""
    with _naming_failure(file, notes):
        if file.format in TABLES:
            yield from table_documents(file, notes)
        elif file.format == "mail":
            yield from _message_documents(file, notes)
        else:
            yield from _text_documents(file, notes, cached_map)
        if file.format in _DECODED and not file.options.encoding and file.encoding() == WINDOWS:
            notes.name("Read as Windows-1252, which --encoding overrides", file.name)


def _text_documents(file: File, notes: Notes, cached_map: Map) -> list[Document]:
    reader = {"word": read_word, "opendocument": read_opendocument, "rtf": read_rtf}.get(file.format, read_text)
    whole = read_pdf(file, notes, cached_map) if file.format == "pdf" else reader(file)
    whole = whole._replace(text=storable(whole.text))
    # Old Macs ended a line with CR alone. A text that has no parts to find stays as it is.
    lined = whole if "\n" in whole.text else whole._replace(text=whole.text.replace("\r", "\n"))
    archive, documents = split_articles(lined)
    if documents:
        notes.say(f"Read as a download from {archive}, with a document for each article.")
    elif (message := as_message(lined)) is not lined:
        documents = [message]
    documents = [described(document, file, notes) for document in documents or [whole]]
    if not archive and not documents[0].date and (chapters := split_chapters(documents[0])):
        notes.name("Cut into chapters", file.name)
        documents = chapters
    return [_within_limit(document, file) for document in documents]


def _message_documents(file: File, notes: Notes) -> Iterator[Document]:
    """An attachment without a date has its message's. The options that name columns are not meant for it."""
    document, attachments = read_message(file)
    yield (message := _within_limit(described(document._replace(text=storable(document.text)), file, notes), file))
    options = ReadOptions(date_order=file.options.date_order, language=file.options.language)
    for attachment in attachments:
        for inner in unpacked(replace(attachment, options=options, is_attached=True), notes):
            for attached in file_documents(inner, notes):
                columns = {"attached to": message.id, **attached.columns}
                own_id = attached.id if attached.id.startswith(inner.name) else f"{inner.name}#{attached.id}"
                yield attached._replace(id=own_id, date=attached.date or message.date, columns=columns)


def _within_limit(document: Document, file: File) -> Document:
    if len(document.text) > limits.DOCUMENT_CHARACTERS:
        raise limits.too_long(file)
    return document


@contextmanager
def _naming_failure(file: File, notes: Notes) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        if file.is_input or (isinstance(error, OptionError) and not file.is_attached):
            raise
        notes.say(f"{UNREAD} a file to its end: {error}")
