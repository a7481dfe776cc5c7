"""The folder of results, in which we replace only files that we wrote."""

import os
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from entitydb.errors import EntityDBError
from tasks.cache import read_json, scratch_folder, write_json
from tasks.digests import file_digest
from tasks.settings import CACHE

RUN_RECORD = "run.json"
TRACK_RECORD = "track.json"
RECORDS = (RUN_RECORD, TRACK_RECORD)
DATABASE = "entities.sqlite"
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

    def record_of(self, name: str) -> Record:
        """The record that lists this file as it now is, or an empty one."""
        path = self.path / name
        digest = path.is_file() and file_digest(path)
        return next((record for record in self._records() if record["outputs"].get(name) == digest), {})

    def is_whole(self) -> bool:
        record = self.record
        return bool(record) and all(self.record_of(name) == record for name in record["outputs"])

    def artifacts(self) -> set[str]:
        """The cached artifacts from which the files here were made."""
        folders = [OutputFolder(self.path, record) for record in RECORDS]
        records = [record for folder in folders for record in folder._records()]
        return {stage["artifact"] for record in records for stage in record["stages"].values()}

    def check_database(self) -> None:
        """Refuse the mixed set that a kill leaves while files are being replaced. The database is replaced first."""
        if self._records() and (self.path / DATABASE).exists() and not (self.record and self._is_settled()):
            raise EntityDBError(
                f"The files in {self.path} are not all from one finished run, or {DATABASE} was changed. "
                "Repeat the run to complete them."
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
        """Replace the last set of files with this one. Returns where any that the user had edited were put."""
        self.check_room(files, inputs=())
        record = RECORD_FORMAT | record | {"outputs": {name: file_digest(path) for name, path in files.items()}}
        stale = self._own_names() - {*files, self.record_path.name}
        with scratch_folder(self.cache) as scratch:
            # All is copied before anything is replaced, so that a full disk leaves the last set whole.
            for name, path in files.items():
                shutil.copyfile(path, scratch / name)
            write_json(record, scratch / "record")
            write_json(record, scratch / "announced")
            edited = [name for name in (*files, *stale) if (self.path / name).is_file() and not self.record_of(name)]
            kept = [self._set_aside(name) for name in edited]
            for name in stale:
                (self.path / name).unlink(missing_ok=True)
            (scratch / "announced").replace(self._announced_path)
            for name in sorted(files, key=lambda name: name != DATABASE):
                (scratch / name).replace(self.path / name)
            (scratch / "record").replace(self.record_path)
        return kept

    def _is_settled(self) -> bool:
        return self.record_of(DATABASE) == self.record and all(record == self.record for record in self._records())

    def _set_aside(self, name: str) -> Path:
        path = self.path / name
        kept = self.path / SET_ASIDE / f"{path.stem}-{file_digest(path)[:8]}{path.suffix}"
        kept.parent.mkdir(exist_ok=True)
        shutil.copy2(path, kept)
        return kept

    def _records(self) -> list[Record]:
        return [record for record in (self.record, _read_record(self._announced_path)) if record]

    def _own_names(self) -> set[str]:
        return {name for record in self._records() for name in (self.record_path.name, *record["outputs"])}


def results_under(root: Path) -> list[Path]:
    """What runs have written at any depth of a folder, and what is therefore no input."""
    homes = {path.parent for path in root.rglob("*") if path.name in (CACHE, *RECORDS)}
    folders = [OutputFolder(home, record) for home in homes for record in RECORDS]
    return [folder.path / name for folder in folders if folder._records() for name in (SET_ASIDE, *folder._own_names())]


def _read_record(path: Path) -> Record:
    record = read_json(path)
    if not isinstance(record, dict) or record.get("generator") != RECORD_FORMAT["generator"]:
        return {}
    # A folder may come from someone else, and its record must not point us at files outside it.
    return record | {"outputs": {Path(name).name: digest for name, digest in record["outputs"].items()}}
