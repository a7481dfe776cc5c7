"""Stanza's English tokenizer and entity recogniser, in Stanza's own folder and under its own variables.

Importing Stanza takes seconds and loads torch, so nothing here does: the download runs in a child process.
"""

import json
import os
import runpy
import subprocess
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from entitydb.errors import EntityDBError

PROCESSORS = "tokenize,ner"
_INDEX_SITE = "https://raw.githubusercontent.com/stanfordnlp/stanza-resources/main"
_ANSWER_SECONDS, _DOWNLOAD_SECONDS = 5, 1800  # Stanza's own requests have no time-out
_DOWNLOAD = f"import sys, stanza; stanza.download('en', sys.argv[1], processors={PROCESSORS!r})"


class StanzaUnavailable(EntityDBError):
    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Stanza's English model could not be downloaded ({cause}). Check the connection, set "
            "STANZA_RESOURCES_DIR to a folder that holds the model, or use --tagger transformer."
        )


def stanza_folder() -> Path:
    default = user_cache_path("stanza", "StanfordNLP", _resources_version()) / "resources"
    return Path(os.environ.get("STANZA_RESOURCES_DIR", default))


def stanza_files() -> list[Path]:
    """The model's files, which are downloaded first if any is missing."""
    if not _installed():
        _check_reachable()
        _download()
    if files := _installed():
        return files
    raise StanzaUnavailable(f"files are still missing from {stanza_folder()}")


def _resources_version() -> str:
    package = find_spec("stanza")
    assert package and package.origin  # a dependency
    return runpy.run_path(str(Path(package.origin).with_name("_version.py")))["__resources_version__"]


def _needed(index: dict[str, Any]) -> list[str]:
    """The default models, with the splitter of contractions that Stanza adds, and the vectors that they read."""
    english = index["en"]
    default = english["packages"]["default"]
    models = [(processor, default[processor]) for processor in ("tokenize", "mwt", "ner") if processor in default]
    uses = [use for processor, name in models for use in english[processor][name].get("dependencies", ())]
    return [f"{kind}/{name}.pt" for kind, name in [*models, *((use["model"], use["package"]) for use in uses)]]


def _installed() -> list[Path]:
    folder = stanza_folder()
    try:
        files = [folder / "en" / name for name in _needed(json.loads((folder / "resources.json").read_bytes()))]
    except (OSError, ValueError, KeyError):
        return []
    return files if all(file.is_file() for file in files) else []


def _check_reachable() -> None:
    """Ask for the index and for a model, in a thread, because no time-out covers the look-up of a host's name."""
    import requests

    outcome = [f"no answer in {_ANSWER_SECONDS} seconds"]
    version = os.environ.get("STANZA_RESOURCES_VERSION", _resources_version())

    def ask() -> None:
        try:
            site = os.environ.get("STANZA_RESOURCES_URL", _INDEX_SITE)
            (reply := requests.get(f"{site}/resources_{version}.json")).raise_for_status()
            index = reply.json()
            pattern = os.environ.get("STANZA_MODEL_URL", "default")
            pattern = index["url"] if pattern == "default" else pattern
            model = pattern.format(resources_version=version, lang="en", filename=_needed(index)[0])
            requests.head(model, allow_redirects=True).raise_for_status()
            outcome[0] = ""
        except requests.HTTPError as error:
            outcome[0] = str(error)
        except (OSError, ValueError, KeyError):
            outcome[0] = "its server cannot be reached"

    thread = threading.Thread(target=ask, daemon=True)
    thread.start()
    thread.join(_ANSWER_SECONDS)
    if outcome[0]:
        raise StanzaUnavailable(outcome[0])


def _download() -> None:
    print(f"Fetching Stanza's English model, once, into {stanza_folder()}", file=sys.stderr)
    command = [sys.executable, "-P", "-c", _DOWNLOAD, str(stanza_folder())]
    try:
        subprocess.run(command, check=True, capture_output=True, text=True, errors="replace", timeout=_DOWNLOAD_SECONDS)
    except subprocess.CalledProcessError as error:
        raise StanzaUnavailable(error.stderr.strip().rpartition("\n")[2]) from error
    except subprocess.TimeoutExpired as error:
        raise StanzaUnavailable(f"it took more than {_DOWNLOAD_SECONDS // 60} minutes") from error
