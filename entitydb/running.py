"""The whole pipeline, from Python.

It runs in a child process. That keeps Luigi away from the caller's threads, and from a `tasks.py` of their own.
"""

import json
import logging
import os
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import pandas as pd

from entitydb.errors import EntityDBError
from entitydb.frames import Frames, to_frames

Documents: TypeAlias = pd.DataFrame | Iterable[str | Mapping[str, Any]]


def run(
    documents: Documents | str | Path,
    *,
    out: str | Path | None = None,
    **options: str | int | bool | Path | list[str] | None,
) -> Frames:
    """Find the people in texts, records, a data frame, or the file or folder at a path.

    With `out`, the report and the other files are kept there, and a later call reuses the work.
    `options` are those of `entitydb run`: `text_column="body"` is `--text-column body`, and `track=True` is `--track`.
    The run's notes, such as the columns chosen and any documents skipped, are logged as warnings.
    """
    with TemporaryDirectory(prefix="entitydb-") as scratch:
        folder = Path(scratch, "out") if out is None else Path(out)
        if isinstance(documents, str | Path):
            source = _existing(documents)
        else:
            source = Path(scratch, "documents.jsonl")
            with source.open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(record, default=str) + "\n" for record in _records(documents))
        _run_command([str(source), f"--out={folder}", *_flags(options)], error_file=Path(scratch, "error.json"))
        for note in json.loads((folder / "run.json").read_bytes())["notes"]:
            logging.getLogger("entitydb").warning(note)
        return to_frames(folder)


def _existing(path: str | Path) -> Path:
    if not os.path.exists(path):  # noqa: PTH110, since Path.exists raises on a text too long to be a path
        raise EntityDBError(f"There is no file or folder {str(path)[:80]!r}. To run on one text, put it in a list.")
    return Path(path).absolute()


def _records(documents: Documents) -> Iterator[dict[str, Any]]:
    """A document with no id of its own takes its key, index label or position, so that results join back."""
    for key, document in _keyed(documents):
        if not isinstance(document, str | Mapping):
            raise EntityDBError(f"Document {key} is a {type(document).__name__}. Give strings or dictionaries.")
        record = {"text": document} if isinstance(document, str) else {str(name): v for name, v in document.items()}
        yield record if {"id", "doc_id"} & set(map(str.lower, record)) else {"id": str(key), **record}


def _keyed(documents: Documents) -> Iterable[tuple[Any, Any]]:
    if isinstance(documents, pd.Series):
        documents = documents.to_frame("text")
    if isinstance(documents, pd.DataFrame):
        keys = documents.index if documents.index.is_unique else range(len(documents))
        frame = documents.reset_index([name for name in documents.index.names if name and name not in documents])
        return zip(keys, frame.astype(object).where(frame.notna(), None).to_dict("records"), strict=True)
    return documents.items() if isinstance(documents, Mapping) else enumerate(documents)


def _flags(options: Mapping[str, object]) -> Iterator[str]:
    for name, value in options.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None and each is not False:
                yield "--" + name.replace("_", "-") + ("" if each is True else f"={each}")


def _run_command(arguments: list[str], *, error_file: Path) -> None:
    # -P keeps the working folder off the path, and our own packages go before anything on PYTHONPATH.
    search_path = os.pathsep.join(filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")]))
    child = subprocess.run(
        [sys.executable, "-P", "-m", "tasks.cli", f"--error-file={error_file}", "run", *arguments],
        env=os.environ | {"PYTHONPATH": search_path},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    if child.returncode:
        stopped = {"message": f"The pipeline was stopped, with exit status {child.returncode}.", "traceback": ""}
        failure = json.loads(error_file.read_bytes()) if error_file.exists() else stopped
        error = EntityDBError(failure["message"])
        if failure["traceback"]:
            error.add_note(failure["traceback"])
        raise error
