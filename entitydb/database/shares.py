"""Counts and shares by any mix of the documents' columns and the people's, each with its interval.

The documents are taken as a sample of their kind. The interval is Wilson's, on the number of independent observations
that they are worth, and is then widened by the links that are expected to be wrong.
"""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from itertools import compress
from operator import add
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from entitydb.database.held import CERTAIN, Columns, integers, read_names
from entitydb.database.listings import Rows, among
from entitydb.database.loading import opened, read_columns
from entitydb.database.people import MEASURES, roster_columns
from entitydb.database.schema import quoted
from entitydb.errors import EntityDBError

STATISTICS = ("measure", "count", "total", "share", "low", "high", "documents", "versus_rest", "unknown")
_MOST_CELLS = 2_000_000
_FEW_GROUPS = 16  # up to which a table of every document and group is quicker than sorting
_Z = 1.96
_CAUTION = 2  # documents' worth of belief that all the names of a document fall in one group
_DATES = {"year": "substr(date, 1, 4)", "month": "substr(date, 1, 7)", "day": "date"}
_PERSON = ("entity_id", "name", "role", "roster_id")


class Groups(NamedTuple):
    """The distinct values of some columns, in order, and by number each document's or person's place among them.

    That is -1 for one that has none, and for the number -1.
    """

    headings: list[str]
    values: list[tuple[Any, ...]]
    place: np.ndarray


class Cells(NamedTuple):
    """A value for some documents and groups."""

    document: np.ndarray
    group: np.ndarray
    value: np.ndarray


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
    names: Columns | None = None,
) -> Iterator[dict[str, Any]]:
    """The rows of `counts`, for the documents with these rowids or for all. `names` spares a call of `read_names`."""
    if wrong := [measure for measure in measures if measure not in MEASURES]:
        raise EntityDBError(f"There is no measure {wrong[0]!r}. Choose from {', '.join(MEASURES)}.")
    of_documents, of_people, wanted = _chosen(by, *groupings(database))
    tally = Tally(database, of_people, read_names(database) if names is None else names, known=known)
    return tally.rows(group_documents(database, of_documents, numbers), measures, wanted)


class Tally:
    """Each document's names, counted by some columns of the people, from which any strata are added up."""

    def __init__(self, database: sqlite3.Connection, columns: dict[str, str], names: Columns, *, known: bool) -> None:
        self._names, (self._people, self._lacking) = names, _people(database, columns, known=known)
        self._unsure = np.zeros(len(self._lacking))  # the doubt in each row's own columns
        if columns.keys() - {"name", "gender", "role"}:
            for row, doubt in database.execute("SELECT entity_id, 1 - probability FROM roster WHERE entity_id"):
                self._unsure[row] = doubt
        self._cells = cache(self._count)

    def rows(self, strata: Groups, measures: Sequence[str], wanted: dict[str, str]) -> Iterator[dict[str, Any]]:
        people = self._people
        if (size := len(strata.values) * len(people.values)) > _MOST_CELLS:
            raise EntityDBError(
                f"That table would have {size:,} rows, and the limit is {_MOST_CELLS:,}. Count by less."
            )
        headings = [f"{name}_" if name in STATISTICS else name for name in (*strata.headings, *people.headings)]
        shown = np.outer(_shown(strata, wanted), _shown(people, wanted)).ravel().tolist()
        for measure in measures if size else ():
            *cells, unknown = self._cells(measure)
            sums = _sums(strata, people, *cells)
            with np.errstate(all="ignore"):
                own, rest = _interval(sums), _interval(Sums(*(each.sum(axis=0) - each for each in sums)))
            missing = np.bincount(strata.place[unknown.document] + 1, unknown.value, len(strata.values) + 1)[1:]
            columns = (sums.y, sums.n, *own.round(4), sums.documents, _compare(own, rest))
            labels = ((*stratum, *group) for stratum in strata.values for group in people.values)
            lists = (each.ravel().tolist() for each in (*columns, missing.repeat(len(people.values))))
            for label, count, total, *interval, documents, verdict, without in compress(
                zip(labels, *lists, strict=True), shown
            ):
                figures = (int(count), int(total), *(interval if total else [None] * 3), int(documents), verdict)
                yield dict(zip((*headings, *STATISTICS), (*label, measure, *figures, int(without)), strict=True))

    def _count(self, measure: str) -> list[Cells]:
        """The things counted, those expected to be lost to other groups and gained from them, and the unknown."""
        units, names = _units(self._names, measure), self._names
        document, row, rival, doubt, to_rival = (
            names[key][units] for key in ("document", "row", "rival", "doubt", "to_rival")
        )
        own, other = self._people.place.take(row), self._people.place.take(rival)
        leaves = to_rival * (own != other)
        lost = ((doubt - to_rival + leaves) / CERTAIN + self._unsure.take(row)).clip(0, 1)
        return [
            *_summed(document, own, None, lost),
            *_summed(document, other, leaves / CERTAIN),
            *_summed(document, self._lacking.take(row), None),
        ]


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


