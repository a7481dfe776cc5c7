"""The format's version, and the part of the schema that depends on the table's columns."""

from collections.abc import Sequence
from pathlib import Path

FILE_NAME = "entities.sqlite"
FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"ENDB")

_RESERVED = "entity_id name mentions documents descriptions pronouns first_date last_date position rowid"


def field_headings(columns: Sequence[str]) -> list[str]:
    """A column name for each field. One that is taken, in any letter case, gains `_field`."""
    taken = set(_RESERVED.split())
    headings = []
    for column in columns:
        heading = column.replace("\0", "") or "field"
        while heading.lower() in taken:
            heading += "_field"
        taken.add(heading.lower())
        headings.append(heading)
    return headings


def quoted(identifier: str) -> str:
    return '"' + identifier.replace('"', '""') + '"'


def script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def creation_script(headings: Sequence[str]) -> str:
    field_columns = " ".join(f"{quoted(heading)} TEXT," for heading in headings)
    stamp = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
    return stamp + script("schema.sql").replace("/* fields */", field_columns)
