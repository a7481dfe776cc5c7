"""Writing a table as a database."""

import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from entitydb.database.documents import (
    Copy,
    DocumentLike,
    copy_documents,
    insert_documents,
    insert_snippets,
    mentions_by_document,
)
from entitydb.database.loading import LINK_COLUMNS, MENTION_COLUMNS, read_fields, read_only_uri
from entitydb.database.people import Evidence, insert_evidence, summarise_people
from entitydb.database.replacing import replace_database
from entitydb.database.schema import APPLICATION_ID, create, script, write_metadata
from entitydb.database.text import folded, readable
from entitydb.errors import EntityDBError
from entitydb.table import Table

# Nobody sees a draft until it is whole, so it needs no journal.
_DRAFTING = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -131072; PRAGMA temp_store = 2;"


def save(
    table: Table,
    path: str | Path,
    *,
    documents: Iterable[DocumentLike] = (),
    copies: Mapping[str, Copy] = {},
    evidence: Iterable[Evidence] = (),
    period: str | None = None,
    summaries: bool = True,
) -> None:
    """Write the table to an SQLite file, which replaces `path` only once it is whole.

    `documents` add snippets and sources, and let those that name nobody count towards a period's size.
    `period` is day, week, month, quarter or year. By default it follows from the dates.
    Without `summaries` the file is quicker to write, and good only for `load` and `complete`.
    """
    with _draft(Path(path)) as database:
        fill(database, table, documents=documents, copies=copies, evidence=evidence, period=period, summaries=summaries)


def fill(
    database: sqlite3.Connection,
    table: Table,
    *,
    documents: Iterable[DocumentLike] = (),
    copies: Mapping[str, Copy] = {},
    evidence: Iterable[Evidence] = (),
    period: str | None = None,
    summaries: bool = True,
) -> None:
    """Build the whole schema in an empty database."""
    create(database, table.columns)
    insert_documents(database, [link.mention for link in table.links], documents, copies=copies, unit=period)
    _insert_table(database, table)
    insert_evidence(database, evidence)
    if summaries:
        _summarise(database)
    database.commit()


def complete(table: Table, path: Path, *, like: Path, texts: Mapping[str, str]) -> None:
    """Save the table with the documents and snippets of the database `like`, which spares reading the corpus.

    Only the mentions that are new to that database are looked up in `texts`.
    """
    with _draft(path) as database:
        create(database, table.columns)
        _insert_table(database, table)
        database.commit()
        database.execute("ATTACH ? AS other", [read_only_uri(like.resolve())])
        copy_documents(database)
        unquoted = database.execute("SELECT mention_id FROM mentions EXCEPT SELECT mention_id FROM snippets")
        for doc_id, mentions in mentions_by_document((at, table.links[at].mention) for (at,) in unquoted).items():
            if text := texts.get(doc_id):
                insert_snippets(database, text, mentions)
        database.commit()
        database.execute("DETACH other")
        _summarise(database)


@contextmanager
def _draft(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        _check_replaceable(path)
        with TemporaryDirectory(dir=path.parent.absolute(), prefix=".saving-") as scratch:
            draft = Path(scratch, "draft.sqlite")
            with closing(sqlite3.connect(draft, uri=True)) as database:
                database.executescript(_DRAFTING)
                yield database
            replace_database(draft, path)
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", None) or error
        raise EntityDBError(
            f"Cannot write {path}: {cause}. Name a file in a folder that exists, can be written to and has room."
        ) from error


def _check_replaceable(path: Path) -> None:
    if path.is_file():
        with path.open("rb") as file:
            header = file.read(72)
        if header and int.from_bytes(header[68:]) != APPLICATION_ID:  # where SQLite's header keeps it
            raise EntityDBError(f"{path} exists, and is not a saved table. Choose another name, or remove it.")


def _insert_table(database: sqlite3.Connection, table: Table) -> None:
    entities = (
        (position, entity.entity_id, entity.name, entity.probability, *map(entity.fields.get, table.columns))
        for position, entity in enumerate(table.entities)
    )
    columns = ["position", "entity_id", "name", "person_probability", *read_fields(database)]
    _insert(database, "entities", columns, entities)
    for name, in_text in (("mentions", True), ("header_mentions", False)):
        links = (
            (mention_id, *link.mention, *link[1:])
            for mention_id, link in enumerate(table.links)
            if (link.mention.origin == "text") is in_text
        )
        _insert(database, name, ["mention_id", *MENTION_COLUMNS, *LINK_COLUMNS], links)
    _insert(database, "possible_matches", ["first_id", "second_id", "probability"], table.possible_matches)
    kept = ("next_id", "entity_type", "parameters", "history", "diagnostics")
    write_metadata(database, **{name: getattr(table, name) for name in kept})


def _insert(database: sqlite3.Connection, table: str, columns: list[str], rows: Iterable[tuple]) -> None:
    database.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", rows)


def _summarise(database: sqlite3.Connection) -> None:
    database.create_function("readable", 1, readable, deterministic=True)
    database.create_function("folded", 1, folded, deterministic=True)
    database.executescript(f"BEGIN; {script('summaries.sql')} COMMIT;")
    summarise_people(database)
