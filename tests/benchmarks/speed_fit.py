"""The default model: a whole `entitydb fit` against the dense sampler, one surname, and a million mentions."""

import csv
import gzip
import json
import re
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np

from entitydb.names.census import commonness, listed_words
from entitydb.names.language import language
from pipeline.evaluate.b_cubed import Answer, b_cubed
from tests.benchmarks.harness import entitydb, print_table, shared, timed

SYLLABLES = [
    start + vowel + end for start in "bdfghklmnprstvwz" for vowel in "aeiou" for end in ("", "l", "n", "r", "st")
]


def invented_people(rng, count):
    """Given names and most surnames at their census rates, so that common names have namesakes. The rest are rare."""
    census = listed_words()
    given, surnames = np.array([commonness(word) for word in census]).T
    female = np.array([language("en").female_share(word) for word in census])

    def drawn(weights):
        return [census[at].title() for at in rng.choice(len(census), count, p=weights / weights.sum())]

    rare = ["".join(SYLLABLES[at] for at in picks).title() for picks in rng.integers(len(SYLLABLES), size=(count, 3))]
    women, listed = rng.random(count) < 0.4, rng.random(count) < 0.6
    options = zip(women, drawn(given * female), drawn(given * (1 - female)), listed, drawn(surnames), rare, strict=True)
    return [("Ms.", her, common if known else own) if woman else ("Mr.", his, common if known else own)
            for woman, her, his, known, common, own in options]  # fmt: skip


def write_mentions(path, mentions, people):
    """Everyone is named once, and the other visits follow Zipf's law. Returns each mention's person."""
    rng = np.random.default_rng(0)
    cast = invented_people(rng, people)
    fame = 1 / np.arange(1, people + 1)
    visitors = rng.permutation(
        np.r_[np.arange(people), rng.choice(people, mentions * 2 // 5 - people, p=fame / fame.sum())]
    )
    uses = 1 + rng.multinomial(
        mentions - len(visitors), (weights := rng.exponential(size=len(visitors))) / weights.sum()
    )
    documents = np.cumsum(rng.random(len(visitors)) < 1 / 8)
    chances = iter(rng.random(mentions).tolist())
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["doc_id", "start", "end", "text", "date"])
        start, last = 0, None
        for person, count, document in zip(visitors.tolist(), uses.tolist(), documents.tolist(), strict=True):
            title, given, surname = cast[person]
            start, last = start if document == last else 0, document
            for use in range(count):
                chance = next(chances)
                if use == 0 and chance > (0.3 if person < 50 else 0.02):
                    text = f"{given} {surname}" if chance < 0.9 else f"{given} {chr(65 + person % 26)}. {surname}"
                else:
                    text = surname if chance < 0.75 else f"{title} {surname}" if chance < 0.95 else given
                writer.writerow(
                    [document, start, start + len(text), text, date(2010, 1, 1) + timedelta(document % 1500)]
                )
                start += 200
    return np.repeat(visitors, uses).tolist()


def against_dense(folder):
    mentions = shared("corpora", "news2012", "mentions.csv")
    timed(entitydb("fit", mentions, "--out", folder / "warm-up", "--sweeps", 6))
    dense = [sys.executable, shared("yardsticks", "dense_gibbs.py"), mentions, folder / "dense", "--sweeps", 100]
    rows = []
    for run in range(3):
        rate = int(re.search(r"(\d+) mention updates", timed(dense, env={"NUMBA_CACHE_DIR": str(folder)}).output)[1])
        sweeps_seconds = 100 * (len(mentions.read_text(encoding="utf-8").splitlines()) - 1) / rate
        fit = timed(entitydb("fit", mentions, "--out", folder / f"fit{run}"))
        rows.append([fit.seconds, sweeps_seconds, fit.seconds / sweeps_seconds, fit.peak_mb])
    header = ["Whole fit, s", "100 dense sweeps alone, s", "Ratio", "Peak MB"]
    print_table("Default fit of news2012, median of three", header, [np.median(rows, axis=0).tolist()])


def one_surname(folder):
    """3,000 people of one surname, against the same given names with a surname each."""
    rng, rows = np.random.default_rng(0), []
    with gzip.open(shared("cases", "one_surname.csv.gz"), "rt", encoding="utf-8", newline="") as file:
        header, *lines = csv.reader(file)
    people = sorted({line[0].split("_")[0] for line in lines})
    own = {person: "".join(rng.choice(SYLLABLES, 3)).title() for person in people}
    for name, surnames in (("A surname each", own), ("One surname", dict.fromkeys(people, "Wang"))):
        with (folder / "people.csv").open("w", encoding="utf-8", newline="") as file:
            texts = (line[3].replace("Wang", surnames[line[0].split("_")[0]], 1) for line in lines)
            renamed = ((*line[:2], int(line[1]) + len(text), text) for line, text in zip(lines, texts, strict=True))
            csv.writer(file).writerows([header, *renamed])
        seconds = timed(entitydb("fit", folder / "people.csv", "--out", folder / name)).seconds
        found = len((folder / name / "entities.csv").read_text(encoding="utf-8").splitlines()) - 1
        rows.append([name, found, seconds, seconds / (rows[0][2] if rows else seconds)])
    print_table("Default fit of 3,000 people", ["", "Rows", "Whole fit, s", "Ratio"], rows)


def at_scale(folder):
    rows = []
    for mentions in (100_000, 1_000_000):
        truth = write_mentions(folder / "many.csv", mentions, mentions // 10)
        out = folder / str(mentions)
        fit = timed(entitydb("fit", folder / "many.csv", "--out", out))
        with (out / "mentions.csv").open(encoding="utf-8-sig", newline="") as file:
            found = [
                Answer("", person, row["entity_id"]) for person, row in zip(truth, csv.DictReader(file), strict=True)
            ]
        sampling = json.loads((out / "run.json").read_text(encoding="utf-8"))["stages"]["Sample"]["seconds"]
        ratio = fit.seconds / (rows[0][2] if rows else fit.seconds)
        rows.append([mentions, mentions // 10, fit.seconds, sampling, ratio, fit.peak_mb, b_cubed(found)["f1"]])
    header = ["Mentions", "People", "Whole fit, s", "Sample, s", "Ratio", "Peak MB", "B-cubed"]
    print_table("Default fit of generated mentions", header, rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        against_dense(Path(scratch))
        one_surname(Path(scratch))
        at_scale(Path(scratch))
