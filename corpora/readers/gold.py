"""What a run is scored against: a gold list, or labelled documents."""

from pathlib import Path

from corpora.document import Document
from corpora.errors import InputError
from corpora.gold import DRAFT_MARK, GoldList, GoldPerson
from corpora.options import AUTOMATIC, ReadOptions
from corpora.readers.decoding import format_suffix
from corpora.readers.documents import read_documents
from corpora.readers.formats import JSON_LINES, PARQUET, read_table
from corpora.readers.lists import named_cells


def read_gold(path: Path, *, options: ReadOptions = AUTOMATIC) -> GoldList | list[Document]:
    if not _holds_documents(path, options):
        return _gold_list(path, options)
    # The other options describe the run's input, which may have other columns. Scoring needs no language.
    own = ReadOptions(date_column="", encoding=options.encoding, language="en")
    if labelled := [document for document in read_documents(path, options=own) if document.mentions is not None]:
        return labelled
    raise InputError(f"{path} has no labels. Give documents with `mentions`, or a gold list with name,tokens.")


def _holds_documents(path: Path, options: ReadOptions) -> bool:
    if format_suffix(path) not in (".json", *JSON_LINES, *PARQUET):
        return path.is_dir()
    first = next(read_table(path, encoding=options.encoding), None)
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
