"""The questions that are most worth a person's time, ranked by the error that an answer is expected to remove.

Error is counted as B-cubed counts it, in mentions: two groups of sizes a and b that are wrongly together, or wrongly
apart, cost 2ab / (a + b).
"""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from entitydb.database.schema import read_metadata
from entitydb.database.text import readable

_DOUBTFUL_BELOW = 0.98
_MOST_USES = 50_000
_LEAST_GAIN = 0.05


class Question(NamedTuple):
    """`kind` is "pair" (is `row` also `others[0]`?), "person" (is `row` one at all?) or "name".

    The last asks who is meant by `alias`, where it is now linked to `row` in the `documents`, given by number.
    `chance` is that of the table being wrong.
    """

    kind: str
    gain: float
    chance: float
    row: int
    others: Sequence[int] = ()
    alias: str = ""
    documents: Sequence[int] = ()
    mentions: int = 0


class _Use(NamedTuple):
    """The doubtful mentions of one alias in one document and row."""

    document: int
    mentions: int
    doubt: float
    runner_up: int | None
    runner_up_probability: float


def review(database: sqlite3.Connection, count: int = 200) -> dict[str, Any]:
    """The best questions, and how many of all the links are expected to be wrong."""
    total = "SELECT count(*), total(1 - probability) FROM all_mentions WHERE level = 'NAM'"
    links, wrong = database.execute(total).fetchone()
    asked = questions(database)
    return {"links": links, "wrong": wrong, "left": len(asked), "questions": [each._asdict() for each in asked[:count]]}


def questions(database: sqlite3.Connection) -> list[Question]:
    rows = "SELECT entity_id, max(mentions + authored + received, 1) FROM entities"
    sizes: dict[int, int] = defaultdict(int, database.execute(rows))
    pairs = list(_pairs(database, sizes))
    asked = {frozenset((pair.row, *pair.others)) for pair in pairs}
    # Where an alias is all of its row, to ask who is meant is to ask about the pair.
    names = [
        each
        for each in _names(database, sizes)
        if each.mentions < sizes[each.row] or frozenset((each.row, *each.others[:1])) not in asked
    ]
    doubted = database.execute("SELECT entity_id, 1 - person_probability FROM entities WHERE person_probability < 1")
    people = [Question("person", chance * sizes[row], chance, row, mentions=sizes[row]) for row, chance in doubted]
    found = (
        each for each in (*pairs, *names, *people) if each.gain >= _LEAST_GAIN and each.chance > 1 - _DOUBTFUL_BELOW
    )
    return sorted(found, key=lambda question: -question.gain)


def _cost(one: float, other: float) -> float:
    return 2 * one * other / (one + other) if one > 0 and other > 0 else 0.0


def _pairs(database: sqlite3.Connection, sizes: dict[int, int]) -> Iterator[Question]:
    query = "SELECT min(first_id, second_id), max(first_id, second_id), max(probability) FROM possible_matches"
    for *rows, chance in database.execute(f"{query} GROUP BY 1, 2"):
        smaller, larger = sorted(rows, key=sizes.__getitem__)
        gain = chance * _cost(sizes[smaller], sizes[larger])
        yield Question("pair", gain, chance, smaller, [larger], mentions=sizes[smaller])


def _names(database: sqlite3.Connection, sizes: dict[int, int]) -> Iterator[Question]:
    """One question for all of an alias's doubtful documents, or one for each where that promises more."""
    history = read_metadata(database, "history")
    confirmed, mixed = ({(row, readable(text)) for row, text in history.get(key, ())} for key in ("confirmed", "mixed"))
    for (row, alias), uses in _doubtful_uses(database).items():
        if (row, alias) in confirmed:
            continue
        singly = [_question(row, alias, [use], sizes) for use in uses]
        whole = _question(row, alias, uses, sizes)
        if (row, alias) not in mixed and whole.gain >= max(each.gain for each in singly):
            yield whole
        else:
            yield from singly


def _doubtful_uses(database: sqlite3.Connection) -> dict[tuple[int, str], list[_Use]]:
    rows = database.execute(
        """SELECT entity_id, text, documents.rowid, uses, doubt, runner_up, chance FROM (
            SELECT entity_id, text, doc_id, count(*) AS uses, avg(1 - probability) AS doubt, runner_up,
                max(runner_up_probability) AS chance
            FROM all_mentions WHERE level = 'NAM' AND probability < ? AND text != '' AND entity_id IS NOT NULL
            GROUP BY +entity_id, text, doc_id ORDER BY uses * doubt DESC LIMIT ?
        ) JOIN documents USING (doc_id)""",
        [_DOUBTFUL_BELOW, _MOST_USES],
    )
    found = defaultdict(list)
    for row, text, *use in rows:
        found[row, readable(text)].append(_Use(*use))
    return found


def _question(row: int, alias: str, uses: list[_Use], sizes: dict[int, int]) -> Question:
    """One answer removes only the doubt that all the documents share, for which their harmonic mean stands."""
    mentions = sum(use.mentions for use in uses)
    chance = len(uses) / sum(1 / use.doubt for use in uses)
    rivals: dict[int, float] = defaultdict(float)
    for use in uses:
        if use.runner_up is not None:
            rivals[use.runner_up] += use.mentions * (use.runner_up_probability or use.doubt)
    doubt = sum(use.mentions * use.doubt for use in uses)
    apart = sum(weight / doubt * _cost(mentions, sizes[rival]) for rival, weight in rivals.items())
    gain = chance * (_cost(mentions, sizes[row] - mentions) + apart)
    others = sorted(rivals, key=lambda rival: -rivals[rival])[:3]
    return Question("name", gain, chance, row, others, alias, sorted({use.document for use in uses}), mentions)
