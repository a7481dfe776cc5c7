"""How much of the B-cubed error Review's first questions remove, when they are answered from the labels.

The simulated reviewer sees only the passages that the page shows. A question whose passages have no label is passed
over, and is not counted.
"""

import gzip
import json
import sqlite3
import sys
import tempfile
from collections import Counter, defaultdict
from contextlib import closing
from itertools import chain, pairwise

from entitydb import load
from entitydb.corrections import correct
from entitydb.database.review import questions
from entitydb.database.saving import fill
from entitydb.database.text import readable
from pipeline.app.decisions import Decision
from tests.benchmarks.harness import entitydb, print_table, shared, timed

CORPORA = {"vangogh.en": ("wide", "vangogh.en.jsonl.gz"), "blogs2008": ("blogs2008.jsonl.gz",)}
MARKS, SHOWN = (10, 25, 50), 5


def labels_of(table, gold):
    """The person of each mention, by its place in the table."""
    spans = defaultdict(list)
    with gzip.open(gold, "rt", encoding="utf-8") as file:
        for document in map(json.loads, file):
            people = (each for each in document["mentions"] if (each["type"], each["level"]) == ("PER", "NAM"))
            spans[document["id"]] = [each for each in people if each["entity"] is not None]
    return {
        at: span["entity"]
        for at, (mention, *_) in enumerate(table.links)
        for span in spans[mention.doc_id]
        if mention.origin == "text" and span["start"] < mention.end and mention.start < span["end"]
    }


def b_cubed(table, labels):
    pairs = Counter((person, table.links[at].entity_id or -1 - at) for at, person in labels.items())
    people, rows = Counter(person for person, _ in pairs.elements()), Counter(row for _, row in pairs.elements())
    precision = sum(count**2 / rows[row] for (_, row), count in pairs.items()) / len(labels)
    recall = sum(count**2 / people[person] for (person, _), count in pairs.items()) / len(labels)
    return 2 * precision * recall / (precision + recall)


class Reviewer:
    """One who `searches` looks for the right row where the page does not offer it, as its "Someone else" allows."""

    def __init__(self, table, labels, database, *, searches):
        self.table, self.labels, self.members = table, labels, defaultdict(list)
        self.ids = dict(database.execute("SELECT rowid, doc_id FROM documents"))
        for at in labels:
            self.members[table.links[at].entity_id].append(at)
        self.found = sorted(filter(None, self.members), key=lambda row: -len(self.members[row])) if searches else []

    def person_of(self, row, *, without=()):
        """Whom a row's fullest names mean."""
        found = [at for at in self.members[row] if at not in without]
        words = {at: self.table.links[at].mention.name.words for at in found}
        found = [at for at in found if len(words[at]) > 1] or found
        return next((person for person, _ in Counter(map(self.labels.get, found)).most_common(1)), None)

    def about_row(self, question):
        """The request that the page would send, or None."""
        if (person := self.person_of(question.row)) is None:
            return None
        for other in (*question.others, *self.found):
            if other != question.row and self.person_of(other) == person:
                passed = {} if other in question.others else {"asked": question.row, "others": question.others}
                return {"action": "join", "row": other, "other": question.row} | passed
        return {"action": "keep", "row": question.row, "others": question.others}

    def about_alias(self, question):
        row, documents = question.row, {self.ids[number] for number in question.documents}
        mentions = {at: self.table.links[at].mention for at in self.members[row]}
        asked = [at for at, each in mentions.items() if readable(each.text) == question.alias]
        asked = [at for at in asked if not documents or mentions[at].doc_id in documents]
        asked.sort(key=lambda at: mentions[at].date or "")
        seen = {self.labels[asked[(2 * step + 1) * len(asked) // (2 * SHOWN)]] for step in range(SHOWN if asked else 0)}
        if len(seen) != 1:
            return {"action": "mixed", "row": row, "alias": question.alias} if seen and not documents else None
        (person,), without = seen, set(asked)
        rows = (
            each for each in (row, *question.others, *self.found) if self.person_of(each, without=without) == person
        )
        # With nothing else in the row to go by, its name is the one in question.
        to = next(rows, row if self.person_of(row, without=without) is None else question.alias)
        selection = {"row": row, "alias": question.alias} | ({"documents": question.documents} if documents else {})
        return {"action": "move", "selection": selection, "to": to}


def review(fitted, labels, count, *, searches):
    """Yields each question, its answer, and the table that follows."""
    table, lines, passed = fitted, [], set()
    for number in range(count):
        with closing(sqlite3.connect(":memory:")) as database:
            fill(database, table)
            reviewer = Reviewer(table, labels, database, searches=searches)
            for question in questions(database):
                if (key := repr(question._replace(gain=0, chance=0))) not in passed:
                    passed.add(key)
                    if request := (reviewer.about_alias if question.alias else reviewer.about_row)(question):
                        break
            else:
                return
            lines += [line._replace(decision=str(number)) for line in Decision(database, {}, lines).lines(request)]
        table = correct(fitted, lines, previous=table).table
        yield question, lines[-1].note, table


def measure(name, gold):
    with tempfile.TemporaryDirectory() as out:
        timed(entitydb("run", gold, "--tagger", "given", "--out", out))
        fitted = load(out)
    labels = labels_of(fitted, gold)
    for searches in (True, False):
        tables = (table for *_, table in review(fitted, labels, MARKS[-1], searches=searches))
        scores = [b_cubed(table, labels) for table in chain([fitted], tables)]
        removed = [(scores[min(mark, len(scores) - 1)] - scores[0]) / (1 - scores[0]) for mark in MARKS]
        worst = max(earlier - later for earlier, later in pairwise([*scores, scores[-1]]))
        figures = [f"{scores[0]:.4f}", f"{scores[-1]:.4f}", *(f"{share:.0%}" for share in removed), f"{worst:.4f}"]
        yield [name, "searches" if searches else "takes only what is offered", *figures]


if __name__ == "__main__":
    header = ["Corpus", "The reviewer", "b3 before", "After", *(f"Error removed by {n}" for n in MARKS), "Worst fall"]
    chosen = {name: ("wide", f"{name}.jsonl.gz") for name in sys.argv[1:]} or CORPORA
    print_table(
        "Review", header, [row for name, path in chosen.items() for row in measure(name, shared("gold", *path))]
    )
