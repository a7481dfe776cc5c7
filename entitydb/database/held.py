"""Results of queries held as arrays, of which only the rows of changed keys are read again."""

import sqlite3
from collections.abc import Callable, Collection

import numpy as np

from entitydb.database.listings import Rows, among
from entitydb.ranges import runs

CERTAIN = 1_000_000  # a probability of 1, among `read_names`
NOBODY, REPEATED, PARTICIPANT = 1, 2, 4  # the reasons why a name may not count
_NAME_COLUMNS = ("document", "id", "reasons", "row", "rival", "doubt", "to_rival", "quotations")

Columns = dict[str, np.ndarray]


class Held:
    """`read` gives the rows of some keys or of all, in the order of their first column, which is the key."""

    def __init__(self, read: Callable[[sqlite3.Connection, Rows], Columns]) -> None:
        self._read = read
        self.columns: Columns = {}

    def update(self, database: sqlite3.Connection, stale: Rows) -> Columns:
        if stale is None or not self.columns:
            self.columns = self._read(database, None)
        elif stale:
            new = self._read(database, stale)
            key = next(iter(new))
            places = merged(self.columns[key], stale, new[key])
            self.columns = {name: np.concatenate([old, new[name]]).take(places) for name, old in self.columns.items()}
        return self.columns


def read_names(database: sqlite3.Connection, numbers: Rows = None) -> Columns:
    """The names in these documents or in all: by document and row, and then the surest first.

    One that does not count has its `reasons`, and -1 for its row.
    """
    reasons = f"""{NOBODY} * (entity_id IS NULL) + {REPEATED} * (NOT names.counted)
        + {PARTICIPANT} * (origin NOT IN ('text', 'title'))"""
    columns = {"document": "documents.rowid", "id": "mention_id", "reasons": reasons}
    columns |= {"row": "coalesce(entity_id, -1)", "rival": "coalesce(runner_up, -1)"}
    for name, value in (("doubt", "1 - probability"), ("to_rival", "runner_up_probability")):
        columns[name] = f"CAST(({value}) * {CERTAIN} + 0.5 AS INTEGER)"
    rows = (
        f"documents CROSS JOIN {{}} AS names USING (doc_id) WHERE {among('documents.rowid', numbers)} AND level = 'NAM'"
    )
    parts = [integers(database, rows.format(table), **columns) for table in ("mentions", "header_mentions")]
    names = {name: np.concatenate([part.pop(name) for part in parts]) for name in columns}
    for name in ("row", "rival"):
        names[name][names["reasons"] > 0] = -1
    ids = None if numbers is None else names["id"].tolist()
    said = integers(database, f"evidence WHERE {among('mention_id', ids)} AND kind = 'quotation'", id="mention_id")
    names["quotations"] = np.bincount(said["id"], minlength=names["id"].max(initial=0) + 1)[names["id"]].astype(
        np.int32
    )
    pairs = (("doubt", "id"), ("document", "row"))
    order = np.lexsort([(names[first].astype(np.int64) << 32) + names[second] for first, second in pairs])
    return {name: names.pop(name)[order] for name in _NAME_COLUMNS}


def pack_names(names: Columns) -> bytes:
    return b"".join(names[name].data for name in _NAME_COLUMNS)


def unpack_names(packed: bytes) -> Columns:
    return dict(zip(_NAME_COLUMNS, np.frombuffer(packed, np.int32).reshape(len(_NAME_COLUMNS), -1), strict=True))


def merged(keys: np.ndarray, stale: Collection[int], new: np.ndarray, ranks: np.ndarray | None = None) -> np.ndarray:
    """Places in `keys` followed by `new`: all but the stale ones of the former, ordered by key or by rank.

    Both are in that order already.
    """
    if ranks is None:
        starts, ends = (np.searchsorted(keys, np.array(sorted(stale), keys.dtype), side) for side in ("left", "right"))
        kept = np.delete(np.arange(len(keys)), runs(starts, ends - starts))
        before = np.searchsorted(kept, np.searchsorted(keys, new))
    else:
        kept = np.flatnonzero(~np.isin(keys, list(stale)))
        before = np.searchsorted(ranks[keys[kept]], ranks[new])
    return np.insert(kept, before, np.arange(len(keys), len(keys) + len(new)))


def integers(database: sqlite3.Connection, rows: str, dtype: type = np.int32, /, **columns: str) -> Columns:
    """As text, they reach NumPy without becoming Python's objects."""
    lists = ", ".join(f"group_concat({column})" for column in columns.values())
    texts = database.execute(f"SELECT {lists} FROM {rows}").fetchone()
    return {name: np.fromstring(text or "", dtype, sep=",") for name, text in zip(columns, texts, strict=True)}
