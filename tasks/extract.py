"""Extract: the names in the documents. The tagger's work is shared out in shards, and kept for the next run."""

import json
import uuid
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import luigi

from pipeline.extract.choice import FALLBACK_NOTE, model_name, stanza_or_fallback
from tasks.cache import Artifact, read_json, unfinished
from tasks.digests import code_digest, value_digest
from tasks.ingest import Ingest
from tasks.stage import Shard, Stage, Summary

if TYPE_CHECKING:
    from tqdm import tqdm

    from pipeline.extract.extraction import Search

SHARD_SIZE = 1000  # texts: a few seconds of work, which is the most that a killed run loses


class ExtractShard(Shard):
    """Tags the texts that Extract left under the digest `texts`, and writes `answers.json`."""

    tagger = luigi.Parameter()
    texts = luigi.Parameter()
    round_number = luigi.IntParameter(significant=False)
    round_size = luigi.IntParameter(significant=False, description="The texts in all shards of the round.")

    @property
    def question_file(self) -> Path:
        return unfinished(self.settings.cache) / f"texts-{self.texts}.json"

    def parameters(self) -> dict[str, Any]:
        return {"model": model_name(self.tagger), "texts": self.texts}

    def build(self, folder: Path) -> Summary:
        from pipeline.extract.taggers import answer, load_tagger

        texts = read_json(self.question_file)
        tagger = load_tagger(self.tagger, threads=self.settings.workers)
        bar = _round_bar(self.round_number, self.round_size)
        _save(answer(tagger, texts), folder / "answers.json")
        bar.update(len(texts))
        return {"texts": len(texts)}


class Extract(Stage):
    """Writes `mentions.jsonl`, and the tagger's answers, which spare a later run the texts that it shares."""

    def requires(self) -> Ingest:
        return self.task(Ingest)

    @cached_property
    def tagger(self) -> str:
        settings = self.settings
        if settings.tagger == "stanza" and settings.tagger_may_fall_back:
            return stanza_or_fallback(settings.cache / "tagger-fallback.txt")
        return settings.tagger

    def check(self) -> None:
        if self.tagger != self.settings.tagger:
            self.note(FALLBACK_NOTE)

    def parameters(self) -> dict[str, Any]:
        return {
            "tagger": self.tagger,
            "wanted": self.settings.tagger,
            "model": model_name(self.tagger),
            "type": self.settings.entity_type,
        }

    def shard_rounds(self) -> Iterator[Sequence[Shard]]:
        # Luigi starts over after each round. The search goes on from where it stood.
        yield from list(self._asked)
        for shards in self._rounds:
            self._asked.append(shards)
            yield shards

    def build(self, folder: Path) -> Summary:
        from pipeline.extract.extraction import mentions
        from pipeline.mention_files import save_mentions

        save_mentions(mentions(self._search), folder / "mentions.jsonl")
        _save(dict(sorted(self._answers.items())), folder / self._answers_name)
        model = model_name(self.tagger)
        return {"tagger": self.tagger, "model": model, "texts tagged": len(self._answers), **self._search.counts}

    @cached_property
    def _search(self) -> "Search":
        from pipeline.extract.extraction import start_search

        documents = self.requires().documents
        return start_search(documents, self._answers, tagger=self.tagger, entity_type=self.settings.entity_type)

    @cached_property
    def _rounds(self) -> Iterator[list[ExtractShard]]:
        earlier = self._earlier_answers()
        for number, texts in enumerate(self._search.rounds(), 1):
            self._answers.update((text, earlier[text]) for text in texts if text in earlier)
            # Texts of one length make the fullest batches.
            new = sorted({text for text in texts if text not in self._answers}, key=lambda text: (len(text), text))
            shards = [
                self._shard(new[first : first + SHARD_SIZE], number, len(new))
                for first in range(0, len(new), SHARD_SIZE)
            ]
            yield shards
            _round_bar(number, len(new)).close()
            for shard in shards:
                self._answers.update(read_json(shard.folder / "answers.json"))

    @cached_property
    def _asked(self) -> list[list[ExtractShard]]:
        return []

    @cached_property
    def _answers(self) -> dict[str, Any]:
        return {}

    @cached_property
    def _answers_name(self) -> str:
        return f"answers-{value_digest([model_name(self.tagger), code_digest('pipeline.extract.taggers')])}.json"

    def _earlier_answers(self) -> dict[str, Any]:
        """Those of the newest whole result from the same model. A rerun by request tags everything again."""
        cache = self.settings.cache
        files = [] if self.rerun else list(self.folder.parent.glob(f"*/{self._answers_name}"))
        whole = [file for file in files if Artifact(cache, f"{self.name}/{file.parent.name}").exists()]
        return (read_json(max(whole, key=lambda file: file.stat().st_mtime_ns)) or {}) if whole else {}

    def _shard(self, texts: list[str], number: int, size: int) -> ExtractShard:
        shard = self.task(
            ExtractShard, tagger=self.tagger, texts=value_digest(texts), round_number=number, round_size=size
        )
        partial = shard.question_file.with_name(uuid.uuid4().hex)
        _save(texts, partial)
        partial.replace(shard.question_file)
        return shard


def _save(value: object, path: Path) -> None:
    path.write_text(json.dumps(value), encoding="utf-8")


@lru_cache(maxsize=1)
def _round_bar(number: int, total: int) -> "tqdm":
    """One bar for all the shards of a round that this process runs."""
    from pipeline.progress import progress

    return progress(total=total, unit="texts", description=f"Extract, round {number}")
