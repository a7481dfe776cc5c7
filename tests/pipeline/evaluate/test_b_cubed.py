import csv
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from corpora.document import Document, Span, save_documents
from entitydb.mention import Mention
from entitydb.table import Link
from pipeline.evaluate.b_cubed import score_links

SCORER = Path(__file__).parents[4] / "shared" / "yardsticks" / "score.py"


def link(start, end, entity):
    return Link(Mention("d", start, end, "name"), entity, 1.0)


def test_a_worked_example():
    people = ["ann", "ann", "ann", "bo", "bo", None]
    spans = [Span(10 * at, 10 * at + 5, "PER", "NAM", person) for at, person in enumerate(people)]
    spans += [Span(60, 62, "PER", "PRO", "ann"), Span(70, 75, "ORG", "NAM", "acme")]
    links = [link(0, 5, 1), link(8, 11, 2), link(11, 16, 1), link(20, 25, None), link(30, 35, 1), link(50, 55, 1)]
    labelled = [Document("d", "", mentions=tuple(spans))]
    scores = score_links(links, labelled, entity_type="PER")
    assert (scores["mentions"], scores["people"], scores["recurring_b3"]) == (5, 2, None)
    assert scores["b3"] == pytest.approx({"precision": 11 / 15, "recall": 8 / 15, "f1": 176 / 285}, abs=1e-4)
    assert scores["b3_by_person"]["recall"] == pytest.approx((5 / 9 + 1 / 2) / 2, abs=1e-4)
    assert score_links(links, labelled, entity_type="ORG")["mentions"] == 1


@pytest.mark.skipif(not SCORER.exists(), reason="the independent scorer is not beside the checkout")
def test_equal_to_the_independent_scorer(tmp_path):
    rng, labelled, links = np.random.default_rng(0), [], []
    for doc_id in map(str, range(20)):
        spans = [Span(start, start + 6, "PER", "NAM", f"p{rng.integers(90)}") for start in range(0, 100, 10)]
        labelled.append(Document(doc_id, "", mentions=tuple(spans)))
        for start, entity in rng.integers((100, 14), size=(16, 2)).tolist():
            links.append(Link(Mention(doc_id, start, start + 4, "name"), entity or None, 1.0))
    save_documents(labelled, tmp_path / "gold.jsonl")
    with (tmp_path / "mentions.csv").open("w", newline="") as file:
        rows = [(*mention[:3], entity) for mention, entity, *_ in links]
        csv.writer(file).writerows([("doc_id", "start", "end", "entity_id"), *rows])
    theirs = subprocess.check_output([sys.executable, SCORER, tmp_path / "gold.jsonl", tmp_path])
    assert score_links(links, labelled, entity_type="PER") == json.loads(theirs)
