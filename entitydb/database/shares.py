"""Counts and shares by any mix of the documents' columns and the people's, each with its interval.

The documents are taken as a sample of their kind. The interval is Wilson's, on the number of independent observations
that they are worth, and is then widened by the links that are expected to be wrong.
"""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entitydb.database.listings import among
from entitydb.database.loading import opened
from entitydb.database.people import MEASURES, roster_columns
from entitydb.database.schema import quoted
from entitydb.errors import EntityDBError

STATISTICS = ("measure", "count", "total", "share", "low", "high", "documents", "versus_rest", "unknown")
_MOST_CELLS = 2_000_000
_Z = 1.96
_CAUTION = 2  # documents' worth of belief that all the names of a document fall in one group
_DATES = {"year": "substr(date, 1, 4)", "month": "substr(date, 1, 7)", "day": "date"}
_NAME = np.dtype(
    [(key, np.int64) for key in ("id", "document", "row", "rival", "quotations")]
    + [("doubt", float), ("to_rival", float)]
)
_PERSON = ("entity_id", "name", "role", "roster_id")


class Groups(NamedTuple):
    """The distinct values of some columns, in order, and the place among them of each document or person."""

    headings: list[str]
    values: list[tuple[Any, ...]]
    place: dict[int, int]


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
    the columns are left out of the totals too. A column written as `party=Green` gives only the rows of that value.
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
    numbers: Collection[int] | None = None,
    names: np.ndarray | None = None,
) -> Iterator[dict[str, Any]]:
    """The rows of `counts`, for the documents with these rowids or for all. `names` spares a call of `read_names`."""
    if wrong := [measure for measure in measures if measure not in MEASURES]:
        raise EntityDBError(f"There is no measure {wrong[0]!r}. Choose from {', '.join(MEASURES)}.")
    of_documents, of_people, wanted = _chosen(by, *groupings(database))
    strata, people = _documents(database, of_documents, numbers), _people(database, of_people, known=known)
    if (cells := len(strata.values) * len(people.values)) > _MOST_CELLS:
        raise EntityDBError(f"That table would have {cells:,} rows, and the limit is {_MOST_CELLS:,}. Count by less.")
    headings = [f"{name}_" if name in STATISTICS else name for name in (*strata.headings, *people.headings)]
    shown = np.outer(_shown(strata, wanted), _shown(people, wanted)).ravel().tolist()
    names = read_names(database) if names is None else names
    is_listed = bool(of_people.keys() - {"name", "gender", "role"})
    unsure = dict(database.execute("SELECT entity_id, 1 - probability FROM roster WHERE ? AND entity_id", [is_listed]))
    lacking = " OR ".join(["0", *(f"{column} IS NULL" for column in of_people.values())])
    unknown = dict(database.execute(f"SELECT entity_id, 1 FROM entities WHERE {lacking}"))
    for measure in measures if cells else ():
        units = _units(names, measure)
        stratum = _look_up(strata.place, units["document"], -1)
        units, stratum = units[stratum >= 0], stratum[stratum >= 0]
        sums = _sums(units, stratum, len(strata.values), people, unsure)
        with np.errstate(all="ignore"):
            own, rest = _interval(sums), _interval(Sums(*(each.sum(axis=0) - each for each in sums)))
        missing = np.bincount(stratum, _look_up(unknown, units["row"], 0), len(strata.values)).repeat(
            len(people.values)
        )
        columns = (sums.y, sums.n, *own.round(4), sums.documents, _compare(own, rest), missing)
        labels = ((*stratum, *group) for stratum in strata.values for group in people.values)
        rows = zip(labels, *(each.ravel().tolist() for each in columns), strict=True)
        for label, count, total, share, low, high, documents, verdict, without in compress(rows, shown):
            interval = (share, low, high) if total else (None, None, None)
            figures = (measure, int(count), int(total), *interval, int(documents), verdict, int(without))
            yield dict(zip((*headings, *STATISTICS), (*label, *figures), strict=True))


def _chosen(
    by: Sequence[str], documents: dict[str, str], people: dict[str, str]
) -> tuple[dict[str, str], dict[str, str], dict[str, str]]:
    """The columns of each side, and the value of those that are written as `party=Green`."""
    offered = {name.lower(): name for name in (*documents, *people)}
    asked = [(each, "", "") if each.lower() in offered else each.partition("=") for each in by]
    if wrong := [name for name, _, _ in asked if name.lower() not in offered]:
        raise EntityDBError(
            f"There is no column {wrong[0]!r} to count by. The documents have {', '.join(documents)}, and the people "
            f"have {', '.join(people)}. More columns of the people come from --roster."
        )
    names = [offered[name.lower()] for name, _, _ in asked]
    sides = [{name: side[name] for name in names if name in side} for side in (documents, people)]
    return sides[0], sides[1], {name: value for name, (_, sign, value) in zip(names, asked, strict=True) if sign}


def _shown(groups: Groups, wanted: dict[str, str]) -> list[bool]:
    """Which groups have the wanted values, in any letter case."""
    shown = [True] * len(groups.values)
    for name in wanted.keys() & groups.headings:
        cells = [values[groups.headings.index(name)] or "" for values in groups.values]
        if wanted[name].lower() not in map(str.lower, cells):
            known = ", ".join(cell for cell, _ in Counter(filter(None, cells)).most_common(10)) or "none"
            raise EntityDBError(f"No {name} is {wanted[name]!r}. Its values include: {known}.")
        shown = [kept and cell.lower() == wanted[name].lower() for kept, cell in zip(shown, cells, strict=True)]
    return shown


