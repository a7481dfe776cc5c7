"""The default model by the independent scorers, with each corpus left out of its own weights, and on fields."""

import csv
import runpy
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path
from statistics import mode

import numpy as np

from corpora.readers import read_documents
from entitydb import Prototypes, fit
from entitydb.default_fit import fit_default
from entitydb.names.words import fold
from entitydb.prototypes import BUILT_IN
from pipeline.evaluate.b_cubed import score_links
from pipeline.extract.extraction import extract
from pipeline.tune import UNLABELLED, labelled_corpora, prepared, tuner
from tests.benchmarks.harness import print_table, shared

TRUST = ["clean", "ece", "sure_errors", "sure_links"]
HEADER = ["Corpus", "Rules' b3", "b3", "b3_by_person", *TRUST, "Seeds agree"]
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


@cache
def yardstick(name):
    return runpy.run_path(shared("yardsticks", f"{name}.py"))


def scores(gold, mentions, answers):
    """`answers` has each mention's entity_id, entity_name and probability."""
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "mentions.csv").open("w", encoding="utf-8", newline="") as file:
            header = ("doc_id", "start", "end", "text", "entity_id", "entity_name", "probability")
            lines = ((*mention[:4], *answer) for mention, answer in zip(mentions, answers, strict=True))
            csv.writer(file).writerows([header, *lines])
        return yardstick("score")["score"](gold, Path(folder)) | yardstick("trust")["trust"](gold, Path(folder))


def agreement(table, other):
    """The share of links whose row has the same first mention in both tables."""

    def firsts(links):
        first = {}
        return np.array([first.setdefault(link.entity_id, at) for at, link in enumerate(links)])

    return np.mean(firsts(table.links) == firsts(other.links))


def line(source, mentions, texts, weights):
    gold = shared("gold", "wide" if "." in source else "", f"{source}.jsonl.gz")
    table, other = (
        fit_default(mentions, BUILT_IN, entity_type="PER", texts=texts, weights=weights, seed=seed) for seed in (0, 1)
    )
    names = {entity.entity_id: entity.name for entity in table.entities}
    ours = scores(
        gold, mentions, [(link.entity_id, names.get(link.entity_id), link.probability) for link in table.links]
    )
    ruled = yardstick("rules")["link"]([mention._asdict() for mention in mentions])
    rules = scores(gold, mentions, [(" ".join(name), "", 1) for name in ruled])
    linking = rules["b3"], ours["b3"], ours["b3_by_person"]
    return [*(each["f1"] for each in linking), *(ours[key] for key in TRUST), agreement(table, other)]


def mixed(corpus, weights):
    table = fit_default(corpus.mentions, BUILT_IN, entity_type="PER", texts=corpus.texts, weights=weights)
    rows = defaultdict(lambda: defaultdict(list))
    for person, link in zip(corpus.people.tolist(), table.links, strict=True):
        rows[person][link.mention.language].append(link.entity_id)
    several = [own.values() for person, own in rows.items() if person != UNLABELLED and len(own) > 1]
    joined = sum(len(set(map(mode, own))) == 1 for own in several)
    return [
        corpus.source,
        score_links(table.links, corpus.documents, entity_type="PER")["b3"]["f1"],
        len(several),
        joined,
    ]


def print_scores(title, lines):
    print_table(title, HEADER, [[name, *(f"{value:.3f}" for value in values)] for name, values in lines.items()])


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
    corpora = list(labelled_corpora(shared()))
    without, lines, others = tuner(corpora), {}, {}
    for corpus in (each for each in corpora if not each.made):
        if "." in corpus.source:
            lines[corpus.source] = line(corpus.source, corpus.mentions, corpus.texts, without(corpus.source))
        elif corpus.source != "litbank" and corpus.source not in others:
            others[corpus.source] = line(corpus.source, corpus.mentions, corpus.texts, None)
            others[f"{corpus.source}, left out"] = line(
                corpus.source, corpus.mentions, corpus.texts, without(corpus.source)
            )
    means = {
        title: np.mean([values for name, values in lines.items() if name.endswith(".en") == english], axis=0)
        for title, english in (("English, mean", True), ("Other languages, mean", False))
    }
    print_scores("Given names, each corpus left out of the fit of the weights", lines | means)
    posts = list(read_documents(shared("corpora", "blogs2008", "posts.jsonl")))
    texts = [(post.id, post.text) for post in posts]
    others["blogs2008, all posts, from raw text"] = line("blogs2008", prepared(extract(posts)), texts, None)
    print_scores("News and blogs, with the shipped weights and left out", others)

    mixtures = [each for each in corpora if "+" in each.source]
    header = ["Corpus", "B-cubed, left out", "People in several languages", "Of those, in one row"]
    print_table("Languages mixed in one table", header, [mixed(each, without(each.source)) for each in mixtures])

    files = ("names_congress.csv", "names_probablepeople.csv")
    print_table("Field accuracy", ["", "given", "surname", "middle", "title", "suffix"], map(field_accuracy, files))
    bodies = next(corpus for corpus in corpora if corpus.entity_type == "ORG")
    table = fit(bodies.mentions, ORGANISATIONS, texts=bodies.texts, entity_type="ORG")
    exact = [link._replace(entity_id=fold(link.mention.text)) for link in table.links]
    found = [score_links(links, bodies.documents, entity_type="ORG")["b3"]["f1"] for links in (exact, table.links)]
    print_table("Organisations in aida, B-cubed F1", ["Exact match", "Default model"], [found])


if __name__ == "__main__":
    main()
