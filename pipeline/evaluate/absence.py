"""Finds the people of a gold list whom a corpus never names."""

import re
from collections.abc import Iterable, Sequence

from corpora.gold import GoldPerson
from entitydb.names.words import SUFFIXES, fold

_LETTERS = re.compile(r"[^\W_][\w\u0300-\u036f]*")


def absent_people(people: Sequence[GoldPerson], texts: Iterable[str]) -> list[GoldPerson]:
    """Those whose surname is in no text. Any other part of a name is too often somebody else's."""
    written = {word for text in texts for word in _LETTERS.findall(text)}
    folded = set(map(fold, written))
    return [person for person in people if not _occurs(_surname(person), folded)]


def _occurs(surname: str, folded: set[str]) -> bool:
    return fold(surname) in folded or folded.issuperset(map(fold, _LETTERS.findall(surname)))


def _surname(person: GoldPerson) -> str:
    """The last word of the name that the list has among the person's tokens, and that is no suffix."""
    words = [word for word in person.name.replace(",", " ").split() if fold(word) not in SUFFIXES] or [person.name]
    return ([word for word in words if word in person.tokens] or words)[-1]
