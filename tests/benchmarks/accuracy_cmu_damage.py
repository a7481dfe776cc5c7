"""The labelled blog posts, scored as they are and after the damage that the CMU corpus's text has."""

import csv
import json
import random
import tempfile
from datetime import date
from itertools import accumulate
from pathlib import Path

from corpora.document import save_documents
from corpora.readers import read_documents
from tests.benchmarks.harness import entitydb, print_table, shared, timed

NO_BREAK_SHARE = 0.05


def damaged(post, *, drop_apostrophes, rng):
    """Glues the paragraphs together and moves the labels to match."""
    changes = {"\n": "", "\r": ""} | ({"'": " ", "’": " "} if drop_apostrophes else {})
    pieces = [
        "\xa0" if character == " " and rng.random() < NO_BREAK_SHARE else changes.get(character, character)
        for character in post.text
    ]
    moved = [0, *accumulate(map(len, pieces))]
    spans = tuple(span._replace(start=moved[span.start], end=moved[span.end]) for span in post.mentions)
    return post._replace(text="".join(pieces), mentions=spans)


def score(posts, folder):
    folder.mkdir()
    with (folder / "posts.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["", "documents", "docname", "rating", "day", "blog"])
        for number, post in enumerate(posts, 1):
            day = date.fromisoformat(post.date).timetuple().tm_yday
            writer.writerow([number, post.text, post.id, "", day, post.source])
    save_documents(posts, folder / "labels.jsonl")
    timed(entitydb("run", folder / "posts.csv", "--gold", folder / "labels.jsonl", "--out", folder / "out"))
    metrics = json.loads((folder / "out" / "metrics.json").read_text(encoding="utf-8"))
    return [metrics["b3"]["f1"], metrics["b3_by_person"]["f1"]]


def main():
    posts = list(read_documents(shared("gold", "blogs2008.jsonl.gz")))
    half_the_blogs = sorted({post.source for post in posts})[::2]
    rng = random.Random(0)
    versions = {
        "As written": posts,
        "Damaged": [damaged(post, drop_apostrophes=post.source in half_the_blogs, rng=rng) for post in posts],
    }
    with tempfile.TemporaryDirectory() as scratch:
        rows = [[name, *score(version, Path(scratch, name))] for name, version in versions.items()]
    print_table("The labelled blog posts alone, in the CMU layout", ["Text", "b3", "b3_by_person"], rows)


if __name__ == "__main__":
    main()
