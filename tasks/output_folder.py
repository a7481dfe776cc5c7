"""The folder of results, in which we replace only files that we wrote."""

import os
import shutil
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

from entitydb.database import load
from entitydb.database.replacing import SIDE_FILES, check_writable, copy_database, has_pending_changes, replace_database
from entitydb.database.schema import FILE_NAME as DATABASE
from entitydb.digests import code_digest, file_digest, file_version, value_digest
from entitydb.errors import EntityDBError
from entitydb.table import Table
from tasks.cache import CACHE, TABLE, Artifact, read_json, scratch_folder, write_json

RUN_RECORD = "run.json"
TRACK_RECORD = "track.json"
RECORDS = (RUN_RECORD, TRACK_RECORD)
REPORT = "report.html"
SET_ASIDE = "edited-results"
RECORD_FORMAT = {"generator": "entitydb", "format": 1}
_DIGESTS = "digests.json"
_AMENDING = "amending"  # in place of the digest of a database that is about to be changed in place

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
        known = (digest, _AMENDING) if (digest := self.digest(name)) else ()
        return next((record for record in self._records() if record["outputs"].get(name) in known), {})

    def is_whole(self) -> bool:
        outputs = self.record.get("outputs", {})
        with ThreadPoolExecutor() as pool:
            return bool(outputs) and list(pool.map(self.digest, outputs)) == list(outputs.values())

    def artifacts(self) -> set[str]:
        """The cached artifacts from which the files here were made."""
        folders = [OutputFolder(self.path, record) for record in RECORDS]
        records = [record for folder in folders for record in folder._records()]
        stages = {stage["artifact"] for record in records for stage in record["stages"].values()}
        return {*stages, _answers(self.record.get("outputs", {}).get(DATABASE, ""))} - {""}

    def shelf(self, digest: str | None = None) -> Path | None:
        """Where the workbench stores its answers for a database: by default this one, if its digest is known."""
        digest = digest or self._remembered(DATABASE)
        return Artifact(self.cache, _answers(digest)).path if digest else None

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
        if announced.get("outputs", {}).get(DATABASE) == _AMENDING:
            return False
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

    def deliver(
        self, files: dict[str, Path], record: Record, *, commit: Callable[[], None] | None = None
    ) -> list[Path]:
        """Replace the last set of files with this one. Returns where any that the user had edited were put.

        Files in a scratch folder are moved, and others copied. `commit` ends a transaction on the folder's database.
        """
        self.check_room(files, inputs=())
        others = {name: path for name, path in files.items() if not (commit and name == DATABASE)}
        with ThreadPoolExecutor() as pool, scratch_folder(self.cache) as scratch:
            digests = dict(zip(others, pool.map(self._digest_of, others.values()), strict=True))
            outputs = {name: digests.get(name, _AMENDING) for name in files}
            record = RECORD_FORMAT | record | {"outputs": outputs}
            stale = self._own_names() - {*files, self.record_path.name}
            new = [name for name in others if self.digest(name) != outputs[name] or self.is_edited(name)]
            # All is copied and checked before anything is replaced, so that a failure leaves the last set whole.
            list(pool.map(lambda name: _bring(files[name], scratch / name), new))
            for name in (*new, *stale, self.record_path.name):
                self._check_replaceable(self.path / name)
            kept = [self._set_aside(name, scratch) for name in (*new, *stale) if self.is_edited(name)]
            self._announce(record, scratch, commit)
            for name in stale:
                (self.path / name).unlink(missing_ok=True)
            if DATABASE in new:
                replace_database(scratch / DATABASE, self.path / DATABASE)
            # One that was changed in place has bytes of its own.
            own = pool.map(self.digest, [DATABASE] * bool(commit or (scratch / DATABASE).exists()))
            for name in new:
                if name != DATABASE:
                    (scratch / name).replace(self.path / name)
            outputs.update(zip([DATABASE], own, strict=False))
            self._write(record, self.record_path, scratch)
            self._write(record, self._announced_path, scratch)
            self._remember(outputs, scratch)
        return kept

    def digest(self, name: str) -> str | None:
        return self._remembered(name) or (file_digest(self.path / name) if (self.path / name).is_file() else None)

    def remember_digests(self, names: Iterable[str]) -> None:
        """Spare later processes the reading of these files, while they stay as they are."""
        if unknown := {name: self.digest(name) for name in names if not self._remembered(name)}:
            with scratch_folder(self.cache) as scratch:
                self._remember(unknown, scratch)

    def is_edited(self, name: str) -> bool:
        return (self.path / name).is_file() and (has_pending_changes(self.path / name) or not self.record_of(name))

    def _digest_of(self, path: Path) -> str | None:
        return self.digest(path.name) if path.parent == self.path else file_digest(path)

    def _remembered(self, name: str) -> str | None:
        known, path = read_json(self.cache / _DIGESTS), self.path / name
        digest, *version = known.get(name, [None]) if isinstance(known, dict) else [None]
        return digest if path.is_file() and tuple(version) == file_version(path) else None

    def _remember(self, digests: dict[str, Any], scratch: Path) -> None:
        known = read_json(self.cache / _DIGESTS)
        fresh = {name: [digest, *file_version(self.path / name)] for name, digest in digests.items() if digest}
        self._write((known if isinstance(known, dict) else {}) | fresh, self.cache / _DIGESTS, scratch)

    def _announce(self, record: Record, scratch: Path, commit: Callable[[], None] | None) -> None:
        """If the database then refuses its change, nothing has begun after all."""
        earlier = self.announced
        self._write(record, self._announced_path, scratch)
        try:
            if commit:
                commit()
        except Exception:
            self._write(earlier, self._announced_path, scratch)
            raise

    def _write(self, value: Record, path: Path, scratch: Path) -> None:
        write_json(value, scratch / "record")
        (scratch / "record").replace(path)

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


def _answers(digest: str) -> str:
    return f"Answers/{value_digest([digest, code_digest('entitydb/database', 'pipeline/app/*.py')])}"


def _bring(source: Path, target: Path) -> None:
    (shutil.move if source.is_relative_to(target.parents[1]) else shutil.copyfile)(source, target)


def _read_record(path: Path) -> Record:
    record = read_json(path)
    if not isinstance(record, dict) or record.get("generator") != RECORD_FORMAT["generator"]:
        return {}
    # A folder may come from someone else, and its record must not point us at files outside it.
    return record | {"outputs": {Path(name).name: digest for name, digest in record["outputs"].items()}}
