"""A document, and the JSON Lines form in which stages hand documents on."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import msgspec


class Span(NamedTuple):
    """A labelled mention. `level` is NAM, NOM or PRO, and an `entity` of None is unknown."""

    start: int
    end: int
    type: str | None
    level: str | None
    entity: str | None = None


class Participant(NamedTuple):
    """`role` is sender, recipient, byline or speaker. `address` is in lower case. It or `name` may be empty."""

    role: str
    name: str
    address: str = ""


class Document(NamedTuple):
    """One text. `date` is YYYY-MM-DD, and `mentions` is None unless the document is labelled.

    `language` is an ISO 639-1 code, and `columns` holds the user's other columns.
    `pages` has the offset at which each page starts, and `quoted` the spans of quoted replies and signatures.
    `order` is the number of a chapter or an episode, which stands in for a date.
    """

    id: str
    text: str
    date: str | None = None
    source: str | None = None
    title: str | None = None
    mentions: tuple[Span, ...] | None = None
    language: str | None = None
    columns: Mapping[str, str] = {}
    participants: tuple[Participant, ...] = ()
    pages: tuple[int, ...] = ()
    quoted: tuple[tuple[int, int], ...] = ()
    order: int | None = None


def save_documents(documents: Iterable[Document], path: Path, *, escaped: bool = True) -> None:
    """An `escaped` file is plain ASCII, which any program reads rightly. UTF-8 is quicker."""
    encode = (lambda fields: json.dumps(fields).encode()) if escaped else msgspec.json.encode
    with path.open("wb") as file:
        file.writelines(encode(_as_json(document)) + b"\n" for document in documents)


def load_documents(path: Path) -> Iterator[Document]:
    """Stream what `save_documents` wrote."""
    with path.open("rb", buffering=2**20) as file:
        yield from map(_from_json, map(msgspec.json.decode, file))


def _as_json(document: Document) -> dict[str, Any]:
    """The fields of a labelled document are always written, and the others only where they say something."""
    spans = None if document.mentions is None else [span._asdict() for span in document.mentions]
    fields = document._asdict()
    optional = Document._fields[Document._fields.index("language") :]
    empty = [name for name in optional if fields[name] == Document._field_defaults[name]]
    return {name: value for name, value in fields.items() if name not in empty} | {"mentions": spans}


def _from_json(record: dict[str, Any]) -> Document:
    if record["mentions"] is not None:
        record["mentions"] = tuple(Span(**span) for span in record["mentions"])
    if "participants" in record:
        record["participants"] = tuple(map(Participant._make, record["participants"]))
    if "pages" in record:
        record["pages"] = tuple(record["pages"])
    if "quoted" in record:
        record["quoted"] = tuple(map(tuple, record["quoted"]))
    return Document(**record)