def _documents(database: sqlite3.Connection, columns: dict[str, str], numbers: Collection[int] | None) -> Groups:
    """Sources, if they lead, come in order of size, so that a few stray ones do not bury the rest."""
    rows = database.execute(f"SELECT {', '.join(['rowid', *columns.values()])} FROM documents WHERE counted")
    chosen = [row for row in rows if numbers is None or row[0] in numbers]
    sizes = Counter(row[1:2] for row in chosen if next(iter(columns), "") == "source")
    return _groups(list(columns), chosen, sizes)


def _people(database: sqlite3.Connection, columns: dict[str, str], *, known: bool) -> Groups:
    """Those who are listed and never named give their groups a zero. A name comes with what tells namesakes apart."""
    needed = " AND ".join(["1", *(f"{column} IS NOT NULL" for column in columns.values() if known)])
    columns = {name: name for name in _PERSON if "name" in columns} | columns
    selected = ", ".join(["entity_id", *columns.values()])
    rows = database.execute(
        f"SELECT {selected} FROM entities WHERE {needed} UNION ALL"
        f" SELECT {selected} FROM (SELECT *, NULL AS role FROM roster WHERE entity_id IS NULL) WHERE {needed}"
    )
    return _groups(list(columns), rows.fetchall(), Counter())


def _groups(headings: list[str], rows: list[tuple[Any, ...]], sizes: Counter[tuple[Any, ...]]) -> Groups:
    def order(cells: tuple[Any, ...]) -> list[tuple[Any, ...]]:
        return [(-sizes[cells[:1]],), *((cell is None, cell or 0) if cell != "" else (False, "") for cell in cells)]

    values = sorted({row[1:] for row in rows}, key=order)
    places = {value: at for at, value in enumerate(values)}
    return Groups(headings, values, {row[0]: places[row[1:]] for row in rows if row[0] is not None})


def read_names(database: sqlite3.Connection, mention_ids: Collection[int] | None = None) -> np.ndarray:
    """The names that count, of these mentions or of all, as records that are `in_order`."""
    rows = database.execute(
        f"""SELECT mention_id, documents.rowid, entity_id, coalesce(runner_up, 0), 0, 1 - probability,
            runner_up_probability
        FROM all_mentions AS names CROSS JOIN documents USING (doc_id) WHERE {among("mention_id", mention_ids)}
        AND +entity_id IS NOT NULL AND names.counted AND level = 'NAM' AND origin IN ('text', 'title')"""
    )
    names = np.fromiter(rows, _NAME)
    quotations = database.execute(
        f"""SELECT mention_id, count(*) FROM evidence WHERE {among("mention_id", mention_ids)} AND kind = 'quotation'
        GROUP BY mention_id"""
    )
    names["quotations"] = _look_up(dict(quotations), names["id"], 0)
    return in_order(names)


def in_order(names: np.ndarray) -> np.ndarray:
    """With the surest first among those of one person in one document."""
    return names[np.lexsort((names["id"], names["doubt"], names["row"], names["document"]))]


def _units(names: np.ndarray, measure: str) -> np.ndarray:
    """A record for each thing that is counted. Somebody is in a document if their surest name there is right."""
    if measure in ("quoted", "quotations"):
        names = np.repeat(names, names["quotations"])
    if measure in ("named", "quoted"):
        names = names[(np.diff(names["document"], prepend=-1) != 0) | (np.diff(names["row"], prepend=-1) != 0)]
    return names


def _look_up(values: dict[int, Any], keys: np.ndarray, missing: float) -> np.ndarray:
    table = np.full(max(keys.max(initial=0), max(values, default=0)) + 1, missing)
    table[list(values)] = list(values.values())
    return table[keys]


def _sums(units: np.ndarray, stratum: np.ndarray, strata: int, people: Groups, unsure: dict[int, float]) -> Sums:
    """`unsure` is the doubt in each row's own columns. With none of those, the strata are the groups of one stratum."""
    own, rival = (_look_up(people.place, units[key], -1) for key in ("row", "rival"))
    shape = strata, len(people.values)
    if not people.headings:
        shape, stratum, own, rival = (1, shape[0]), 0 * stratum, stratum, np.where(rival < 0, -1, stratum)

    def total(strata: np.ndarray, groups: np.ndarray, values: np.ndarray) -> np.ndarray:
        cells = (strata * shape[1] + groups)[groups >= 0]
        return np.bincount(cells, values[groups >= 0], shape[0] * shape[1]).reshape(shape)

    doubt = units["doubt"] - units["to_rival"] * (own == rival) + _look_up(unsure, units["row"], 0.0)
    lost, gained = total(stratum, own, doubt.clip(0, 1)), total(stratum, rival, units["to_rival"] * (own != rival))
    document, stratum, own = (each[own >= 0] for each in (units["document"], stratum, own))
    _, first, y = np.unique(document * shape[1] + own, return_index=True, return_counts=True)
    document, stratum, own = document[first], stratum[first], own[first]
    n = np.bincount(document, y)[document]
    cells = [total(stratum, own, values) for values in (y, y * y, y * n, y > 0, y == n)]
    totals = [
        np.broadcast_to(each.sum(axis=1, keepdims=True), shape)
        for each in (cells[0], cells[2], total(stratum, own, y / n))
    ]
    return Sums._make((*cells, *totals[:2], totals[2].round(), lost, gained))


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
