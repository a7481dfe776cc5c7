"""A Luigi task whose result is a folder in the cache, named for all that it depends on."""

import os
import platform
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import luigi
from luigi.task import flatten

from entitydb.digests import code_digest, file_digest, file_version, library_versions, value_digest
from entitydb.errors import EntityDBError
from pipeline.parallel import Item, Memo, Result, Workers
from pipeline.terminal import EXPECTED, Interrupted, printable
from tasks.cache import Artifact, newest_file, scratch_folder, unfinished
from tasks.settings import Settings, resolve_settings

Summary = dict[str, Any]
Task = TypeVar("Task", bound="CachedTask")

THIS_PROCESS = f"{platform.node()}:{os.getpid()}"
# What stages hand to each other, and how a name in it is read.
COMMON_CODE = (
    "corpora/document.py",
    "entitydb/characters.py",
    "entitydb/mending.py",
    "entitydb/mention.py",
    "entitydb/names",
    "entitydb/ranges.py",
    "pipeline/ingest.py",
    "pipeline/parallel.py",
)
COMMON_LIBRARIES = ("anyascii", "ftfy", "msgspec", "nicknames", "rapidfuzz", "regex")


class CachedTask(luigi.Task):
    """The key covers `parameters`, `sources`, `code`, `libraries`, and the keys of the required tasks.

    A subclass imports heavy libraries only inside `build`.
    """

    corpus = luigi.Parameter(default="sample", description="A named corpus.")
    options = luigi.Parameter(
        default="{}", significant=False, description='Settings as JSON, such as {"model": "paper"}.'
    )
    rerun = luigi.BoolParameter(significant=False, description="Run this stage again, even if it is cached.")
    launched = luigi.FloatParameter(default=time.time(), significant=False, description="Internal: the run's start.")
    # A central scheduler gives a task only to workers that asked for it, and shards are known only to one that runs
    # their stage. So each worker has stages of its own, and shares just the shards, which the output folder owns.
    owner = luigi.Parameter(default=THIS_PROCESS, description="Internal: whose task this is.")

    code: tuple[str, ...] = ()
    """The project's files and folders that shape the result, besides the task's own module."""
    libraries: tuple[str, ...] = ()
    _memo: Memo | None = None

    def parameters(self) -> dict[str, Any]:
        """The settings and models on which the result depends. Plain JSON, with no paths."""
        return {}

    def sources(self) -> dict[Path, str]:
        """The user's files that `build` reads, each with its role."""
        return {}

    def shard_rounds(self) -> Iterator[Sequence["CachedTask"]]:
        """Rounds of tasks that `build` needs. Each is done before the next is asked for, and Luigi may start over."""
        return iter(())

    def build(self, folder: Path) -> Summary:
        """Write the result into an empty folder, and say what was kept and dropped."""
        raise NotImplementedError

    def note(self, line: str) -> None:
        """Tell the user now, and again on each run that reuses this result."""
        if (line := self.settings.without_paths(line)) not in self.notes:
            self.notes.append(line)
            print(printable(line), file=sys.stderr, flush=True)

    def cached_map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
        """`map` on every core, which takes what it can from this stage's last result. See `Memo.map`."""
        if not self._memo:
            earlier = None if self.rerun else newest_file(self.settings.cache, self.name, self._memo_name)
            path = unfinished(self.settings.cache) / f"{uuid.uuid4().hex}.sqlite"
            self._memo = Memo(path, earlier=earlier, workers=self.workers)
        return self._memo.map(function, items)

    @cached_property
    def workers(self) -> Workers:
        return Workers(self.settings.workers)

    def task(self, kind: type[Task], **parameters: Any) -> Task:
        """Another stage of the same run."""
        shared = {name: getattr(self, name) for name in ("corpus", "options", "launched", "owner")}
        return kind(**shared | parameters)

    def shard(self, kind: type[Task], **parameters: Any) -> Task:
        """A part of this task's work. It requires nothing, so its `parameters` must cover what it works on."""
        return self.task(kind, owner=str(self.settings.out), rerun=self.rerun, **parameters)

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
        required, sources = [task.key for task in flatten(self.requires())], [each[1] for each in self.read.values()]
        return value_digest([self.parameters(), sources, self.code_key, required])

    @cached_property
    def code_key(self) -> str:
        """Covers earlier stages too, since a stage need not list the code that they do."""
        module = type(self).__module__.replace(".", "/") + ".py"
        made_by = code_digest(module, *COMMON_CODE, *self.code), library_versions(*COMMON_LIBRARIES, *self.libraries)
        return value_digest([made_by, [task.code_key for task in flatten(self.requires())]])

    @cached_property
    def read(self) -> dict[Path, tuple[str, str, object]]:
        """Each source's role, digest and version, as they were when the key was made."""
        return {path: (role, *_state(path)) for path, role in self.sources().items()}

    def output(self) -> Artifact:
        return Artifact(self.settings.cache, f"{self.name}/{self.key}")

    def is_cached(self) -> bool:
        artifact = self.output()
        return artifact.exists() and not (self.rerun and artifact.manifest["finished"] < self.launched)

    def complete(self) -> bool:
        try:
            return self.is_cached()
        except EXPECTED:  # `run` meets it again, and fails with it
            return False

    def run(self) -> Iterator[Sequence["CachedTask"]]:
        try:
            yield from self.make()
        except KeyboardInterrupt as error:
            raise Interrupted from error
        finally:
            self.workers.close()

    def make(self) -> Iterator[Sequence["CachedTask"]]:
        """Shards go to the scheduler only if it has other workers. Here, they share a model that is loaded once."""
        if self.is_cached():
            return
        started = self._first_started
        shards: list[CachedTask] = []
        for shard_round in self.shard_rounds():
            shards += shard_round
            if is_shared():
                yield shard_round
            for shard in shard_round:
                yield from shard.make()
        with self.output().lock(), scratch_folder(self.settings.cache) as folder:
            if not self.is_cached():  # or another worker made it meanwhile
                summary = self.build(folder)
                self.check_sources()
                if self._memo:
                    self._memo.close()
                    self._memo.path.rename(folder / self._memo_name)
                self.output().install(folder, self._manifest(summary, shards, started))

    def check_sources(self) -> None:
        """A result made from a newer file must not be kept under the key of the older one."""
        for path in {*self.sources(), *self.read}:
            if path not in self.read or _state(path) != self.read[path][1:]:
                raise EntityDBError(f"{path} changed during the run. Run again: finished stages are kept.")

    def history(self) -> dict[str, Any]:
        """What each earlier stage did, in order."""
        return {}

    def _manifest(self, summary: Summary, shards: Sequence["CachedTask"], started: float) -> dict[str, Any]:
        finished = time.time()
        own = {"seconds": round(finished - started, 3), "summary": summary, "notes": self.notes}
        stages = self.history() | {self.name: own | {"artifact": self.output().name, "finished": finished}}
        return {"finished": finished, "shards": [shard.output().name for shard in shards], "stages": stages}

    @property
    def _memo_name(self) -> str:
        return f"memo-{self.code_key}.sqlite"

    @cached_property
    def _first_started(self) -> float:
        return time.time()

    @cached_property
    def notes(self) -> list[str]:
        return []


def is_shared() -> bool:
    """Whether other workers may use the output folder, under a central scheduler."""
    return not luigi.interface.core().local_scheduler


def _state(path: Path) -> tuple[str, object]:
    """A file that cannot be read has no digest. Whatever reads it says so."""
    try:
        return file_digest(path), file_version(path)
    except (OSError, EntityDBError):
        return "", None
