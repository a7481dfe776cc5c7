"""An alias: all the spellings that have the same words, whatever their case, accents and titles."""

from typing import NamedTuple

from entitydb.evidence.readings import Reading, readings_of
from entitydb.names.parts import Name
from entitydb.names.words import fold


class Alias(NamedTuple):
    """`nicknames` are those quoted within it, as in Edmund "Ned" Ostwick."""

    name: Name
    documents: int
    readings: list[Reading]
    nicknames: frozenset[str]
    in_capitals: bool
    titled_as_surname: bool


def alias_from(spellings: list[Name], documents: int, *, titled_as_surname: bool) -> Alias:
    name = max(spellings, key=lambda spelling: sum(len(word.pieces) for word in spelling.words))
    nicknames = frozenset(fold(spelling.nickname) for spelling in spellings if spelling.nickname)
    in_capitals = all(spelling.words[0].text.isupper() for spelling in spellings)
    return Alias(name, documents, list(readings_of(name.words)), nicknames, in_capitals, titled_as_surname)
