"""The paper's sampler beside one that scores every row for every mention, on 16,166 names and one chain."""

import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks.harness import entitydb, print_table, shared, timed

SWEEPS = 6000
MODELS = ("paper", "paper-temporal")


def fit(mentions, model, sweeps, out):
    options = ("--model", model, "--prototypes", shared("corpora", "blogs2008", "prototypes.csv"))
    return timed(entitydb("fit", mentions, "--out", out, *options, "--sweeps", sweeps, "--chains", 1))


def dense_rate(mentions, folder):
    command = [sys.executable, shared("yardsticks", "dense_gibbs.py"), mentions, folder / "dense"]
    output = timed(command, env={"NUMBA_CACHE_DIR": str(folder / "numba")}).output
    return float(re.search(r"(\d+) mention updates/s", output)[1])


def main():
    mentions = shared("corpora", "news2012", "mentions.csv")
    updates = SWEEPS * (len(mentions.read_text(encoding="utf-8").splitlines()) - 1)
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        fit(mentions, "paper", 1, folder / "compile")
        # A run of one sweep is all start-up and output, which the dense sampler's rate also leaves out.
        fixed = fit(mentions, "paper", 1, folder / "fixed").seconds
        runs = {model: fit(mentions, model, 1 + SWEEPS, folder / model) for model in MODELS}
        dense = dense_rate(mentions, folder)
    rates = {model: updates / (run.seconds - fixed) for model, run in runs.items()}
    print_table(
        f"The paper's sampler, {SWEEPS:,} sweeps",
        ["Measure", "Result", "Reach", "Aim"],
        [
            ["Mention updates a second, dense sampler", dense, "", ""],
            ["Mention updates a second, `paper`", rates["paper"], "", ""],
            ["`paper` over dense", rates["paper"] / dense, 20, 50],
            ["Time of `paper-temporal` over `paper`", rates["paper"] / rates["paper-temporal"], "1.5", "1.1"],
            ["Peak memory of `entitydb fit`, MB", max(run.peak_mb for run in runs.values()), 500, 250],
        ],
    )


if __name__ == "__main__":
    main()
