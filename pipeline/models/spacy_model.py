"""spaCy's models, which are installed as Python packages."""

from collections.abc import Sequence
from importlib.metadata import entry_points, version
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pipeline.models.extras import Unavailable, python_command

if TYPE_CHECKING:
    from spacy.language import Language

_BEST_FIRST = ("lg", "md", "sm")


def installed_models() -> list[str]:
    """Each model's name and version."""
    return [f"{name} {version(name)}" for name in sorted(entry_points(group="spacy_models").names) if "_core_" in name]


def best_model(language: str) -> str:
    """The largest installed model of the language, or else the one to install."""
    genre = "web" if language in ("en", "zh") else "news"
    names = [f"{language}_core_{genre}_{size}" for size in _BEST_FIRST]
    return next(filter(find_spec, names), names[0])


def require_model(name: str) -> None:
    if not find_spec(name):
        raise Unavailable(f"spaCy's model {name} is missing. Add it with: {python_command('spacy', 'download', name)}")


def load_spacy(name: str, *, exclude: Sequence[str] = ()) -> "Language":
    """Load an installed model without the components in `exclude`."""
    require_model(name)
    import spacy

    return spacy.load(name, exclude=exclude)
