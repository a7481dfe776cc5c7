"""Digests of values, files and code, from which cache keys are made."""

import hashlib
import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from entitydb.errors import EntityDBError

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^ *from ((?:corpora|entitydb|pipeline)[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def value_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]


def file_digest(path: Path) -> str:
    """The file's SHA-256. A process reads it again only if it has changed."""
    if not path.is_file():
        raise EntityDBError(f"{path} is not a file. Check the path.")
    status = path.stat()
    return _sha256(path, (status.st_ino, status.st_size, status.st_mtime_ns))


def folder_digest(folder: Path) -> str:
    if not folder.is_dir():
        raise EntityDBError(f"{folder} is not a folder. Check the path.")
    return value_digest({path.relative_to(folder).as_posix(): file_digest(path) for path in _files(folder)})


@cache
def code_digest(module: str) -> str:
    """Covers a task's module and all that it imports from the other three packages, however indirectly."""
    return value_digest({path.relative_to(_ROOT).as_posix(): file_digest(path) for path in code_files(module)})


def code_files(module: str) -> set[Path]:
    found: set[Path] = set()
    waiting = set(_module_files(module))
    while waiting:
        found |= waiting
        waiting = {imported for path in waiting for imported in _imported_files(path)} - found
    return found


@cache
def _sha256(path: Path, _version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def _imported_files(path: Path) -> set[Path]:
    # A pattern, because parsing every module would double the time of an unchanged rerun.
    imports = _IMPORT.findall(path.read_text(encoding="utf-8")) if path.suffix == ".py" else []
    return {
        file
        for module, names in imports
        for name in re.findall(r"(\w+)(?: as \w+)?", names.split("#")[0])
        for file in _module_files(f"{module}.{name}") or _module_files(module)
    }


@cache
def _module_files(module: str) -> list[Path]:
    """A package is all its files. A module of a subpackage comes with that package's weights and assets."""
    path = _ROOT.joinpath(*module.split("."))
    if (path / "__init__.py").exists():
        return list(_files(path))
    if not path.with_suffix(".py").exists():
        return []
    return [path.with_suffix(".py"), *(_assets(path.parent) if module.count(".") > 1 else ())]


def _assets(package: Path) -> Iterator[Path]:
    for path in package.iterdir():
        if path.is_file() and path.suffix != ".py":
            yield path
        elif path.is_dir() and not (path / "__init__.py").exists():
            yield from _files(path)


def _files(folder: Path) -> Iterator[Path]:
    return (path for path in folder.rglob("*") if path.is_file() and path.parent.name != "__pycache__")
