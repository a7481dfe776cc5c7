"""The corpora that run by name. Each has a folder here, with its settings, prototypes and gold list."""

import os
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

from corpora.download import Download, fetch
from corpora.errors import InputError, quoted
from corpora.readers import input_files

_PACKAGE = Path(__file__).resolve().parent
_LISTS = ("prototypes.csv", "gold_list.csv", "mentions.csv")

NAMES = tuple(sorted(settings.parent.name for settings in _PACKAGE.glob("*/settings.toml")))


class NamedCorpus(NamedTuple):
    """`settings` are options of the pipeline, and `notes` are lines to print with every run."""

    name: str
    input: Path
    prototypes: Path | None
    gold_list: Path | None
    labelled: Path | None
    settings: dict[str, Any]
    notes: tuple[str, ...]


def named_corpus(name: str) -> NamedCorpus:
    """Find a corpus's files, downloading its text where it is missing and has a published address."""
    if name not in NAMES:
        raise InputError(
            f"There is no corpus called {quoted(name)}. Choose one of {', '.join(NAMES)}, "
            "or give your own files to `entitydb run`."
        )
    home = _PACKAGE / name
    description = tomllib.loads((home / "settings.toml").read_text(encoding="utf-8"))
    path = home / description["bundled"] if "bundled" in description else _find_text(name, description)
    notes = [description["note"]] if "note" in description else []
    labelled = None
    if stand_in := description.get("stand_in"):
        if path.name.removesuffix(".gz") == stand_in["file"]:
            notes.append(stand_in["note"])
            labelled = _existing(data_folder().parent / "gold" / f"{name}.jsonl.gz")
        else:
            notes.append(stand_in["note_for_other_text"])
    prototypes, gold_list = _existing(home / "prototypes.csv"), _existing(home / "gold_list.csv")
    return NamedCorpus(name, path, prototypes, gold_list, labelled, description["pipeline"], tuple(notes))


def data_folder() -> Path:
    """`$ENTITYDB_DATA`, or else the corpora beside a checkout, or else the user's data folder."""
    if given := os.environ.get("ENTITYDB_DATA"):
        return Path(given).expanduser().resolve()
    checkout = _PACKAGE.parent
    if (checkout / "pyproject.toml").exists() and (beside := checkout.parent / "shared" / "corpora").is_dir():
        return beside
    from platformdirs import user_data_path

    return user_data_path("entitydb") / "corpora"


def _find_text(name: str, description: dict[str, Any]) -> Path:
    folder = data_folder() / name
    files = input_files(folder, exclude=[folder / other for other in _LISTS]) if folder.is_dir() else []
    if files:
        return files[0] if len(files) == 1 else folder
    if "download" in description:
        return fetch(Download(**description["download"]), folder)
    raise InputError(
        f"{folder} holds no text for {name}, which is not distributed with entitydb. Put its documents there, or set "
        f"ENTITYDB_DATA to the folder that holds {name}/. `make pipeline` runs the bundled sample and needs neither."
    )


def _existing(path: Path) -> Path | None:
    return path if path.is_file() else None
