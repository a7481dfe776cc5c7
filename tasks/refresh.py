"""Bringing a folder's results up to date with its decisions: the stages from Correct on, without Luigi or the input."""

import os
import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from entitydb.corrections import Corrected, Correction
from entitydb.corrections.applying import Corrector
from entitydb.corrections.reverting import uncorrected
from entitydb.database import load
from entitydb.database.amending import Changes, amend
from entitydb.database.replacing import has_additions
from entitydb.database.saving import complete
from entitydb.database.texts import FILE_NAME as TEXTS
from entitydb.database.texts import Texts
from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from entitydb.table import Table
from pipeline.app.report import Report
from pipeline.corrections_file import DECISIONS, correction_record, read_decisions
from pipeline.evaluate.metrics import METRICS, read_scores, score
from pipeline.publish.files import Exports, published_counts, with_chains
from pipeline.terminal import EXPECTED, explain
from tasks.cache import TABLE, Artifact, folder_lock, scratch_folder
from tasks.output_folder import DATABASE, REPORT, OutputFolder, Record

_held: dict[Path, "_Results"] = {}


def refresh(out: Path) -> list[str] | None:
    """Apply `decisions.csv` to every result, and return what changed. After an error the results are as they were.

    It waits for a run that is using the folder. With nothing to apply, it gets ready and returns None.
    """
    folder = OutputFolder(out)
    if _is_current(folder):
        with suppress(*EXPECTED):  # a decision will meet the fault again, and name it
            if not (out in _held and _held[out].is_published()):
                _held.clear()
                _held[out] = _Results(folder).prepare()
            folder.is_whole()  # the digests are remembered
        return None
    try:
        with folder_lock(folder.cache, wait=True), scratch_folder(folder.cache) as scratch:
            if _is_current(folder):
                return None
            results = _held.pop(out, None)  # after a fault, what it holds may be half changed
            results = results if results and results.is_published() else _Results(folder)
            changes = results.update(scratch)
    except EXPECTED as error:
        raise EntityDBError(explain(error)) from error
    _held[out] = results
    return changes


def _is_current(folder: OutputFolder) -> bool:
    decisions = [line._asdict() for line in read_decisions(folder.path)]
    return folder.record.get("decisions", []) == decisions and folder.is_settled()


