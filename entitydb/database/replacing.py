"""Replacing a database that its user may have open, and may have added to."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from entitydb.database.loading import check_unlocked, connect
from entitydb.database.schema import FORMAT_VERSION, own_columns, own_indexes, quoted

SIDE_FILES = ("-wal", "-shm", "-journal")
_DEFINITIONS = "SELECT type, name, tbl_name, sql FROM {}.sqlite_master WHERE sql IS NOT NULL ORDER BY rowid"


def replace_database(draft: Path, path: Path) -> None:
    """Put the draft's tables in place of ours in `path`, all at once, and keep what else the user has made there.

    A file that is purely ours is replaced. Any other is changed through SQLite, as is one that Windows holds open:
    a new file would lose the user's tables, and their write-ahead log would corrupt it.
    """
    check_writable(path)
    if not _is_shared(path):
        try:
            draft.replace(path)
            return
        except PermissionError:
            if not path.exists():
                raise
    try:
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            _take_tables(database, draft)
    except sqlite3.OperationalError as error:
        check_unlocked(path, error)
        raise


def check_writable(path: Path) -> None:
    """Refuse a database that another program is in the middle of changing."""
    if path.is_file():
        try:
            with closing(sqlite3.connect(path, isolation_level=None)) as database:
                database.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            check_unlocked(path, error)


def copy_database(path: Path, target: Path) -> None:
    """A copy with the changes that are still in the write-ahead log."""
    with closing(connect(path)) as source, closing(sqlite3.connect(target)) as copy:
        source.backup(copy)


def has_pending_changes(path: Path) -> bool:
    log = path.with_name(f"{path.name}-wal")
    return log.is_file() and log.stat().st_size > 0


def has_additions(path: Path) -> bool:
    """Whether its user has added a table, view, index or trigger to the database, or keeps a write-ahead log."""
    with closing(connect(path)) as database:
        names = {row[1] for row in database.execute(_DEFINITIONS.format("main"))}
        ours = {*own_columns(), *own_indexes()}
        return bool(names - ours) or database.execute("PRAGMA journal_mode").fetchone() == ("wal",)


def _is_shared(path: Path) -> bool:
    try:
        return has_additions(path)
    except sqlite3.DatabaseError as error:
        check_unlocked(path, error)
    # The file is missing or damaged, and SQLite would take what it left behind for the new one's.
    for ending in SIDE_FILES:
        path.with_name(path.name + ending).unlink(missing_ok=True)
    return False


def _take_tables(database: sqlite3.Connection, draft: Path) -> None:
    database.execute("ATTACH ? AS draft", [str(draft)])
    database.execute("BEGIN IMMEDIATE")
    old, new = (database.execute(_DEFINITIONS.format(schema)).fetchall() for schema in ("main", "draft"))
    for kind, name, _, _ in old:
        if kind in ("table", "view") and name.lower() in own_columns():
            database.execute(f"DROP {kind} main.{quoted(name)}")
    for kind, name, _, definition in new:
        database.execute(definition)
        if kind == "table":
            database.execute(f"INSERT INTO main.{name} SELECT * FROM draft.{name}")
    for kind, _, table, definition in old:
        if kind in ("index", "trigger") and table.lower() in own_columns():
            with suppress(sqlite3.OperationalError):  # it is ours and is back already, or its column has gone
                database.execute(definition)
    database.execute(f"PRAGMA main.user_version = {FORMAT_VERSION}")
    database.execute("COMMIT")
    database.execute("PRAGMA main.wal_checkpoint(TRUNCATE)")
