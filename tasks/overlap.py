"""Runs Sample in a process of its own, beside the stages that do not need it.

That process loads the sampler while earlier stages leave a core idle, and gives back all its memory when it ends.
If it fails, the run's own process makes the stage, and so meets the error or goes on from the checkpoint.
"""

import multiprocessing
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection

from pipeline.parallel import Workers, prepare_worker, starting_worker
from tasks.ingest import Ingest
from tasks.sample import Sample
from tasks.stage import Stage

_MOST_BYTES = 2**26  # some ten million words, beyond which two stages at once would raise the peak of memory


@contextmanager
def overlapping(last: Stage) -> Iterator[None]:
    sample = next((stage for stage in last.stages[:-1] if isinstance(stage, Sample)), None)
    if not sample or last.settings.workers == 1:
        yield
        return
    ingest, spawn = sample.task(Ingest), multiprocessing.get_context("spawn")
    receiver, sender = spawn.Pipe(duplex=False)
    process = spawn.Process(target=_make, args=(sample.to_str_params(), receiver))

    def before(stage: Stage) -> None:
        if stage not in (ingest, sample) and not process.pid and not sample.is_cached() and _is_small(ingest):
            with starting_worker():
                process.start()
        if process.pid and stage not in sample.stages[:-1]:
            sender.send("go")
            if stage is sample:
                process.join()
            elif process.is_alive():
                stage.workers = Workers(last.settings.workers - 1)

    # Luigi comes first to what Sample needs, and to Sample itself, for which it waits, when nothing else can run.
    for stage in last.stages:
        if stage is sample or sample not in stage.stages:
            stage.before, stage.priority = before, (stage is not sample) + (stage in sample.stages[:-1])
    try:
        yield
    finally:
        if process.pid:
            process.kill()


def _is_small(ingest: Ingest) -> bool:
    return sum(path.stat().st_size for path in ingest.folder.glob("*.jsonl")) < _MOST_BYTES


def _make(parameters: dict[str, str], receiver: Connection) -> None:
    prepare_worker()
    with suppress(Exception):
        from pipeline.compilation import compilation_notice, compile_sampler

        sample = Sample.from_str_params(parameters)
        if not receiver.poll():
            with compilation_notice():
                compile_sampler(sample.settings.model)
        receiver.recv()
        list(sample.make())
