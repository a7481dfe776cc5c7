"""A document, and the JSON Lines form in which stages hand documents on."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple


class Span(NamedTuple):
    """A labelled mention. `level` is NAM, NOM or PRO, and an `entity` of None is unknown."""

    start: int
    end: int
    type: str | None
    level: str | None
    entity: str | None = None


class Document(NamedTuple):
    """One text. `date` is YYYY-MM-DD, and `mentions` is None unless the document is labelled."""

    id: str
    text: str
    date: str | None = None
    source: str | None = None
    title: str | None = None
    mentions: tuple[Span, ...] | None = None


def save_documents(documents: Iterable[Document], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        for document in documents:
            spans = None if document.mentions is None else [span._asdict() for span in document.mentions]
            file.write(json.dumps(document._asdict() | {"mentions": spans}) + "\n")


def load_documents(path: Path) -> Iterator[Document]:
    """Stream what `save_documents` wrote."""
    with path.open("rb") as file:
        for record in map(json.loads, file):
            if record["mentions"] is not None:
                record["mentions"] = tuple(Span(**span) for span in record["mentions"])
            yield Document(**record)