def group_documents(database: sqlite3.Connection, columns: dict[str, str], numbers: Rows = None) -> Groups:
    """Sources, if they lead, come in order of size, so that a few stray ones do not bury the rest."""
    rows = f"documents NOT INDEXED WHERE counted AND {among('+rowid', numbers)}"
    chosen, *cells = read_columns(database, ["rowid", *columns.values()], rows)
    sizes = Counter(zip(cells[0]) if next(iter(columns), "") == "source" else ())
    [(last,)] = database.execute("SELECT max(rowid) FROM documents")
    return _groups(list(columns), chosen, cells, last, sizes)


def _people(database: sqlite3.Connection, columns: dict[str, str], *, known: bool) -> tuple[Groups, np.ndarray]:
    """Those who are listed and never named give their groups a zero. A name comes with what tells namesakes apart.

    The array has 0 for each row that lacks one of the values, and otherwise -1.
    """
    lacks = " OR ".join(["0", *(f"{column} IS NULL" for column in columns.values())])
    columns = {name: name for name in _PERSON if "name" in columns} | columns
    selected, needed = ["coalesce(entity_id, -1)", *columns.values()], f"NOT ({lacks})" if known else "1"
    tables = ("entities", "(SELECT *, NULL AS role FROM roster WHERE entity_id IS NULL)")
    named, listed = (read_columns(database, selected, f"{table} WHERE {needed}") for table in tables)
    rows, *cells = map(add, named, listed)
    [(last,)] = database.execute("SELECT max(entity_id) FROM entities")
    groups = _groups(list(columns), rows, cells, last, Counter())
    lacking = np.full_like(groups.place, -1)
    lacking[integers(database, f"entities WHERE {lacks}", row="entity_id")["row"]] = 0
    return groups, lacking


def _groups(headings: list[str], numbers: list[int], cells: list[list], last: int | None, sizes: Counter) -> Groups:
    def order(cells: tuple[Any, ...]) -> list[tuple[Any, ...]]:
        return [(-sizes[cells[:1]],), *((cell is None, cell or 0) if cell != "" else (False, "") for cell in cells)]

    rows = list(zip(*cells, strict=True)) if cells else [()] * len(numbers)
    places = {value: at for at, value in enumerate(sorted(set(rows), key=order))}
    place = np.full((last or 0) + 2, -1, np.int32)
    place[np.fromiter(numbers, int)] = np.fromiter(map(places.__getitem__, rows), int)
    place[-1] = -1
    return Groups(headings, list(places), place)


def _units(names: Columns, measure: str) -> np.ndarray | slice:
    """The place of each thing that is counted. Somebody is in a document if their surest name there is right."""
    units: np.ndarray | slice = slice(None)
    if measure in ("quoted", "quotations"):
        units = np.repeat(said := np.flatnonzero(names["quotations"]), names["quotations"][said])
    if measure in ("named", "quoted"):
        is_new = (np.diff(names[key][units], prepend=np.int32(-1)) != 0 for key in ("document", "row"))
        firsts = np.flatnonzero(np.logical_or(*is_new))
        return firsts if isinstance(units, slice) else units[firsts]
    return units


def _summed(document: np.ndarray, group: np.ndarray, *weights: np.ndarray | None) -> list[Cells]:
    """Each of the weights, or the count for None, in each document and group other than -1."""
    width = int(group.max(initial=0)) + 2
    keys = document.astype(np.int64) * width + group + 1
    cells = np.arange(keys.max(initial=0) + 1) if width < _FEW_GROUPS else None
    if cells is None:
        cells, keys = np.unique(keys, return_inverse=True)
    sums = [np.bincount(keys, each, len(cells)) for each in weights]
    held = np.flatnonzero((sums[0] > 0) & (cells % width > 0))
    document, group = np.divmod(cells[held] - 1, width)
    return [Cells(document, group, each[held]) for each in sums]


def _sums(strata: Groups, people: Groups, counted: Cells, lost: Cells, gained: Cells) -> Sums:
    """With no column of the people, the strata are the groups of one stratum."""
    shape = (len(strata.values), len(people.values)) if people.headings else (1, len(strata.values))

    def totals(cells: Cells, *values: np.ndarray) -> list[np.ndarray]:
        stratum = strata.place[cells.document].astype(np.int64)
        keys = np.where(stratum < 0, 0, stratum * len(people.values) + cells.group + 1)
        return [np.bincount(keys, each, shape[0] * shape[1] + 1)[1:].reshape(shape) for each in values]

    y, n = counted.value, np.bincount(counted.document, counted.value)[counted.document]
    *own, parts, lost_sums = totals(counted, y, y * y, y * n, y > 0, y == n, y / n, lost.value)
    whole = [np.broadcast_to(each.sum(axis=1, keepdims=True), shape) for each in (own[0], own[2], parts)]
    return Sums._make((*own, *whole[:2], whole[2].round(), lost_sums, *totals(gained, gained.value)))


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
