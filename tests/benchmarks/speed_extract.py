"""Extract and a whole run beside spaCy on as many processes, and a rerun after 1% of the documents have changed.

Name corpora as arguments to time only those. Each needs spaCy's model for its language, the large one for English.
"""

import csv
import json
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from corpora.document import save_documents
from corpora.readers import read_documents
from pipeline.models.spacy_model import best_model
from tasks.settings import CORES
from tests.benchmarks.harness import entitydb, print_table, shared, timed

CORPORA = ("news2012", "congress2008", "blogs2008", "hipe2020.de", "schnitzler_diary.de", "nerel.ru")
BASELINE_WORDS = 100_000  # spaCy's time is linear in the words, so a random sample gives its rate


def read_corpus(name):
    file = shared("gold", "wide", f"{name}.jsonl.gz") if "." in name else next(shared("corpora", name).glob("posts.*"))
    return [document._replace(mentions=None) for document in read_documents(file, note=lambda line: None)]


def count_words(documents):
    return sum(len(document.text.split()) for document in documents)


def spacy_seconds(model, texts):
    """The time of tagging alone, with the model loaded."""
    import spacy

    language = spacy.load(model, enable=["ner"], exclude=["lemmatizer"])
    started = time.perf_counter()
    for _ in language.pipe(texts):
        pass
    return time.perf_counter() - started


def spacy_rate(documents, model):
    sample = random.Random(0).sample(
        documents, min(len(documents), len(documents) * BASELINE_WORDS // count_words(documents))
    )
    shares = [[document.text for document in sample[first::CORES]] for first in range(CORES)]
    with ProcessPoolExecutor(CORES) as pool:
        return count_words(sample) / max(pool.map(partial(spacy_seconds, model), shares))


def run(documents, folder):
    """The measure of a whole run into `folder`/out, and the seconds of its Extract stage."""
    save_documents(documents, folder / "documents.jsonl")
    measure = timed(entitydb("run", folder / "documents.jsonl", "--out", folder / "out"))
    return measure, json.loads((folder / "out" / "run.json").read_bytes())["stages"]["Extract"]["seconds"]


def links(folder):
    with (folder / "out" / "mentions.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def warm_up(documents):
    """Fetch the model and compile the sampler, which a user does once."""
    with tempfile.TemporaryDirectory() as scratch:
        run(documents[:10], Path(scratch))


def versions(documents):
    """Two versions of a corpus. In the second, a third of a percent each is new, changed and removed."""
    third = max(1, len(documents) // 300)
    ids = [document.id for document in random.Random(0).sample(documents, 3 * third)]
    new, changed, removed = set(ids[:third]), set(ids[third : 2 * third]), set(ids[2 * third :])
    halved = (d._replace(text=d.text[: len(d.text) // 2]) if d.id in changed else d for d in documents)
    return [d for d in halved if d.id not in new], [d for d in documents if d.id not in removed], set(ids)


def measure_corpus(name):
    before, after, touched = versions(read_corpus(name))
    warm_up(before)
    words = count_words(before)
    model = best_model(name.rpartition(".")[2]) if "." in name else "en_core_web_lg"
    baseline = spacy_rate(before, model)
    with tempfile.TemporaryDirectory() as scratch:
        first, extract_seconds = run(before, folder := Path(scratch))
        old = [link for link in links(folder) if link["doc_id"] not in touched]
        second, extract_again = run(after, folder)
        now = {(link["doc_id"], link["start"]): link["entity_id"] for link in links(folder)}
    kept = sum(now.get((link["doc_id"], link["start"])) == link["entity_id"] for link in old) / len(old)
    rate = words / extract_seconds
    speed = [name, model, baseline, rate, rate / baseline, words / first.seconds / baseline, first.peak_mb]
    growth = [name, first.seconds, second.seconds, extract_again, second.seconds / first.seconds, f"{kept:.1%}"]
    return speed, growth


def main():
    speed, growth = zip(*map(measure_corpus, sys.argv[1:] or CORPORA), strict=True)
    header = ["Corpus", "Baseline", "spaCy", "Extract", "Extract over spaCy", "Whole run over spaCy", "Peak MB"]
    print_table(f"Words a second on {CORES} cores, from an empty cache", header, speed)
    header = ["Corpus", "First run (s)", "Rerun (s)", "Its Extract (s)", "Rerun over first", "Old links kept"]
    print_table("After 1% of the documents are new, changed or removed", header, growth)


if __name__ == "__main__":
    main()
