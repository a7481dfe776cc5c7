"""Reading a database back."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from sys import intern
from typing import Any

from entitydb.database.schema import APPLICATION_ID, FILE_NAME, FORMAT_VERSION, quoted
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.table import Entity, Link, PossibleMatch, Table

_REMEDY = "Give a folder that `entitydb run` or `entitydb fit` wrote, or a file from `entitydb.save`."


@contextmanager
def opened(path: str | Path) -> Iterator[sqlite3.Connection]:
    """A read-only connection to a saved table, or to the database in an output folder."""
    path = Path(path, FILE_NAME) if Path(path).is_dir() else Path(path)
    if not path.is_file():
        raise EntityDBError(f"There is no table at {path}. {_REMEDY}")
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as database:
            _check_format(database, path)
            yield database
    except sqlite3.DatabaseError as error:
        raise EntityDBError(f"{path} is damaged, or is not a table ({error}). {_REMEDY}") from error


def load(path: str | Path) -> Table:
    """The table in a saved file or an output folder."""
    with opened(path) as database:
        fields = read_fields(database)
        matches = database.execute("SELECT first_id, second_id, probability FROM possible_matches ORDER BY match_id")
        return Table(
            columns=tuple(fields.values()),
            entities=_read_entities(database, fields),
            links=_read_links(database),
            next_id=read_metadata(database, "next_id"),
            possible_matches=[PossibleMatch(*match) for match in matches],
            diagnostics=read_metadata(database, "diagnostics"),
        )


def read_metadata(database: sqlite3.Connection, key: str) -> Any:
    return json.loads(database.execute("SELECT value FROM metadata WHERE key = ?", [key]).fetchone()[0])


def read_fields(database: sqlite3.Connection) -> dict[str, str]:
    """Each field's quoted column in `entities`, and its name."""
    rows = database.execute("SELECT heading, name FROM fields ORDER BY position")
    return {quoted(heading): name for heading, name in rows}


def _check_format(database: sqlite3.Connection, path: Path) -> None:
    application, version = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
    if application != APPLICATION_ID:
        raise EntityDBError(f"{path} is not a table of entitydb's. {_REMEDY}")
    if version > FORMAT_VERSION:
        raise EntityDBError(
            f"{path} has format {version}, and this release reads formats up to {FORMAT_VERSION}. "
            "Upgrade entitydb to open it."
        )


def _read_entities(database: sqlite3.Connection, fields: dict[str, str]) -> list[Entity]:
    rows = database.execute(f"SELECT {', '.join(['entity_id', 'name', *fields])} FROM entities ORDER BY position")
    return [
        Entity(entity_id, name, {key: v for key, v in zip(fields.values(), values, strict=True) if v is not None})
        for entity_id, name, *values in rows
    ]


def _read_links(database: sqlite3.Connection) -> list[Link]:
    rows = database.execute(
        """SELECT doc_id, start, "end", text, date, epoch, pruned, level, entity_id, probability, runner_up
        FROM mentions ORDER BY mention_id"""
    )
    # Strings repeat from row to row, and sharing them halves a large table's memory.
    return [
        Link(
            Mention(intern(doc_id), start, end, intern(text), date and intern(date), epoch, intern(why), intern(level)),
            entity_id,
            probability,
            runner_up,
        )
        for doc_id, start, end, text, date, epoch, why, level, entity_id, probability, runner_up in rows
    ]
