"""Digests of values, files, source code and libraries, from which every cache key is made."""

import hashlib
import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from entitydb.errors import EntityDBError

ROOT = Path(__file__).parent.parent


def value_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    """The file's SHA-256. A process reads it again only if it has changed."""
    if not path.is_file():
        raise EntityDBError(f"{path} is not a file. Check the path.")
    return _sha256(path, file_version(path))


def file_version(path: Path) -> tuple[int, ...]:
    """Changes with every write, even one that restores the earlier content."""
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def code_files(*patterns: str) -> list[Path]:
    """The project's files that match, or that lie in a folder that does: sources, data and weights alike."""
    matches = [match for pattern in patterns for match in ROOT.glob(pattern)]
    files = {path for match in matches for path in (match, *match.rglob("*"))}
    return sorted(path for path in files if path.is_file() and path.parent.name != "__pycache__")


@cache
def code_digest(*patterns: str) -> str:
    """For example `code_digest("entitydb/model", "pipeline/*.py")`."""
    return value_digest({path.relative_to(ROOT).as_posix(): file_digest(path) for path in code_files(*patterns)})


def library_versions(*names: str) -> dict[str, str]:
    """The version of each of these distributions that is installed. None of them is imported."""
    return {name: version for name in names if (version := _version(name))}


@cache
def _version(name: str) -> str | None:
    from importlib.metadata import PackageNotFoundError, version

    with suppress(PackageNotFoundError):
        return version(name)
    return None


@cache
def _sha256(path: Path, _version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
