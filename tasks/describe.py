"""Describe: what the texts say around each name, found once, so that a correction need only add it up again."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import msgspec

from entitydb.database.people import Evidence
from pipeline.ingest import MENTIONS, load_mentions
from tasks.cached_task import Summary
from tasks.ingest import Ingest
from tasks.prune import Prune
from tasks.stage import Stage

EVIDENCE = "evidence.jsonl"
_BLOCK = 4096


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

        mentions = load_mentions(self.task(Prune).folder / MENTIONS) if self.settings.entity_type == "PER" else ()
        texts = ((each.id, each.text) for each in self.task(Ingest).documents())
        evidence, kinds = describe(mentions, texts, mapper=self.cached_map), Counter[str]()
        with (folder / EVIDENCE).open("wb") as file:
            while block := list(islice(evidence, _BLOCK)):
                kinds.update(each.kind for each in block)
                file.write(msgspec.json.encode(block) + b"\n")
        return {"roles": kinds["role"], "quotations": kinds["quotation"]}

    def evidence(self) -> Iterator[Evidence]:
        with (self.folder / EVIDENCE).open("rb") as file:
            yield from chain.from_iterable(map(msgspec.json.Decoder(list[Evidence]).decode, file))
