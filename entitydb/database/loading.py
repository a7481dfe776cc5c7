"""Reading a database back."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import repeat
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote_from_bytes

from msgspec import json, msgpack

from entitydb.database.schema import (
    APPLICATION_ID,
    FILE_NAME,
    FORMAT_VERSION,
    columns_of,
    migrate,
    quoted,
    read_metadata,
)
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.table import Entity, Link, PossibleMatch, Table

MENTION_COLUMNS = [quoted(name) for name in Mention._fields]
LINK_COLUMNS = Link._fields[1:]
METADATA = ("next_id", "entity_type", "parameters", "history", "diagnostics")
_REMEDY = "Give a folder that `entitydb run` or `entitydb fit` wrote, or a file from `entitydb.save`."


@contextmanager
def opened(path: str | Path) -> Iterator[sqlite3.Connection]:
    """A read-only connection to a saved table, or to the database in an output folder, in the current format."""
    path = Path(path, FILE_NAME) if Path(path).is_dir() else Path(path)
    if not path.is_file():
        raise EntityDBError(f"There is no table at {path}. {_REMEDY}")
    try:
        with closing(connect(path)) as database:
            if _format(database, path) == FORMAT_VERSION:
                yield database
                return
        with closing(sqlite3.connect("file::memory:", uri=True)) as database:
            database.execute("ATTACH ? AS old", [read_only_uri(path.resolve())])
            migrate(database)
            yield database
    except sqlite3.DatabaseError as error:
        check_unlocked(path, error)
        raise EntityDBError(f"{path} is damaged, or is not a table ({error}). {_REMEDY}") from error


def connect(path: Path) -> sqlite3.Connection:
    """Read-only. A change that a kill cut short is first rolled back, which only a writer can do."""
    if path.with_name(f"{path.name}-journal").exists() and path.exists():
        with closing(sqlite3.connect(path)) as writer:
            writer.execute("PRAGMA schema_version")
    return sqlite3.connect(read_only_uri(path.resolve()), uri=True)


def read_only_uri(path: PurePath) -> str:
    """`as_uri` would put the server of a network drive where SQLite allows no host."""
    encoded = quote_from_bytes(path.as_posix().encode(errors="surrogateescape"), safe="/:")
    return f"file://{'' if encoded.startswith('/') else '/'}{encoded}?mode=ro"


def check_unlocked(path: Path, error: sqlite3.Error) -> None:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
        raise EntityDBError(
            f"{path} is locked by another program. Save or discard the changes there, or close it, and try again."
        ) from error


def load(path: str | Path) -> Table:
    """The table in a saved file or an output folder."""
    with opened(path) as database:
        fields = read_fields(database)
        matches = database.execute("SELECT first_id, second_id, probability FROM possible_matches ORDER BY match_id")
        return Table(
            columns=tuple(fields.values()),
            entities=_read_entities(database, fields),
            links=_read_links(database),
            possible_matches=[PossibleMatch(*match) for match in matches],
            **{name: read_metadata(database, name) for name in METADATA},
        )


def read_fields(database: sqlite3.Connection) -> dict[str, str]:
    """Each field's quoted column in `entities`, and its name."""
    rows = database.execute("SELECT heading, name FROM fields ORDER BY position")
    return {quoted(heading): name for heading, name in rows}


def read_columns(database: sqlite3.Connection, columns: Sequence[str], rows: str) -> Iterator[list[Any]]:
    """A list for each column. As JSON, they cross from SQLite several times as fast as row by row."""
    arrays = ", ".join(f"json_group_array({column})" for column in columns)
    return map(json.decode, database.execute(f"SELECT {arrays} FROM {rows}").fetchone())


def _format(database: sqlite3.Connection, path: Path) -> int:
    application, version = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if application != APPLICATION_ID:
        raise EntityDBError(f"{path} is not a table of entitydb's. {_REMEDY}")
    if version > FORMAT_VERSION:
        raise EntityDBError(
            f"{path} has format {version}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade entitydb to open it."
        )
    return version


def _read_entities(database: sqlite3.Connection, fields: dict[str, str]) -> list[Entity]:
    columns = ", ".join(["entity_id", "name", "person_probability", *fields])
    return [
        Entity(entity_id, name, {key: v for key, v in zip(fields.values(), values, strict=True) if v is not None}, p)
        for entity_id, name, p, *values in database.execute(f"SELECT {columns} FROM entities ORDER BY position")
    ]


def _read_links(database: sqlite3.Connection) -> list[Link]:
    links: list[Link] = []
    for block in _blocks(database):
        # Equal values in a block are one object, which halves a large table's memory.
        columns = [map({}.setdefault, column, column) for column in block]  # type: ignore[var-annotated]
        mentions = map(tuple.__new__, repeat(Mention), zip(*columns[: len(MENTION_COLUMNS)], strict=True))
        links += map(tuple.__new__, repeat(Link), zip(mentions, *columns[len(MENTION_COLUMNS) :], strict=True))
    return links


def _blocks(database: sqlite3.Connection) -> Iterator[list[Sequence]]:
    """Some links at a time, by column."""
    if columns_of(database, "packed_links"):
        yield from (msgpack.decode(block) for (block,) in database.execute("SELECT block FROM packed_links"))
        return
    columns = ", ".join([*MENTION_COLUMNS, *LINK_COLUMNS, "mention_id"])
    rows = database.execute(
        f"SELECT {columns} FROM mentions UNION ALL SELECT {columns} FROM header_mentions ORDER BY mention_id"
    )
    flags = [at for at, name in enumerate(Mention._fields) if isinstance(Mention._field_defaults.get(name), bool)]
    while batch := rows.fetchmany(4096):
        block = list(zip(*batch, strict=True))[:-1]
        yield [list(map(bool, column)) if at in flags else column for at, column in enumerate(block)]
