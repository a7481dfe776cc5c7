"""The folder of results, in which we replace only files that we wrote."""

import os
import shutil
from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from entitydb.database import load
from entitydb.database.replacing import SIDE_FILES, check_writable, copy_database, has_pending_changes, replace_database
from entitydb.database.schema import FILE_NAME as DATABASE
from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from entitydb.table import Table
from tasks.cache import CACHE, TABLE, Artifact, read_json, scratch_folder, write_json

RUN_RECORD = "run.json"
TRACK_RECORD = "track.json"
RECORDS = (RUN_RECORD, TRACK_RECORD)
REPORT = "report.html"
SET_ASIDE = "edited-results"
RECORD_FORMAT = {"generator": "entitydb", "format": 1}

Record = dict[str, Any]


class OutputFolder:
    """A record lists one set of files with their digests, and is replaced after them.

    A copy of it goes into the cache before them, so that the files of an interrupted delivery are known as ours.
    """

    def __init__(self, path: Path, record: str = RUN_RECORD) -> None:
        self.path = path
        self.cache = path / CACHE
        self.record_path = path / record
        self._announced_path = self.cache / record

    @property
    def record(self) -> Record:
        """The record of the last delivery that finished, or an empty one."""
        return _read_record(self.record_path)

    @property
    def announced(self) -> Record:
        """The record of the last delivery that began, or an empty one."""
        return _read_record(self._announced_path)

    def record_of(self, name: str) -> Record:
        """The record that lists this file as it now is, or an empty one."""
        digest = self.digest(name)
        return next((record for record in self._records() if digest and record["outputs"].get(name) == digest), {})

    def is_whole(self) -> bool:
        outputs = self.record.get("outputs", {})
        with ThreadPoolExecutor() as pool:  # hashing is most of an unchanged rerun
            return bool(outputs) and list(pool.map(self.digest, outputs)) == list(outputs.values())

    def artifacts(self) -> set[str]:
        """The cached artifacts from which the files here were made."""
        folders = [OutputFolder(self.path, record) for record in RECORDS]
        records = [record for folder in folders for record in folder._records()]
        return {stage["artifact"] for record in records for stage in record["stages"].values()} - {""}

    def next_id(self) -> int:
        """No id below this may go to a new person, whatever has become of the database."""
        return max((record.get("next_id", 0) for record in self._records()), default=0)

    def made_by(self, stage: str) -> str:
        """The stage's artifact from which the database came."""
        return (self.record_of(DATABASE) or self.record).get("stages", {}).get(stage, {}).get("artifact", "")

    def last_table(self) -> Table | None:
        """The table whose ids the next must keep: the published one or, if that was deleted, its copy in the cache."""
        path, cached = self.path / DATABASE, Artifact(self.cache, self.made_by("Publish"))
        corrected = Artifact(self.cache, self.made_by("Correct"))  # its table is the same, and quicker to read
        if path.exists():
            check_writable(path)
            try:
                table = load(
                    corrected.path / TABLE
                    if corrected.name and corrected.exists() and not self.is_edited(DATABASE)
                    else path
                )
            except EntityDBError as error:
                raise EntityDBError(
                    f"{path} holds the ids of earlier runs, but cannot be read. Restore it, or move it away. "
                    f"The fault: {error.__cause__ or error}"
                ) from error
        elif not cached.name:
            return None
        elif cached.exists():
            table = load(cached.path / DATABASE)
        elif self.next_id():
            table = Table((), [], [], next_id=1)
        else:
            raise EntityDBError(f"{path} held the ids of earlier runs, and is gone. Restore it, or give another --out.")
        return replace(table, next_id=max(table.next_id, self.next_id()))

    def find(self, path: str) -> Path | None:
        """A file by the path that the record gives for it."""
        return next((base / path for base in (self.path, Path.cwd()) if (base / path).exists()), None)

    def is_settled(self) -> bool:
        """False for the mixed set that a kill leaves while files are being replaced."""
        announced = self.announced
        return not announced or announced | {"outputs": {}} == self.record | {"outputs": {}}

    def check_database(self) -> None:
        if (self.path / DATABASE).exists() and not self.is_settled():
            raise EntityDBError(
                f"The files in {self.path} are not all from one finished run. Repeat the run to complete them."
            )

    def check_room(self, names: Iterable[str], *, inputs: Collection[Path]) -> None:
        """Refuse to write where a file of the user's lies."""
        if self.path.is_file():
            raise EntityDBError(f"{self.path} is a file. Give --out a folder.")
        ours = self._own_names()
        for name in (*names, self.record_path.name):
            path = self.path / name
            if path.exists() and any(path.samefile(source) for source in inputs if source.exists()):
                raise EntityDBError(f"{path} is an input, and a result would replace it. Give another --out.")
            if os.path.lexists(path) and (name not in ours or path.is_dir()):
                raise EntityDBError(
                    f"{path} was not written by entitydb, and a result needs its name. Move it, or give another --out."
                )

    def deliver(self, files: dict[str, Path], record: Record) -> list[Path]:
        """Replace the last set of files with this one. Returns where any that the user had edited were put.

        Files in a scratch folder are moved, and others copied.
        """
        self.check_room(files, inputs=())
        with ThreadPoolExecutor() as pool:
            outputs: dict[str, str | None] = dict(zip(files, pool.map(file_digest, files.values()), strict=True))
        record = RECORD_FORMAT | record | {"outputs": outputs}
        stale = self._own_names() - {*files, self.record_path.name}
        new = [name for name in files if self.digest(name) != outputs[name] or self.is_edited(name)]
        with scratch_folder(self.cache) as scratch:
            # All is copied and checked before anything is replaced, so that a failure leaves the last set whole.
            for name in new:
                (shutil.move if files[name].is_relative_to(scratch.parent) else shutil.copyfile)(
                    files[name], scratch / name
                )
            write_json(record, scratch / "announced")
            for name in (*new, *stale, self.record_path.name):
                self._check_replaceable(self.path / name)
            kept = [self._set_aside(name, scratch) for name in (*new, *stale) if self.is_edited(name)]
            (scratch / "announced").replace(self._announced_path)
            for name in stale:
                (self.path / name).unlink(missing_ok=True)
            if DATABASE in new:
                replace_database(scratch / DATABASE, self.path / DATABASE)
                if (scratch / DATABASE).exists():  # changed in place, so its bytes are its own
                    outputs[DATABASE] = self.digest(DATABASE)
            for name in new:
                if name != DATABASE:
                    (scratch / name).replace(self.path / name)
            write_json(record, scratch / "record")
            (scratch / "record").replace(self.record_path)
        return kept

    def digest(self, name: str) -> str | None:
        return file_digest(self.path / name) if (self.path / name).is_file() else None

    def is_edited(self, name: str) -> bool:
        return (self.path / name).is_file() and (has_pending_changes(self.path / name) or not self.record_of(name))

    def _check_replaceable(self, path: Path) -> None:
        if path.name == DATABASE:
            check_writable(path)
        elif path.exists():
            try:
                path.replace(path)  # does nothing, unless Windows holds the file for another program
            except PermissionError as error:
                raise EntityDBError(
                    f"{path} is open in another program, such as Excel, or is protected. Close it and try again: "
                    "the work done so far is kept."
                ) from error

    def _set_aside(self, name: str, scratch: Path) -> Path:
        path, copy = self.path / name, scratch / "edited"
        (copy_database if has_pending_changes(path) else shutil.copy2)(path, copy)
        kept = self.path / SET_ASIDE / f"{path.stem}-{file_digest(copy)[:8]}{path.suffix}"
        kept.parent.mkdir(exist_ok=True)
        return copy.replace(kept)

    def _records(self) -> list[Record]:
        return [record for record in (self.record, self.announced) if record]

    def _own_names(self) -> set[str]:
        return {name for record in self._records() for name in (self.record_path.name, *record["outputs"])}


def results_under(root: Path, *, out: Path) -> list[Path]:
    """What runs have written at any depth of a folder, and what is therefore no input."""
    from pipeline.corrections_file import DECISIONS

    homes = {path.parent for path in root.rglob("*") if path.name in (CACHE, *RECORDS)}
    folders = [OutputFolder(home, record) for home in homes for record in RECORDS]
    names = (DECISIONS, SET_ASIDE, *(DATABASE + ending for ending in SIDE_FILES))
    ours = [each.path / name for each in folders if each._records() for name in (*names, *each._own_names())]
    return [*ours, out / DECISIONS]


def _read_record(path: Path) -> Record:
    record = read_json(path)
    if not isinstance(record, dict) or record.get("generator") != RECORD_FORMAT["generator"]:
        return {}
    # A folder may come from someone else, and its record must not point us at files outside it.
    return record | {"outputs": {Path(name).name: digest for name, digest in record["outputs"].items()}}
