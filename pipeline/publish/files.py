"""The database, and the flat files that are drawn from it."""

from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from corpora.document import Document
from entitydb.database import opened, save
from entitydb.database.listings import list_aliases, list_counts, list_entities, list_mentions
from entitydb.database.schema import FILE_NAME
from entitydb.table import Table
from pipeline.publish.network import write_network
from pipeline.publish.spreadsheet import write_csv

LISTINGS = {
    "entities.csv": list_entities,
    "mentions.csv": list_mentions,
    "aliases.csv": list_aliases,
    "counts.csv": list_counts,
}


def publish(
    table: Table, documents: Callable[[], Iterable[Document]], folder: Path, *, period: str | None = None
) -> None:
    """Write every output that follows from the table and the texts alone. `period` is as for `save`."""
    save(table, folder / FILE_NAME, documents=documents(), period=period)
    with opened(folder) as database:
        for name, listing in LISTINGS.items():
            rows = listing(database)
            write_csv(folder / name, chain([[column[0] for column in rows.description]], rows))
        write_network(database, folder / "network.gexf")
