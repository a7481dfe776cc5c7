"""Track: each document's names, descriptions and pronouns, in chains."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import luigi

from corpora.document import load_documents
from entitydb.errors import EntityDBError
from pipeline.models.spacy_model import best_installed
from pipeline.progress import progress
from pipeline.track.options import DECODERS, PARSER, SHIPPED_WEIGHTS, weights_file
from pipeline.track.tracked import DOCUMENTS, FILES, Tracked, load_tracked, save_tracked
from tasks.digests import file_digest
from tasks.ingest import Ingest
from tasks.output_folder import TRACK_RECORD
from tasks.settings import Settings
from tasks.stage import Shard, Stage, Summary

_SHARD_BYTES = 500_000  # on average: about a minute's work, which is all that an interruption loses
_LEVELS = {"NAM": "names", "NOM": "descriptions", "PRO": "pronouns"}


def _parameters(settings: Settings) -> dict[str, Any]:
    return {
        "given mentions": settings.given_mentions,
        "decoder": settings.decoder or DECODERS[0],
        "weights": file_digest(weights_file(settings.weights or SHIPPED_WEIGHTS)),
    }


class TrackShard(Shard):
    """Tracks the documents in some bytes of Ingest's file."""

    start = luigi.IntParameter()
    size = luigi.IntParameter()
    digest = luigi.Parameter()
    place = luigi.Parameter(significant=False, description="Which part of the whole this is, for the progress bar.")

    def parameters(self) -> dict[str, Any]:
        return _parameters(self.settings) | {"documents": self.digest}

    def build(self, folder: Path) -> Summary:
        import torch

        from pipeline.track.tracker import track

        torch.set_num_threads(1)  # the cores are the transformer's, and sums must not depend on their number
        settings, path = self.settings, folder / DOCUMENTS
        with (self.task(Ingest).folder / "documents.jsonl").open("rb") as file:
            file.seek(self.start)
            path.write_bytes(file.read(self.size))
        documents = progress(list(load_documents(path)), unit="documents", description=f"Tracking, part {self.place}")
        tracked = track(
            documents,
            given_mentions=settings.given_mentions,
            weights=settings.weights or SHIPPED_WEIGHTS,
            decoder=settings.decoder or DECODERS[0],
            threads=settings.workers,
        )
        save_tracked(tracked, folder)
        return {}


class Track(Stage):
    delivers = (DOCUMENTS,)
    record = TRACK_RECORD

    def documents(self) -> Iterator[Tracked]:
        return load_tracked(self.folder)

    def requires(self) -> Ingest:
        return self.task(Ingest)

    def parameters(self) -> dict[str, Any]:
        return _parameters(self.settings)

    def check(self) -> None:
        best_installed([PARSER])
        if self.settings.decoder not in (None, *DECODERS):
            raise EntityDBError(f"There is no decoder {self.settings.decoder}. Choose {' or '.join(DECODERS)}.")

    def shard_rounds(self) -> Iterator[Sequence[Shard]]:
        if self.settings.given_mentions and all(document.mentions is None for document in self.requires().documents()):
            raise EntityDBError(
                f"No document in {self.settings.input} has `mentions`. Give labelled documents, or leave out "
                "--given-mentions."
            )
        yield self._shards

    def build(self, folder: Path) -> Summary:
        for name in FILES:
            with (folder / name).open("wb") as file:
                file.writelines((shard.folder / name).read_bytes() for shard in self._shards)
        counts: Counter[str] = Counter()
        for document in load_documents(folder / DOCUMENTS):
            spans = document.mentions or ()
            counts.update(documents=1, chains=len({span.entity for span in spans}))
            counts.update(_LEVELS.get(str(span.level), "mentions of no level") for span in spans)
        return dict(counts)

    @cached_property
    def _shards(self) -> list[TrackShard]:
        parts = list(_parts(self.requires().folder / "documents.jsonl"))
        return [
            self.task(TrackShard, start=start, size=size, digest=digest, place=f"{number} of {len(parts)}")
            for number, (start, size, digest) in enumerate(parts, start=1)
        ]


def _parts(path: Path) -> Iterator[tuple[int, int, str]]:
    """Runs of lines. A line's own content says whether it ends a run, so an added document changes only its run."""
    start, size, digest = 0, 0, hashlib.sha256()
    with path.open("rb") as file:
        for line in file:
            size += len(line)
            digest.update(line)
            if zlib.crc32(line) % _SHARD_BYTES < len(line):
                yield start, size, digest.hexdigest()
                start, size, digest = start + size, 0, hashlib.sha256()
    if size:
        yield start, size, digest.hexdigest()
