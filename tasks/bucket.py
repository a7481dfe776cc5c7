"""Bucket: each mention's epoch."""

from functools import partial
from pathlib import Path
from typing import Any

from entitydb.mention import Mention
from pipeline.epochs import bucket
from pipeline.ingest import MENTIONS, load_mentions, save_mentions
from tasks.cached_task import Summary
from tasks.prune import Prune
from tasks.stage import Stage


class Bucket(Stage):
    """Writes `mentions.jsonl`, as the sampler reads it."""

    code = ("pipeline/epochs.py", "entitydb/database/periods.py")

    def requires(self) -> Prune:
        return self.task(Prune)

    def parameters(self) -> dict[str, Any]:
        return {"epochs": self.settings.epochs}

    def build(self, folder: Path) -> Summary:
        mentions, summary = bucket(partial(load_mentions, self.requires().folder / MENTIONS), **self.parameters())
        save_mentions(mentions, folder / MENTIONS)
        return summary

    def mentions(self) -> list[Mention]:
        return list(load_mentions(self.folder / MENTIONS))
