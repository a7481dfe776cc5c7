"""What the workbench and the report show of roles, gender, quotations and shares."""

import sqlite3
from heapq import nlargest
from itertools import chain
from typing import Any

import numpy as np

from entitydb.database.held import Columns
from entitydb.database.people import MEASURES, roster_columns
from entitydb.database.schema import quoted
from entitydb.database.shares import Groups, Tally, group_documents, groupings, shares
from entitydb.names.words import fold

_MOST_CANDIDATES = 12
_IN_REPORT = ("", "source", "period"), ("gender",)  # a roster's columns are the user's own, and stay out of it


def describe_person(database: sqlite3.Connection, entity_id: int) -> dict[str, Any]:
    """Each role and quotation comes with the number of its document, and the name's place and probability."""
    listed = ["roster_id", *roster_columns(database)]
    query = f"SELECT name, gender_basis, {', '.join(map(quoted, listed))} FROM entities WHERE entity_id = ?"
    [(name, basis, *cells)] = database.execute(query, [entity_id])
    rows = database.execute(
        """SELECT kind, value, documents.rowid, doc_id, start, documents.date, round(probability, 3)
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


def share_rows(database: sqlite3.Connection, request: dict[str, Any], names: Columns) -> list[dict[str, Any]]:
    """`documents` has the numbers of those that pass the filter, or is None for all."""
    by, numbers = list(filter(None, (request["within"], request["of"]))), request["documents"]
    options = {"known": request["known"], "numbers": None if numbers is None else set(numbers), "names": names}
    return list(shares(database, by, measures=[request["measure"]], **options))


def members(database: sqlite3.Connection, request: dict[str, Any], names: Columns) -> dict[str, list[int]]:
    """The document and row of each name in a count. `group` and `stratum` are its values of `of` and `within`."""
    of_documents, of_people = groupings(database)
    group = "entity_id" if request["of"] == "name" else of_people[request["of"]]
    stratum = of_documents[request["within"]] if request["within"] else "NULL"
    rows = database.execute(f"SELECT entity_id FROM entities WHERE {group} IS ?", [request["group"]])
    numbers = database.execute(f"SELECT rowid FROM documents WHERE counted AND {stratum} IS ?", [request["stratum"]])
    is_member = np.isin(names["row"], [*chain(*rows)]) & np.isin(names["document"], [*chain(*numbers)])
    is_member &= names["quotations"] >= (request["measure"] == "quoted")
    is_member[1:] &= ~(is_member[:-1] & (np.diff(names["document"]) == 0) & (np.diff(names["row"]) == 0))
    return {"documents": names["document"][is_member].tolist(), "people": names["row"][is_member].tolist()}


def report_strata(database: sqlite3.Connection) -> dict[str, Groups]:
    columns = groupings(database)[0]
    return {name: group_documents(database, {name: columns[name]} if name else {}) for name in _IN_REPORT[0]}


def report_shares(database: sqlite3.Connection, names: Columns, strata: dict[str, Groups]) -> dict[str, Any]:
    """The few tables that a report holds, which cannot count for itself."""
    (of,) = _IN_REPORT[1]
    tables: dict[str, list] = {within: [] for within in strata}
    if database.execute(f"SELECT 1 FROM entities WHERE {of} IS NOT NULL").fetchone():
        tally = Tally(database, {of: of}, names, known=False)
        tables = {within: list(tally.rows(groups, MEASURES[:3], {})) for within, groups in strata.items()}
    return {"choices": _IN_REPORT, "tables": tables}
