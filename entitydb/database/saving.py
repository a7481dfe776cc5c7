"""Writing a table as a database."""

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count, filterfalse, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import msgpack

from entitydb.database.documents import Copy, DocumentLike, copy_documents, insert_documents, insert_missing_snippets
from entitydb.database.loading import LINK_COLUMNS, MENTION_COLUMNS, METADATA, read_fields, read_only_uri
from entitydb.database.people import Evidence, insert_evidence, summarise_people
from entitydb.database.replacing import replace_database
from entitydb.database.schema import APPLICATION_ID, create, run_script, script, write_metadata
from entitydb.database.text import folded, readable
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.table import Entity, Link, Table

# Nobody sees a draft until it is whole, so it needs no journal.
_DRAFTING = "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -131072; PRAGMA temp_store = 2;"
_BLOCK = 4096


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
    Without `summaries` the file is much quicker to write and to read, and good only for `load`.
    """
    with _draft(Path(path)) as database:
        if summaries:
            fill(database, table, documents=documents, copies=copies, evidence=evidence, period=period)
        else:
            _insert_table(database, replace(table, links=[]))
            _pack_links(database, table.links)


def fill(
    database: sqlite3.Connection,
    table: Table,
    *,
    documents: Iterable[DocumentLike] = (),
    copies: Mapping[str, Copy] = {},
    evidence: Iterable[Evidence] = (),
    period: str | None = None,
) -> None:
    """Build the whole schema in an empty database."""
    _insert_table(database, table)
    insert_documents(database, (link.mention for link in table.links), documents, copies=copies, unit=period)
    insert_evidence(database, evidence)
    _summarise_all(database)


def save_documents(
    path: Path,
    mentions: Iterable[Mention],
    documents: Iterable[DocumentLike],
    *,
    copies: Mapping[str, Copy] = {},
    evidence: Iterable[Evidence] = (),
    period: str | None = None,
    mapping: Callable = map,
) -> None:
    """Write all of a database that no link can change, for `complete`. `mapping` cuts each document's snippets."""
    with _draft(path) as database:
        create(database, ())
        insert_documents(database, mentions, documents, copies=copies, unit=period, mapping=mapping)
        insert_evidence(database, evidence)


def complete(table: Table, path: Path, *, like: Path, texts: Mapping[str, str]) -> None:
    """Save the table with the documents of the database `like`, which spares reading the corpus.

    Only the mentions that are new to that database are looked up in `texts`.
    """
    with _draft(path) as database:
        database.execute("ATTACH ? AS other", [read_only_uri(like.resolve())])
        _insert_table(database, table)
        copy_documents(database)
        database.executescript("DETACH other")
        insert_missing_snippets(database, texts)
        _summarise_all(database)


def insert_entities(database: sqlite3.Connection, table: Table, chosen: Iterable[tuple[int, Entity]]) -> None:
    rows = (
        (at, each.entity_id, each.name, each.probability, *map(each.fields.get, table.columns)) for at, each in chosen
    )
    _insert(database, "entities", ["position", "entity_id", "name", "person_probability", *read_fields(database)], rows)


def positions(table: Table) -> Iterator[int]:
    """Each row's place in the fitted table. A row that a correction takes away leaves a gap, so that no other moves."""
    gone = {place - 1 for place in table.history.get("fitted", {}).get("gone", ())}
    return islice(filterfalse(gone.__contains__, count()), len(table.entities))


def insert_links(database: sqlite3.Connection, table: Table, mention_ids: Sequence[int]) -> None:
    for name, in_text in (("mentions", True), ("header_mentions", False)):
        links = zip(mention_ids, map(table.links.__getitem__, mention_ids), strict=True)
        rows = ((at, *link[0], *link[1:]) for at, link in links if (link[0].origin == "text") is in_text)
        _insert(database, name, ["mention_id", *MENTION_COLUMNS, *LINK_COLUMNS], rows)


def write_rest(database: sqlite3.Connection, table: Table, *, earlier: Table | None = None) -> None:
    """All of the table but its entities and links, as far as it differs from the one that is there."""
    if not earlier or earlier.possible_matches != table.possible_matches:
        database.execute("DELETE FROM possible_matches")
        _insert(database, "possible_matches", ["first_id", "second_id", "probability"], table.possible_matches)
    kept = {name: getattr(table, name) for name in METADATA}
    if earlier and earlier.parameters is table.parameters:
        del kept["parameters"]
    write_metadata(database, **kept)


def summarise(database: sqlite3.Connection, rows: Collection[int] | None) -> None:
    """Add up the mentions of these rows, which have just been inserted or deleted, or of all."""
    database.execute("CREATE TEMP TABLE chosen (id INTEGER PRIMARY KEY)")
    if rows is None:
        database.execute("INSERT INTO chosen SELECT entity_id FROM entities")
    database.executemany("INSERT INTO chosen VALUES (?)", zip(rows or ()))
    choice = "NOT INDEXED WHERE entity_id IS NOT NULL" if rows is None else "WHERE entity_id IN chosen"
    for view, name in (("own_mentions", "mentions"), ("own_headers", "header_mentions")):
        database.execute(f"CREATE TEMP VIEW {view} AS SELECT * FROM {name} {choice}")
    database.create_function("readable", 1, readable, deterministic=True)
    database.create_function("folded", 1, folded, deterministic=True)
    run_script(database, script("summaries.sql"))
    summarise_people(database)


def count_pairs(database: sqlite3.Connection, *, sign: int) -> None:
    run_script(database, script("pairs.sql").format(sign=sign))


@contextmanager
def _draft(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        _check_replaceable(path)
        with TemporaryDirectory(dir=path.parent.absolute(), prefix=".saving-") as scratch:
            draft = Path(scratch, "draft.sqlite")
            with closing(sqlite3.connect(draft, uri=True)) as database, database:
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
    create(database, table.columns)
    insert_entities(database, table, zip(positions(table), table.entities, strict=True))
    insert_links(database, table, range(len(table.links)))
    write_rest(database, table)


def _pack_links(database: sqlite3.Connection, links: list[Link]) -> None:
    """In blocks, by column."""
    database.execute("CREATE TABLE packed_links (block BLOB)")
    for at in range(0, len(links), _BLOCK):
        mentions, *answers = zip(*links[at : at + _BLOCK], strict=True)
        block = msgpack.encode([*zip(*mentions, strict=True), *answers], enc_hook=float)  # for NumPy's floats
        database.execute("INSERT INTO packed_links VALUES (?)", [block])


def _insert(database: sqlite3.Connection, table: str, columns: list[str], rows: Iterable[tuple]) -> None:
    database.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})", rows)


def _summarise_all(database: sqlite3.Connection) -> None:
    summarise(database, None)
    database.execute("CREATE TEMP TABLE paired AS SELECT doc_id FROM documents")
    count_pairs(database, sign=1)
