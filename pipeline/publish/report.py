"""The report of a run, which is written last because it shows the scores."""

import json
from pathlib import Path
from typing import Any

from pipeline.evaluate.metrics import FIGURE, METRICS

REPORT = "report.html"


def report(database: Path, folder: Path, *, record: dict[str, Any], scores: Path) -> None:
    """`record` is that of the run so far, and `scores` the folder with its scores, if it has any."""
    from pipeline.app.report import write_report

    write_report(
        database,
        folder / REPORT,
        run=record,
        metrics=json.loads((scores / METRICS).read_bytes()) if (scores / METRICS).exists() else None,
        figure=scores / FIGURE if (scores / FIGURE).exists() else None,
        columns=record["settings"].get("report_columns", ()),
    )
