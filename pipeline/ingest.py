"""Puts what the readers found into the form that the stages share."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpora.document import Document, save_documents
from entitydb.mention import Mention
from pipeline.mention_files import save_mentions
from pipeline.progress import progress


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

    save_documents(unlabelled(), folder / "documents.jsonl")
    return dict(counts)


def ingest_mentions(rows: Iterable[tuple[str, int, int, str, str | None]], folder: Path) -> dict[str, int]:
    """Write `mentions.jsonl`, beside a `documents.jsonl` that is empty because a list of mentions has no text."""
    mentions = [Mention(*row) for row in rows]
    save_mentions(mentions, folder / "mentions.jsonl")
    save_documents((), folder / "documents.jsonl")
    return {"documents": len({mention.doc_id for mention in mentions}), "mentions": len(mentions)}
