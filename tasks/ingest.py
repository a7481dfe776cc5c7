"""Ingest: the user's files, as documents or as a list of mentions."""

import shutil
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from corpora.document import Document, load_documents
from corpora.readers import input_files, read_documents, read_gold, read_mentions
from corpora.readers.lists import GoldList
from entitydb.digests import value_digest
from pipeline.ingest import DOCUMENTS, ingest_documents, ingest_mentions
from tasks.cached_task import Summary
from tasks.output_folder import results_under
from tasks.stage import Stage

_MOST_HELD = 2**25  # bytes


class Ingest(Stage):
    """Writes `documents.jsonl`. For a list of mentions that is empty, and `mentions.jsonl` holds the list."""

    code = ("corpora/*.py", "corpora/readers")
    libraries = (
        *("beautifulsoup4", "dateparser", "lxml", "markdown-it-py", "numpy", "py3langid", "pyarrow"),
        *("pypdfium2", "python-calamine", "pyyaml", "striprtf", "trafilatura"),
    )

    def documents(self) -> Iterator[Document]:
        """No mention of theirs has an `entity`, so that no later stage can see the answer."""
        return iter(self._held or load_documents(self.folder / DOCUMENTS))

    @cached_property
    def _held(self) -> list[Document]:
        """A run reads the documents some ten times, so a small corpus stays in memory."""
        path = self.folder / DOCUMENTS
        return list(load_documents(path)) if path.stat().st_size < _MOST_HELD else []

    def sources(self) -> dict[Path, str]:
        return dict.fromkeys(input_files(self.settings.input, exclude=self._excluded), "input")

    def parameters(self) -> dict[str, Any]:
        settings = self.settings
        root = settings.input if settings.input.is_dir() else settings.input.parent
        return {
            "files": [path.relative_to(root).as_posix() for path in self.read],
            "labelled": [path.name for path in self._labelled],
            "reading": settings.reading,
            "mentions": settings.input_is_mentions,
        }

    @cached_property
    def code_key(self) -> str:
        return value_digest([super().code_key, bool(shutil.which("tesseract"))])

    def build(self, folder: Path) -> Summary:
        if self.settings.input_is_mentions:
            return ingest_mentions(read_mentions(self.settings.input, options=self.settings.reading), folder)
        return ingest_documents(self._read_documents(), folder)

    def _read_documents(self) -> Iterator[Document]:
        """Labelled documents that lie in the input folder are input too, unless they are copies of others there."""
        read = partial(read_documents, options=self.settings.reading, note=self.note, cached_map=self.cached_map)
        ids = set()
        if len(self._labelled) < len(self.read) or not self._labelled:
            for document in read(self.settings.input, exclude=[*self._excluded, *self._labelled]):
                ids.add(document.id)
                yield document
        for path in self._labelled:
            yield from (document for document in read(path) if document.id not in ids)

    @cached_property
    def _labelled(self) -> list[Path]:
        folder = self.settings.input.resolve()
        inside = [path for path in self.settings.gold if folder in path.resolve().parents and path.is_file()]
        return [path for path in inside if not isinstance(read_gold(path), GoldList)]

    @property
    def _excluded(self) -> list[Path]:
        """A folder of input may also hold prototypes, corrections and our own results."""
        side_files = [path for path in self.settings.side_files if path not in self._labelled]
        return [*side_files, *results_under(self.settings.input, out=self.settings.out)]
