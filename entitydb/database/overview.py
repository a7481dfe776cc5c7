"""All that the page needs to find and count anybody in any set of documents, as a list for each column."""

import json
import sqlite3
from collections import Counter
from functools import partial

import numpy as np

from entitydb.database.amending import Changes
from entitydb.database.browsing import Record, user_columns
from entitydb.database.held import CERTAIN, NOBODY, PARTICIPANT, REPEATED, Columns, Held, integers, read_names
from entitydb.database.listings import Rows, among
from entitydb.database.loading import read_columns, read_fields
from entitydb.database.schema import quoted, read_metadata
from entitydb.ranges import runs

_SURE_FROM = 0.9
_DESCRIBED, _TRACKED = ("role", "gender"), ("descriptions", "pronouns")
_PARTICIPANTS = """(SELECT entity_id, documents.rowid AS number, count(*) AS uses
    FROM header_mentions AS own JOIN documents USING (doc_id)
    WHERE entity_id IS NOT NULL AND {{}} AND own.counted AND origin {} GROUP BY 1, 2 ORDER BY 1)"""
_ROLES = {
    "named": """(SELECT entity_id, documents.rowid AS number, mentions AS uses
        FROM appearances CROSS JOIN documents USING (doc_id) WHERE {} ORDER BY entity_id)""",
    "authored": _PARTICIPANTS.format("NOT IN ('title', 'recipient')"),
    "received": _PARTICIPANTS.format("= 'recipient'"),
}


class Overview:
    """It keeps what it has read of a database. Given the `Changes` since then, it reads only those."""

    def __init__(self) -> None:
        self._people, self._aliases, self._names = Held(_read_people), Held(_read_aliases), Held(read_names)
        self._roles = {role: Held(partial(_read_role, rows)) for role, rows in _ROLES.items()}
        self._documents: Record = {}

    def corpus(self, database: sqlite3.Connection, changes: Changes | None = None) -> Record:
        """People come most mentioned first, which spares the page most of its sorting."""
        rows = changes and changes.rows
        people, own = self._people.update(database, rows), read_fields(database)
        roles = {role: held.update(database, rows) for role, held in self._roles.items()}
        sizes = {role: _sizes(found["ids"], people["ids"]) for role, found in roles.items()}
        order = np.lexsort((-np.sum([*sizes.values()], axis=0), -people["mentions"]))
        fields = {name: name for name in _DESCRIBED if any(people[name])} | own
        tracked = _TRACKED if any(people[name].any() for name in _TRACKED) else ()
        self._documents = self._documents or _read_documents(database)
        namesakes = "SELECT json_group_array(entity_id) FROM entities GROUP BY name HAVING count(*) > 1"
        return self._documents | {
            "fields": list(fields.values()),
            "tracked": bool(tracked),
            "size": len(order),
            "mentions": int(people["mentions"].sum()),
            "people": {
                **{name: people[name][order].tolist() for name in ("ids", "names", "firsts", "lasts", *tracked)},
                "values": [people[column][order].tolist() for column in fields],
                "namesakes": [sorted(json.loads(ids)) for (ids,) in database.execute(namesakes)],
            },
            "roles": {role: _by_person(found, sizes[role], order) for role, found in roles.items()},
            "played": [role for role, found in roles.items() if len(found["ids"])],
        }

    def aliases(self, database: sqlite3.Connection, changes: Changes | None = None) -> Record:
        """A shown name that is none of its row's aliases comes among them, with -1 mentions."""
        found = self._aliases.update(database, changes and changes.rows)
        return {name: column.tolist() for name, column in found.items()}

    def names(self, database: sqlite3.Connection, changes: Changes | None = None) -> Columns:
        return self._names.update(database, changes and changes.documents)


def leaders(corpus: Record, count: int = 50) -> Record:
    """The corpus with only the people of the first page, and any namesakes of theirs."""
    people = corpus["people"]
    shown = set(people["ids"][:count])
    namesakes = [ids for ids in people["namesakes"] if not shown.isdisjoint(ids)]
    if len(wanted := shown.union(*namesakes)) == corpus["size"]:
        return corpus
    places = [at for at, row in enumerate(people["ids"]) if row in wanted] if namesakes else range(len(shown))
    some = {name: [cells[at] for at in places] for name, cells in people.items() if name not in ("values", "namesakes")}
    some |= {"values": [[cells[at] for at in places] for cells in people["values"]], "namesakes": namesakes}
    roles = {
        role: {
            name: cells[: count if name == "sizes" else sum(lists["sizes"][:count])] for name, cells in lists.items()
        }
        for role, lists in corpus["roles"].items()
    }
    return corpus | {"people": some, "roles": roles}


