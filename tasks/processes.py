"""Makes stages in processes of their own, which give back all their memory when they end.

With a small corpus only Sample has one. It loads the sampler while earlier stages leave a core idle, and then runs
beside the stages that do not need it. With a large corpus each stage has one in turn.
If such a process fails, the run's own makes the stage, and so meets the error or goes on from the checkpoint.
"""

import multiprocessing
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

import luigi

from pipeline.parallel import Workers, prepare_worker, starting_worker
from tasks.sample import Sample
from tasks.stage import Stage

_MOST_BYTES = 2**26  # of a small corpus: some ten million words
_SECONDS_TO_END = 2


class _Maker:
    """A process that makes one stage, once it is told to."""

    def __init__(self, stage: Stage) -> None:
        spawn = multiprocessing.get_context("spawn")
        self._receiver, self._sender = spawn.Pipe(duplex=False)
        self.process = spawn.Process(target=_make, args=(type(stage), stage.to_str_params(), self._receiver))
        self._notes = stage.notes
        with starting_worker():
            self.process.start()

    def go(self) -> None:
        self._sender.send(self._notes)

    def end(self) -> None:
        self.process.terminate()
        self.process.join(_SECONDS_TO_END)
        self.process.kill()


@contextmanager
def stage_processes(last: Stage, failures: Sequence[BaseException]) -> Iterator[None]:
    """After a failure or Ctrl-C no stage begins, though Luigi would go on with those that it can."""
    ingest, *_ = earlier = last.stages[:-1] or [last]
    sample = next((stage for stage in earlier if isinstance(stage, Sample)), None)
    makers: dict[Stage, _Maker] = {}

    def before(stage: Stage) -> None:
        if failures:
            raise failures[0]
        if stage is not ingest and _is_large(ingest):
            end()
            makers[stage] = maker = _Maker(stage)
            maker.go()
            maker.process.join()
        elif sample and last.settings.workers > 1 and sample not in stage.stages[:-1]:
            if not makers and stage is not sample and not sample.is_cached():
                makers[sample] = _Maker(sample)
            if makers and stage not in sample.stages[:-1]:
                _run_beside(makers[sample], stage)

    def end() -> None:
        while makers:
            makers.popitem()[1].end()

    # Luigi comes first to what Sample needs, and to Sample itself, for which it waits, when nothing else can run.
    for stage in last.stages[:-1]:
        stage.before = before
        if sample and sample not in stage.stages[:-1]:
            stage.priority = (stage is not sample) + (stage in sample.stages[:-1])
    try:
        yield
    finally:
        end()


def _run_beside(sampler: _Maker, stage: Stage) -> None:
    sampler.go()
    if isinstance(stage, Sample):
        sampler.process.join()
    elif sampler.process.is_alive():
        stage.workers = Workers(stage.settings.workers - 1)


def _is_large(ingest: Stage) -> bool:
    return sum(path.stat().st_size for path in ingest.folder.glob("*.jsonl")) > _MOST_BYTES


def _make(kind: type[Stage], parameters: dict[str, str], receiver: Connection) -> None:
    prepare_worker()
    luigi.configuration.get_config().set("core", "local_scheduler", "True")
    with suppress(Exception):
        stage = kind.from_str_params(parameters)
        if kind is Sample and not receiver.poll():
            from pipeline.compilation import compilation_notice, compile_sampler

            with compilation_notice():
                compile_sampler(stage.settings.model)
        stage.notes.extend(receiver.recv())
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # or Python would warn of the locks that it left
        try:
            list(stage.make())
        finally:
            stage.workers.close(wait=True)
