"""Counts and shares by any mix of the documents' columns and the people's, each with its interval.

The documents are taken as a sample of their kind. The interval is Wilson's, on the number of independent observations
that they are worth, and is then widened by the links that are expected to be wrong.
"""

import sqlite3
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entitydb.database.loading import opened
from entitydb.database.people import MEASURES, roster_columns
from entitydb.database.schema import quoted
from entitydb.errors import EntityDBError

STATISTICS = ("measure", "count", "total", "share", "low", "high", "documents", "versus_rest")
_MOST_CELLS = 2_000_000
_Z = 1.96
_CAUTION = 2  # documents' worth of belief that all the names of a document fall in one group
_DATES = {"year": "substr(date, 1, 4)", "month": "substr(date, 1, 7)", "day": "date"}
_PERSON = ("entity_id", "name", "role", "roster_id")


class Groups(NamedTuple):
    """The distinct values of some columns, in order, and the place among them of each document or person."""

    headings: list[str]
    values: list[tuple[Any, ...]]
    place: dict[Any, int]


class Sums(NamedTuple):
    """Over the documents of each stratum and group, where y is a document's count in the group and n its total."""

    y: np.ndarray
    yy: np.ndarray
    yn: np.ndarray
    with_group: np.ndarray
    only_group: np.ndarray
    n: np.ndarray
    nn: np.ndarray
    documents: np.ndarray
    lost: np.ndarray
    gained: np.ndarray


def counts(
    path: str | Path, by: Sequence[str], *, measures: Sequence[str] = MEASURES[:3], known: bool = False
) -> list[dict[str, Any]]:
    """A tidy table of a saved table or an output folder, with a row for each measure and each mix of values of `by`.

    A share is that of a group of people within a group of documents. With `known`, people who have no value in one of
    the columns are left out of the totals too.
    """
    with opened(path) as database:
        return list(shares(database, [by] if isinstance(by, str) else by, measures=measures, known=known))


def groupings(database: sqlite3.Connection) -> tuple[dict[str, str], dict[str, str]]:
    """The columns of the documents and of the people by which one can count, each with its expression."""
    own = [heading for (heading,) in database.execute("SELECT heading FROM document_columns ORDER BY position")]
    documents = {name: f"iif(stray_date, NULL, {expression})" for name, expression in _DATES.items()}
    documents |= {name: quoted(name) for name in ("period", "source", "language", *own)}
    people = {name: quoted(name) for name in ("name", "gender", "role", "roster_id", *roster_columns(database))}
    shared = {name.lower() for name in documents}
    return documents, {f"roster_{name}" if name.lower() in shared else name: sql for name, sql in people.items()}


def shares(
    database: sqlite3.Connection,
    by: Sequence[str],
    *,
    measures: Sequence[str] = MEASURES[:3],
    known: bool = False,
    doc_ids: Collection[str] | None = None,
) -> Iterator[dict[str, Any]]:
    """The rows of `counts`, for the documents in `doc_ids` or for all."""
    if wrong := [measure for measure in measures if measure not in MEASURES]:
        raise EntityDBError(f"There is no measure {wrong[0]!r}. Choose from {', '.join(MEASURES)}.")
    of_documents, of_people = _chosen(by, *groupings(database))
    strata, people = _documents(database, of_documents, doc_ids), _people(database, of_people, known=known)
    if (cells := len(strata.values) * len(people.values)) > _MOST_CELLS:
        raise EntityDBError(f"That table would have {cells:,} rows, and the limit is {_MOST_CELLS:,}. Count by less.")
    headings = [f"{name}_" if name in STATISTICS else name for name in (*strata.headings, *people.headings)]
    for measure in measures if cells else ():
        sums = _sums(_observations(database, measure, of_people), strata, people, pooled=not of_people)
        with np.errstate(all="ignore"):
            own, rest = _interval(sums), _interval(Sums(*(each.sum(axis=0) - each for each in sums)))
        columns = [
            each.ravel().tolist() for each in (sums.y, sums.n, *own.round(4), sums.documents, _compare(own, rest))
        ]
        labels = ((*stratum, *group) for stratum in strata.values for group in people.values)
        for label, count, total, share, low, high, documents, verdict in zip(labels, *columns, strict=True):
            interval = (share, low, high) if total else (None, None, None)
            numbers = (measure, int(count), int(total), *interval, int(documents), verdict)
            yield dict(zip((*headings, *STATISTICS), (*label, *numbers), strict=True))


