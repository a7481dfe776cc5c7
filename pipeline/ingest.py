"""The files in which stages hand on documents and mentions. A line of mentions is an array, in `Mention`'s order."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from corpora.document import Document, save_documents
from entitydb.mention import Mention
from pipeline.progress import progress

DOCUMENTS = "documents.jsonl"
MENTIONS = "mentions.jsonl"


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

    save_documents(unlabelled(), folder / DOCUMENTS)
    return dict(counts)


def ingest_mentions(rows: Iterable[tuple[str, int, int, str, str | None]], folder: Path) -> dict[str, int]:
    """Write `mentions.jsonl`, beside a `documents.jsonl` that is empty because a list of mentions has no text."""
    mentions = [Mention(*row) for row in rows]
    save_mentions(mentions, folder / MENTIONS)
    save_documents((), folder / DOCUMENTS)
    return {"documents": len({mention.doc_id for mention in mentions}), "mentions": len(mentions)}


def save_mentions(mentions: Iterable[Mention], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(mention) + "\n" for mention in mentions)


def load_mentions(path: Path) -> Iterator[Mention]:
    """Stream what `save_mentions` wrote."""
    with path.open("rb") as file:
        # One call of the parser for many lines is four times as fast as a call for each.
        while lines := list(islice(file, 4096)):
            yield from map(Mention._make, json.loads(b"[" + b",".join(lines) + b"]"))
