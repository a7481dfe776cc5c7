"""The cached stage, on which every task is built."""

import os
import platform
import sys
import time
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import luigi
from luigi.task import flatten

from pipeline.terminal import printable
from tasks.cache import Artifact, scratch_folder
from tasks.digests import code_digest, value_digest
from tasks.failures import EXPECTED, explain
from tasks.output_folder import RUN_RECORD
from tasks.run import LAUNCHED, Run
from tasks.settings import Settings, resolve_settings

Summary = dict[str, Any]
StageType = TypeVar("StageType", bound="Stage")


class Stage(luigi.Task):
    """A task whose result is one folder, keyed by its parameters, its code and the keys of what it requires.

    A subclass gives `requires`, `parameters` and `build`. It imports heavy libraries only inside `build`.
    """

    corpus = luigi.Parameter(default="sample", description="A named corpus.")
    options = luigi.Parameter(
        default="{}", significant=False, description='Settings as JSON, such as {"model": "paper"}.'
    )
    rerun = luigi.BoolParameter(significant=False, description="Run this stage again, even if it is cached.")
    is_last = luigi.BoolParameter(default=True, description="Internal: whether the run ends with this stage.")
    # A central scheduler gives a task only to workers that asked for it, and shards are known only to one that runs
    # their stage. So each worker has stages of its own, and shares just the shards, which the output folder owns.
    owner = luigi.Parameter(default=f"{platform.node()}:{os.getpid()}", description="Internal: whose task this is.")

    record = RUN_RECORD

    @property
    def delivers(self) -> tuple[str, ...]:
        """The files that go to the output folder, with `record`, when a run ends with this stage."""
        return ()

    def parameters(self) -> dict[str, Any]:
        """The settings, and the digests of files and models, on which the result depends. Plain JSON, no paths."""
        return {}

    def check(self) -> None:
        """Refuse a bad file now, and not after an hour of earlier stages."""

    def shard_rounds(self) -> Iterator[Sequence["Shard"]]:
        """Rounds of tasks that `build` needs. Each is done before the next is asked for, and Luigi may start over."""
        return iter(())

    def build(self, folder: Path) -> Summary:
        """Write the result into an empty folder, and say what was kept and dropped."""
        raise NotImplementedError

    def deliveries(self) -> dict[str, Path]:
        """Where in the cache each file of `delivers` lies."""
        return {name: self.folder / name for name in self.delivers}

    def describe(self) -> dict[str, Any]:
        """What the record of a run that ends here holds, besides its inputs, settings, stages and outputs."""
        return {}

    def note(self, line: str) -> None:
        """Tell the user now, and again on each run that reuses this result."""
        if line not in self._notes:
            self._notes.append(line)
            print(printable(line), file=sys.stderr, flush=True)

    def task(self, kind: type[StageType], **parameters: Any) -> StageType:
        """Another task of the same run."""
        owner = str(self.settings.out) if issubclass(kind, Shard) else self.owner
        return self.clone(kind, is_last=False, rerun=False, owner=owner, **parameters)

    @property
    def settings(self) -> Settings:
        return resolve_settings(self.corpus, self.options)

    @property
    def name(self) -> str:
        return self.task_family

    @property
    def folder(self) -> Path:
        return self.output().path

    @cached_property
    def key(self) -> str:
        required = [stage.key for stage in flatten(self.requires())]
        return value_digest([self.parameters(), code_digest(type(self).__module__), required])

    def output(self) -> Artifact:
        return Artifact(self.settings.cache, f"{self.name}/{self.key}")

    def complete(self) -> bool:
        try:
            run = self._run if self.is_last else None
            if not self.output().exists():
                self.check()
                return False
            return run is None or run.is_delivered()
        except EXPECTED as error:
            # Luigi would print a traceback, and go on scheduling.
            raise SystemExit(explain(error)) from error

    def run(self) -> Iterator[Sequence["Shard"]]:
        if not self.output().exists():
            yield from self._make()
        if self.is_last:
            self._run.finish()

    def _make(self) -> Iterator[Sequence["Shard"]]:
        started = self._first_started
        shards: list[Shard] = []
        for shard_round in self.shard_rounds():
            shards += shard_round
            yield shard_round
        with self.output().lock(), scratch_folder(self.settings.cache) as folder:
            if not self.output().exists():  # or another worker made it meanwhile
                summary = self.build(folder)
                self.output().install(folder, self._manifest(summary, shards, started))

    def history(self) -> dict[str, Any]:
        """What each earlier stage did, in order."""
        manifests = [stage.output().manifest["stages"] for stage in flatten(self.requires())]
        stages = {name: stage for manifest in manifests for name, stage in manifest.items()}
        return dict(sorted(stages.items(), key=lambda item: item[1]["depth"]))

    def _manifest(self, summary: Summary, shards: list["Shard"], started: float) -> dict[str, Any]:
        # Shards left by an earlier run took none of this run's time.
        starts = [start for shard in shards if (start := shard.output().manifest["started"]) > LAUNCHED]
        finished = time.time()
        history = self.history()
        history[self.name] = {
            "seconds": round(finished - min([started, *starts]), 3),
            "summary": summary,
            "notes": self._notes,
            "artifact": self.output().name,
            "finished": finished,
            "depth": len(history),
        }
        return {"finished": finished, "shards": [shard.output().name for shard in shards], "stages": history}

    @cached_property
    def _run(self) -> Run:
        return Run(self)

    @cached_property
    def _first_started(self) -> float:
        return time.time()

    @cached_property
    def _notes(self) -> list[str]:
        return []


class Shard(Stage):
    """A part of a stage's work. What it requires is no part of its key, so that a changed corpus can reuse it.

    `parameters` must therefore cover the content that it works on.
    """

    @cached_property
    def key(self) -> str:
        return value_digest([self.parameters(), code_digest(type(self).__module__)])

    def _manifest(self, summary: Summary, shards: list["Shard"], started: float) -> dict[str, Any]:
        return {"started": started, "summary": summary}


@Stage.event_handler(luigi.Event.DEPENDENCY_PRESENT)
def _finish_cached_run(stage: Stage) -> None:
    if stage.is_last:
        stage._run.finish()
