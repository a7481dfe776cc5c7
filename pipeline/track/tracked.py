"""A tracked document, with the evidence for its chains, and the two files that hold such documents."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from corpora.document import Document, load_documents, save_documents

FILES = DOCUMENTS, ANTECEDENTS = "tracked.jsonl", "antecedents.jsonl"

Antecedents = list[tuple[int, float]]


class Tracked(NamedTuple):
    """For each mention, the names that it may stand for, and their probabilities. Both count in reading order."""

    document: Document
    antecedents: list[Antecedents]


def save_tracked(documents: Iterable[Tracked], folder: Path) -> None:
    with (folder / ANTECEDENTS).open("w", encoding="utf-8") as file:

        def with_antecedents_saved() -> Iterator[Document]:
            for document, antecedents in documents:
                file.write(json.dumps(antecedents, separators=(",", ":")) + "\n")
                yield document

        save_documents(with_antecedents_saved(), folder / DOCUMENTS)


def load_tracked(folder: Path) -> Iterator[Tracked]:
    with (folder / ANTECEDENTS).open("rb") as file:
        yield from map(Tracked, load_documents(folder / DOCUMENTS), map(json.loads, file))
