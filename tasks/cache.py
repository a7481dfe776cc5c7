"""A run's cache: `stages/STAGE/KEY/` for each artifact, and `unfinished/` for work in progress."""

import errno
import json
import math
import shutil
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import AcquireReturnProxy, FileLock, SoftFileLock, Timeout

from entitydb.digests import file_digest
from entitydb.errors import EntityDBError

CACHE = ".entitydb-cache"
MANIFEST = "manifest.json"
TABLE = "table.sqlite"


def read_json(path: Path) -> Any:
    """The file's value, or None where it is missing or damaged."""
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None


def write_json(value: object, path: Path, *, indent: int | None = 2) -> None:
    path.write_text(json.dumps(value, indent=indent) + "\n", encoding="utf-8", newline="\n")


def folder_lock(cache: Path, *, wait: bool) -> AcquireReturnProxy:
    """Hold the output folder until this is dropped or left as a context. A killed process lets go by itself."""
    cache.mkdir(parents=True, exist_ok=True)
    try:
        return _acquire(cache / "lock", wait=wait)
    except Timeout:
        raise EntityDBError(
            f"Another run is using {cache.parent}. Wait for it to end, or give another --out."
        ) from None


def _acquire(path: Path, *, wait: bool) -> AcquireReturnProxy:
    try:
        return FileLock(path).acquire(blocking=wait)
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP):
            raise
    # Some network drives have no locks. There, the lock is a file that names its holder.
    return SoftFileLock(path.with_name(f"{path.name}.held")).acquire(blocking=wait)


def unfinished(cache: Path) -> Path:
    """The folder of checkpoints and scratch files, which the next finished run empties."""
    folder = cache / "unfinished"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def clear_unfinished(cache: Path, *, before: float = math.inf) -> None:
    for path in unfinished(cache).iterdir():
        with suppress(FileNotFoundError):  # another worker's, and now done with
            if path.stat().st_mtime < before:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


@contextmanager
def scratch_folder(cache: Path) -> Iterator[Path]:
    folder = unfinished(cache) / uuid.uuid4().hex
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class Artifact:
    """One stage's result: a folder that appears all at once, with a manifest of its files."""

    def __init__(self, cache: Path, name: str) -> None:
        self.cache = cache
        self.name = name
        self.path = cache / "stages" / name

    @property
    def manifest(self) -> dict[str, Any]:
        manifest = read_json(self.path / MANIFEST)
        return manifest if isinstance(manifest, dict) else {}

    def exists(self) -> bool:
        """A damaged or missing file makes the artifact absent, so that its stage runs again."""
        return self.manifest.get("files") == _digests(self.path)

    def lock(self) -> AcquireReturnProxy:
        return _acquire(unfinished(self.cache) / f"{self.path.name}.lock", wait=True)

    def install(self, folder: Path, manifest: dict[str, Any]) -> None:
        write_json(manifest | {"files": _digests(folder)}, folder / MANIFEST)
        self.remove()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        folder.rename(self.path)

    def remove(self) -> None:
        shutil.rmtree(self.path, ignore_errors=True)


def newest_file(cache: Path, stage: str, name: str) -> Path | None:
    """The file of this name in the newest of a stage's results that has it undamaged."""
    artifacts = [Artifact(cache, f"{stage}/{path.parent.name}") for path in cache.glob(f"stages/{stage}/*/{name}")]
    for artifact in sorted(artifacts, key=lambda artifact: -artifact.manifest.get("finished", 0)):
        if artifact.manifest.get("files", {}).get(name) == file_digest(artifact.path / name):
            return artifact.path / name
    return None


def trim(cache: Path, *, in_use: Iterable[str], spare: int) -> None:
    """Remove all but the artifacts in use, the `spare` newest of each stage, and the shards of both."""
    stages = [
        [Artifact(cache, f"{stage.name}/{path.name}") for path in stage.iterdir()] for stage in cache.glob("stages/*/")
    ]
    kept = set(in_use)
    for artifacts in stages:
        whole = [each for each in artifacts if each.manifest.get("stages") and not each.path.parent.match("*Shard")]
        whole.sort(key=lambda artifact: -artifact.manifest["finished"])
        kept.update(artifact.name for artifact in whole[:spare])
    kept.update([shard for name in kept for shard in Artifact(cache, name).manifest.get("shards", ())])
    for artifacts in stages:
        for artifact in artifacts:
            if artifact.name not in kept:
                artifact.remove()


def _digests(folder: Path) -> dict[str, str]:
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): file_digest(path) for path in files}
