"""`entitydb track` against spaCy and BERT alone, and on one document as long as a novel."""

import json
import sys
import tempfile
from itertools import islice
from pathlib import Path

from corpora.document import Document, load_documents, save_documents
from tasks.settings import CORES
from tests.benchmarks.harness import entitydb, print_table, shared, timed

POSTS = 100
TWEETS, TWEET_WORDS = 1000, 25


def tag_and_parse(path):
    """The baseline: spaCy's pipeline, then BERT on its sentences, with every core."""
    from pipeline.extract.taggers import load_tagger
    from pipeline.models.spacy_model import load_spacy
    from pipeline.track.options import PARSER

    transformer = load_tagger("transformer", threads=CORES)
    parsed = load_spacy(PARSER).pipe((document.text for document in load_documents(Path(path))), batch_size=64)
    transformer.tag([sentence.text for doc in parsed for sentence in doc.sents])


def measure(name, documents, folder, *, with_baseline):
    path = folder / f"{name}.jsonl"
    save_documents(documents, path)
    words = sum(len(document.text.split()) for document in documents)
    ours = timed(entitydb("track", path, "--out", folder / name))
    row = [name, words, ours.seconds, words / ours.seconds, ours.peak_mb]
    if not with_baseline:
        return row
    alone = timed([sys.executable, "-m", __spec__.name, path])
    return [*row, alone.seconds, ours.seconds / alone.seconds, ours.cpu_seconds / alone.cpu_seconds]


def tweets(posts):
    words = [word for post in posts for word in post.text.split()]
    starts = range(0, TWEETS * TWEET_WORDS, TWEET_WORDS)
    return [Document(str(start), " ".join(words[start : start + TWEET_WORDS])) for start in starts]


def main():
    from tests.benchmarks.tracking_data import labelled

    with shared("corpora", "blogs2008", "posts.jsonl").open("rb") as file:
        posts = [Document(post["id"], post["text"]) for post in map(json.loads, islice(file, 0, 8 * POSTS, 8))]
    chapters = [document.text for document in labelled("litbank", "train")]
    header = ["Input", "Words", "Seconds", "Words/s", "Peak MB"]
    with tempfile.TemporaryDirectory() as scratch:
        rows = [
            measure(name, documents, Path(scratch), with_baseline=True)
            for name, documents in (
                (f"{POSTS} posts", posts),
                (f"{TWEETS} texts of {TWEET_WORDS} words", tweets(posts)),
            )
        ]
        print_table("Tracking against spaCy's pipeline and BERT", [*header, "Those alone", "Ratio", "CPU ratio"], rows)
        rows = [
            measure(name, [Document(name, "\n\n".join(texts))], Path(scratch), with_baseline=False)
            for name, texts in (("a tenth of a novel", chapters[:8]), ("a novel", chapters))
        ]
        print_table("Tracking one long document", header, rows)


if __name__ == "__main__":
    tag_and_parse(sys.argv[1]) if sys.argv[1:] else main()
