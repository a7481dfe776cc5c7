"""What a plain install leaves out, and the commands that add it."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec

from entitydb.errors import EntityDBError

_EXTRAS = {"stanza": ("stanza", "--tagger stanza"), "train": ("torch", "Training")}


class Unavailable(EntityDBError):
    """A library or a model that is not here, and cannot be fetched."""


def require_extra(extra: str) -> None:
    library, use = _EXTRAS[extra]
    if not find_spec(library):
        command = python_command("pip", "install", f"entitydb[{extra}]")
        raise Unavailable(f"{use} needs {library}, which a plain install leaves out. Add it with: {command}")


def python_command(*words: str) -> str:
    """Runs a module in this environment, quoted for the user's shell."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)([sys.executable, "-m", *words])
