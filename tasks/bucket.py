"""Bucket: each mention's epoch."""

from functools import partial
from pathlib import Path
from typing import Any

from pipeline.epochs import bucket
from pipeline.mention_files import load_mentions, save_mentions
from tasks.prune import Prune
from tasks.stage import Stage, Summary


class Bucket(Stage):
    """Writes `mentions.jsonl`, as the sampler reads it."""

    def requires(self) -> Prune:
        return self.task(Prune)

    def parameters(self) -> dict[str, Any]:
        return {"epochs": self.settings.epochs}

    def build(self, folder: Path) -> Summary:
        mentions, summary = bucket(
            partial(load_mentions, self.requires().folder / "mentions.jsonl"), **self.parameters()
        )
        save_mentions(mentions, folder / "mentions.jsonl")
        return summary
