import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from pipeline.extract.choice import DEFAULT_TAGGER, model_name, stanza_or_fallback
from pipeline.models import extras, stanza_model
from pipeline.models.extras import Unavailable

ENGLISH = {
    "lang_name": "English",
    "tokenize": {"a": {"md5": "0"}},
    "mwt": {"a": {"md5": "0"}},
    "ner": {"b": {"md5": "0", "dependencies": [{"model": "pretrain", "package": "wiki"}]}},
    "pretrain": {"wiki": {"md5": "0"}},
    "packages": {"default": {"tokenize": "a", "mwt": "a", "pos": "c", "ner": "b"}},
}
FILES = ["tokenize/a.pt", "mwt/a.pt", "ner/b.pt", "pretrain/wiki.pt"]


class LoginPage(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "6")
        self.end_headers()
        self.wfile.write(b"<html>")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Stanza's folder, with a server that answers every request with a page of its own."""
    with HTTPServer(("127.0.0.1", 0), LoginPage) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("STANZA_RESOURCES_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("STANZA_MODEL_URL", f"http://127.0.0.1:{server.server_port}/{{filename}}")
        monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "stanza"))
        (tmp_path / "stanza").mkdir()
        yield tmp_path / "stanza"
        server.shutdown()


def save_model(folder, files):
    (folder / "resources.json").write_text(json.dumps({"url": "", "en": ENGLISH}))
    for name in files:
        (folder / "en" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "en" / name).touch()


def test_a_named_tagger_meets_its_deadline_and_does_not_fall_back(folder, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("STANZA_RESOURCES_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setattr(stanza_model, "_INDEX_SECONDS", 0.2)
        with pytest.raises(Unavailable, match=r"did not arrive in 0\.2 seconds.*leave out --tagger"):
            model_name("stanza")


def test_an_error_page_is_not_kept_as_the_index(folder):
    with pytest.raises(Unavailable, match="sent something else"):
        stanza_model.stanza_index()
    assert list(folder.iterdir()) == []


def test_a_damaged_index_is_fetched_again(folder):
    (folder / "resources.json").write_text("<html>")
    with pytest.raises(Unavailable, match="sent something else"):
        stanza_model.stanza_index()


def test_an_error_page_is_not_kept_as_a_model_and_the_fallback_is(folder, tmp_path):
    save_model(folder, [])
    assert stanza_or_fallback(tmp_path / "kept") == DEFAULT_TAGGER
    assert [path.name for path in folder.iterdir()] == ["resources.json"]
    save_model(folder, FILES)
    assert stanza_or_fallback(tmp_path / "kept") == DEFAULT_TAGGER
    assert stanza_or_fallback(tmp_path / "another") == "stanza"


def test_the_vectors_that_a_model_reads_are_needed_too():
    assert stanza_model._needed(ENGLISH) == FILES


def test_without_the_extra_a_named_corpus_falls_back_and_a_named_tagger_gets_the_command(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    assert stanza_or_fallback(tmp_path / "kept") == DEFAULT_TAGGER
    with pytest.raises(Unavailable, match=r"^[^\n]* -m pip install 'entitydb\[stanza\]'$"):
        model_name("stanza")
