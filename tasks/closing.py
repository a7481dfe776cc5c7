"""The summary with which a run ends."""

import csv
import os
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from corpora.cells import restore
from corpora.errors import UNREAD
from tasks.output_folder import OutputFolder, Record
from tasks.settings import Settings

TOP = 10


def stage_lines(settings: Settings, stages: dict[str, Any], *, since: float) -> Iterator[str]:
    """A stage that finished before `since` came from the cache, and its notes have not been shown yet."""
    cached = [name for name, stage in stages.items() if stage["finished"] < since]
    yield from (note for name in cached for note in stages[name]["notes"] if not note.startswith(UNREAD))
    yield from ("", f"Input: {_shown(settings.input)}", *settings.notes)
    for name, stage in stages.items():
        took = "cached" if name in cached else f"{stage['seconds']:.1f} s"
        yield f"  {name:<9}{took:>9}  {_counts(stage['summary'])}".rstrip()


def result_lines(place: OutputFolder | Path, stages: dict[str, Any], *, remarks: Sequence[str]) -> Iterator[str]:
    """`place` is where the results were delivered, or else the last stage's folder in the cache."""
    name, last = [*stages.items()][-1]
    names = [*place.record["outputs"], place.record_path.name] if isinstance(place, OutputFolder) else []
    folder = place.path if isinstance(place, OutputFolder) else place
    if "entities.csv" in names:
        yield from _top_rows(folder / "entities.csv")
    if scores := last["summary"].get("scores"):
        yield from ("", *scores)
    yield from ("", *remarks)
    yield (
        f"Results are in {_shown(folder)}: {', '.join(names)}"
        if names
        else f"The result of {name} is in {_shown(folder)}"
    )
    yield from (note for stage in stages.values() for note in stage["notes"] if note.startswith(UNREAD))


def delivery_lines(earlier: Record, record: Record, *, set_aside: list[Path]) -> Iterator[str]:
    """How the new results differ from the last, and what they no longer hold of the user's own work."""
    before, now = (each.get("stages", {}).get("Correct", {}).get("artifact") for each in (earlier, record))
    if earlier and now and now != before:
        yield "Changed since the last results:" if record["changes"] else "No row has changed since the last results."
        yield from (f"  {line}" for line in record["changes"])
    yield from (f"A result that had been edited was kept as {_shown(path)}" for path in set_aside)
    roles = {file["role"] for file in record["inputs"]}
    for file in earlier.get("inputs", ()):
        if file["role"] == "corrections" and "corrections" not in roles:
            name = Path(file["path"]).name
            yield f"The last run's corrections no longer apply. To restore them, give {name} to --corrections again."


def _counts(summary: dict[str, Any]) -> str:
    facts = {name: f"{value:,}" if type(value) is int and value else value for name, value in summary.items()}
    return "; ".join(f"{name}: {fact}" for name, fact in facts.items() if isinstance(fact, str))


def _top_rows(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(islice(csv.DictReader(file), TOP))
    yield ""
    yield f"  {'mentions':>9} {'documents':>10}  name" if rows else "No names were found."
    for row in rows:
        name = ", ".join(filter(None, map(restore, (row["name"], row["role"]))))
        yield f"  {int(row['mentions']):>9,} {int(row['documents']):>10,}  {name}"


def _shown(path: Path) -> str:
    return os.path.normpath(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
