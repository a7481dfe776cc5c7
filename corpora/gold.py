"""A gold list: the people that a run should find, each as the words of their names."""

from typing import NamedTuple

DRAFT_MARK = "UNCONFIRMED DRAFT"
DRAFT_LINE = f"{DRAFT_MARK}: check and edit every person below. Then delete this line to confirm the list."


class GoldPerson(NamedTuple):
    name: str
    tokens: tuple[str, ...]


class GoldList(NamedTuple):
    people: tuple[GoldPerson, ...]
