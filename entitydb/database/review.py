"""The questions that are most worth a person's time, ranked by the error that an answer is expected to remove.

Error is counted as B-cubed counts it, in mentions: two groups of sizes a and b that are wrongly together, or wrongly
apart, cost 2ab / (a + b). Most errors hide among links that are each unlikely to be wrong, so like questions of that
kind are put in one list, from which the user picks any that is wrong.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, islice
from typing import Any, NamedTuple

from entitydb.database.schema import read_metadata
from entitydb.database.text import readable
from entitydb.names.parts import split_name

_LEAST_DOUBT = 0.005
_MOST_USES = 50_000
_MOST_OTHERS = 4
_RARE = 8  # a row may be misnamed if a bare word is so many times as common as its name, and a rival not so much rarer
_LEAST_GAIN, _LEAST_CHANCE = 0.1, 0.02  # below that chance, a large stake would put idle questions first
_MOST_LISTED, _ALONE_FROM = 8, 0.5
_PERSON_FROM = 0.9  # a row above this has a few doubtful mentions, and is not itself in doubt
_SHARED_FROM = 0.2  # of an alias's mentions in a row: as many elsewhere show that it means several people
# A row with no full name may be somebody whom the model cannot suspect, as under a pet name. That other row has at
# least so many mentions, and about twice those of the first.
_UNSUSPECTED, _TYPICAL_ROW = 0.05, 15


class Question(NamedTuple):
    """Who is `row`? Or, given an `alias`: who is meant by it in that row, in these `documents` or else in all?

    `others` are the likeliest answers, and `chance` is that of the table being wrong. Documents are given by number.
    """

    gain: float
    chance: float
    row: int
    others: Sequence[int]
    mentions: int
    alias: str = ""
    documents: Sequence[int] = ()


class _Use(NamedTuple):
    """The doubtful mentions of one alias in one document and row."""

    document: int
    mentions: int
    doubt: float
    runner_up: int | None
    runner_up_probability: float


def review(database: sqlite3.Connection, count: int = 100) -> dict[str, Any]:
    """The best questions, and how many of all the links are expected to be wrong."""
    total = "SELECT count(*), total(1 - probability) FROM all_mentions WHERE level = 'NAM'"
    (links, wrong), asked = database.execute(total).fetchone(), lists(questions(database))
    shown = [[question._asdict() for question in each] for each in asked[:count]]
    return {"links": links, "wrong": wrong, "left": len(asked), "lists": shown}


def questions(database: sqlite3.Connection) -> list[Question]:
    doubts = _Doubts(database)
    bare = {(each.row, each.alias): each for each in doubts.about_bare_names()}
    found = [
        *doubts.about_rows(),
        *bare.values(),
        *(each for each in doubts.about_aliases() if (each.row, each.alias) not in bare),
    ]
    worthy = (each for each in found if each.gain >= _LEAST_GAIN and each.chance >= _LEAST_CHANCE)
    return sorted(worthy, key=lambda question: -question.gain)


def lists(ranked: Iterable[Question]) -> list[list[Question]]:
    """Each list is about rows, about aliases, or about one row's names in documents. It may hold a single question.

    They are made, and ordered, for the most gain with each key. A wrong entry takes one key if its likeliest answer is
    right, and otherwise two.
    """
    groups: dict[tuple[bool, int | None], list[Question]] = defaultdict(list)
    found = []
    for question in ranked:
        if question.chance < _ALONE_FROM:
            groups[bool(question.alias), question.row if len(question.documents) == 1 else None].append(question)
        else:
            found.append((question.gain, [question]))
    for group in groups.values():
        at = 0
        while some := group[at : at + _MOST_LISTED]:
            sums = zip(
                accumulate(each.gain for each in some),
                accumulate(each.chance * (1 if each.others else 2) for each in some),
                strict=True,
            )
            rates = [gain / (1 + keys * (size > 0)) for size, (gain, keys) in enumerate(sums)]
            size = rates.index(max(rates)) + 1
            found.append((max(rates), some[:size]))
            at += size
    return [each for _, each in sorted(found, key=lambda pair: -pair[0])]


class _Doubts:
    """Doubt about a row's own name is doubt about the row. What an alias has beyond that is doubt about the alias."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._uses = database, _doubtful_uses(database)
        query = "SELECT entity_id, max(mentions + authored + received, 1) FROM entities"
        self._sizes: dict[int, int] = dict(database.execute(query))
        (code,) = database.execute("SELECT language FROM all_mentions LIMIT 1").fetchone() or [""]
        history = read_metadata(database, "history")
        self._kept = set(history.get("kept", ()))
        self._confirmed, self._mixed = (
            {(row, readable(text)) for row, text in history.get(topic, ())} for topic in ("confirmed", "mixed")
        )
        query = "SELECT DISTINCT entity_id, text FROM all_mentions WHERE probability = 1 AND level = 'NAM'"
        self._settled = {(row, readable(text)) for row, text in database.execute(query)}
        self._bearers: dict[str, dict[int, int]] = defaultdict(dict)
        self._own: dict[int, tuple[str, bool]] = {}  # each row's chief alias, and whether it has a full name
        aliases = database.execute(
            """SELECT entity_id, alias, aliases.mentions, name FROM aliases JOIN entities USING (entity_id)
            ORDER BY alias = name DESC, aliases.mentions DESC"""
        )
        doubted = {row for row, _ in self._uses}
        for row, alias, count, name in aliases:
            self._bearers[alias][row] = count
            if row in doubted and row not in self._own:
                self._own[row] = alias, sum(not word.is_initial for word in split_name(name, language=code).words) > 1

    def about_rows(self) -> Iterator[Question]:
        rivals: dict[int, dict[int, float]] = defaultdict(dict)
        for *pair, chance in self._database.execute("SELECT first_id, second_id, probability FROM possible_matches"):
            smaller, larger = sorted(pair, key=lambda row: (self._sizes[row], -row))
            rivals[smaller][larger] = max(chance, rivals[smaller].get(larger, 0))
        query = "SELECT entity_id, 1 - person_probability FROM entities WHERE person_probability < ?"
        nobody = dict(self._database.execute(query, [_PERSON_FROM]))
        for row in sorted({*rivals, *nobody, *self._own} - self._kept):
            size, others = self._sizes[row], sorted(rivals[row], key=lambda other: -rivals[row][other])[:_MOST_OTHERS]
            listed, is_full = sum(rivals[row][other] for other in others), self._own.get(row, ("", True))[1]
            unlisted = 0.0 if is_full else max(self._row_doubt(row) - listed, 0) + _UNSUSPECTED
            gain = sum(rivals[row][other] * _cost(size, self._sizes[other]) for other in others)
            gain += unlisted * _cost(size, max(_TYPICAL_ROW, 2 * size)) + nobody.get(row, 0) * size
            yield Question(gain, min(listed + unlisted + nobody.get(row, 0), 1), row, others, size)

    def about_bare_names(self) -> Iterator[Question]:
        """Where a row is nearly all one word, a possible match that also bears the word may be its true owner."""
        rows = self._database.execute(
            """SELECT own.entity_id, alias, aliases.mentions, other.entity_id, max(probability), (
                SELECT total(mentions) FROM aliases AS a WHERE a.entity_id = one AND instr(a.alias, own.name)
            ) FROM (
                SELECT first_id AS one, second_id AS two, probability FROM possible_matches
                UNION ALL SELECT second_id, first_id, probability FROM possible_matches
            ) CROSS JOIN entities AS own ON own.entity_id = one CROSS JOIN entities AS other ON other.entity_id = two
            CROSS JOIN aliases ON aliases.entity_id = one
            WHERE 2 * aliases.mentions > own.mentions AND own.mentions > other.mentions
                AND own.name LIKE '% ' || alias AND other.name LIKE '% ' || alias
            GROUP BY own.entity_id"""
        )
        for row, alias, count, other, chance, named in rows:
            is_open = all((row, alias) not in asked for asked in (self._confirmed, self._mixed, self._settled))
            _, is_full = self._own.get(row, ("", False))
            if is_open and is_full and named <= min(count / _RARE, _RARE * self._sizes[other]):
                gain = chance * (_cost(count, self._sizes[row] - count) + _cost(count, self._sizes[other]))
                yield Question(gain, chance, row, [other], count, alias)

    def about_aliases(self) -> Iterator[Question]:
        """One question for all of an alias that is not settled, unless its documents may well mean different people."""
        for (row, alias), found in self._uses.items():
            if (row, alias) in self._confirmed or row not in self._own:
                continue
            own, count = self._own[row][0], self._bearers[alias].get(row, 0)
            base = self._row_doubt(row)
            uses = [use._replace(doubt=use.doubt - base) for use in found if use.doubt - base >= _LEAST_DOUBT]
            singly = [self._question(row, alias, [use])._replace(documents=[use.document]) for use in uses]
            if len(uses) > 1 and (row, alias) not in self._mixed and alias != own:
                whole = self._question(row, alias, uses, count)
                is_shared = sum(self._other_bearers(row, alias).values()) >= _SHARED_FROM * count + 1
                if not is_shared and whole.gain >= max(each.gain for each in singly):
                    is_open = (row, alias) not in self._settled
                    singly = [
                        whole
                        if is_open
                        else self._question(row, alias, uses)._replace(documents=[use.document for use in uses])
                    ]
            yield from singly

    def _row_doubt(self, row: int) -> float:
        alias = self._own[row][0]
        return _median_doubt(self._uses.get((row, alias), ()), self._bearers[alias][row])

    def _other_bearers(self, row: int, alias: str) -> dict[int, int]:
        """The other rows that have the alias most, and how often."""
        return {other: count for other, count in islice(self._bearers[alias].items(), 2 * _MOST_OTHERS) if other != row}

    def _question(self, row: int, alias: str, uses: list[_Use], mentions: int = 0) -> Question:
        """One answer removes only the doubt that most of the mentions share."""
        mentions = max(mentions, sum(use.mentions for use in uses))
        chance, doubt = _median_doubt(uses, mentions), sum(use.mentions * use.doubt for use in uses)
        shares: dict[int, float] = defaultdict(float)
        for use in uses:
            if use.runner_up is not None:
                shares[use.runner_up] += use.mentions * min(use.runner_up_probability, use.doubt) / doubt
        bearers, unlisted = self._other_bearers(row, alias), 1 - sum(shares.values())
        for other, count in bearers.items():
            shares[other] += unlisted * count / (sum(bearers.values()) + 1)
        together = _cost(mentions, self._sizes[row] - mentions)
        apart = sum(share * _cost(mentions, self._sizes[other]) for other, share in shares.items())
        others = sorted(shares, key=lambda other: -shares[other])[: _MOST_OTHERS - 1]
        return Question(chance * (together + apart), chance, row, others, mentions, alias)


