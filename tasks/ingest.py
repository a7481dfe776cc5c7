"""Ingest: the user's files, as documents or as a list of mentions."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from corpora.document import Document, load_documents
from corpora.readers import input_files, read_documents, read_mentions
from entitydb.errors import EntityDBError
from pipeline.ingest import ingest_documents, ingest_mentions
from tasks.digests import file_digest
from tasks.output_folder import results_under
from tasks.stage import Stage, Summary


class Ingest(Stage):
    """Writes `documents.jsonl`. For a list of mentions that is empty, and `mentions.jsonl` holds the list."""

    @cached_property
    def files(self) -> dict[Path, str]:
        """Each input file's digest."""
        return self._read_digests()

    def documents(self) -> Iterator[Document]:
        """No mention of theirs has an `entity`, so that no later stage can see the answer."""
        return load_documents(self.folder / "documents.jsonl")

    def parameters(self) -> dict[str, Any]:
        settings = self.settings
        root = settings.input if settings.input.is_dir() else settings.input.parent
        return {
            "files": [(path.relative_to(root).as_posix(), digest) for path, digest in self.files.items()],
            "reading": settings.reading,
            "mentions": settings.input_is_mentions,
        }

    def build(self, folder: Path) -> Summary:
        settings = self.settings
        if settings.input_is_mentions:
            summary = ingest_mentions(read_mentions(settings.input, options=settings.reading), folder)
        else:
            documents = read_documents(settings.input, options=settings.reading, note=self.note, exclude=self._excluded)
            summary = ingest_documents(documents, folder)
        if self._read_digests() != self.files:
            raise EntityDBError(f"{settings.input} changed while it was being read. Run again once it is saved.")
        return summary

    def _read_digests(self) -> dict[Path, str]:
        return {path: file_digest(path) for path in input_files(self.settings.input, exclude=self._excluded)}

    @cached_property
    def _excluded(self) -> list[Path]:
        """A folder of input may also hold prototypes, corrections and our own results."""
        return [*self.settings.side_files, *results_under(self.settings.input)]
