"""The paper's protocol on blogs2008: 20,000 sweeps of three chains, with and without epochs.

Redraws docs/images/figure2.png. An output folder may be given, to reuse the names tagged there.
"""

import csv
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from pipeline.evaluate.gold_list import draw_figure
from tests.benchmarks.harness import ROOT, entitydb, print_table, shared, timed

SAMPLE_RANKS = (1, 2, 3, 4, 5, 10, 20, 40, 60)


def run(model, out):
    corpus = shared("corpora", "blogs2008")
    gold = ("--gold", corpus / "gold_list.csv", "--gold", shared("gold", "blogs2008.jsonl.gz"))
    options = ("--model", model, "--prototypes", corpus / "prototypes.csv", *gold)
    timed(entitydb("run", corpus / "posts.jsonl", "--out", out, *options))
    with (out / "entities.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    print_table(f"Rows of `{model}`", header, [rows[rank - 1] for rank in SAMPLE_RANKS])
    return json.loads((out / "metrics.json").read_text(encoding="utf-8"))


def score_rows(metrics):
    scores = metrics["gold_list"]
    chains = [(f"chain {number}", chain, "") for number, chain in enumerate(scores["chains"], 1)]
    published = f"published, less {scores['empty_rows']} empty rows"
    for name, point, b_cubed in [*chains, (published, scores, metrics["b3"]["f1"])]:
        figures = [point[key] for key in ("rows", "precision", "recall", "baseline_precision")]
        yield [f"`{metrics['model']}`, {name}", *figures, "yes" if point["beyond_baseline"] else "no", b_cubed]


def main():
    with TemporaryDirectory() as scratch:
        out = Path(sys.argv[1] if sys.argv[1:] else scratch)
        atemporal, temporal = run("paper", out), run("paper-temporal", out)
    print_table(
        "The paper's protocol on blogs2008",
        ["Table", "Rows", "Precision", "Recall", "Baseline's precision", "Beyond the curve", "B-cubed F1"],
        [*score_rows(atemporal), *score_rows(temporal)],
    )
    draw_figure(atemporal, ROOT / "docs" / "images" / "figure2.png", beside=[temporal])


if __name__ == "__main__":
    main()
