"""The given names that nine in ten of their bearers, across the world, share with one sex.

`given_names.tsv` derives from the nomquamgender package (Van Buskirk, MIT licence). The US census alone would make
a woman of every Jean, Andrea and Kim.
"""

from functools import cache
from pathlib import Path

from entitydb.names.language import Language
from entitydb.names.parts import Word
from entitydb.names.words import fold

GIVEN_NAMES = Path(__file__).with_name("given_names.tsv")


def share_of_women(word: Word, language: Language) -> float:
    """A half where the name does not tell. A language's own list overrules the world's."""
    key = fold(word.text.partition("-")[0]) if word.pieces else word.key
    if key in language.given_names:
        return {"f": 0.99, "m": 0.01}.get(language.given_names[key], 0.5)
    return _shares().get(key, 0.5)


def is_given_anywhere(key: str, language: Language) -> bool:
    """Whether a folded word could be a given name, though it may more often be something else."""
    return key in _shares() or language.is_given_name(key)


@cache
def _shares() -> dict[str, float]:
    lines = (line.split("\t") for line in GIVEN_NAMES.read_text(encoding="utf-8").splitlines())
    return {name: int(women) / 100 for women, names in lines for name in names.split()}
