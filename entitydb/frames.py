"""A table as pandas data frames."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from entitydb.database import listings, load, opened
from entitydb.database.saving import fill
from entitydb.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Frames:
    """Each frame has the columns of the CSV file of its name, if there is one. `table` is for `link` and `save`."""

    entities: pd.DataFrame
    mentions: pd.DataFrame
    aliases: pd.DataFrame
    counts: pd.DataFrame
    co_mentions: pd.DataFrame
    header_mentions: pd.DataFrame
    correspondence: pd.DataFrame
    table: Table

    def __repr__(self) -> str:
        sizes = [f"{name}: {len(frame):,} rows" for name, frame in vars(self).items() if name != "table"]
        return f"<Frames {', '.join(sizes)}>"


def to_frames(source: Table | str | Path) -> Frames:
    """The frames of a table, a saved file or an output folder.

    A table knows only the documents that have a mention, so its shares are of those. A folder knows them all.
    """
    if isinstance(source, Table):
        with closing(sqlite3.connect(":memory:")) as database:
            fill(database, source)
            return _read(database, source)
    with opened(source) as database:
        return _read(database, load(source))


def _read(database: sqlite3.Connection, table: Table) -> Frames:
    return Frames(
        entities=_frame(listings.list_entities(database)),
        mentions=_frame(listings.list_mentions(database), dates="date").astype({"entity_id": "Int64"}),
        aliases=_frame(listings.list_aliases(database)),
        counts=_frame(listings.list_counts(database), dates="period_start"),
        co_mentions=_frame(listings.list_co_mentions(database)),
        header_mentions=_frame(listings.list_header_mentions(database), dates="date").astype({"entity_id": "Int64"}),
        correspondence=_frame(listings.list_correspondence(database)),
        table=table,
    )


def _frame(rows: sqlite3.Cursor, *, dates: str | None = None) -> pd.DataFrame:
    frame = pd.DataFrame(rows.fetchall(), columns=[column[0] for column in rows.description])
    if dates:
        frame[dates] = (
            frame[dates].to_numpy(dtype=object, na_value=None).astype("datetime64[s]")
        )  # seconds reach any year
    return frame
