"""How much of the B-cubed error Review's first questions remove, when they are answered from the labels.

It is given by keys pressed, of which one may accept a whole list, and by entries read. The simulated reviewer sees only
the passages that the page shows. An entry whose passages have no label is passed over, and is not counted.
"""

import gzip
import json
import sys
import tempfile
from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import chain, islice, pairwise
from pathlib import Path

from entitydb.corrections.applying import Corrector
from entitydb.database import load, opened, save
from entitydb.database.amending import amend, transaction
from entitydb.database.review import lists, questions
from entitydb.database.text import readable
from pipeline.app.decisions import Decision
from tests.benchmarks.harness import entitydb, print_table, shared, timed

CORPORA = {"vangogh.en": ("wide", "vangogh.en.jsonl.gz"), "blogs2008": ("blogs2008.jsonl.gz",)}
MARKS, SHOWN, SHOWN_IN_A_LIST = (10, 25, 50), 5, 2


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
        self.people = {}
        self.found = sorted(filter(None, self.members), key=lambda row: -len(self.members[row])) if searches else []

    def person_of(self, row, *, without=()):
        """Whom a row's fullest names mean."""
        if not without or without.isdisjoint(self.members[row]):
            return (
                self.people[row]
                if row in self.people
                else self.people.setdefault(row, self.commonest(self.members[row]))
            )
        return self.commonest([at for at in self.members[row] if at not in without])

    def commonest(self, found):
        words = {at: self.table.links[at].mention.name.words for at in found}
        found = [at for at in found if len(words[at]) > 1] or found
        return next((person for person, _ in Counter(map(self.labels.get, found)).most_common(1)), None)

    def answer(self, question, shown):
        """The request that the page would send, and whether it leaves all as it is. None without labels."""
        return self.about_alias(question, shown) if question.alias else self.about_row(question)

    def about_row(self, question):
        """Nobody would search for a stray row of somebody who has a larger one."""
        if (person := self.person_of(row := question.row)) is None:
            return None
        larger = (other for other in self.found if len(self.members[other]) >= len(self.members[row]))
        for other in (*question.others, *larger):
            if other != row and self.person_of(other) == person:
                passed = {} if other in question.others else {"asked": row, "others": question.others}
                return {"action": "join", "row": other, "other": row} | passed, False
        return {"action": "keep", "row": row, "others": question.others}, True

    def about_alias(self, question, shown):
        row, documents = question.row, {self.ids[number] for number in question.documents}
        mentions = {at: self.table.links[at].mention for at in self.members[row]}
        asked = [at for at, each in mentions.items() if readable(each.text) == question.alias]
        asked = [at for at in asked if not documents or mentions[at].doc_id in documents]
        asked.sort(key=lambda at: mentions[at].date or "")
        seen = {self.labels[asked[(2 * step + 1) * len(asked) // (2 * shown)]] for step in range(shown if asked else 0)}
        if len(seen) != 1:
            is_mixed = seen and len(documents) != 1
            return ({"action": "mixed", "row": row, "alias": question.alias}, False) if is_mixed else None
        (person,), without = seen, set(asked)
        rows = (
            each for each in (row, *question.others, *self.found) if self.person_of(each, without=without) == person
        )
        # With nothing else in the row to go by, its name is the one in question.
        to = next(rows, row if self.person_of(row, without=without) is None else question.alias)
        selection = {"row": row, "alias": question.alias} | ({"documents": question.documents} if documents else {})
        return {"action": "move", "selection": selection, "to": to}, to == row

    def next_answer(self, asked, answered, read):
        """The questions that the next answer settles, its request, and the keys that it takes. `read` grows."""
        for listed in lists(asked):
            listed = [question for question in listed if self.answer(question, SHOWN)]
            if again := answered.intersection(map(subject, listed)):
                sys.exit(f"Review asks again about {again}.")
            for question in listed:
                read.add(subject(question))
                if len(listed) == 1:
                    return listed, self.answer(question, SHOWN)[0], 1
                if not (self.answer(question, SHOWN_IN_A_LIST) or (None, True))[1]:
                    request = self.answer(question, SHOWN_IN_A_LIST)[0]
                    if (
                        question.others
                        and request.get("to", request["row"] if "other" in request else None) == question.others[0]
                    ):
                        return [question], request, 1
                    return [question], self.answer(question, SHOWN)[0], 2
            if listed:
                return listed, {"action": "confirm", "questions": [each._asdict() for each in listed]}, 1
        return [], None, 0


def subject(question):
    return question.row, question.alias, tuple(question.documents)


def review(fitted, labels, path, *, searches):
    """Yields the table after each key, and how many questions have been read by then."""
    table, lines, answered, read, corrector = fitted, [], set(), set(), Corrector(fitted, {})
    save(fitted, path)
    while True:
        with opened(path) as database:
            reviewer = Reviewer(table, labels, database, searches=searches)
            settled, request, keys = reviewer.next_answer(questions(database), answered, read)
            if not request:
                return
            made = Decision(database, {}, lines).lines(request)
        answered.update(map(subject, settled))
        lines += [line._replace(decision=str(len(lines))) for line in made]
        earlier, table = table, corrector.correct(lines, previous=table).table
        with transaction(path) as database, database:
            amend(database, table, earlier=earlier, texts={})
        yield from ((each, len(read)) for each in (earlier, table)[-keys:])


def figures(fitted, labels, *, searches):
    with tempfile.TemporaryDirectory() as scratch:
        steps = islice(review(fitted, labels, Path(scratch, "table"), searches=searches), MARKS[-1])
        scores, read = zip(*((b_cubed(table, labels), n) for table, n in chain([(fitted, 0)], steps)), strict=True)
    ends = [*(min(mark, len(scores) - 1) for mark in MARKS), bisect_right(read, MARKS[-1]) - 1]
    removed = [(scores[end] - scores[0]) / (1 - scores[0]) for end in ends]
    worst = max(earlier - later for earlier, later in pairwise([*scores, scores[-1]]))
    return [f"{scores[0]:.4f}", f"{scores[-1]:.4f}", *(f"{share:.0%}" for share in removed), read[-1], f"{worst:.4f}"]


def measure(name, gold):
    with tempfile.TemporaryDirectory() as out:
        timed(entitydb("run", gold, "--tagger", "given", "--out", out))
        fitted = load(out)
    labels = labels_of(fitted, gold)
    for searches in (True, False):
        yield [
            name,
            "searches" if searches else "takes only what is offered",
            *figures(fitted, labels, searches=searches),
        ]


if __name__ == "__main__":
    removed = [*(f"Error removed by {n} keys" for n in MARKS), f"By {MARKS[-1]} entries read"]
    header = ["Corpus", "The reviewer", "b3 before", "After", *removed, "Entries read", "Worst fall"]
    chosen = {name: ("wide", f"{name}.jsonl.gz") for name in sys.argv[1:]} or CORPORA
    print_table(
        "Review", header, [row for name, path in chosen.items() for row in measure(name, shared("gold", *path))]
    )
