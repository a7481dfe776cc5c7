"""Luigi's settings for this pipeline. A user's `luigi.cfg` or command line still overrides each."""

import atexit
import gc
import logging
import os
import signal
import sys
from types import TracebackType

import luigi
from luigi.task_register import TaskClassNotFoundException

from tasks.failures import EXPECTED, INTERRUPTED, explain
from tasks.stage import Stage

_MAIN_PROCESS = os.getpid()
_STAGES = "Ingest, Extract, Prune, Bucket, Sample, Track, Publish or Evaluate"
_SCHEDULER_OPTIONS = ("scheduler_host", "scheduler_port", "scheduler_url")


def configure(*, central: bool) -> None:
    """Under a central scheduler, a worker waits for the others, and it is no failure that they did its work."""
    left_undone = 0 if central else 1
    defaults: dict[str, dict[str, object]] = {
        "core": {"local_scheduler": not central, "no_lock": True, "log_level": "WARNING"},
        "worker": {"keep_alive": central, "wait_interval": 0.2, "wait_jitter": 0.5},
        "retcode": {"task_failed": 1, "missing_data": 1, "scheduling_error": 1}
        | {"already_running": left_undone, "not_run": left_undone},
    }
    config = luigi.configuration.get_config()
    for section, options in defaults.items():
        for option, value in options.items():
            if not _is_set(section, option):
                config.set(section, option, str(value))
    logging.getLogger("luigi-interface").addFilter(_without_traceback)
    sys.excepthook = _report_uncaught
    gc.set_threshold(200_000, 50, 100)  # stages make millions of small objects, and hardly a cycle
    atexit.register(gc.freeze)  # spares the exit a last search through all of them


def names_a_scheduler() -> bool:
    """Whether the `luigi` command was pointed at a central scheduler."""
    flags = tuple("--" + option.replace("_", "-") for option in _SCHEDULER_OPTIONS)
    options = [prefix + option for option in _SCHEDULER_OPTIONS for prefix in ("", "default_")]
    return any(argument.startswith(flags) for argument in sys.argv) or any(_is_set("core", name) for name in options)


@Stage.event_handler(luigi.Event.FAILURE)
def _stop_taking_work(stage: Stage, error: BaseException) -> None:
    """Otherwise each remaining shard would fail in its turn, and a central scheduler would retry for ever."""
    if hasattr(signal, "SIGUSR1"):
        os.kill(_MAIN_PROCESS, signal.SIGUSR1)


def _is_set(section: str, option: str) -> bool:
    config = luigi.configuration.get_config()
    return config.has_option(section, option) or config.has_option(section, option.replace("_", "-"))


def _without_traceback(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, EXPECTED):
        print(explain(error), file=sys.stderr, flush=True)
        return False
    return True


def _report_uncaught(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
    if kind is KeyboardInterrupt:
        print(f"\n{INTERRUPTED}", file=sys.stderr)
    elif kind is TaskClassNotFoundException:
        print(f"Error: There is no such stage. Name one of {_STAGES}.", file=sys.stderr)
    else:
        sys.__excepthook__(kind, error, traceback)
