"""Bringing a folder's results up to date with its decisions: the stages from Correct on, without Luigi or the input."""

import threading
from functools import lru_cache
from pathlib import Path

from entitydb.corrections import Corrected, Correction, correct
from entitydb.database import load
from entitydb.database.texts import FILE_NAME as TEXTS
from entitydb.database.texts import Texts
from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from entitydb.table import Table
from pipeline.app.report import write_report
from pipeline.corrections_file import DECISIONS, read_decisions
from pipeline.evaluate.metrics import read_scores, score
from pipeline.publish.files import publish
from pipeline.terminal import EXPECTED, explain
from tasks.cache import TABLE, Artifact, folder_lock, scratch_folder
from tasks.output_folder import DATABASE, REPORT, OutputFolder, Record

_one_at_a_time = threading.Lock()
_published: dict[str | None, Table] = {}
"""The table that was last published here, by its file's digest, which spares loading it again."""


def refresh(out: Path) -> list[str]:
    """Apply `decisions.csv` to every result, and return what changed. After an error the results are as they were."""
    results = OutputFolder(out)
    try:
        with _one_at_a_time:
            if _is_current(results):
                return []
            with folder_lock(results.cache, wait=False), scratch_folder(results.cache) as folder:
                return _refresh(results, folder)
    except EXPECTED as error:
        raise EntityDBError(explain(error)) from error


def _is_current(results: OutputFolder) -> bool:
    decisions = [line._asdict() for line in read_decisions(results.path)]
    return results.record.get("decisions", []) == decisions and results.is_settled()


def _refresh(results: OutputFolder, folder: Path) -> list[str]:
    record, decisions, index = results.record, read_decisions(results.path), _cached(results, "Index")
    stages, texts = record["stages"], Texts(index / TEXTS)
    lines = [*(Correction(**line) for line in record["corrections"]), *decisions]
    previous = _published.get(results.digest(DATABASE)) or results.last_table()
    corrected = correct(_fitted(_cached(results, "Sample")), lines, previous=previous, texts=texts)
    table, tracked = corrected.table, _cached(results, "Track") if "Track" in stages else None
    stages["Correct"]["summary"] = {"corrections": len(lines), "rows": len(table.entities)}
    stages["Publish"]["summary"] = publish(table, folder, like=index / TABLE, texts=texts, tracked=tracked)
    # The scores are made again if the gold files are still where they were, and are otherwise removed.
    gold = [path for file in record["inputs"] if file["role"] == "gold" and (path := results.find(file["path"]))]
    scores = {"scores": score(table, gold, folder, texts=texts or None)} if gold else {}
    for name in stages.keys() & {"Score", "Evaluate"}:
        stages[name]["summary"] = scores
    record = _amended(record, results.path / DECISIONS, decisions, corrected)
    columns = record["settings"].get("report_columns", ())
    write_report(folder / DATABASE, folder / REPORT, run=record, columns=columns, **read_scores(folder))
    files = {path.name: path for path in (*folder.iterdir(), texts.path) if path.exists()}
    results.deliver({name: files[name] for name in [*record["outputs"], *sorted(files)] if name in files}, record)
    _published.clear()
    _published[results.digest(DATABASE)] = table
    return corrected.changes


def _amended(record: Record, path: Path, decisions: list[Correction], corrected: Corrected) -> Record:
    for name in record["stages"].keys() & {"Correct", "Report", "Evaluate"}:
        record["stages"][name]["artifact"] = ""  # the next run must not take these results for its own
    own = [{"role": "decisions", "path": path.name, "sha256": file_digest(path)}] if path.is_file() else []
    return record | {
        "inputs": [*(file for file in record["inputs"] if file["role"] != "decisions"), *own],
        "decisions": [line._asdict() for line in decisions],
        "notes": [*(note for note in record["notes"] if note not in record["unmatched"]), *corrected.unmatched],
        "unmatched": corrected.unmatched,
        "changes": corrected.changes,
        "next_id": corrected.table.next_id,
    }


def _cached(results: OutputFolder, stage: str) -> Path:
    artifact = Artifact(results.cache, results.record.get("stages", {}).get(stage, {}).get("artifact", ""))
    if not (artifact.name and artifact.exists()):
        raise EntityDBError(
            f"The cache of {results.path} lacks what a decision is applied to. Repeat the run that made the folder: "
            f"it keeps the ids, and applies {DECISIONS}."
        )
    return artifact.path


@lru_cache(maxsize=1)
def _fitted(folder: Path) -> Table:
    return load(folder / TABLE)
