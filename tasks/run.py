"""What happens once in a run: claiming the output folder at the start, and filling it at the end."""

import math
import os
import shutil
import time
from contextlib import nullcontext
from typing import TYPE_CHECKING, Any

import luigi

from pipeline.terminal import printable
from tasks.cache import Artifact, clear_unfinished, folder_lock, trim, unfinished
from tasks.closing import closing_lines, delivery_lines
from tasks.digests import file_digest
from tasks.output_folder import OutputFolder, Record

if TYPE_CHECKING:
    from tasks.stage import Stage

LAUNCHED = time.time()
SPARE_ARTIFACTS = 2
"""How many results of each stage outlive their run, so that going back to a recent setting is free."""


class Run:
    """The stages up to `last`. Workers under a central scheduler share the folder, and any other run has it alone."""

    def __init__(self, last: "Stage") -> None:
        self.last = last
        self.settings = settings = last.settings
        self.folder = OutputFolder(settings.out, last.record)
        self.is_shared = not luigi.interface.core().local_scheduler
        if last.delivers:
            self.folder.check_room(last.delivers, inputs=[settings.input, *settings.side_files])
        self.inputs = self._list_inputs()
        if not self.is_shared:
            self._lock = folder_lock(settings.cache, wait=False)
            for scratch in unfinished(settings.cache).glob("*/"):
                shutil.rmtree(scratch)
        if last.rerun:
            for name in [*last.output().manifest.get("shards", ()), last.output().name]:
                Artifact(settings.cache, name).remove()

    def is_delivered(self) -> bool:
        if not self.last.delivers:
            return True
        record = self.folder.record
        made_from = record.get("stages", {}).get(self.last.name, {}).get("artifact")
        return made_from == self.last.output().name and record["inputs"] == self.inputs and self.folder.is_whole()

    def finish(self) -> None:
        stages = self.last.output().manifest["stages"]
        remarks: list[str] = []
        with folder_lock(self.settings.cache, wait=True) if self.is_shared else nullcontext():
            if not self.is_delivered():
                earlier = self.folder.record
                set_aside = self.folder.deliver(self.last.deliveries(), self._record(stages))
                remarks = list(delivery_lines(earlier, self.folder.record, set_aside=set_aside))
                clear_unfinished(self.settings.cache, before=LAUNCHED if self.is_shared else math.inf)
            in_use = self.folder.artifacts() | {stage["artifact"] for stage in stages.values()}
            trim(self.settings.cache, in_use=in_use, spare=SPARE_ARTIFACTS)
        lines = closing_lines(self.last, stages, since=LAUNCHED, remarks=remarks)
        print("\n".join(map(printable, lines)), flush=True)

    def _list_inputs(self) -> list[dict[str, str]]:
        from tasks.ingest import Ingest  # which is built on Stage, and so on this module

        files = [("input", path, digest) for path, digest in self.last.task(Ingest).files.items()]
        files += [(role, path, file_digest(path)) for path, role in self.settings.side_files.items()]
        return [{"role": role, "path": os.path.normpath(path), "sha256": digest} for role, path, digest in files]

    def _record(self, stages: dict[str, Any]) -> Record:
        return {
            "inputs": self.inputs,
            "settings": self.settings.as_json(),
            **self.last.describe(),
            "notes": [*self.settings.notes, *(note for stage in stages.values() for note in stage["notes"])],
            "stages": {
                name: {key: stage[key] for key in ("seconds", "summary", "artifact")} for name, stage in stages.items()
            },
        }
