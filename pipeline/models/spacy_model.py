"""spaCy's English models, which are installed as Python packages."""

import shlex
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from typing import TYPE_CHECKING

from entitydb.errors import EntityDBError

if TYPE_CHECKING:
    from spacy.language import Language

BEST_FIRST = ("en_core_web_lg", "en_core_web_md", "en_core_web_sm")


def best_installed(names: Sequence[str] = BEST_FIRST) -> str:
    for name in names:
        if find_spec(name):
            return name
    command = f"{shlex.quote(sys.executable)} -m spacy download {names[0]}"
    raise EntityDBError(f"spaCy's model {names[0]} is not installed. Install it with: {command}")


def load_spacy(name: str = "en_core_web_sm", *, exclude: Sequence[str] = ()) -> "Language":
    """Load an installed model without the components in `exclude`."""
    best_installed([name])
    import spacy

    return spacy.load(name, exclude=exclude)
