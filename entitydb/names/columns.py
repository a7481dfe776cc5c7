"""Works out from the prototypes what each of their columns holds, and in which order names are written."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import permutations
from math import log
from typing import NamedTuple

from entitydb.names.census import commonness
from entitydb.names.language import Language
from entitydb.names.parts import Name, split_name
from entitydb.names.words import fold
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
    language: Language

    def heading_for(self, part: str, text: str) -> str:
        """Of several columns for one part, such as a title and an honorific, the one with the most alike examples."""
        if self.parts.count(part) == 1:
            return self.headings[self.parts.index(part)]
        word = _plain(text, self.language)

        def likeness(at: int) -> tuple[bool, bool]:
            shapes = {_shape(example, self.language) for example in self.examples[at]}
            return word in self.examples[at], _shape(word, self.language) in shapes

        return self.headings[max((at for at, held in enumerate(self.parts) if held == part), key=likeness)]

    def text_of(self, row: Sequence[str], part: str) -> str:
        """What a prototype has for one part of a name."""
        return " ".join(cell for cell, held in zip(row, self.parts, strict=False) if cell and held == part)


def discover_columns(prototypes: Prototypes, names: Collection[Name], language: Language, *, person: bool) -> Columns:
    """A part that no prototype shows gets a column of its own after theirs."""
    if not person and not prototypes.lend_names:
        prototypes = Prototypes((), ())
    cells = [[row[at] for row in prototypes.rows if row[at]] for at in range(len(prototypes.columns))]
    parts = [_closed_part(column, language, person=person) for column in cells]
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
        (*(frozenset(_plain(cell, language) for cell in column) for column in cells), *(frozenset() for _ in missing)),
        surname_first=False,
        language=language,
    )
    shown = [(_key(columns.text_of(row, "given")), _key(columns.text_of(row, "surname"))) for row in prototypes.rows]
    reversed_more_often = sum((pair[::-1] in pairs) - (pair in pairs) for pair in shown) > 0
    return columns._replace(surname_first=prototypes.lend_names and reversed_more_often)


def prototype_names(
    prototypes: Prototypes, columns: Columns, *, person: bool
) -> Iterator[tuple[Name, tuple[str, ...]]]:
    """Each name that the prototypes lend, in the corpus's order, and the part that each of its words is."""
    order = ("surname", "given", "middle") if columns.surname_first else ("given", "middle", "surname")
    split = partial(split_name, person=person, language=columns.language.code)
    for row in prototypes.rows if prototypes.lend_names else ():
        # Initials are read one by one, or "H. W." alone would be taken for an acronym.
        cells = [(part, columns.text_of(row, part)) for part in order]
        pieces = [(part, piece) for part, cell in cells for piece in re.split(r"(?<=\b\w\.)", cell)]
        if words := [(word, part) for part, piece in pieces for word in split(piece).words]:
            titles, suffixes = (tuple(columns.text_of(row, part).split()) for part in ("title", "suffix"))
            titled = split(" ".join([*titles, words[-1][0].text, *suffixes]))
            name = titled._replace(words=tuple(word for word, _ in words), titles=titles, suffixes=suffixes, order="")
            yield name, tuple(part for _, part in words)


def _plain(text: str, language: Language) -> str:
    """The text folded and, if it is a title, spelled out."""
    return language.titles[key].word if (key := fold(text)) in language.titles else key


def _key(text: str) -> str:
    return "".join(split_name(text, person=False).key)


def _closed_part(cells: list[str], language: Language, *, person: bool) -> str:
    """ "title" or "suffix" where most of the cells are such words, and otherwise "middle" for now."""
    suffixes = language.degrees.union(language.generations, (key for key in language.numerals if len(key) > 1))
    closed = {"title": frozenset(language.titles), "suffix": suffixes} if person else {"suffix": language.legal_forms}
    for part, words in closed.items():
        if 2 * sum(fold(cell.split()[-1]) in words for cell in cells if cell.split()) > len(cells):
            return part
    return "middle"


def _census_lean(word: str, part: str) -> float:
    census = commonness(word)
    log_odds = min(max(log((census.given + 1e-5) / (census.surname + 1e-5)), -2), 2)
    return log_odds if part == "given" else -log_odds


def _shape(word: str, language: Language) -> str:
    return (
        "initial" if len(word) == 1 else "sexed" if word in language.titles and language.titles[word].sex else "other"
    )
