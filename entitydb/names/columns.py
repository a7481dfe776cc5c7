"""Works out from the prototypes what each of their columns holds, and in which order names are written."""

from collections.abc import Collection, Sequence
from itertools import permutations
from math import log
from typing import NamedTuple

from entitydb.names.census import commonness
from entitydb.names.parts import Name, split_name
from entitydb.names.words import FEMALE_TITLES, LEGAL_FORMS, MALE_TITLES, SUFFIXES, TITLES, fold, plain_title
from entitydb.prototypes import Prototypes

PARTS = ("given", "surname", "title", "middle", "suffix")
_OTHER_HEADINGS = {"given": "first", "surname": "last"}
_HEADING_HINTS = {"given": ("given", "first", "forename"), "surname": ("surname", "last", "family")}


class Columns(NamedTuple):
    """The table's headings, the part of a name under each, and the prototypes' words in each."""

    headings: tuple[str, ...]
    parts: tuple[str, ...]
    examples: tuple[frozenset[str], ...]
    surname_first: bool

    def heading_for(self, part: str, text: str) -> str:
        """Of several columns for one part, such as a title and an honorific, the one with the most alike examples."""
        if self.parts.count(part) == 1:
            return self.headings[self.parts.index(part)]
        word = plain_title(text)

        def likeness(at: int) -> tuple[bool, bool]:
            return word in self.examples[at], _shape(word) in map(_shape, self.examples[at])

        return self.headings[max((at for at, held in enumerate(self.parts) if held == part), key=likeness)]

    def text_of(self, row: Sequence[str], part: str) -> str:
        """What a prototype has for one part of a name."""
        return " ".join(cell for cell, held in zip(row, self.parts, strict=False) if cell and held == part)


def discover_columns(prototypes: Prototypes, names: Collection[Name], *, person: bool) -> Columns:
    """A part that no prototype shows gets a column of its own after theirs."""
    if not person and not prototypes.lend_names:
        prototypes = Prototypes((), ())
    cells = [[row[at] for row in prototypes.rows if row[at]] for at in range(len(prototypes.columns))]
    parts = [_closed_part(column, person=person) for column in cells]
    pairs = {(name.words[0].key, name.words[-1].key) for name in names if len(name.words) > 1}
    ends = {"given": {first for first, _ in pairs}, "surname": {last for _, last in pairs}}

    def fit(at: int | None, part: str) -> float:
        if at is None:
            return 0.0
        hinted = any(hint in fold(prototypes.columns[at]) for hint in _HEADING_HINTS[part])
        words = [fold(cell) for cell in cells[at]]
        return 100 * hinted + sum(3 + (word in ends[part]) + person * _census_lean(word, part) for word in words)

    candidates: list[int | None] = [at for at, part in enumerate(parts) if part == "middle"]
    candidates += [None] * (2 - len(candidates))
    given, surname = max(permutations(candidates, 2), key=lambda pair: fit(pair[0], "given") + fit(pair[1], "surname"))
    parts = ["given" if at == given else "surname" if at == surname else part for at, part in enumerate(parts)]
    missing = [part for part in PARTS if part not in parts and (person or part != "title")]
    headings = [part if person else _OTHER_HEADINGS.get(part, part) for part in missing]
    columns = Columns(
        (*prototypes.columns, *(f"{heading} 2" if heading in prototypes.columns else heading for heading in headings)),
        (*parts, *missing),
        (*(frozenset(map(plain_title, column)) for column in cells), *(frozenset() for _ in missing)),
        surname_first=False,
    )
    shown = [(_key(columns.text_of(row, "given")), _key(columns.text_of(row, "surname"))) for row in prototypes.rows]
    reversed_more_often = sum((pair[::-1] in pairs) - (pair in pairs) for pair in shown) > 0
    return columns._replace(surname_first=prototypes.lend_names and reversed_more_often)


def _key(text: str) -> str:
    return "".join(split_name(text, person=False).key)


def _closed_part(cells: list[str], *, person: bool) -> str:
    """ "title" or "suffix" where most of the cells are such words, and otherwise "middle" for now."""
    closed = {"title": TITLES, "suffix": SUFFIXES} if person else {"suffix": LEGAL_FORMS}
    for part, words in closed.items():
        if 2 * sum(fold(cell.split()[-1]) in words for cell in cells if cell.split()) > len(cells):
            return part
    return "middle"


def _census_lean(word: str, part: str) -> float:
    census = commonness(word)
    log_odds = min(max(log((census.given + 1e-5) / (census.surname + 1e-5)), -2), 2)
    return log_odds if part == "given" else -log_odds


def _shape(word: str) -> str:
    return "initial" if len(word) == 1 else "sexed" if word in MALE_TITLES | FEMALE_TITLES else "other"