def describe_column(database: sqlite3.Connection, name: str) -> Record:
    return _coded(database, quoted(user_columns(database)[name]))


def count_names(names: Columns) -> Record:
    reasons, doubt = np.bincount(names["reasons"], minlength=8), names["doubt"]
    return {
        "found": len(doubt),
        **{
            key: int(reasons[np.arange(8) & bit > 0].sum()) for key, bit in (("nobody", NOBODY), ("repeated", REPEATED))
        },
        "participants": int(reasons[PARTICIPANT]),
        "sure": int(np.count_nonzero(doubt <= round((1 - _SURE_FROM) * CERTAIN))),
        "wrong": round(int(doubt.sum(dtype=np.int64)) / CERTAIN, 3),
    }


def _read_documents(database: sqlite3.Connection) -> Record:
    """What no decision changes."""
    periods = database.execute("SELECT period, first_date, last_date FROM periods ORDER BY period").fetchall()
    order = "(SELECT rowid AS number FROM documents ORDER BY date IS NULL OR stray_date, date, sequence, rowid)"
    place = {label: at for at, (label, *_) in enumerate(periods)}
    numbers, labels, counted = read_columns(database, ["rowid", "period", "counted"], "documents NOT INDEXED")
    return {
        "unit": read_metadata(database, "period"),
        "entityType": read_metadata(database, "entity_type"),
        "dates": database.execute("SELECT min(date), max(date) FROM documents WHERE NOT stray_date").fetchone(),
        "periods": periods,
        "hasTexts": bool(database.execute("SELECT EXISTS (SELECT * FROM snippets)").fetchone()[0]),
        "documents": {
            "numbers": numbers,
            "order": next(read_columns(database, ["number"], order)),
            "periods": [place.get(label, -1) for label in labels],
            "counted": counted,
            "sources": _coded(database, "source"),
        },
    }


def _read_people(database: sqlite3.Connection, rows: Rows) -> Columns:
    """Dates are numbers, such as 20080314, or 0."""
    chosen = f"(SELECT * FROM entities WHERE {among('entity_id', rows)} ORDER BY entity_id)"
    dates = {f"{end}s": f"coalesce(replace({end}_date, '-', '') + 0, 0)" for end in ("first", "last")}
    counts = {name: name for name in ("mentions", *_TRACKED)}
    texts = {"names": "name"} | {column: column for column in (*_DESCRIBED, *read_fields(database))}
    return integers(database, chosen, ids="entity_id", **counts, **dates) | _texts(database, chosen, texts)


def _read_aliases(database: sqlite3.Connection, rows: Rows) -> Columns:
    chosen = f"""(SELECT entity_id, alias, mentions, folded FROM aliases WHERE {among("entity_id", rows)}
        UNION ALL SELECT entity_id, name, -1, '' FROM entities WHERE {among("entity_id", rows)}
            AND NOT EXISTS (SELECT * FROM aliases WHERE entity_id = entities.entity_id AND alias = name)
        ORDER BY 1, 2)"""
    columns = {"ids": "entity_id", "mentions": "mentions", "aliases": "alias", "folded": "folded"}
    found = _texts(database, chosen, columns)
    return found | {name: found[name].astype(np.int32) for name in ("ids", "mentions")}


def _read_role(query: str, database: sqlite3.Connection, rows: Rows) -> Columns:
    return integers(
        database, query.format(among("entity_id", rows)), ids="entity_id", documents="number", mentions="uses"
    )


def _texts(database: sqlite3.Connection, rows: str, columns: dict[str, str]) -> Columns:
    lists = read_columns(database, list(columns.values()), rows)
    return {name: np.fromiter(cells, object, len(cells)) for name, cells in zip(columns, lists, strict=True)}


def _sizes(found: np.ndarray, ids: np.ndarray) -> np.ndarray:
    return np.bincount(found, minlength=ids.max(initial=0) + 1)[ids]


def _by_person(found: Columns, sizes: np.ndarray, order: np.ndarray) -> Record:
    """Each person's documents and mentions, one person after another, with `sizes` to say how many are whose."""
    places = runs((sizes.cumsum() - sizes)[order], sizes[order])
    lists = {name: found[name][places].tolist() for name in ("documents", "mentions")}
    return {"sizes": np.trim_zeros(sizes[order], "b").tolist(), **lists}


def _coded(database: sqlite3.Connection, column: str) -> Record:
    """A column's values, the commonest first, and for each document the place of its value or -1."""
    (cells,) = read_columns(database, [column], "documents NOT INDEXED")
    places = {value: at for at, (value, _) in enumerate(Counter(filter(None, cells)).most_common())}
    return {"values": list(places), "codes": [places.get(cell, -1) for cell in cells]}
