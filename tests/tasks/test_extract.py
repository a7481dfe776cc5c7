import json
import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline.extract.choice import DEFAULT_TAGGER, FALLBACK_NOTE
from tests.tasks.command import SCRIPTS, entitydb, record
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


def extracted(out, stage="Extract"):
    folder = out / ".entitydb-cache" / "stages" / record(out)["stages"][stage]["artifact"]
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
    assert [column[-1] for column in json.loads(extracted(out))[1:5]] == ["new", 10, 24, "Corin Halvorne"]


def test_changed_and_removed_documents_leave_no_trace_even_with_the_texts_on_disk(corpus, out, tmp_path):
    first, _, *rest, last = articles()
    documents = [*rest, last | {"text": "Corin Halvorne met nobody.", "mentions": []}, rest[0] | {"id": "copy"}, first]
    revised = write(tmp_path / "revised.jsonl", documents)
    run(corpus, out)
    on_disk = "import pipeline.extract.corpus as c, tasks.ingest as i; c._MOST_HELD = i._MOST_HELD = 1"
    assert entitydb("run", revised, "--out", out, before=on_disk).ran
    run(revised, tmp_path / "fresh")
    assert b"Corin Halvorne" in extracted(out, "Bucket")
    assert extracted(out, "Bucket") == extracted(tmp_path / "fresh", "Bucket")


def test_a_killed_run_goes_on_from_its_last_shard(corpus, out, tmp_path):
    before, after = run(corpus, out, killed_at=3), run(corpus, out)
    assert before and after
    assert before + after == run(corpus, tmp_path / "undisturbed")
    assert extracted(out) == extracted(tmp_path / "undisturbed")


def test_a_named_corpus_falls_back_from_stanza_once_and_says_so(tmp_path):
    (tmp_path / "news2012").mkdir()
    write(tmp_path / "news2012" / "posts.jsonl", articles(2))
    asked = []

    class Refusing(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refusing) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stanza = {
            "STANZA_RESOURCES_URL": f"http://127.0.0.1:{server.server_port}",
            "STANZA_RESOURCES_DIR": str(tmp_path),
            "ENTITYDB_DATA": str(tmp_path),
        }
        command = [SCRIPTS / "luigi", "--module", "tasks", "Extract", "--corpus", "news2012"]
        runs = [
            subprocess.run(command, cwd=tmp_path, env=os.environ | stanza, capture_output=True, text=True) for _ in "12"
        ]
        server.shutdown()
    assert len(asked) == 1
    for done in runs:
        assert done.returncode == 0
        assert (done.stdout + done.stderr).count(FALLBACK_NOTE) == 1
        assert f"tagger: {DEFAULT_TAGGER}" in done.stdout
