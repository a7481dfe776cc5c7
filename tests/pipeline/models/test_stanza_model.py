import socket

import pytest

from pipeline.extract.choice import model_name, stanza_or_fallback
from pipeline.models import stanza_model


@pytest.fixture
def silent_server(tmp_path, monkeypatch):
    """Stanza's index is on a server that accepts a connection and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("STANZA_RESOURCES_URL", f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "stanza"))
        monkeypatch.setattr(stanza_model, "_ANSWER_SECONDS", 0.2)
        yield


def test_a_named_tagger_does_not_fall_back(silent_server):
    with pytest.raises(stanza_model.StanzaUnavailable, match=r"no answer in .*--tagger transformer"):
        model_name("stanza")


def test_the_fallback_is_kept_even_once_stanza_can_be_had(silent_server, tmp_path, monkeypatch):
    assert stanza_or_fallback(tmp_path / "kept") == "transformer"
    monkeypatch.setattr(stanza_model, "_installed", lambda: [tmp_path])
    assert stanza_or_fallback(tmp_path / "kept") == "transformer"
    assert stanza_or_fallback(tmp_path / "another") == "stanza"


def test_the_vectors_that_a_model_reads_are_needed_too():
    uses = [{"model": "pretrain", "package": "wiki"}]
    english = {"tokenize": {"a": {}}, "mwt": {"a": {}}, "ner": {"b": {"dependencies": uses}}}
    default = {"tokenize": "a", "mwt": "a", "pos": "c", "ner": "b"}
    needed = stanza_model._needed({"en": english | {"packages": {"default": default}}})
    assert needed == ["tokenize/a.pt", "mwt/a.pt", "ner/b.pt", "pretrain/wiki.pt"]