class _Results:
    """A folder's table and the pieces of its files, held so that a decision changes only what it touches."""

    def __init__(self, folder: OutputFolder) -> None:
        self._folder, self._digest, self._record = folder, folder.digest(DATABASE), folder.record
        if folder.announced.get("stages", {}).get("Correct", {}).get("artifact"):
            folder.check_database()  # only a run can complete the files of a run
        if "decisions" not in self._record or not (folder.path / DATABASE).exists():
            raise self._lack("what a decision is applied to")
        published = replace(table := load(folder.path), next_id=max(table.next_id, folder.next_id()))
        kept = (folder.path / TEXTS, self._artifact("Index").path / TEXTS)
        self._published, self._texts = published, Texts(next(filter(Path.is_file, kept), kept[0]))
        self._corrector = Corrector(self._fitted(), self._texts)
        self._exports, self._report, self._has_pieces = Exports(keep=True), Report(), False

    def is_published(self) -> bool:
        return (self._folder.digest(DATABASE), self._folder.record) == (self._digest, self._record)

    def prepare(self) -> "_Results":
        self._corrector.prepare(self._lines(self._record["decisions"]), previous=self._published)
        self._exports.write(self._folder.path, None)
        self._report.write(self._folder.path, Path(os.devnull), run=self._record)
        self._has_pieces = True
        return self

    def update(self, scratch: Path) -> list[str]:
        folder, decisions = self._folder, read_decisions(self._folder.path)
        corrected = self._corrector.correct(self._lines(each._asdict() for each in decisions), previous=self._published)
        if "Track" in self._record["stages"]:
            corrected = corrected._replace(table=with_chains(corrected.table, self._cached("Track")))
        changes = self._write_database(corrected.table, scratch)
        record = self._next_record(decisions, corrected, scratch)
        self._write_files(scratch, changes, record)
        files = {path.name: path for path in (*scratch.iterdir(), self._texts.path) if path.exists()}
        kept = folder.deliver(
            {name: files[name] for name in [*record["outputs"], *sorted(files)] if name in files}, record
        )
        remarks = [f"A result that you had edited was kept as {path.relative_to(folder.path)}." for path in kept]
        if METRICS in self._record["outputs"] and METRICS not in files:
            remarks.append("The scores were removed, since the --gold files are not where they were.")
        self._published, self._record = corrected.table, folder.record
        self._digest = self._record["outputs"][DATABASE]
        return [*corrected.changes, *remarks]

    def _lines(self, decisions: Iterable[dict[str, Any]]) -> list[Correction]:
        return [Correction(**line) for line in (*self._record["corrections"], *decisions)]

    def _fitted(self) -> Table:
        """The database says what its corrections replaced, unless its user has changed it or it is an older one."""
        record = self._folder.record_of(DATABASE) or self._record
        is_known = "fitted" in self._published.history or not (record["corrections"] or record["decisions"])
        if is_known and not (self._folder.is_edited(DATABASE) and self._artifact("Sample").exists()):
            return uncorrected(self._published)
        return load(self._cached("Sample") / TABLE)

    def _write_database(self, table: Table, scratch: Path) -> Changes | None:
        """One that is not purely ours is made afresh, and delivery then keeps what its user added."""
        path = self._folder.path / DATABASE
        if not (self._folder.is_edited(DATABASE) or has_additions(path)):
            return amend(shutil.copyfile(path, scratch / DATABASE), table, earlier=self._published, texts=self._texts)
        complete(table, scratch / DATABASE, like=path, texts=self._texts)
        return None

    def _write_files(self, scratch: Path, changes: Changes | None, record: Record) -> None:
        changes, self._has_pieces = changes if self._has_pieces else None, True
        with ThreadPoolExecutor(1) as pool:  # much of both is spent in SQLite and in writing
            exporting = pool.submit(self._exports.write, scratch, scratch, changes)
            self._report.write(scratch, scratch / REPORT, changes, run=record, **read_scores(scratch))
            exporting.result()

    def _next_record(self, decisions: list[Correction], corrected: Corrected, scratch: Path) -> Record:
        """The scores are made again if the gold files are still where they were, and are otherwise removed."""
        record, path = self._record, self._folder.path / DECISIONS
        gold = [
            found for file in record["inputs"] if file["role"] == "gold" and (found := self._folder.find(file["path"]))
        ]
        scores = {"scores": score(corrected.table, gold, scratch, texts=self._texts or None)} if gold else {}
        own, counts = correction_record(self._lines(()), decisions, corrected)
        summaries = {
            "Correct": counts,
            "Publish": published_counts(corrected.table),
            "Score": scores,
            "Report": {},
            "Evaluate": scores,
        }
        # Without their artifacts, the next run cannot take these results for its own.
        stages = {
            name: stage | {"summary": summaries[name]} | ({} if name == "Publish" else {"artifact": ""})
            for name, stage in record["stages"].items()
            if name in summaries
        }
        read = [{"role": "decisions", "path": path.name, "sha256": file_digest(path)}] if path.is_file() else []
        inputs = [*(file for file in record["inputs"] if file["role"] != "decisions"), *read]
        notes = [*(note for note in record["notes"] if note not in record["unmatched"]), *corrected.unmatched]
        return record | own | {"inputs": inputs, "notes": notes, "stages": record["stages"] | stages}

    def _artifact(self, stage: str) -> Artifact:
        return Artifact(self._folder.cache, self._record["stages"].get(stage, {}).get("artifact") or stage)

    def _cached(self, stage: str) -> Path:
        if not self._artifact(stage).exists():
            raise self._lack(f"the cached result of {stage}")
        return self._artifact(stage).path

    def _lack(self, what: str) -> EntityDBError:
        return EntityDBError(
            f"{self._folder.path} lacks {what}. Repeat the run that made the folder: it keeps the ids, and applies "
            f"{DECISIONS}."
        )
