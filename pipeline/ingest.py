"""The files in which stages hand on documents and mentions.

A line of mentions holds a block of them, by column. It opens with their number, since a column
that has one value for all holds it once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, repeat
from operator import attrgetter
from pathlib import Path
from typing import Any

import msgspec

from corpora.document import Document, save_documents
from entitydb.mention import Mention
from pipeline.progress import progress

DOCUMENTS = "documents.jsonl"
MENTIONS = "mentions.jsonl"
_BLOCK = 4096


def ingest_documents(documents: Iterable[Document], folder: Path) -> dict[str, int]:
    """Write `documents.jsonl` without the labels that say who a mention is, and count what it holds."""
    counts: Counter[str] = Counter()

    def unlabelled() -> Iterator[Document]:
        for document in progress(documents, unit="documents", description="Reading"):
            counts["documents"] += 1
            counts["words"] += len(document.text.split())
            counts["undated documents"] += document.date is None
            spans = document.mentions and tuple(span._replace(entity=None) for span in document.mentions)
            yield document._replace(mentions=spans)

    save_documents(unlabelled(), folder / DOCUMENTS, escaped=False)
    return dict(counts)


def ingest_mentions(rows: Iterable[tuple[str, int, int, str, str | None]], folder: Path) -> dict[str, int]:
    """Write `mentions.jsonl`, beside a `documents.jsonl` that is empty because a list of mentions has no text."""
    mentions = [Mention(*row) for row in rows]
    save_mentions(mentions, folder / MENTIONS)
    save_documents((), folder / DOCUMENTS)
    return {"documents": len({mention.doc_id for mention in mentions}), "mentions": len(mentions)}


def save_mentions(mentions: Iterable[Mention], path: Path) -> None:
    rest = iter(mentions)
    with path.open("wb") as file:
        while block := list(islice(rest, _BLOCK)):
            file.write(msgspec.json.encode([len(block), *map(_shortened, zip(*block, strict=True))]) + b"\n")


def load_mentions(path: Path) -> Iterator[Mention]:
    """Stream what `save_mentions` wrote. Equal values in a block are one object, which halves the memory."""
    for size, block in _blocks(path):
        columns = [_column(each, size, shared=True) for each in block]
        yield from map(tuple.__new__, repeat(Mention), zip(*columns, strict=True))


def load_column(path: Path, name: str) -> Iterator[Any]:
    """One field of every mention. The others are not parsed."""
    at = Mention._fields.index(name)
    return chain.from_iterable(_column(block[at], size) for size, block in _blocks(path))


def copy_mentions(source: Path, target: Path, **fields: Iterable[Any]) -> None:
    """Each of `fields` gives every mention a new value."""
    columns = {Mention._fields.index(name): iter(values) for name, values in fields.items()}
    with target.open("wb") as file:
        for size, block in _blocks(source):
            new = {at: _shortened(list(islice(values, size))) for at, values in columns.items()}
            file.write(msgspec.json.encode([size, *(new.get(*each) for each in enumerate(block))]) + b"\n")


def _shortened(column: Sequence[Any]) -> Sequence[Any]:
    return column[:1] if column[0] == column[-1] and column.count(column[0]) == len(column) else column


def _column(raw: msgspec.Raw, size: int, *, shared: bool = False) -> Iterable[Any]:
    if len(column := msgspec.json.decode(raw)) == 1:
        return repeat(column[0], size)
    return map({}.setdefault, column, column) if shared and not isinstance(column[0], int) else column


def _blocks(path: Path) -> Iterator[tuple[int, list[msgspec.Raw]]]:
    with path.open("rb", buffering=2**20) as file:
        for size, *block in map(msgspec.json.Decoder(list[msgspec.Raw]).decode, file):
            yield msgspec.json.decode(size), block


def by_document(
    documents: Iterable[Document], mentions: Iterable[Mention]
) -> Iterator[tuple[Document, int, list[Mention]]]:
    """Each document, the place of its first mention, and its mentions, which must come in the documents' order."""
    groups = groupby(mentions, key=attrgetter("doc_id"))
    first, (doc_id, group) = 0, next(groups, (None, iter(())))
    for document in documents:
        own = list(group) if document.id == doc_id else []
        yield document, first, own
        if own:
            first, (doc_id, group) = first + len(own), next(groups, (None, iter(())))
