"""Fetching a corpus file, which is kept only if it is the very file that was published."""

import hashlib
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from corpora.errors import InputError

_SILENCE_SECONDS = 15
_TOTAL_SECONDS = 900
_MOST_BYTES = 200_000_000


class Download(NamedTuple):
    url: str
    git_blob_sha1: str

    @property
    def file_name(self) -> str:
        return self.url.rpartition("/")[2]


def fetch(download: Download, folder: Path) -> Path:
    target = folder / download.file_name
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # The scratch folder is hidden, so that what a killed run leaves behind is never read as the corpus.
        with tempfile.TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
            content = _content(download.url)
            if git_blob_sha1(content) != download.git_blob_sha1:
                raise OSError("what arrived does not have the published checksum")
            partial = Path(scratch) / target.name
            partial.write_bytes(content)
            partial.replace(target)
    except OSError as error:
        raise InputError(
            f"Could not download {download.url} ({_cause(error)}). Fetch it another way and save it as {target}. "
            "`make pipeline` runs the bundled sample corpus and needs no download."
        ) from error
    return target


def git_blob_sha1(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0" % len(content) + content, usedforsecurity=False).hexdigest()


def _content(url: str) -> bytes:
    import requests

    deadline = time.monotonic() + _TOTAL_SECONDS
    content = bytearray()
    with requests.get(url, stream=True, timeout=_SILENCE_SECONDS) as response:
        if not response.ok:
            raise OSError(f"the server answered {response.status_code}")
        for block in response.iter_content(2**16):
            content += block
            if len(content) > _MOST_BYTES or time.monotonic() > deadline:
                raise OSError("the transfer does not end")
    return bytes(content)


def _cause(error: OSError) -> str:
    from requests import RequestException

    return "the connection failed or broke off" if isinstance(error, RequestException) else error.strerror or str(error)
