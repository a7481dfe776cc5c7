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
    def __init__(self, table, labels, database):
        self.table, self.labels, self.members = table, labels, defaultdict(list)
        self.ids = dict(database.execute("SELECT rowid, doc_id FROM documents"))
        for at in labels:
            self.members[table.links[at].entity_id].append(at)

    def person_of(self, row, *, without=()):
        """Whom a row's fullest names mean."""
        found = [at for at in self.members[row] if at not in without]
        found = [at for at in found if len(self.table.links[at].mention.name.words) > 1] or found
        return next((person for person, _ in Counter(map(self.labels.get, found)).most_common(1)), None)

    def answer(self, question):
        """The request that the page would send, or None."""
        row = question.row
        if question.kind == "name":
            return self.name(question)
        people = [self.person_of(each) for each in (row, *question.others)]
        if None in people:
            return None
        if question.kind == "person":
            return {"action": "keep", "row": row}
        return {"action": "join" if people[0] == people[1] else "separate", "row": question.others[0], "other": row}

    def name(self, question):
        row, documents = question.row, {self.ids[number] for number in question.documents}
        mentions = {at: self.table.links[at].mention for at in self.members[row]}
        asked = [
            at for at, each in mentions.items() if each.doc_id in documents and readable(each.text) == question.alias
        ]
        asked.sort(key=lambda at: mentions[at].date or "")
        seen = {self.labels[asked[(2 * step + 1) * len(asked) // (2 * SHOWN)]] for step in range(SHOWN if asked else 0)}
        if len(seen) != 1:
            return {"action": "mixed", "row": row, "alias": question.alias} if seen and len(documents) > 1 else None
        (person,), without = seen, set(asked)
        rows = [row, *question.others, *sorted(filter(None, self.members), key=lambda row: -len(self.members[row]))]
        # With nothing else in the row to go by, its name is the one in question.
        alone = row if self.person_of(row, without=without) is None else question.alias
        to = next((each for each in rows if self.person_of(each, without=without) == person), alone)
        selection = {"row": row, "alias": question.alias, "documents": question.documents}
        return {"action": "move", "selection": selection, "to": to}


def review(fitted, labels, count):
    """Yields each question, its answer, and the table that follows."""
    table, lines, passed = fitted, [], set()
    for number in range(count):
        with closing(sqlite3.connect(":memory:")) as database:
            fill(database, table)
            reviewer = Reviewer(table, labels, database)
            for question in questions(database):
                if (key := repr(question._replace(gain=0, chance=0))) not in passed:
                    passed.add(key)
                    if request := reviewer.answer(question):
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
    scores = [b_cubed(fitted, labels), *(b_cubed(table, labels) for *_, table in review(fitted, labels, MARKS[-1]))]
    removed = [(scores[min(mark, len(scores) - 1)] - scores[0]) / (1 - scores[0]) for mark in MARKS]
    worst = max(earlier - later for earlier, later in zip(scores, scores[1:] + scores[-1:], strict=True))
    return [name, f"{scores[0]:.4f}", f"{scores[-1]:.4f}", *(f"{share:.0%}" for share in removed), f"{worst:.4f}"]


if __name__ == "__main__":
    header = ["Corpus", "b3 before", "b3 after", *(f"Error removed by {mark}" for mark in MARKS), "Worst fall"]
    chosen = {name: (f"wide/{name}.jsonl.gz",) for name in sys.argv[1:]} or CORPORA
    print_table("Review", header, [measure(name, shared("gold", *path)) for name, path in chosen.items()])
