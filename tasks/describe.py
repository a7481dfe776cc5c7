"""Describe: what the texts say around each name, found once, so that a correction need only add it up again."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from entitydb.database.people import Evidence
from pipeline.ingest import MENTIONS, load_mentions
from tasks.cache import read_json, write_json
from tasks.cached_task import Summary
from tasks.ingest import Ingest
from tasks.prune import Prune
from tasks.stage import Stage

EVIDENCE = "evidence.json"


class Describe(Stage):
    code = (
        *("pipeline/describe", "entitydb/database/people.py"),
        *("pipeline/track/lexicon.py", "pipeline/track/options.py", "pipeline/track/weights/wordnet.tsv"),
    )

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), self.task(Prune)]

    def parameters(self) -> dict[str, Any]:
        return {"type": self.settings.entity_type}

    def build(self, folder: Path) -> Summary:
        from pipeline.describe.evidence import describe

        mentions = list(load_mentions(self.task(Prune).folder / MENTIONS)) if self.settings.entity_type == "PER" else []
        evidence = list(describe(mentions, ((each.id, each.text) for each in self.task(Ingest).documents())))
        write_json(evidence, folder / EVIDENCE, indent=None)
        kinds = Counter(each.kind for each in evidence)
        return {"roles": kinds["role"], "quotations": kinds["quotation"]}

    def evidence(self) -> Iterator[Evidence]:
        return map(Evidence._make, read_json(self.folder / EVIDENCE))
