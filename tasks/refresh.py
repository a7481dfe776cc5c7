"""Bringing a folder's results up to date with its decisions: the stages from Correct on, without Luigi or the input."""

import os
import shutil
import sqlite3
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from entitydb.corrections import Corrected, Correction
from entitydb.corrections.applying import Corrector
from entitydb.corrections.reverting import uncorrected
from entitydb.database import load, opened
from entitydb.database.amending import Changes, amend, commit, transaction
from entitydb.database.replacing import has_additions
from entitydb.database.saving import complete
from entitydb.database.texts import FILE_NAME as TEXTS
from entitydb.database.texts import Texts
from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from entitydb.table import Table
from pipeline.app.answers import store
from pipeline.app.report import Report
from pipeline.corrections_file import DECISIONS, correction_record, read_decisions
from pipeline.evaluate.metrics import METRICS, read_scores, score
from pipeline.publish.files import EXPORTED, layout, published_counts, with_chains, write_export
from pipeline.publish.splicing import Splicer
from pipeline.terminal import EXPECTED, explain
from pipeline.track.tracked import FILES as TRACKED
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
                _held[out] = _Results(folder)
            _held[out].prepare()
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
    """A folder's table and the layout of its files, held so that a decision changes only what it touches."""

    def __init__(self, folder: OutputFolder) -> None:
        self._folder, self._digest, self._record = folder, folder.digest(DATABASE), folder.record
        if folder.announced.get("stages", {}).get("Correct", {}).get("artifact"):
            folder.check_database()  # only a run can complete the files of a run
        if "decisions" not in self._record or not (folder.path / DATABASE).exists():
            raise self._lack("what a decision is applied to")
        published = replace(table := load(folder.path), next_id=max(table.next_id, folder.next_id()))
        kept = [place / TEXTS for place in (folder.path, self._artifact("Publish").path, self._artifact("Index").path)]
        self._published, self._texts = published, Texts(next(filter(Path.is_file, kept), kept[0]))
        self._corrector = Corrector(self._fitted(), self._texts)
        self._report: Report | None = None
        self._splicer: Splicer | None = None

    def is_published(self) -> bool:
        return (self._folder.digest(DATABASE), self._folder.record) == (self._digest, self._record)

    def prepare(self) -> None:
        """Do now all that the next decision need not wait for."""
        folder = self._folder
        folder.remember_digests(self._record["outputs"])
        if not self._report:
            self._corrector.prepare(self._lines(self._record["decisions"]), previous=self._published)
        with opened(folder.path) as database:
            report = self._report or Report(database)
            if not self._report:
                report.write(database, Path(os.devnull), run=self._record)
            splicer = self._splicer or self._new_splicer(database)
        if self.is_published():  # or another process has changed the folder meanwhile
            self._report, self._splicer = report, splicer

    def update(self, scratch: Path) -> list[str]:
        folder, decisions, path = self._folder, read_decisions(self._folder.path), self._folder.path / DATABASE
        corrected = self._corrector.correct(self._lines(each._asdict() for each in decisions), previous=self._published)
        if "Track" in self._record["stages"]:
            corrected = corrected._replace(table=self._with_chains(corrected.table))
        record = self._next_record(decisions, corrected, scratch)
        remarks = ["The scores were removed, since the --gold files are not where they were."] * (
            METRICS in record["outputs"] and not (scratch / METRICS).exists()
        )
        if folder.is_edited(DATABASE) or has_additions(path):  # made afresh, and delivery keeps what its user added
            complete(corrected.table, scratch / DATABASE, like=path, texts=self._texts)
            self._report = self._splicer = None
            with opened(scratch) as database:
                answers = self._write_files(database, None, scratch, record)
            kept = folder.deliver(self._files(scratch), record)
        else:
            self._splicer = self._splicer if folder.is_whole() else None
            with transaction(path) as database:
                changes = amend(database, corrected.table, earlier=self._published, texts=self._texts)
                answers = self._write_files(database, changes, scratch, record)
                kept = folder.deliver(self._files(scratch), record, commit=partial(commit, database, path))
        self._published, self._record = corrected.table, folder.record
        self._digest = self._record["outputs"][DATABASE]
        if shelf := folder.shelf(self._digest):
            shutil.rmtree(shelf.parent, ignore_errors=True)
            store(shelf, answers)
        remarks += [f"A result that you had edited was kept as {path.relative_to(folder.path)}." for path in kept]
        return [*corrected.changes, *remarks]

    def _lines(self, decisions: Iterable[dict[str, Any]]) -> list[Correction]:
        return [Correction(**line) for line in (*self._record["corrections"], *decisions)]

    def _fitted(self) -> Table:
        """The database says what its corrections replaced, unless its user has changed it or it is an older one."""
        is_known = "fitted" in self._published.history or "unmatched_corrections" not in self._published.diagnostics
        if is_known and not (self._folder.is_edited(DATABASE) and self._artifact("Sample").exists()):
            return uncorrected(self._published)
        return load(self._cached("Sample") / TABLE)

    def _with_chains(self, table: Table) -> Table:
        with scratch_folder(self._folder.cache) as scratch:
            return with_chains(table, scratch if self._texts.detach(TRACKED, scratch) else self._cached("Track"))

    def _new_splicer(self, database: sqlite3.Connection) -> Splicer | None:
        is_ours = self._record.get("layout") == layout() and self._folder.is_whole()
        return Splicer(database, self._folder.path) if is_ours else None

    def _write_files(
        self, database: sqlite3.Connection, changes: Changes | None, scratch: Path, record: Record
    ) -> dict[str, bytes]:
        """Returns the workbench's answers."""
        with ThreadPoolExecutor(1) as pool:
            copies = self._splicer.write(database, changes, scratch, pool) if changes and self._splicer else []
            for name in () if self._splicer else EXPORTED:
                write_export(database, scratch / name)
            changes, self._report = changes if self._report else None, self._report or Report(database)
            self._report.write(database, scratch / REPORT, changes, run=record, **read_scores(scratch))
            for copy in copies:
                copy.result()
        return self._report.answers

    def _files(self, scratch: Path) -> dict[str, Path]:
        files = {
            path.name: path
            for path in (self._folder.path / DATABASE, *scratch.iterdir(), self._texts.path)
            if path.exists()
        }
        return {name: files[name] for name in [*self._record["outputs"], *sorted(files)] if name in files}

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
        return (
            record | own | {"layout": layout(), "inputs": inputs, "notes": notes, "stages": record["stages"] | stages}
        )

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
