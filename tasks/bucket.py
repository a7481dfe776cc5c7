"""Bucket: each mention's epoch."""

from functools import partial
from pathlib import Path
from typing import Any

from entitydb.mention import Mention
from pipeline.epochs import epochs_of
from pipeline.ingest import MENTIONS, copy_mentions, load_column, load_mentions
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
        column = partial(load_column, pruned := self.requires().folder / MENTIONS)
        epoch_of, summary = epochs_of(zip(column("date"), column("doc_id"), strict=True), **self.parameters())
        copy_mentions(pruned, folder / MENTIONS, epoch=map(epoch_of.get, column("date")))
        return summary

    def mentions(self) -> list[Mention]:
        return list(load_mentions(self.folder / MENTIONS))
