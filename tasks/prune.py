"""Prune: which names shape the table."""

from functools import partial
from pathlib import Path
from typing import Any

from pipeline.mention_files import load_mentions, save_mentions
from pipeline.prune import MAX_TOKENS, MIN_COUNT, prune
from tasks.extract import Extract
from tasks.ingest import Ingest
from tasks.stage import Stage, Summary


class Prune(Stage):
    """Writes `mentions.jsonl`, which holds the pruned names too, each with the reason."""

    def requires(self) -> Stage:
        return self.task(Ingest) if self.settings.input_is_mentions else self.task(Extract)

    def parameters(self) -> dict[str, Any]:
        settings = self.settings
        # The paper's models link no pruned name, and a user who lists mentions has already chosen them.
        keeps_all = settings.input_is_mentions and settings.model != "default"
        return {
            "min_count": settings.min_count or (1 if keeps_all else MIN_COUNT),
            "max_tokens": settings.max_tokens or MAX_TOKENS,
        }

    def build(self, folder: Path) -> Summary:
        found = partial(load_mentions, self.requires().folder / "mentions.jsonl")
        mentions, counts = prune(found, **self.parameters())
        save_mentions(mentions, folder / "mentions.jsonl")
        return counts
