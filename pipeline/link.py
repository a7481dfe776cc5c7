"""`entitydb link`: the names in new documents, linked to a finished table that stays as it is."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora.document import Document
from entitydb.database import load
from entitydb.errors import EntityDBError
from entitydb.linking import link
from entitydb.table import Link, Table
from pipeline.extract.extraction import extract
from pipeline.publish.spreadsheet import write_csv, write_rows
from pipeline.terminal import prepare_streams, printable

HEADER = ("doc_id", "start", "end", "text", "entity_id", "probability", "entity_name", "date")
NOBODY = "nobody known"


def link_documents(folder: Path, documents: Iterable[Document], out: Path | None, *, tagger: str) -> None:
    """Write one CSV row for each name, to `out` or else to standard output."""
    if out is not None:
        _check_destination(out)
    table = load(folder)
    documents = list(documents)
    known = sorted(
        {old.mention.text for old in table.links if old.entity_id is not None and old.mention.level == "NAM"}
    )
    mentions = extract(documents, tagger=tagger, entity_type=table.entity_type, known=known)
    links = link(table, mentions, texts=[(document.id, document.text) for document in documents])
    if out is None:
        prepare_streams(newline="")  # CSV has line ends of its own, which Windows would double
        write_rows(sys.stdout, ([_printable_cell(cell) for cell in row] for row in _rows(table, links)))
    else:
        with TemporaryDirectory(dir=out.parent, prefix=".linking-") as scratch:
            write_csv(Path(scratch, out.name), _rows(table, links))
            Path(scratch, out.name).replace(out)
    unknown = sum(found.entity_id is None for found in links)
    print(f"Names: {len(links):,}. Linked: {len(links) - unknown:,}. Nobody known: {unknown:,}.", file=sys.stderr)


def _check_destination(out: Path) -> None:
    """Only an earlier result of this command may be replaced, never the table or the input."""
    if not out.parent.is_dir() or out.is_dir():
        raise EntityDBError(f"Cannot write {out}. Give --out the name of a CSV file in a folder that exists.")
    if out.exists():
        with out.open("rb") as file:
            if file.readline(200).strip() != ",".join(HEADER).encode():
                raise EntityDBError(f"{out} exists, and `entitydb link` did not write it. Give --out a new name.")


def _rows(table: Table, links: Iterable[Link]) -> Iterator[Sequence[object]]:
    names: dict[int | None, str] = {entity.entity_id: entity.name for entity in table.entities}
    yield HEADER
    for mention, entity_id, probability, *_ in links:
        yield (*mention[:4], entity_id, round(probability, 4), names.get(entity_id, NOBODY), mention.date)


def _printable_cell(cell: object) -> object:
    """Line breaks stay, since CSV quotes them and a name may hold one."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r"(?:(?!\r?\n).)+", lambda line: printable(line[0]), cell)
