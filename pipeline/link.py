"""`entitydb link`: the names in new documents, linked to a finished table that stays as it is."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from corpora.document import Document
from entitydb.database import load
from entitydb.linking import link
from entitydb.table import Link, Table
from pipeline.extract.extraction import extract
from pipeline.publish.spreadsheet import check_destination, write_output

HEADER = ("doc_id", "start", "end", "text", "entity_id", "probability", "entity_name", "date")
NOBODY = "nobody known"


def link_documents(folder: Path, documents: Iterable[Document], out: Path | None, *, tagger: str) -> None:
    """Write one CSV row for each name, to `out` or else to standard output."""
    check_destination(out, HEADER, command="link")
    table = load(folder)
    documents = list(documents)
    known = sorted(
        {old.mention.text for old in table.links if old.entity_id is not None and old.mention.level == "NAM"}
    )
    mentions = extract(documents, tagger=tagger, entity_type=table.entity_type, known=known)
    links = link(table, mentions, texts=[(document.id, document.text) for document in documents])
    write_output(_rows(table, links), out)
    unknown = sum(found.entity_id is None for found in links)
    print(f"Names: {len(links):,}. Linked: {len(links) - unknown:,}. Nobody known: {unknown:,}.", file=sys.stderr)


def _rows(table: Table, links: Iterable[Link]) -> Iterator[Sequence[object]]:
    names: dict[int | None, str] = {entity.entity_id: entity.name for entity in table.entities}
    yield HEADER
    for mention, entity_id, probability, *_ in links:
        yield (*mention[:4], entity_id, round(probability, 4), names.get(entity_id, NOBODY), mention.date)
