import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from corpora import download
from corpora.download import Download, fetch, git_blob_sha1
from corpora.errors import InputError

BODY = b'"","documents","docname","rating","day","blog"\n"1","Nadia Ferreiro won.","a1","Liberal",60,"at"\n'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        fault = self.path.split("/")[1]
        if fault == "silent":
            self.server.done.wait(5)
            return
        self.send_response(404 if fault == "missing" else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write({"cut": BODY[:20], "changed": BODY.replace(b"won", b"ran")}.get(fault, BODY))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def offer(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.done = threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield lambda fault: Download(f"http://127.0.0.1:{server.server_port}/{fault}/posts.csv", git_blob_sha1(BODY))
        server.done.set()
        server.shutdown()


def test_the_checksum_is_gits():
    assert git_blob_sha1(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_a_whole_download_is_kept(offer, tmp_path):
    path = fetch(offer("none"), tmp_path / "blogs")
    assert path.read_bytes() == BODY
    assert list(path.parent.iterdir()) == [tmp_path / "blogs" / "posts.csv"]


@pytest.mark.parametrize(
    ("fault", "cause"), [("missing", "404"), ("cut", "broke off"), ("changed", "checksum"), ("silent", "failed")]
)
def test_a_broken_download_leaves_nothing_and_says_where_the_file_goes(offer, tmp_path, monkeypatch, fault, cause):
    monkeypatch.setattr(download, "_SILENCE_SECONDS", 0.2 if fault == "silent" else 10)
    with pytest.raises(InputError, match=cause) as raised:
        fetch(offer(fault), tmp_path)
    assert str(tmp_path / "posts.csv") in str(raised.value)
    assert "make pipeline" in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_an_oversized_download_is_stopped(offer, tmp_path, monkeypatch):
    monkeypatch.setattr(download, "_MOST_BYTES", 10)
    with pytest.raises(InputError, match="does not end"):
        fetch(offer("none"), tmp_path)


def test_a_folder_that_cannot_be_made_is_named(offer, write):
    with pytest.raises(InputError, match="save it as"):
        fetch(offer("none"), write("file", "") / "blogs")
