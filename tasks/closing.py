"""The summary with which a run ends."""

import csv
import os
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpora.cells import restore
from tasks.cache import read_json
from tasks.output_folder import Record

if TYPE_CHECKING:
    from tasks.stage import Stage

TOP = 10


def closing_lines(last: "Stage", stages: dict[str, Any], *, since: float, remarks: list[str]) -> Iterator[str]:
    """A stage that finished before `since` came from the cache, and its notes have not been shown yet."""
    settings = last.settings
    yield from (note for stage in stages.values() if stage["finished"] < since for note in stage["notes"])
    yield ""
    yield f"Input: {_shown(settings.input)}"
    yield from settings.notes
    for name, stage in stages.items():
        took = "cached" if stage["finished"] < since else f"{stage['seconds']:.1f} s"
        yield f"  {name:<9}{took:>9}  {_counts(stage['summary'])}".rstrip()
    if "entities.csv" in last.delivers:
        yield from _top_rows(settings.out / "entities.csv")
    if scores := stages[last.name]["summary"].get("scores"):
        yield from ["", *scores]
    yield ""
    yield from remarks
    if last.delivers:
        outputs = read_json(settings.out / last.record)["outputs"]
        yield f"Results are in {_shown(settings.out)}: {', '.join([*outputs, last.record])}"
    else:
        yield f"The result of {last.name} is in {_shown(last.folder)}"


def delivery_lines(earlier: Record, record: Record, *, set_aside: list[Path]) -> Iterator[str]:
    """What the new results no longer hold of the user's own work."""
    yield from (f"A result that had been edited was kept as {_shown(path)}" for path in set_aside)
    roles = {file["role"] for file in record["inputs"]}
    for file in earlier.get("inputs", ()):
        if file["role"] == "corrections" and "corrections" not in roles:
            path = _shown(Path(file["path"]))
            yield f"The last run's corrections no longer apply. To restore them, run again with --corrections {path}"


def _counts(summary: dict[str, Any]) -> str:
    facts = {name: f"{value:,}" if type(value) is int and value else value for name, value in summary.items()}
    return "; ".join(f"{name}: {fact}" for name, fact in facts.items() if isinstance(fact, str))


def _top_rows(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(islice(csv.DictReader(file), TOP))
    yield ""
    yield f"  {'mentions':>9} {'documents':>10}  name" if rows else "No names were found."
    for row in rows:
        yield f"  {int(row['mentions']):>9,} {int(row['documents']):>10,}  {restore(row['name'])}"


def _shown(path: Path) -> str:
    return os.path.normpath(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
