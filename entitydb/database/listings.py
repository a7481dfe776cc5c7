"""The flat tables that users get, as CSV files or as data frames."""

import sqlite3
from collections.abc import Collection

from entitydb.database.loading import read_fields
from entitydb.database.people import roster_columns
from entitydb.database.schema import quoted

PROMINENT_FIRST = "entities.mentions DESC, entities.documents DESC, entities.entity_id"

Rows = Collection[int] | None


def list_entities(database: sqlite3.Connection, rows: Rows = None) -> sqlite3.Cursor:
    columns = ["entity_id", "name", "mentions", "documents", *read_fields(database)]
    if is_tracked(database):
        columns += ["descriptions", "pronouns"]
    if database.execute("SELECT 1 FROM entities WHERE authored OR received").fetchone():
        columns += ["authored", "received"]
    columns.append("round(person_probability, 4) AS person_probability")
    columns += ["role", "gender", "gender_probability", "gender_basis", "quotations"]
    if has_roster(database):
        columns += ["roster_id", *map(quoted, roster_columns(database))]
    return database.execute(
        f"SELECT {', '.join(columns)} FROM entities WHERE {among('entity_id', rows)} ORDER BY {PROMINENT_FIRST}"
    )


def list_mentions(database: sqlite3.Connection, ids: Rows = None) -> sqlite3.Cursor:
    return database.execute(
        f"""SELECT doc_id, start, "end", text, entity_id, round(probability, 4) AS probability,
            (SELECT name FROM entities WHERE entity_id = mentions.entity_id) AS entity_name, date, level,
            page, repeated, counted
        FROM mentions WHERE {among("mention_id", ids)} ORDER BY mention_id"""
    )


def list_header_mentions(database: sqlite3.Connection, ids: Rows = None) -> sqlite3.Cursor:
    return database.execute(
        f"""SELECT doc_id, origin, text, handle, entity_id, round(probability, 4) AS probability,
            (SELECT name FROM entities WHERE entity_id = header_mentions.entity_id) AS entity_name, date,
            repeated, counted
        FROM header_mentions WHERE {among("mention_id", ids)} ORDER BY mention_id"""
    )


def list_correspondence(database: sqlite3.Connection) -> sqlite3.Cursor:
    return database.execute(
        """SELECT pairs.sender_id, sender.name AS sender, pairs.recipient_id, recipient.name AS recipient,
            pairs.messages, pairs.first_date, pairs.last_date
        FROM correspondence AS pairs JOIN entities AS sender ON sender.entity_id = pairs.sender_id
        JOIN entities AS recipient ON recipient.entity_id = pairs.recipient_id ORDER BY pairs.messages DESC, 1, 3"""
    )


def list_roles(database: sqlite3.Connection, rows: Rows = None) -> sqlite3.Cursor:
    return database.execute(
        f"""SELECT entity_id, entities.name, roles.role, roles.organisation, roles.date, roles.doc_id, roles.passage
        FROM roles JOIN entities USING (entity_id) WHERE {among("entity_id", rows)}
        ORDER BY {PROMINENT_FIRST}, roles.date, roles.mention_id"""
    )


def list_quotations(database: sqlite3.Connection, rows: Rows = None) -> sqlite3.Cursor:
    return database.execute(
        f"""SELECT entity_id, entities.name, said.words, said.date, said.doc_id, said.counted FROM quotations AS said
        JOIN entities USING (entity_id) WHERE {among("entity_id", rows)}
        ORDER BY {PROMINENT_FIRST}, said.date, said.mention_id"""
    )


def list_roster(database: sqlite3.Connection) -> sqlite3.Cursor:
    return database.execute("SELECT * FROM roster ORDER BY mentions DESC, rowid")


def list_aliases(database: sqlite3.Connection, rows: Rows = None) -> sqlite3.Cursor:
    return database.execute(
        f"""SELECT entity_id, name, aliases.alias, aliases.mentions FROM aliases JOIN entities USING (entity_id)
        WHERE {among("entity_id", rows)} ORDER BY {PROMINENT_FIRST}, aliases.mentions DESC, aliases.alias"""
    )


def list_counts(database: sqlite3.Connection, rows: Rows = None) -> sqlite3.Cursor:
    return database.execute(
        f"""SELECT prominence.* FROM prominence JOIN entities USING (entity_id)
        WHERE {among("entity_id", rows)} ORDER BY {PROMINENT_FIRST}, prominence.period"""
    )


def list_co_mentions(database: sqlite3.Connection) -> sqlite3.Cursor:
    return database.execute("SELECT first_id, second_id, documents FROM co_mentions ORDER BY first_id, second_id")


def among(column: str, rows: Rows) -> str:
    """The condition that a column has one of these ids, or any."""
    return "1" if rows is None else f"{column} IN (SELECT value FROM json_each('{list(map(int, rows))}'))"


def has_roster(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM roster").fetchone())


def is_tracked(database: sqlite3.Connection) -> bool:
    return bool(database.execute("SELECT 1 FROM entities WHERE descriptions OR pronouns").fetchone())
