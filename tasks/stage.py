"""A stage: a cached task with which a run may end. The last stage claims the output folder, and fills it."""

import ctypes
import gc
import math
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any

import luigi
from luigi.task import flatten

from pipeline.terminal import EXPECTED, printable
from tasks.cache import clear_unfinished, folder_lock, trim, unfinished
from tasks.cached_task import CachedTask, Task, is_shared
from tasks.closing import delivery_lines, result_lines, stage_lines
from tasks.output_folder import RUN_RECORD, OutputFolder, Record

SPARE_ARTIFACTS = 2
"""How many results of each stage outlive their run, so that going back to a recent setting is free."""

held_folders: dict[Path, object] = {}
"""The locks of this process, which let go when they are dropped. They lie apart from tasks, which Luigi may pickle."""


class Stage(CachedTask):
    """A subclass gives `requires`, `build`, and what its key covers."""

    is_last = luigi.BoolParameter(default=True, description="Internal: whether the run ends with this stage.")

    record_name = RUN_RECORD
    before: "Callable[[Stage], None] | None" = None
    """Called when this stage's turn has come."""

    @property
    def delivers(self) -> tuple[str, ...]:
        """The files that may go to the output folder, with the record, when a run ends with this stage."""
        return ()

    def check(self) -> None:
        """Refuse a bad file now, and not after an hour of earlier stages."""

    def describe(self) -> dict[str, Any]:
        """What this stage adds to the record of a run."""
        return {}

    def task(self, kind: type[Task], **parameters: Any) -> Task:
        return super().task(kind, **parameters | ({"is_last": False} if issubclass(kind, Stage) else {}))

    @cached_property
    def stages(self) -> list["Stage"]:
        """The stages up to this one, in order."""
        return [*dict.fromkeys(stage for required in flatten(self.requires()) for stage in required.stages), self]

    def history(self) -> dict[str, Any]:
        return {stage.name: stage.output().manifest["stages"][stage.name] for stage in self.stages[:-1]}

    @property
    def results(self) -> OutputFolder:
        return OutputFolder(self.settings.out, self.record_name)

    def record(self, stages: dict[str, Any]) -> Record:
        """The record of a run in which `stages` have finished."""
        settings = self.settings
        return {
            "name": settings.input.resolve().name,
            "inputs": self._inputs(),
            "settings": settings.as_json(),
            **{key: value for stage in self.stages for key, value in stage.describe().items()},
            "notes": [*settings.notes, *(note for stage in stages.values() for note in stage["notes"])],
            "stages": {
                name: {key: stage[key] for key in ("seconds", "summary", "artifact")} for name, stage in stages.items()
            },
        }

    def deps(self) -> list["Stage"]:
        """All earlier stages, since a run's record and results draw on each. A refused run fails without them."""
        return [] if self.is_last and self._refusal else self.stages[:-1]

    def complete(self) -> bool:
        return super().complete() and (not self.is_last or self._is_delivered())

    def make(self) -> Iterator[Sequence[CachedTask]]:
        if self.is_last and self._refusal:
            raise self._refusal
        if self.before:
            self.before(self)
        yield from super().make()
        if self.is_last:
            self.print_summary(self._finish())
        else:
            self._release_memory()

    def print_summary(self, remarks: Sequence[str] = ()) -> None:
        stages = self.output().manifest["stages"]
        lines = [
            *stage_lines(self.settings, stages, since=self.launched),
            *result_lines(self.results if self.delivers else self.folder, stages, remarks=remarks),
        ]
        print("\n".join(map(printable, lines)), flush=True)

    @cached_property
    def _refusal(self) -> BaseException | None:
        """Claims the folder and checks the stages. Luigi first asks in its main process, which outlives the others."""
        try:
            cache = self.settings.cache
            inputs = [path for stage in self.stages for path in stage.read]
            if self.delivers:
                self.results.check_room(self.delivers, inputs=inputs)
            if not is_shared():
                held_folders[cache] = folder_lock(cache, wait=False)
                for scratch in unfinished(cache).glob("*/"):
                    shutil.rmtree(scratch)
            for stage in self.stages:
                if not stage.is_cached():
                    stage.check()
        except EXPECTED as error:
            return error
        return None

    def _release_memory(self) -> None:
        """Luigi keeps every task to the end, and glibc keeps the pages that are freed unless it is asked for them."""
        own = [name for name, member in vars(type(self)).items() if isinstance(member, cached_property)]
        if [vars(self).pop(name) for name in own if name.startswith("_") and name in vars(self)]:
            gc.collect()
        if sys.platform == "linux" and (trim_heap := getattr(ctypes.CDLL(None), "malloc_trim", None)):
            trim_heap(0)

    def _inputs(self) -> list[dict[str, str]]:
        files = [(path, role, digest) for stage in self.stages for path, (role, digest, _) in stage.read.items()]
        return [{"role": role, "path": self.settings.portable(path), "sha256": digest} for path, role, digest in files]

    def _is_delivered(self) -> bool:
        record = self.results.record
        made_from = record.get("stages", {}).get(self.name, {}).get("artifact")
        return not self.delivers or (
            made_from == self.output().name and record["inputs"] == self._inputs() and self.results.is_whole()
        )

    def _finish(self) -> list[str]:
        """Replace the results, trim the cache, and return what the user should know of that."""
        cache, results, stages = self.settings.cache, self.results, self.output().manifest["stages"]
        remarks: list[str] = []
        with folder_lock(cache, wait=True) if is_shared() else nullcontext():
            if not self._is_delivered():
                earlier = results.record
                paths = (stage.folder / name for name in self.delivers for stage in self.stages)
                set_aside = results.deliver({path.name: path for path in paths if path.exists()}, self.record(stages))
                remarks = list(delivery_lines(earlier, results.record, set_aside=set_aside))
                clear_unfinished(cache, before=self.launched if is_shared() else math.inf)
            in_use = results.artifacts() | {stage["artifact"] for stage in stages.values()}
            trim(cache, in_use=in_use, spare=SPARE_ARTIFACTS)
        held_folders.pop(cache, None)
        return remarks
