"""The default model against its baselines, and on calibration, fields and organisations."""

import csv
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from corpora.readers import read_documents
from entitydb import Link, Prototypes, fit
from entitydb.names.words import fold
from pipeline.epochs import bucket
from pipeline.evaluate.b_cubed import score_links
from pipeline.extract.extraction import extract
from pipeline.prune import prune
from tests.benchmarks.harness import print_table, shared

SEEDS = (0, 1, 2)
COLUMNS = [("blogs2008", "b3"), ("blogs2008", "b3_by_person"), ("aida", "b3"), ("ecbplus", "b3"), ("johnsmith", "b3")]
HEADER = ["", *(f"{corpus} {measure}" for corpus, measure in COLUMNS)]
ORGANISATIONS = Prototypes(
    ("first", "middle", "last", "legal form"),
    (
        ("Wexmoor", "", "Rovers", ""),
        ("Pellory", "Motor", "Works", "Corp."),
        ("Harbour", "Pilots", "Union", ""),
        ("Ostwick", "", "Mills", "Ltd"),
        ("Vennick", "", "Institute", ""),
    ),
)


class Data(NamedTuple):
    mentions: list
    texts: list
    labelled: list
    entity_type: str


@cache
def load(name, entity_type="PER"):
    """A corpus with raw text is tagged, and any other gives its own names."""

    def read(folder, pattern):
        return [
            document for path in shared(folder).glob(pattern) for document in read_documents(path, note=lambda _: None)
        ]

    labelled, raw = read("gold", f"{name}.jsonl.gz"), read("corpora", f"{name}/posts.jsonl*")
    documents = raw or labelled
    found = extract(documents, tagger="transformer" if raw else "given", entity_type=entity_type)
    pruned = list(prune(lambda: found)[0])
    return Data(list(bucket(lambda: pruned)[0]), [(d.id, d.text) for d in documents], labelled, entity_type)


def default_links(data, seed, prototypes=None):
    return fit(data.mentions, prototypes, texts=data.texts, entity_type=data.entity_type, seed=seed, workers=2).links


def baseline_links(data, method):
    with tempfile.TemporaryDirectory() as folder:
        with (source := Path(folder, "in.csv")).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(
                [("doc_id", "start", "end", "text"), *(mention[:4] for mention in data.mentions)]
            )
        subprocess.run(
            [sys.executable, shared("yardsticks", "rules.py"), source, folder, "--method", method], check=True
        )
        with Path(folder, "mentions.csv").open(encoding="utf-8", newline="") as file:
            return [Link(m, row["entity_id"], 1.0) for m, row in zip(data.mentions, csv.DictReader(file), strict=True)]


def f1(data, runs, measure="b3"):
    scores = [score_links(links, data.labelled, entity_type=data.entity_type)[measure]["f1"] for links in runs]
    return f"{np.mean(scores):.3f}"


def line(name, runs):
    return [name, *(f1(load(corpus), runs[corpus], measure) for corpus, measure in COLUMNS)]


def all_runs():
    return {corpus: [default_links(load(corpus), seed) for seed in SEEDS] for corpus in dict(COLUMNS)}


def calibration_error(data, links):
    """Over ten bins. A link is right when its row and its labelled person are each other's commonest partner."""
    by_document = defaultdict(list)
    for link in links:
        by_document[link.mention.doc_id].append(link)
    judged = [
        (span.entity, link)
        for document in data.labelled
        for span in document.mentions
        if (span.type, span.level) == (data.entity_type, "NAM") and span.entity
        for link in by_document[document.id]
        if link.mention.start < span.end and span.start < link.mention.end
    ]
    row_of, person_of = {}, {}
    for (person, row), _ in Counter((person, link.entity_id) for person, link in judged).most_common():
        row_of.setdefault(person, row)
        person_of.setdefault(row, person)
    right = np.array(
        [(row_of[person], person_of[link.entity_id]) == (link.entity_id, person) for person, link in judged]
    )
    stated = np.array([link.probability for _, link in judged])
    return np.abs(np.bincount(np.minimum(stated * 10, 9).astype(int), stated - right)).sum() / len(judged)


def field_accuracy(file_name):
    """Each name is fitted as a document of its own, all in one corpus. A field is right if it matches to the letter."""
    with shared("gold", file_name).open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file) if " " in row["name"] and not row.get("several_people")]
    table = fit([row["name"] for row in rows], workers=2)
    fields = {entity.entity_id: entity.fields for entity in table.entities}
    columns = {"given": "given", "family": "surname", "middle": "middle", "title": "title", "suffix": "suffix"}
    scores = []
    for theirs, ours in columns.items():
        # The lists give middle names and suffixes that the written name leaves out.
        shown = [
            (fold(row[theirs]), link)
            for row, link in zip(rows, table.links, strict=True)
            if row[theirs] and row[theirs] in row["name"]
        ]
        right = sum(value == fold(fields[link.entity_id].get(ours, "")) for value, link in shown)
        scores.append(f"{right / len(shown):.3f} of {len(shown):,}" if shown else "none")
    return [file_name, *scores]


def main():
    rows = [
        line(name, {corpus: [baseline_links(load(corpus), method)] for corpus in dict(COLUMNS)})
        for name, method in (("Exact match", "exact"), ("Name rules", "rules"))
    ]
    runs = all_runs()
    print_table("B-cubed F1 on the same names, mean of three seeds", HEADER, [*rows, line("Default model", runs)])
    errors = [
        f"{np.mean([calibration_error(load(name), links) for links in found]):.3f}" for name, found in runs.items()
    ]
    print_table("Expected calibration error", list(runs), [errors])
    files = ("names_congress.csv", "names_probablepeople.csv")
    print_table("Field accuracy", ["", "given", "surname", "middle", "title", "suffix"], map(field_accuracy, files))
    data = load("aida", "ORG")
    scores = [
        f1(data, [baseline_links(data, "exact")]),
        f1(data, [default_links(data, seed, ORGANISATIONS) for seed in SEEDS]),
    ]
    print_table("Organisations in aida, B-cubed F1", ["Exact match", "Default model"], [scores])


if __name__ == "__main__":
    main()
