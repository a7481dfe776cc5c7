"""Extract: the names in the documents. The tagger's work is shared out in shards, and kept for the next run."""

import uuid
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import luigi

from entitydb.digests import code_digest, library_versions, value_digest
from pipeline.extract.choice import FALLBACK_NOTE, model_name, stanza_or_fallback
from pipeline.headers import Searched
from pipeline.ingest import MENTIONS, save_mentions
from pipeline.progress import progress
from tasks.cache import newest_file, read_json, unfinished, write_json
from tasks.cached_task import CachedTask, Summary, is_shared
from tasks.ingest import Ingest
from tasks.stage import Stage

if TYPE_CHECKING:
    from pipeline.extract.extraction import Search
    from pipeline.extract.questions import Question

SHARD_SIZE = 1000  # texts: a few seconds of work, which is the most that a killed run loses


class ExtractShard(CachedTask):
    """Tags the texts that Extract left under the digest `texts`, and writes each one's tags to `answers.json`."""

    tagger = luigi.Parameter()
    language = luigi.Parameter()
    texts = luigi.Parameter()

    code = ("pipeline/extract/taggers", "pipeline/models")
    libraries = ("ml-dtypes", "numpy", "onnx", "onnxruntime", "safetensors", "sentencepiece", "tokenizers")

    @property
    def question_file(self) -> Path:
        return unfinished(self.settings.cache) / f"texts-{self.texts}.json"

    def parameters(self) -> dict[str, Any]:
        return {"model": model_name(self.tagger), "language": self.language, "texts": self.texts}

    def build(self, folder: Path) -> Summary:
        from pipeline.extract.taggers import answer, load_tagger

        tagger = load_tagger(self.tagger, threads=self.settings.workers, language=self.language)
        write_json(answer(tagger, read_json(self.question_file)), folder / "answers.json", indent=None)
        return {}


class Extract(Stage):
    """Writes `mentions.jsonl`, and the tagger's answers, which spare a later run the texts that it shares."""

    code = (*ExtractShard.code, "pipeline/extract", "pipeline/headers.py")
    libraries = ExtractShard.libraries

    def requires(self) -> Ingest:
        return self.task(Ingest)

    @cached_property
    def tagger(self) -> str:
        settings = self.settings
        if settings.tagger == "stanza" and settings.tagger_may_fall_back:
            return stanza_or_fallback(settings.cache / "tagger-fallback.txt")
        return settings.tagger

    def parameters(self) -> dict[str, Any]:
        fell_back = self.tagger != self.settings.tagger
        return {"model": model_name(self.tagger), "fell back": fell_back, "type": self.settings.entity_type}

    def check(self) -> None:
        if self.tagger != self.settings.tagger:
            self.note(FALLBACK_NOTE)

    def describe(self) -> dict[str, Any]:
        return {"tagger": self.settings.portable_tagger(self.tagger)}

    def shard_rounds(self) -> Iterator[Sequence[CachedTask]]:
        # Luigi starts over after each round. The search goes on from where it stood.
        yield from list(self._asked)
        for shards in self._rounds:
            self._asked.append(shards)
            yield shards

    def build(self, folder: Path) -> Summary:
        from pipeline.extract.extraction import mentions
        from pipeline.extract.taggers import load_tagger

        save_mentions(self._searched.in_documents(mentions(self._search)), folder / MENTIONS)
        write_json(sorted(self._answers.items()), folder / self._answers_name, indent=None)
        load_tagger.cache_clear()
        for line in self._search.notes:
            self.note(line)
        tagger = {"tagger": Path(self.tagger).name, "model": self.settings.without_paths(model_name(self.tagger))}
        return tagger | {"texts tagged": len(self._answers), **self._search.counts}

    @cached_property
    def _searched(self) -> Searched:
        return Searched(self.requires().documents, participants=self.settings.entity_type == "PER")

    @cached_property
    def _search(self) -> "Search":
        from pipeline.extract.extraction import start_search

        return start_search(
            self._searched.documents,
            self._answers,
            tagger=self.tagger,
            entity_type=self.settings.entity_type,
            map_documents=self.cached_map,
        )

    @cached_property
    def _rounds(self) -> Iterator[list[ExtractShard]]:
        earlier = self._earlier_answers()
        for number, questions in enumerate(self._search.rounds(), 1):
            self._answers.update((question, earlier[question]) for question in questions if question in earlier)
            shards = list(self._shards({question for question in questions if question not in self._answers}))
            # A central scheduler gets the whole round at once, to share it out.
            parts = [shards] if is_shared() else [[shard] for shard in shards]
            yield from progress(parts, unit="shards", description=f"Extract, round {number}")
            for shard in shards:
                answers = read_json(shard.folder / "answers.json")
                self._answers.update(((shard.language, text), tags) for text, tags in answers.items())

    @cached_property
    def _asked(self) -> list[list[ExtractShard]]:
        return []

    @cached_property
    def _answers(self) -> "dict[Question, Any]":
        return {}

    @cached_property
    def _answers_name(self) -> str:
        made_by = model_name(self.tagger), code_digest(*ExtractShard.code), library_versions(*ExtractShard.libraries)
        return f"answers-{value_digest(made_by)}.json"

    def _earlier_answers(self) -> "dict[Question, Any]":
        """Those of the newest whole result from the same model. A rerun by request tags everything again."""
        file = None if self.rerun else newest_file(self.settings.cache, self.name, self._answers_name)
        answers = read_json(file) if file else ()
        return {(language, text): tags for (language, text), tags in answers}

    def _shards(self, questions: "set[Question]") -> Iterator[ExtractShard]:
        for language, group in groupby(sorted(questions), key=lambda question: question[0]):
            texts = sorted((text for _, text in group), key=len)  # texts of one length make the fullest batches
            for part in (texts[first : first + SHARD_SIZE] for first in range(0, len(texts), SHARD_SIZE)):
                shard = self.shard(ExtractShard, tagger=self.tagger, language=language, texts=value_digest(part))
                write_json(part, draft := shard.question_file.with_name(uuid.uuid4().hex), indent=None)
                draft.replace(shard.question_file)
                yield shard
