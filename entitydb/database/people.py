"""Adds up what the texts and a roster say of each person: their role, their gender and how often they are quoted."""

import json
import math
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple

from entitydb.database.schema import columns_of, own_columns, quoted, read_metadata

GENDERS = ("woman", "man", "other")
MEASURES = ("mentions", "named", "quoted", "quotations")  # the middle two count a person once in each document
SURE = 0.95  # below this probability a gender is left empty
_MOST_DISSENT = 0.35  # as it is where so much of the evidence is against it, since the row may be two people
_SUREST = 0.999
_RARITY_OF_OTHER = 1e-3  # its prior odds against each of the two others
_NAME_KINDS = ("given name", "lone name")
# A role in a few of very many documents is more likely a slip or a remark. These are a share and a number of them.
_LEAST_SUPPORT, _ENOUGH_SUPPORT = 0.03, 3
# How much more a phrase tells than its bare noun, if enough documents have it.
_WITH_MODIFIER, _WITH_ORGANISATION = 2.5, 4


class Evidence(NamedTuple):
    """A row of the table `evidence`."""

    mention_id: int
    kind: str
    value: str
    weight: float = 1.0
    noun: str = ""
    organisation: str = ""


class _Cues(NamedTuple):
    """One person's cues of one kind to one gender. The last three are sums over documents, of links' probabilities."""

    kind: str
    gender: str
    number: int
    pooled: float
    summed: float
    linked: float


def insert_evidence(database: sqlite3.Connection, evidence: Iterable[Evidence]) -> None:
    database.executemany("INSERT INTO evidence VALUES (?, ?, ?, ?, ?, ?)", evidence)


def summarise_people(database: sqlite3.Connection) -> None:
    """Fill the columns of `entities` that follow from `evidence`, the roster and the corrections, which overrule.

    It fills them for the rows in `chosen`, whose mentions `own_mentions` and `own_headers` hold. It adds to those any
    other row that it changes.
    """
    if roster := read_metadata(database, "parameters").get("roster"):
        _insert_roster(database, roster)
    database.executemany("UPDATE entities SET role = ? WHERE entity_id = ?", list(_roles(database)))
    database.execute(
        """UPDATE entities SET quotations = sums.total FROM (
            SELECT entity_id AS id, sum(counted) AS total FROM own_mentions CROSS JOIN evidence USING (mention_id)
            WHERE kind = 'quotation' GROUP BY entity_id
        ) AS sums WHERE entity_id = sums.id"""
    )
    genders = list(_genders(database))
    genders += database.execute("SELECT gender, 1, 'roster', entity_id FROM roster WHERE gender IS NOT NULL")
    corrected = read_metadata(database, "history").get("genders", {})
    genders += [(gender or None, 1 if gender else None, "correction", int(row)) for row, gender in corrected.items()]
    database.executemany(
        "UPDATE entities SET (gender, gender_probability, gender_basis) = (?, ?, ?) WHERE entity_id = ?", genders
    )
    database.execute(
        """UPDATE roster SET (mentions, documents, quotations, gender) = (
            SELECT mentions, documents, quotations, gender FROM entities WHERE entity_id = roster.entity_id
        ) WHERE entity_id IS NOT NULL"""
    )


def roster_columns(database: sqlite3.Connection) -> list[str]:
    """The roster's own columns, under the headings that they have both there and in `entities`."""
    return columns_of(database, "roster")[len(own_columns()["roster"]) :]


def _roles(database: sqlite3.Connection) -> Iterator[tuple[str, int]]:
    """The noun that most documents use, in the phrase that is both common and telling."""
    rows = database.execute(
        """SELECT entity_id, noun, min(value), max(organisation != ''),
            count(DISTINCT doc_id) * avg(weight * probability)
        FROM own_mentions CROSS JOIN evidence USING (mention_id) WHERE kind = 'role' AND NOT repeated
        GROUP BY entity_id, noun, lower(value)"""
    )
    sizes = dict(
        database.execute(
            """SELECT entity_id, count(*) FROM appearances CROSS JOIN documents USING (doc_id)
            WHERE entity_id IN chosen AND copy_of IS NULL GROUP BY 1"""
        )
    )
    for entity_id, own in groupby(rows, itemgetter(0)):
        support: dict[str, float] = defaultdict(float)
        phrases = defaultdict(list)
        for _, noun, phrase, has_organisation, documents in own:
            support[noun] += documents
            worth = _WITH_ORGANISATION if has_organisation else _WITH_MODIFIER if phrase.lower() != noun else 1
            phrases[noun].append((min(worth, 1 + documents) * documents**0.5, -len(phrase), phrase))
        noun = max(support, key=support.__getitem__)
        if support[noun] >= min(_LEAST_SUPPORT * sizes.get(entity_id, 0), _ENOUGH_SUPPORT):
            yield max(phrases[noun])[2], entity_id


