"""Runs the `entitydb` command in a process of its own, into which a test can put a fault."""

import csv
import json
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

SCRIPTS = Path(sys.executable).parent
STAGES = [
    "Ingest",
    "Extract",
    "Prune",
    "Bucket",
    "Sample",
    "Describe",
    "Index",
    "Correct",
    "Publish",
    "Report",
    "Evaluate",
]
TABLES = ("entities.csv", "mentions.csv", "entities.sqlite")

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload(["tests.tasks.warm"])


class Result(NamedTuple):
    code: int
    stdout: str
    stderr: str

    @property
    def message(self):
        """The one message of a failure."""
        assert self.code > 0
        assert "Traceback" not in self.stderr
        (message,) = [line for line in self.stderr.splitlines() if line.startswith(("Error: ", "Interrupted"))]
        return message

    @property
    def ran(self):
        """The stages that did not come from the cache."""
        assert self.code == 0, self.stderr
        rows = [line.split() for line in self.stdout.splitlines()]
        return [row[0] for row in rows if row[2:3] == ["s"]]


def entitydb(*arguments, before="", cwd="."):
    """`before` is Python code that runs in the command's process."""
    with tempfile.TemporaryDirectory() as logs:
        streams = [Path(logs, "stdout"), Path(logs, "stderr")]
        call = (list(map(str, arguments)), before, Path(cwd).absolute(), streams)
        process = _SERVER.Process(target=_main, args=call)
        process.start()
        process.join()
        return Result(process.exitcode, *(stream.read_text() for stream in streams))


def run(corpus, out, *options, before=""):
    return entitydb("run", corpus, "--out", out, "--tagger", "given", "--workers", 1, *options, before=before)


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def record(out):
    return json.loads((out / "run.json").read_text())


def ids(out):
    return {row["name"]: row["entity_id"] for row in rows(out / "entities.csv")}


def contents(out, names=None):
    return {
        path.name: path.read_bytes() for path in out.iterdir() if path.is_file() and path.name in (names or [path.name])
    }


def _main(arguments, before, cwd, streams):
    for descriptor, path in enumerate(streams, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), descriptor)
    os.chdir(cwd)
    from tasks.cli import main

    exec(before, {})
    sys.exit(main(arguments))
