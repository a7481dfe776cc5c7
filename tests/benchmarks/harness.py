"""What the benchmarks share: the corpora, timed child commands, and Markdown tables."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]


class Measure(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_mb: float
    output: str


def shared(*parts):
    """A path in the folder of corpora, labels and yardsticks that lies beside the checkout."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        sys.exit(f"This benchmark needs {path}, which is not part of the repository.")
    return path


def entitydb(*arguments):
    """The command line that runs this environment's `entitydb`."""
    return [Path(sys.executable).with_name("entitydb"), *arguments]


def timed(command, *, env=None, cwd=None):
    """Run a command that must succeed. `env` adds to the environment, and the peak is its largest process's."""
    with tempfile.TemporaryFile("w+") as log:
        started = time.perf_counter()
        child = subprocess.Popen(
            list(map(str, command)), stdout=log, stderr=subprocess.STDOUT, env=os.environ | (env or {}), cwd=cwd
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
        child.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        output = log.read()
    if child.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measure(seconds, usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output)


def print_table(title, header, rows):
    """Floats print with three significant digits, or as whole numbers from 100 up."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