def _genders(database: sqlite3.Connection) -> Iterator[tuple[str | None, float | None, str, int]]:
    """The cues of one document may share one mistake, so n of them weigh as much as √n. A name weighs once."""
    database.create_function("square_root", 1, math.sqrt, deterministic=True)
    cues = "SELECT entity_id, doc_id, kind, value, weight, probability FROM {} CROSS JOIN evidence USING (mention_id)"
    rows = database.execute(
        f"""SELECT entity_id, kind, value, sum(n), sum(w * p * iif(n = 1, 1, square_root(n))), sum(w * p), sum(p) FROM (
            SELECT entity_id, kind, value, count(*) AS n, avg(weight) AS w, avg(probability) AS p FROM (
                {cues.format("own_mentions")} WHERE kind NOT IN ('role', 'quotation') AND NOT repeated
                UNION ALL {cues.format("own_headers")} WHERE NOT repeated
            ) GROUP BY entity_id, kind, value, doc_id
        ) GROUP BY entity_id, kind, value"""
    )
    for entity_id, own in groupby(rows, itemgetter(0)):
        yield *_gender([_Cues._make(row[1:]) for row in own]), entity_id


def _gender(found: list[_Cues]) -> tuple[str | None, float | None, str]:
    """The gender, its probability and what it rests on. A name says nothing against a statement that it is `other`."""
    weights: dict[str, float] = dict.fromkeys(GENDERS, 0.0)
    cues = sorted((each for each in found if each.kind not in _NAME_KINDS), key=lambda each: -each.number)
    for each in cues:
        weights[each.gender] += each.pooled
    best_kind = min((each.kind for each in found if each.kind in _NAME_KINDS), key=_NAME_KINDS.index, default="")
    names, stated = [each for each in found if each.kind == best_kind and each.linked], weights["other"] > 0
    for each in () if stated else names:
        weights[each.gender] += each.summed / sum(other.linked for other in names)
    scores = weights | {"other": weights["other"] + (0 if stated else math.log(_RARITY_OF_OTHER))}
    best = max(scores, key=scores.__getitem__)
    probability = 1 / sum(math.exp(score - scores[best]) for score in scores.values())
    if probability < SURE or weights[best] < (1 - _MOST_DISSENT) * sum(weights.values()):
        return None, None, "too little" if sum(map(bool, weights.values())) < 2 else "conflicting"
    basis = [f"{each.number} {each.kind}{'s' * (each.number > 1)}" for each in cues if each.gender == best]
    basis += ["given name"] * any(each.gender == best for each in names)
    return best, round(min(probability, _SUREST), 3), ", ".join(basis)


def _insert_roster(database: sqlite3.Connection, roster: dict[str, Any]) -> None:
    if not roster_columns(database):
        for heading in _prefixed(
            roster["columns"], {*columns_of(database, "entities"), *columns_of(database, "roster")}
        ):
            for table in ("roster", "entities"):
                database.execute(f"ALTER TABLE {table} ADD COLUMN {quoted(heading)} TEXT")
    headings = list(map(quoted, roster_columns(database)))
    database.execute("DELETE FROM roster")
    rows = _rows_of_listed(database, roster)
    database.executemany(
        f"INSERT INTO roster VALUES (?, ?, ?, ?, 0, 0, 0, ?{', ?' * len(headings)})",
        (
            (roster_id, name, *rows.get(at, (None, None)), *(cell or None for cell in cells))
            for at, (roster_id, name, *cells) in enumerate(roster["people"])
        ),
    )
    # A correction can hand a roster's person to a row that it does not touch, or take one away.
    pairs = [
        f"SELECT entity_id, roster_id FROM {table} WHERE entity_id IS NOT NULL" for table in ("roster", "entities")
    ]
    for one, other in (pairs, pairs[::-1]):
        database.execute(f"REPLACE INTO chosen SELECT entity_id FROM ({one} EXCEPT {other}) WHERE roster_id NOT NULL")
    columns = ["roster_id", *headings]
    cleared = ", ".join(f"{column} = NULL" for column in (*columns, "gender", "gender_probability", "gender_basis"))
    database.execute(f"UPDATE entities SET {cleared} WHERE entity_id IN chosen")
    settings = ", ".join(f"{column} = roster.{column}" for column in columns)
    database.execute(f"UPDATE entities SET {settings} FROM roster WHERE roster.entity_id = entities.entity_id")


def _prefixed(names: list[str], taken: set[str]) -> Iterator[str]:
    used = {"rowid", *map(str.lower, taken)}
    for heading in names:
        while heading.lower() in used:
            heading = f"roster_{heading}"
        used.add(heading.lower())
        yield heading


def _rows_of_listed(database: sqlite3.Connection, roster: dict[str, Any]) -> dict[int, tuple[int, float]]:
    """Each person takes the row that a correction gives them, or else the one that now holds most of their names."""
    named = roster["named"]
    places = json.dumps([at for _, _, _, sample in named for at in sample])
    query = "SELECT mention_id, entity_id FROM all_mentions WHERE mention_id IN (SELECT value FROM json_each(?))"
    row_of = dict(database.execute(query, [places]))
    holders = {}
    for person, probability, _, sample in sorted(named, key=itemgetter(2)):
        [(row, _)] = Counter(map(row_of.get, sample)).most_common(1)
        holders[row] = person, round(probability, 3)
    people = {person[0]: at for at, person in enumerate(roster["people"])}
    for row, roster_id in read_metadata(database, "history").get("roster_ids", {}).items():
        holders.pop(int(row), None)
        if roster_id in people:
            holders[int(row)] = people[roster_id], 1.0
    return {person: (row, probability) for row, (person, probability) in holders.items() if row is not None}
