"""The format: its version, its tables, and the migration from earlier formats."""

import json
import re
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Any

from entitydb.database.text import folded

FILE_NAME = "entities.sqlite"
FORMAT_VERSION = 2
APPLICATION_ID = int.from_bytes(b"ENDB")
# All but `fields`. Any other table in such a file is the user's, even one whose name format 2 has taken.
_TABLES_OF_FORMAT_1 = """metadata entities periods epochs documents mentions snippets aliases appearances
    period_counts epoch_counts co_mentions possible_matches"""


def create(database: sqlite3.Connection, fields: Sequence[str]) -> None:
    """Make the tables and views, with a column of `entities` for each field."""
    headings = free_headings(fields, taken=own_columns()["entities"], ending="_field")
    stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
    database.executescript(stamp + _creation_script(headings))
    database.executemany("INSERT INTO fields VALUES (?, ?, ?)", zip(range(len(fields)), fields, headings, strict=True))


@cache
def own_columns() -> dict[str, list[str]]:
    """The format's tables and views, each with the columns that do not come from the user."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(_creation_script(()))
        names = database.execute("SELECT name FROM sqlite_master WHERE type != 'index'").fetchall()
        return {name: columns_of(database, name) for (name,) in names}


def own_indexes() -> dict[str, str]:
    """The statement that makes each of the format's indexes."""
    statements = re.finditer(r"CREATE INDEX IF NOT EXISTS (\w+) .*?;", script("summaries.sql") + script("pairs.sql"))
    return {statement[1]: statement[0] for statement in statements}


def columns_of(database: sqlite3.Connection, table: str, *, schema: str = "main") -> list[str]:
    return [name for (name,) in database.execute("SELECT name FROM pragma_table_info(?, ?)", [table, schema])]


def free_headings(names: Iterable[str], *, taken: Iterable[str], ending: str) -> list[str]:
    """A column name for each of a user's names. One that is taken, in any letter case, gains the ending."""
    used = {"rowid", *map(str.lower, taken)}
    headings = []
    for name in names:
        heading = name.replace("\0", "") or ending.lstrip("_")
        while heading.lower() in used:
            heading += ending
        used.add(heading.lower())
        headings.append(heading)
    return headings


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def run_script(database: sqlite3.Connection, text: str) -> None:
    """Unlike `executescript`, within the transaction that is open."""
    for statement in text.split(";\n"):
        database.execute(statement)


def read_metadata(database: sqlite3.Connection, key: str) -> Any:
    return json.loads(database.execute("SELECT value FROM metadata WHERE key = ?", [key]).fetchone()[0])


def write_metadata(database: sqlite3.Connection, **values: Any) -> None:
    database.executemany("REPLACE INTO metadata VALUES (?, ?)", [(key, json.dumps(v)) for key, v in values.items()])


def migrate(database: sqlite3.Connection) -> None:
    """Fill an empty database from the one of format 1 that is attached as `old`.

    Format 2 only added tables, and columns after the others. What linking and correcting need left `diagnostics`.
    """
    fields = database.execute("SELECT name, heading FROM old.fields ORDER BY position").fetchall()
    create(database, [name for name, _ in fields])
    for table in _TABLES_OF_FORMAT_1.split():
        known = {*own_columns()[table], *(heading for _, heading in fields if table == "entities")}
        if old := [name for name in columns_of(database, table, schema="old") if name in known]:
            new = columns_of(database, table)[: len(old)]
            source, target = (", ".join(map(quoted, names)) for names in (old, new))
            database.execute(f"INSERT INTO main.{table} ({target}) SELECT {source} FROM old.{table}")
    diagnostics = read_metadata(database, "diagnostics")
    learned = diagnostics.get("parameters", {}) if diagnostics.get("model") == "default" else {}
    write_metadata(
        database,
        entity_type=diagnostics.get("entity_type", "PER"),
        parameters=learned | {"surname_first": diagnostics.get("surname_first", False)},
        history={key: diagnostics[key] for key in ["row_documents"] if key in diagnostics},
    )
    database.create_function("folded", 1, folded)
    database.execute("UPDATE main.aliases SET folded = folded(alias)")
    database.commit()
    database.execute("DETACH old")
    database.executescript("".join(own_indexes().values()))


def _creation_script(headings: Sequence[str]) -> str:
    text = script("schema.sql") + script("people.sql")
    mention_columns = text.partition("CREATE TABLE mentions (")[2].partition(");")[0]
    field_columns = " ".join(f"{quoted(heading)} TEXT," for heading in headings)
    return text.replace("/* as mentions */", mention_columns).replace("/* fields */", field_columns)
