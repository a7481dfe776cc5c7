"""What the workbench and the report show of roles, gender, quotations and shares."""

import sqlite3
from heapq import nlargest
from typing import Any

import numpy as np

from entitydb.database.people import roster_columns
from entitydb.database.schema import quoted
from entitydb.database.shares import groupings, shares
from entitydb.names.words import fold

_MOST_CANDIDATES = 12
_IN_REPORT = ("", "source", "period"), ("gender",)  # a roster's columns are the user's own, and stay out of it


def described_fields(database: sqlite3.Connection) -> dict[str, str]:
    """Like `read_fields`, for those of role and gender that anybody has."""
    counts = database.execute("SELECT count(role), count(gender) FROM entities").fetchone()
    return {name: name for name, count in zip(("role", "gender"), counts, strict=True) if count}


def describe_person(database: sqlite3.Connection, entity_id: int) -> dict[str, Any]:
    """Each role and quotation comes with the number of its document, and the place of the name in it."""
    listed = ["roster_id", *roster_columns(database)]
    query = f"SELECT name, gender_basis, {', '.join(map(quoted, listed))} FROM entities WHERE entity_id = ?"
    [(name, basis, *cells)] = database.execute(query, [entity_id])
    rows = database.execute(
        """SELECT kind, value, documents.rowid, doc_id, start, documents.date
        FROM mentions CROSS JOIN evidence USING (mention_id) CROSS JOIN documents USING (doc_id)
        WHERE entity_id = ? AND kind IN ('role', 'quotation') AND mentions.counted
        ORDER BY documents.date, mention_id""",
        [entity_id],
    ).fetchall()
    said = {kind: [row[1:] for row in rows if row[0] == kind] for kind in ("role", "quotation")}
    cells = [pair for pair in zip(listed, cells, strict=True) if pair[1]]
    return {"basis": basis, "listed": cells, "candidates": _candidates(database, name, listed), **said}


def _candidates(database: sqlite3.Connection, name: str, columns: list[str]) -> list[tuple[str, ...]] | None:
    """The name and cells of the listed people who share most words with a name, or None if there is no roster."""
    people = database.execute(f"SELECT name, {', '.join(map(quoted, columns))} FROM roster").fetchall()
    words = [word for word in map(fold, name.replace("-", " ").split()) if len(word) > 1]

    def likeness(person: tuple[str, ...]) -> int:
        own = set(map(fold, person[0].replace("-", " ").split()))
        return sum(at for at, word in enumerate(words, 1) if word in own)

    return list(filter(likeness, nlargest(_MOST_CANDIDATES, people, likeness))) if people else None


def share_choices(database: sqlite3.Connection) -> list[list[str]]:
    documents, people = groupings(database)
    return [["", *documents], list(people)]


def share_rows(database: sqlite3.Connection, request: dict[str, Any], names: np.ndarray) -> list[dict[str, Any]]:
    """`documents` has the numbers of those that pass the filter, or is None for all."""
    by, numbers = list(filter(None, (request["within"], request["of"]))), request["documents"]
    options = {"known": request["known"], "numbers": None if numbers is None else set(numbers), "names": names}
    return list(shares(database, by, measures=[request["measure"]], **options))


def members(database: sqlite3.Connection, request: dict[str, Any], names: np.ndarray) -> dict[str, list[int]]:
    """The document and row of each name in a count. `group` and `stratum` are its values of `of` and `within`."""
    of_documents, of_people = groupings(database)
    group = "entity_id" if request["of"] == "name" else of_people[request["of"]]
    stratum = of_documents[request["within"]] if request["within"] else "NULL"
    rows = database.execute(f"SELECT entity_id FROM entities WHERE {group} IS ?", [request["group"]])
    numbers = database.execute(f"SELECT rowid FROM documents WHERE counted AND {stratum} IS ?", [request["stratum"]])
    names = names[np.isin(names["row"], rows.fetchall()) & np.isin(names["document"], numbers.fetchall())]
    names = names[names["quotations"] > 0] if request["measure"] == "quoted" else names
    return {"documents": names["document"].tolist(), "people": names["row"].tolist()}


def report_shares(database: sqlite3.Connection, names: np.ndarray) -> dict[str, Any]:
    """The few tables that a report holds, which cannot count for itself."""
    withins, (of,) = _IN_REPORT
    is_known = of in described_fields(database)
    tables = {
        within: list(shares(database, list(filter(None, (within, of))), names=names)) if is_known else []
        for within in withins
    }
    return {"choices": _IN_REPORT, "tables": tables}
