"""The questions that are most worth a person's time."""

import json
import sqlite3
from typing import Any

from entitydb.database.profile import quotation

DOUBTFUL_BELOW = 0.8
QUESTIONS = 500  # of each kind
QUOTED = 3  # mentions for one question


def review_questions(database: sqlite3.Connection) -> list[dict[str, Any]]:
    """Ordered by stake: the number of mentions that an answer is expected to move."""
    return sorted([*_possible_matches(database), *_doubtful_links(database)], key=lambda question: -question["stake"])


def _possible_matches(database: sqlite3.Connection) -> list[dict[str, Any]]:
    rows = database.execute(
        """SELECT first_id, second_id, matches.probability, matches.probability * min(one.mentions, other.mentions)
        FROM possible_matches AS matches
        JOIN entities AS one ON one.entity_id = first_id JOIN entities AS other ON other.entity_id = second_id
        ORDER BY 4 DESC, one.mentions + other.mentions DESC, match_id LIMIT ?""",
        [QUESTIONS],
    )
    return [
        {"kind": "pair", "people": [first, second], "probability": round(probability, 3), "stake": round(stake, 3)}
        for first, second, probability, stake in rows
    ]


def _doubtful_links(database: sqlite3.Connection) -> list[dict[str, Any]]:
    """One question covers every doubtful use of a name in a document."""
    rows = database.execute(
        """SELECT min(mention_id), entity_id, runner_up, sum(1 - probability),
            json_group_array(json_array(start, mention_id))
        FROM mentions NOT INDEXED
        WHERE level = 'NAM' AND probability < ? AND coalesce(entity_id, runner_up) IS NOT NULL
        GROUP BY doc_id, text, entity_id ORDER BY 4 DESC, 1 LIMIT ?""",
        [DOUBTFUL_BELOW, QUESTIONS],
    ).fetchall()
    questions = []
    for _, entity_id, runner_up, stake, uses in rows:
        starts, mention_ids = zip(*sorted(json.loads(uses)), strict=True)
        quotations = [quotation(database, mention_id) for mention_id in mention_ids[:QUOTED]]
        questions.append(
            {
                "kind": "link",
                "people": [entity_id, runner_up],
                "stake": round(stake, 3),
                "starts": starts,
                "quotations": quotations,
                "nearby": _nearby_names(database, mention_ids[0]),
            }
        )
    return questions


def _nearby_names(database: sqlite3.Connection, mention_id: int) -> list[str]:
    """The other names around a mention. Without the texts, they are all that a reader has to go by."""
    rows = database.execute(
        """SELECT other.text FROM mentions AS own CROSS JOIN mentions AS other
        WHERE own.mention_id = ?1 AND other.mention_id BETWEEN ?1 - 40 AND ?1 + 40
            AND +other.doc_id = own.doc_id AND other.text != own.text AND other.level = 'NAM'
        GROUP BY other.text ORDER BY min(abs(other.start - own.start)), other.text LIMIT 8""",
        [mention_id],
    )
    return [text for (text,) in rows]
