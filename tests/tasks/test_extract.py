import json

import pytest

from tests.tasks.command import entitydb, record
from tests.tasks.people import articles, write

# Small shards, and a line for each text that reaches the tagger.
WATCH = """
import os, signal
from pipeline.extract import taggers
from tasks import extract
extract.SHARD_SIZE = 4
answer, calls = taggers.answer, []
def watched(tagger, texts):
    calls.append(texts)
    if len(calls) == {killed_at}:
        os.kill(os.getpid(), signal.SIGKILL)
    print(*("asked: " + text for text in texts), sep="\\n", flush=True)
    return answer(tagger, texts)
taggers.answer = watched
"""


def run(corpus, out, *options, killed_at=0):
    result = entitydb("run", corpus, "--out", out, *options, before=WATCH.format(killed_at=killed_at))
    assert result.code == (-9 if killed_at else 0), result.stderr
    return [line for line in result.stdout.splitlines() if line.startswith("asked: ")]


def extracted(out):
    folder = out / ".entitydb-cache" / "stages" / record(out)["stages"]["Extract"]["artifact"]
    return (folder / "mentions.jsonl").read_bytes()


@pytest.fixture
def grown(tmp_path):
    return write(tmp_path / "grown.jsonl", [*articles(), {"id": "new", "text": "Then came Corin Halvorne."}])


def test_a_grown_corpus_tags_only_what_is_new_and_ends_as_a_fresh_run_does(corpus, grown, out, tmp_path):
    run(corpus, out, "--workers", 2)
    asked = run(grown, out, "--workers", 2)
    assert asked and all("Corin Halvorne" in line for line in asked)
    run(grown, tmp_path / "fresh", "--workers", 1)
    assert extracted(out) == extracted(tmp_path / "fresh")
    assert json.loads(extracted(out).splitlines()[-1])[:4] == ["new", 10, 24, "Corin Halvorne"]


def test_a_killed_run_goes_on_from_its_last_shard(corpus, out, tmp_path):
    before, after = run(corpus, out, killed_at=3), run(corpus, out)
    assert len(before) == 8
    assert before + after == run(corpus, tmp_path / "undisturbed")
    assert extracted(out) == extracted(tmp_path / "undisturbed")