def _chosen(
    by: Sequence[str], documents: dict[str, str], people: dict[str, str]
) -> tuple[dict[str, str], dict[str, str]]:
    offered = {name.lower(): name for name in (*documents, *people)}
    if wrong := [name for name in by if name.lower() not in offered]:
        raise EntityDBError(
            f"There is no column {wrong[0]!r} to count by. The documents have {', '.join(documents)}, and the people "
            f"have {', '.join(people)}. More columns of the people come from --roster."
        )
    names = [offered[name.lower()] for name in by]
    return {n: documents[n] for n in names if n in documents}, {n: people[n] for n in names if n in people}


def _documents(database: sqlite3.Connection, columns: dict[str, str], doc_ids: Collection[str] | None) -> Groups:
    rows = database.execute(f"SELECT {', '.join(['doc_id', *columns.values()])} FROM documents WHERE counted")
    return _groups(list(columns), [row for row in rows if doc_ids is None or row[0] in doc_ids])


def _people(database: sqlite3.Connection, columns: dict[str, str], *, known: bool) -> Groups:
    """Those who are listed and never named give their groups a zero. A name comes with what tells namesakes apart."""
    needed = " AND ".join(["1", *(f"{column} IS NOT NULL" for column in columns.values() if known)])
    columns = {name: name for name in _PERSON if "name" in columns} | columns
    selected = ", ".join(["entity_id", *columns.values()])
    rows = database.execute(
        f"SELECT {selected} FROM entities WHERE {needed} UNION ALL"
        f" SELECT {selected} FROM (SELECT *, NULL AS role FROM roster WHERE entity_id IS NULL) WHERE {needed}"
    )
    return _groups(list(columns), rows.fetchall())


def _groups(headings: list[str], rows: list[tuple[Any, ...]]) -> Groups:
    values = sorted(
        {row[1:] for row in rows},
        key=lambda cells: [(cell is None, cell or 0) if cell != "" else (False, "") for cell in cells],
    )
    places = {value: at for at, value in enumerate(values)}
    return Groups(headings, values, {row[0]: places[row[1:]] for row in rows if row[0] is not None})


def _observations(
    database: sqlite3.Connection, measure: str, columns: dict[str, str]
) -> tuple[list[tuple], list[tuple]]:
    """The count of each person in each document, and the doubts: a document, a row, its rival, and what may move."""
    names = "all_mentions WHERE counted AND level = 'NAM' AND origin IN ('text', 'title')"
    if measure in ("quoted", "quotations"):
        names = "evidence CROSS JOIN mentions USING (mention_id) WHERE kind = 'quotation' AND counted"
        totals = f"SELECT doc_id, entity_id, count(*) AS mentions FROM {names} GROUP BY doc_id, entity_id"
    else:
        totals = "SELECT doc_id, entity_id, mentions FROM appearances"
    if measure in ("named", "quoted"):
        totals = f"SELECT doc_id, entity_id, 1 FROM ({totals})"
        # Somebody is in a document if their surest name there is right.
        names = f"""(SELECT doc_id, entity_id, runner_up, max(probability) AS probability, runner_up_probability
            FROM {names} GROUP BY doc_id, entity_id) WHERE 1"""
    doubts = database.execute(
        f"SELECT doc_id, entity_id, runner_up, 1 - probability, runner_up_probability FROM {names}"
        " AND probability < 0.999 AND entity_id IS NOT NULL"
    ).fetchall()
    observed = database.execute(totals).fetchall()
    if columns.keys() - {"name", "gender", "role"}:
        unsure = dict(database.execute("SELECT entity_id, 1 - probability FROM roster WHERE probability < 1"))
        doubts += [(doc_id, row, None, count * unsure[row], 0) for doc_id, row, count in observed if row in unsure]
    return observed, doubts


