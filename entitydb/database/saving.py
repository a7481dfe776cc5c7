"""Writing a table as a database."""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from entitydb.database.documents import DocumentLike, insert_documents
from entitydb.database.schema import APPLICATION_ID, creation_script, field_headings, quoted, script
from entitydb.database.text import folded, single_spaced
from entitydb.errors import EntityDBError
from entitydb.table import Table


def save(
    table: Table,
    path: str | Path,
    *,
    documents: Iterable[DocumentLike] = (),
    period: str | None = None,
    summaries: bool = True,
) -> None:
    """Write the table to an SQLite file, which replaces `path` only once it is whole.

    `documents` add snippets and sources, and let those that name nobody count towards a period's size.
    `period` is day, week, month, quarter or year. By default it follows from the dates.
    Without `summaries` the file is quicker to write, and good only for `load`.
    """
    path = Path(path)
    try:
        _check_replaceable(path)
        with TemporaryDirectory(dir=path.parent, prefix=".saving-") as scratch:
            draft = Path(scratch, "draft.sqlite")
            with closing(sqlite3.connect(draft)) as database:
                fill(database, table, documents=documents, period=period, summaries=summaries)
            draft.replace(path)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise EntityDBError(
            f"Cannot write {path}: {cause}. Name a file in a folder that exists, can be written to and has room."
        ) from error


def fill(
    database: sqlite3.Connection,
    table: Table,
    *,
    documents: Iterable[DocumentLike] = (),
    period: str | None = None,
    summaries: bool = True,
) -> None:
    """Build the whole schema in an empty database."""
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -131072;")
    _insert_entities(database, table)
    _insert_links(database, table)
    period = insert_documents(database, [link.mention for link in table.links], documents, period)
    metadata = {"next_id": table.next_id, "period": period, "diagnostics": table.diagnostics}
    database.executemany("INSERT INTO metadata VALUES (?, ?)", [(key, json.dumps(v)) for key, v in metadata.items()])
    database.create_function("single_spaced", 1, single_spaced, deterministic=True)
    database.create_function("folded", 1, folded, deterministic=True)
    database.executescript(f"BEGIN; {script('summaries.sql') if summaries else ''} COMMIT;")


def _check_replaceable(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            header = file.read(72)
        if header and int.from_bytes(header[68:]) != APPLICATION_ID:  # where SQLite's header keeps it
            raise EntityDBError(f"{path} exists, and is not a saved table. Choose another name, or remove it.")


def _insert_entities(database: sqlite3.Connection, table: Table) -> None:
    headings = field_headings(table.columns)
    database.executescript(creation_script(headings))
    database.executemany(
        "INSERT INTO fields VALUES (?, ?, ?)", zip(range(len(headings)), table.columns, headings, strict=True)
    )
    names = ["entity_id", "name", "position", *map(quoted, headings)]
    database.executemany(
        f"INSERT INTO entities ({', '.join(names)}) VALUES ({', '.join('?' * len(names))})",
        (
            (entity.entity_id, entity.name, position, *map(entity.fields.get, table.columns))
            for position, entity in enumerate(table.entities)
        ),
    )


def _insert_links(database: sqlite3.Connection, table: Table) -> None:
    database.executemany(
        """INSERT INTO mentions
        (mention_id, doc_id, start, "end", text, date, epoch, pruned, level, entity_id, probability, runner_up)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            (mention_id, *link.mention[:8], link.entity_id, link.probability, link.runner_up)
            for mention_id, link in enumerate(table.links)
        ),
    )
    database.executemany("INSERT INTO possible_matches VALUES (NULL, ?, ?, ?)", table.possible_matches)
