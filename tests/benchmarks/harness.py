"""What the benchmarks share: the corpora, timed child commands, and Markdown tables."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[2]

# A child's peak memory starts from its parent's, so a small process of its own starts each command.
_STOPWATCH = """
import glob, os, sys, threading, time

def kilobytes(process):
    try:
        own = int(open(f"/proc/{process}/statm").read().split()[1]) * os.sysconf("SC_PAGE_SIZE") // 1024
        children = [pid for path in glob.glob(f"/proc/{process}/task/*/children") for pid in open(path).read().split()]
    except OSError:
        return 0
    return own + sum(map(kilobytes, children))

def watch():
    global peak
    while True:
        peak = max(peak, kilobytes(child))
        time.sleep(0.05)

peak, started = 0, time.perf_counter()
child = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ, file_actions=[(os.POSIX_SPAWN_DUP2, 2, 1)])
threading.Thread(target=watch, daemon=True).start()
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss))
sys.exit(status != 0)
"""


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
    """Run a command that must succeed. `env` adds to the environment. On Linux the peak sums all its processes."""
    command = list(map(str, command))
    done = subprocess.run(
        [sys.executable, "-I", "-S", "-c", _STOPWATCH, *command],
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    seconds, cpu_seconds, peak = map(float, done.stdout.split())
    return Measure(seconds, cpu_seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, done.stderr)


def print_table(title, header, rows):
    """Floats print with three significant digits, or as whole numbers from 100 up."""
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(_cell, row)) + " |", flush=True)


def _cell(value):
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}"
    return f"{value:,}" if isinstance(value, int) else str(value)