def _sums(observations: tuple[list[tuple], list[tuple]], strata: Groups, people: Groups, *, pooled: bool) -> Sums:
    """If `pooled`, the groups of documents take the place of the groups of people, within one stratum."""
    observed, doubts = observations
    shape = (1, len(strata.values)) if pooled else (len(strata.values), len(people.values))
    number = {doc_id: at for at, doc_id in enumerate(strata.place)}
    stratum_of = np.array(list(strata.place.values())) * (not pooled)

    def group_of(doc_id: str, row: int | None) -> int | None:
        return strata.place[doc_id] if pooled and row is not None else people.place.get(row)

    placed = ((number[doc_id], group_of(doc_id, row), count) for doc_id, row, count in observed if doc_id in number)
    kept = [(document * shape[1] + group, count) for document, group, count in placed if group is not None]
    keys, weights = np.array(kept, np.int64).reshape(-1, 2).T
    pairs, inverse = np.unique(keys, return_inverse=True)
    y, (document, group) = np.bincount(inverse, weights), np.divmod(pairs, shape[1])
    n = np.bincount(document, y, len(number))

    def by_cell(values: np.ndarray) -> np.ndarray:
        return np.bincount(stratum_of[document] * shape[1] + group, values, shape[0] * shape[1]).reshape(shape)

    def by_stratum(values: np.ndarray) -> np.ndarray:
        return np.broadcast_to(np.bincount(stratum_of, values, shape[0])[:, None], shape)

    lost, gained = np.zeros(shape), np.zeros(shape)
    for doc_id, row, rival, doubt, to_rival in doubts:
        if doc_id in number:
            stratum, own, other = stratum_of[number[doc_id]], group_of(doc_id, row), group_of(doc_id, rival)
            if own is not None:
                lost[stratum, own] += max(doubt - to_rival * (own == other), 0)
            if other is not None and other != own:
                gained[stratum, other] += to_rival
    whole = n[document]
    cells, totals = map(by_cell, (y, y * y, y * whole, y > 0, y == whole)), map(by_stratum, (n, n * n, n > 0))
    return Sums._make((*cells, *totals, lost, gained))


def _interval(sums: Sums) -> np.ndarray:
    """The share, its lower bound and its upper.

    The variance of the ratio between documents, Σ(y - pn)² / (Σn)², says little where few of them differ, so it is
    drawn towards that of documents whose names all fall in one group.
    """
    p = sums.y / sums.n
    spread = (
        np.maximum(sums.yy - 2 * p * sums.yn + p * p * sums.nn, 0) * sums.documents / np.maximum(sums.documents - 1, 1)
    )
    trust = np.maximum(np.minimum(sums.with_group, sums.documents - sums.only_group) - 1, 0)
    relative = np.where(trust > 0, spread / (p * (1 - p)), 0)
    size = np.minimum(sums.n**2 * (trust + _CAUTION) / (trust * relative + _CAUTION * sums.nn), sums.n)
    centre = (p + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    half = _Z * np.sqrt(p * (1 - p) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return np.clip([p, centre - half - sums.lost / sums.n, centre + half + sums.gained / sums.n], 0, 1)


def _compare(own: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Whether a share is beyond doubt above or below that of the other documents, by Newcombe's interval."""
    (share, low, high), (other, other_low, other_high) = own, rest
    higher = share - other > np.hypot(share - low, other_high - other)
    lower = other - share > np.hypot(high - share, other - other_low)
    return np.select([higher, lower, np.isnan(share - other)], ["higher", "lower", ""], "unclear")
