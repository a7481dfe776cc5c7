"""Track: each document's names, descriptions and pronouns, in chains."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import luigi

from corpora.document import Document, load_documents
from corpora.errors import some
from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from pipeline import ingest
from pipeline.extract.choice import model_name
from pipeline.models.bert_model import ENCODER
from pipeline.models.spacy_model import require_model
from pipeline.progress import progress
from pipeline.track.options import DECODERS, PARSER, SHIPPED_WEIGHTS, weights_file
from pipeline.track.tracked import DOCUMENTS, FILES, save_tracked
from tasks.cached_task import CachedTask, Summary
from tasks.extract import ExtractShard
from tasks.ingest import Ingest
from tasks.output_folder import TRACK_RECORD
from tasks.settings import Settings
from tasks.stage import Stage

_SHARD_BYTES = 500_000  # on average: about a minute's work, which is all that an interruption loses
_LEVELS = {"NAM": "names", "NOM": "descriptions", "PRO": "pronouns"}


class TrackShard(CachedTask):
    """Tracks the documents in some bytes of Ingest's file, which lies at `path` in the cache."""

    path = luigi.Parameter(significant=False)
    start = luigi.IntParameter()
    size = luigi.IntParameter()
    digest = luigi.Parameter()
    place = luigi.Parameter(significant=False, description="Which part of the whole this is, for the progress bar.")

    code = (*ExtractShard.code, "pipeline/extract/choice.py", "pipeline/track")
    libraries = (*ExtractShard.libraries, PARSER, "numba", "scipy", "spacy", "thinc")

    def parameters(self) -> dict[str, Any]:
        return _parameters(self.settings) | {"documents": self.digest}

    def sources(self) -> dict[Path, str]:
        return {weights_file(self.settings.weights): "weights"} if self.settings.weights else {}

    def build(self, folder: Path) -> Summary:
        from pipeline.track.tracker import track

        settings, path = self.settings, folder / DOCUMENTS
        with (settings.cache / self.path).open("rb") as file:
            file.seek(self.start)
            path.write_bytes(file.read(self.size))
        documents = list(filter(_is_english, load_documents(path)))
        tracked = track(
            progress(documents, unit="documents", description=f"Tracking, part {self.place}"),
            given_mentions=settings.given_mentions,
            weights=settings.weights or SHIPPED_WEIGHTS,
            decoder=settings.decoder or DECODERS[0],
            threads=settings.workers,
        )
        save_tracked(tracked, folder)
        return {}


class Track(Stage):
    code, libraries = TrackShard.code, TrackShard.libraries
    delivers = (DOCUMENTS,)
    record_name = TRACK_RECORD

    def requires(self) -> Ingest:
        return self.task(Ingest)

    def parameters(self) -> dict[str, Any]:
        return _parameters(self.settings)

    def check(self) -> None:
        require_model(PARSER)
        if self.settings.decoder not in (None, *DECODERS):
            raise EntityDBError(f"There is no decoder {self.settings.decoder}. Choose {' or '.join(DECODERS)}.")

    def shard_rounds(self) -> Iterator[Sequence[CachedTask]]:
        documents, path = self.requires().documents, self.settings.input
        if self.settings.given_mentions and all(document.mentions is None for document in documents()):
            raise EntityDBError(
                f"No document in {path} has `mentions`. Give labelled documents, or leave out --given-mentions."
            )
        if not any(map(_is_english, documents())):
            raise EntityDBError(f"Tracking reads only English, and {path} has none. If it has, give --language en.")
        if others := [document.id for document in documents() if not _is_english(document)]:
            self.note(f"Not tracked, as not in English: {some(others, most=3)}.")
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
        path = self.requires().folder / ingest.DOCUMENTS
        parts, inside = list(_parts(path)), path.relative_to(self.settings.cache).as_posix()
        return [
            self.shard(TrackShard, path=inside, start=start, size=size, digest=digest, place=f"{at} of {len(parts)}")
            for at, (start, size, digest) in enumerate(parts, start=1)
        ]


def _parameters(settings: Settings) -> dict[str, Any]:
    return {
        "given mentions": settings.given_mentions,
        "decoder": settings.decoder or DECODERS[0],
        "weights": file_digest(weights_file(settings.weights or SHIPPED_WEIGHTS)),
        "encoders": [model_name(name) for name in (ENCODER, "multilingual", "transformer")],
    }


def _is_english(document: Document) -> bool:
    return document.language in ("en", None)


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
