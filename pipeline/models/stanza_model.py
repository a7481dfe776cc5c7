"""Stanza's tokenizers and entity recognisers, in Stanza's own folder and under its own variables.

Importing Stanza takes seconds, and its requests have no time-out, so downloads run in a child process.
"""

import json
import os
import runpy
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_cache_path

from pipeline.models.extras import Unavailable, require_extra

PROCESSORS = "tokenize,ner"
INDEX = "resources.json"
_INDEX_SECONDS, _MODEL_SECONDS = 30, 1800
_CHILD = """
import sys
from stanza.resources.common import download, download_resources_json
folder, language = sys.argv[1:]
try:
    download(language, folder, processors={!r}, download_json=False) if language else download_resources_json(folder)
except Exception as error:
    print(type(error).__name__)
    sys.exit(1)
"""


def stanza_folder() -> Path:
    require_extra("stanza")
    package = find_spec("stanza")
    assert package and package.origin
    version = runpy.run_path(str(Path(package.origin).with_name("_version.py")))["__resources_version__"]
    return Path(os.environ.get("STANZA_RESOURCES_DIR", user_cache_path("stanza", "StanfordNLP", version) / "resources"))


def stanza_index() -> dict[str, Any]:
    """Stanza's list of its models, with the digest of each."""
    path = stanza_folder() / INDEX
    with suppress(FileNotFoundError, ValueError):  # Stanza itself may have kept an error page there
        return json.loads(path.read_bytes())
    _download("", seconds=_INDEX_SECONDS)
    return json.loads(path.read_bytes())


def stanza_code(language: str) -> str | None:
    """Stanza's name for the language, if it has a recogniser for it."""
    index = stanza_index()
    code = index.get(language, {}).get("alias", language)
    return code if "ner" in index.get(code, {}).get("packages", {}).get("default", {}) else None


def fetch_model(code: str) -> None:
    if not all((stanza_folder() / code / name).is_file() for name in _needed(stanza_index()[code])):
        _download(code, seconds=_MODEL_SECONDS)


def _needed(language: dict[str, Any]) -> list[str]:
    """The default models, with the splitter of contractions that Stanza adds, and the vectors that they read."""
    default = language["packages"]["default"]
    models = [(processor, default[processor]) for processor in ("tokenize", "mwt", "ner") if processor in default]
    uses = [use for processor, name in models for use in language[processor][name].get("dependencies", ())]
    return [f"{kind}/{name}.pt" for kind, name in [*models, *((use["model"], use["package"]) for use in uses)]]


def _download(code: str, *, seconds: float) -> None:
    """Into a scratch folder, since Stanza saves an error page as a model before it checks the digest."""
    folder = stanza_folder()
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Fetching Stanza's {f'model for {code}' if code else 'index'}, once, into {folder}", file=sys.stderr)
    with TemporaryDirectory(dir=folder, prefix=".fetching-") as name:
        scratch = Path(name)
        with suppress(FileNotFoundError):
            (scratch / INDEX).write_bytes((folder / INDEX).read_bytes())
        command = [sys.executable, "-P", "-c", _CHILD.format(PROCESSORS), name, code]
        environment = os.environ | {"HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
        try:
            subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment, timeout=seconds)
            json.loads((scratch / INDEX).read_bytes())
        except subprocess.TimeoutExpired as error:
            raise _failure(f"it did not arrive in {seconds:g} seconds") from error
        except subprocess.CalledProcessError as error:
            raise _failure(error.stdout.strip()) from error
        except ValueError as error:
            raise _failure("the server sent something else") from error
        for file in [path for path in scratch.rglob("*") if path.is_file()]:
            (target := folder / file.relative_to(scratch)).parent.mkdir(parents=True, exist_ok=True)
            file.replace(target)


def _failure(cause: str) -> Unavailable:
    return Unavailable(
        f"Stanza's model could not be downloaded ({cause}). Check the connection, set STANZA_RESOURCES_DIR to a "
        "folder that holds the model, or leave out --tagger."
    )
