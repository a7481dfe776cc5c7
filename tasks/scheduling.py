"""Luigi's settings for this pipeline, and a failed task's way to the user."""

import gc
import json
import logging
import os
import sys
from contextlib import nullcontext
from typing import Any

import luigi

from entitydb.errors import EntityDBError
from pipeline.terminal import EXPECTED, failure_line
from tasks.cached_task import THIS_PROCESS, CachedTask, is_shared
from tasks.processes import stage_processes
from tasks.stage import Stage, held_folders

_SCHEDULER_OPTIONS = ("scheduler_host", "scheduler_port", "scheduler_url")
_log = logging.getLogger("luigi-interface")


def build(last: type[Stage], *, scheduler: str | None = None, **options: Any) -> None:
    """Run the stages up to `last`, and raise the error of any that fails.

    Luigi gets one process, in which a model loads once. The stages spread their own work over the cores.
    """
    config = luigi.configuration.get_config()
    if scheduler:
        _check_scheduler(scheduler)
    else:
        config.clear()  # a luigi.cfg in the working folder belongs to some other pipeline
    configure(central=bool(scheduler))
    config.set("core", "local_scheduler", str(not scheduler))
    config.set("core", "scheduler_url", (scheduler or "").replace("%", "%%"))
    _log.setLevel(logging.CRITICAL)
    config.set("core", "no_configure_logging", "True")
    failures: list[BaseException] = []
    for event in (luigi.Event.FAILURE, luigi.Event.BROKEN_TASK):
        CachedTask.event_handler(event)(lambda _, error: failures.append(error))
    stage = last.from_str_params({"options": json.dumps(options)})
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # no stage gains by more, and they spin as NumPy loads
    gc.freeze()  # no search for garbage need pass through the modules
    with nullcontext() if scheduler else stage_processes(stage, failures):
        luigi.build([stage], workers=1)
    if failures:
        raise failures[0]
    if not stage.is_cached():
        raise EntityDBError("The run was stopped before its end. Run again: finished stages are kept.")


def configure(*, central: bool) -> None:
    """Set what a user's `luigi.cfg` or command line has not.

    Under a central scheduler, a worker waits for the others, and it is no failure that they did its work.
    """
    left_undone = 0 if central else 1
    defaults: dict[str, dict[str, object]] = {
        "core": {"local_scheduler": not central, "no_lock": True, "log_level": "WARNING"},
        "worker": {"id": THIS_PROCESS, "keep_alive": central, "wait_interval": 0.2, "wait_jitter": 0.5},
        "retcode": {"task_failed": 1, "missing_data": 1, "scheduling_error": 1}
        | {"already_running": left_undone, "not_run": left_undone},
    }
    config = luigi.configuration.get_config()
    for section, options in defaults.items():
        for option, value in options.items():
            if not _is_set(section, option):
                config.set(section, option, str(value))
    _log.addFilter(_without_traceback)


def names_a_scheduler() -> bool:
    """Whether the `luigi` command was pointed at a central scheduler."""
    flags = tuple("--" + option.replace("_", "-") for option in _SCHEDULER_OPTIONS)
    options = [prefix + option for option in _SCHEDULER_OPTIONS for prefix in ("", "default_")]
    return any(argument.startswith(flags) for argument in sys.argv) or any(_is_set("core", name) for name in options)


@CachedTask.event_handler(luigi.Event.DEPENDENCY_PRESENT)
def _summarise_cached_run(task: CachedTask) -> None:
    if isinstance(task, Stage) and task.is_last:
        task.print_summary()


@CachedTask.event_handler(luigi.Event.FAILURE)
def _withdraw(task: CachedTask, error: BaseException) -> None:
    """A central scheduler would otherwise hand this worker each remaining shard, and retry for ever."""
    held_folders.clear()
    if is_shared():
        core = luigi.interface.core()
        scheduler: Any = luigi.rpc.RemoteScheduler(
            core.scheduler_url or f"http://{core.scheduler_host}:{core.scheduler_port}"
        )
        scheduler.disable_worker(luigi.worker.worker().id)


def _check_scheduler(url: str) -> None:
    """Luigi would spend a minute on retries, and end with a traceback."""
    import requests

    try:
        requests.get(f"{url.rstrip('/')}/api/worker_list", timeout=10).raise_for_status()
    except requests.RequestException as error:
        raise EntityDBError(
            f"No scheduler answers at {url}. Start luigid, and give its address in the form http://HOST:8082."
        ) from error


def _is_set(section: str, option: str) -> bool:
    config = luigi.configuration.get_config()
    return config.has_option(section, option) or config.has_option(section, option.replace("_", "-"))


def _without_traceback(record: logging.LogRecord) -> bool:
    """Under the `luigi` command, a failure that the user can put right is one message."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, EXPECTED):
        print(failure_line(error), file=sys.stderr, flush=True)
    return not isinstance(error, EXPECTED)
