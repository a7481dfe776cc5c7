"""Figure 2 of Eisenstein et al. (2011): tables as points, beside the baseline's precision-recall curve."""

from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

_STYLES = (("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "D"))


def draw_figure(metrics: dict[str, Any], path: Path, *, beside: Sequence[dict[str, Any]] = ()) -> None:
    """`beside` adds the metrics of other models on the same names."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(*_coordinates(metrics["gold_list"]["baseline"]), color="#555555", label="single-link baseline")
    for run, (colour, marker) in zip([metrics, *beside], cycle(_STYLES)):
        scores = run["gold_list"]
        style: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": "", "clip_on": False}
        axes.plot(*_coordinates([scores]), label=f"{run['model']}: the table", **style)
        if scores["chains"]:
            axes.plot(*_coordinates(scores["chains"]), label=f"{run['model']}: each chain", fillstyle="none", **style)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=130, metadata={"Software": None})


def _coordinates(points: Sequence[dict[str, Any]]) -> tuple[list[float], list[float]]:
    return [point["recall"] for point in points], [point["precision"] for point in points]
