"""Prune: which names shape the table, and which stand in repeated text."""

from itertools import repeat
from pathlib import Path
from typing import Any

from pipeline.ingest import MENTIONS, copy_mentions, load_column, load_mentions
from pipeline.prune import MAX_TOKENS, MIN_COUNT, pruned_names
from tasks.cache import write_json
from tasks.cached_task import Summary
from tasks.extract import Extract
from tasks.ingest import Ingest
from tasks.stage import Stage

COPIES = "copies.json"


class Prune(Stage):
    """Writes `mentions.jsonl`, which holds every name with its flags, and the documents that are copies."""

    code = ("pipeline/prune.py", "pipeline/repeats.py", "entitydb/database")
    libraries = ("numpy",)

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), *([] if self.settings.input_is_mentions else [self.task(Extract)])]

    def parameters(self) -> dict[str, Any]:
        return self._limits() | {"count repeats": self.settings.count_repeats}

    def build(self, folder: Path) -> Summary:
        found, flags, copies = self.requires()[-1].folder / MENTIONS, {}, {}
        if not self.settings.input_is_mentions:
            from pipeline.repeats import find_repeats

            documents = self.task(Ingest).documents()
            repeats = find_repeats(documents, load_mentions(found), count_all=self.settings.count_repeats)
            if note := repeats.note():
                self.note(note)
            flags, copies = {"repeated": repeats.repeated, "counted": repeats.counted}, repeats.copies
        names = zip(load_column(found, "text"), flags.get("repeated", repeat(False)), strict=bool(flags))
        reasons, counts = pruned_names(names, **self._limits())
        copy_mentions(found, folder / MENTIONS, pruned=map(reasons.get, load_column(found, "text")), **flags)
        write_json(copies, folder / COPIES, indent=None)
        return counts

    def _limits(self) -> dict[str, int]:
        settings = self.settings
        # The paper's models link no pruned name, and a user who lists mentions has already chosen them.
        keeps_all = settings.input_is_mentions and settings.model != "default"
        return {
            "min_count": settings.min_count or (1 if keeps_all else MIN_COUNT),
            "max_tokens": settings.max_tokens or MAX_TOKENS,
        }
