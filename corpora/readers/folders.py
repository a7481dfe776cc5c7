"""Which files of a folder are input."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from corpora.errors import InputError
from corpora.readers.decoding import format_suffix
from corpora.readers.formats import SUFFIXES

FORMATS = "CSV, TSV, Excel, JSON, JSON Lines, Parquet, text, Markdown, HTML, RSS, Atom or WordPress"


def input_files(path: Path, *, exclude: Iterable[Path] = ()) -> list[Path]:
    """The files that `read_documents` opens, in its order."""
    return list_files(path, exclude=exclude)[0]


def list_files(path: Path, *, exclude: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """The files in a known format, and the others."""
    if not path.exists():
        raise InputError(f"{path} does not exist. Give the path of a file or a folder of documents.")
    if not path.is_dir():
        if format_suffix(path) not in SUFFIXES:
            raise InputError(
                f"{path} is not in a format that can be read. Save it as {FORMATS}, or unpack it if it is an "
                f"archive. The known endings are {' '.join(SUFFIXES)}."
            )
        return [path], []
    files = list(_walk(path, {other.resolve() for other in exclude}))
    known = {file for file in files if format_suffix(file) in SUFFIXES and (file.is_file() or not file.exists())}
    return [file for file in files if file in known], [file for file in files if file not in known]


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Passes over hidden files, Excel's lock files, and links to what was already listed."""
    real = folder.resolve()
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: (entry.is_symlink(), entry.name))
    except OSError as error:
        raise InputError(f"Cannot list {folder}: {error.strerror}. Check its permissions.") from error
    for entry in entries:
        path = folder / entry.name
        target = Path(os.path.realpath(path)) if entry.is_symlink() else real / entry.name
        if entry.name.startswith((".", "~$", "__MACOSX")) or target in seen:
            continue
        if not entry.is_dir():
            seen.add(target)
            yield path
        else:
            yield from _walk(path, seen)