def _cost(one: float, other: float) -> float:
    return 2 * one * other / (one + other) if one > 0 and other > 0 else 0.0


def _median_doubt(uses: Sequence[_Use], mentions: int) -> float:
    """Over `mentions`, of which those that are not among the uses are sure."""
    left = mentions / 2
    for use in sorted(uses, key=lambda use: -use.doubt):
        if (left := left - use.mentions) < 0:
            return use.doubt
    return 0.0


def _doubtful_uses(database: sqlite3.Connection) -> dict[tuple[int, str], list[_Use]]:
    rows = database.execute(
        """SELECT entity_id, text, documents.rowid, uses, doubt, runner_up, chance FROM (
            SELECT entity_id, text, doc_id, count(*) AS uses, avg(1 - probability) AS doubt, runner_up,
                max(runner_up_probability) AS chance
            FROM all_mentions WHERE level = 'NAM' AND probability <= ? AND text != '' AND +entity_id IS NOT NULL
            GROUP BY +entity_id, text, doc_id ORDER BY uses * doubt DESC LIMIT ?
        ) JOIN documents USING (doc_id)""",
        [1 - _LEAST_DOUBT, _MOST_USES],
    )
    found = defaultdict(list)
    for row, text, *use in rows:
        found[row, readable(text)].append(_Use(*use))
    return found
