"""Turns a user's corrections into constraints on the model, and names the lines that clash or match nothing."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from entitydb.corrections import Correction
from entitydb.corrections.lines import STATEMENTS as ACTIONS
from entitydb.errors import EntityDBError
from entitydb.evidence.constraints import Constraints, Key
from entitydb.evidence.groups import Use
from entitydb.evidence.readings import readings_of
from entitydb.names.parts import Word, split_name
from entitydb.names.words import plain_title
from entitydb.table import Table

_NUMBERED = re.compile(r"(.*\S)\s*#(\d+)")
_NEW = re.compile(r"(.*\S)\s*#new", re.IGNORECASE)


class Reference(NamedTuple):
    """A name in a correction. A title narrows a lone word, as in "Mrs. Halvorne", and a row's id narrows any name."""

    key: Key
    title: str = ""
    row: int | None = None

    @property
    def is_whole_alias(self) -> bool:
        return not self.title and self.row is None


class Corrected(NamedTuple):
    """`uses` has None for what is no person, and `renames` the mentions of each renamed person with the new name.

    `row_documents` records what each numbered name meant, since a join retires one of its two ids.
    """

    uses: list[Use | None]
    renames: list[tuple[list[int], str]]
    unmatched: list[str]
    row_documents: dict[str, list[str]]


class Corrector:
    def __init__(
        self, uses: Sequence[Use], corrections: Sequence[Correction], previous: Table | None, *, person: bool
    ) -> None:
        self._uses, self._previous, self._person = uses, previous, person
        self._lines = {action: [line for line in corrections if line.action == action] for action in ACTIONS}
        self._shown = {line.other: line.name for line in self._lines["rename"]}
        self._by_key: dict[Key, list[int]] = defaultdict(list)
        self._by_document: dict[str, list[int]] = defaultdict(list)
        for number, use in enumerate(uses if corrections else ()):
            self._by_key[use.name.key].append(number)
            self._by_document[use.mention.doc_id].append(number)
        self._joined: dict[Reference, tuple[list[Reference], list[Correction]]] = {}
        self._result = Corrected(list(uses), [], [], {})

    def apply(self, constraints: Constraints) -> Corrected:
        """Adds to `constraints`. Their mentions are places among all the uses, those of no person included."""
        for line in self._lines["same"]:
            self._join(line)
        self._check_contradictions()
        linked = self._linked_mentions()
        self._bind_joined(constraints, linked)
        for number, line in linked.items():
            self._link(constraints, number, line, linked)
        for line in self._lines["different"]:
            self._part(constraints, line, linked)
        for line in self._lines["not-person"]:
            for number in self._mention_at(line) if line.doc_id else self._bearers(self._reference(line.name), line):
                if line.doc_id or number not in linked:
                    self._result.uses[number] = None
        for line in self._lines["rename"]:
            if bearers := self._bearers(self._reference(line.name, as_row=True), line):
                self._result.renames.append((bearers, line.other))
        return self._result

    def _reference(self, text: str, *, as_row: bool = False) -> Reference:
        """With `as_row`, a lone word that is an earlier row's printed name means that row, and not all who bear it."""
        numbered = _NUMBERED.fullmatch(text)
        bare = numbered[1] if numbered else text
        name = split_name(bare, person=self._person)
        if bare in self._shown and name.key not in self._by_key and self._shown[bare] != bare:
            original = self._shown[bare]
            numbered = numbered or _NUMBERED.fullmatch(original)
            name = split_name(_NUMBERED.sub(r"\1", original), person=self._person)
        row = int(numbered[2]) if numbered else None
        if as_row and row is None and len(name.words) == 1 and self._previous:
            row = next((entity.entity_id for entity in self._previous.entities if entity.name == bare), None)
        return Reference(name.key, plain_title(name.titles[-1]) if name.titles and len(name.words) == 1 else "", row)

    def _bearers(self, reference: Reference, line: Correction | None = None) -> list[int]:
        """The mentions that a reference covers. Given a `line`, finding none is reported."""
        bearers = self._by_key.get(reference.key, [])
        if reference.title:
            bearers = [at for at in bearers if reference.title in map(plain_title, self._uses[at].name.titles)]
        if reference.row is not None:
            documents = self._documents_of(reference.row)
            bearers = [at for at in bearers if self._uses[at].mention.doc_id in documents]
        if line and not bearers:
            missing = line.name if self._reference(line.name).key == reference.key else line.other
            self._report(line, f"no mention bears the name {missing!r}")
        return bearers

    def _documents_of(self, row: int) -> set[str]:
        known = self._result.row_documents
        if str(row) not in known and self._previous:
            documents = {link.mention.doc_id for link in self._previous.links if link.entity_id == row}
            known[str(row)] = self._previous.diagnostics.get("row_documents", {}).get(str(row)) or sorted(documents)
        return set(known.get(str(row), ()))

    def _mention_at(self, line: Correction) -> list[int]:
        in_document = self._by_document.get(line.doc_id, [])
        found = [
            at for at in in_document if self._uses[at].mention.start <= (line.start or 0) < self._uses[at].mention.end
        ]
        if not found:
            self._report(line, f"document {line.doc_id!r} has no name at offset {line.start}")
        return found[:1]

    def _report(self, line: Correction, cause: str) -> None:
        message = f"Line {line.line} of the corrections matches nothing: {cause}."
        if message not in self._result.unmatched:
            self._result.unmatched.append(message)

    def _class_of(self, reference: Reference) -> tuple[list[Reference], list[Correction]]:
        """The references that are one person with this one, and the lines that say so."""
        return self._joined.get(reference, ([reference], []))

    def _join(self, line: Correction) -> None:
        references = [self._reference(line.name), self._reference(line.other)]
        for reference in references:
            self._bearers(reference, line)
        (one, lines), (other, more_lines) = map(self._class_of, references)
        joined = list(dict.fromkeys(one + other)), list(dict.fromkeys([*lines, *more_lines, line]))
        self._joined |= dict.fromkeys(joined[0], joined)

    def _check_contradictions(self) -> None:
        for line in self._lines["different"]:
            references, lines = self._class_of(self._reference(line.name))
            if self._reference(line.other) in references:
                _contradiction([*lines, line], f"{line.name!r} and {line.other!r} are called both one person and two")
        denied = {self._reference(line.name): line for line in self._lines["not-person"] if not line.doc_id}
        for line in (*self._lines["same"], *self._lines["link"], *self._lines["rename"]):
            for name in (line.name, line.other) if line.action == "same" else (line.name,):
                if denial := denied.get(self._reference(name)):
                    _contradiction([denial, line], f"{name!r} is called both a person and no person")
        renamed: dict[Reference, Correction] = {}
        for line in self._lines["rename"]:
            references, lines = self._class_of(self._reference(line.name))
            if (earlier := renamed.setdefault(references[0], line)).other != line.other:
                _contradiction(
                    [earlier, *lines, line], f"one person is to be shown as both {earlier.other!r} and {line.other!r}"
                )

    def _linked_mentions(self) -> dict[int, Correction]:
        settled: dict[int, Correction] = {}
        for line in (*self._lines["link"], *(line for line in self._lines["not-person"] if line.doc_id)):
            for number in self._mention_at(line):
                earlier = settled.setdefault(number, line)
                same_person = self._reference(earlier.name) in self._class_of(self._reference(line.name))[0]
                if earlier.action != line.action or (line.action == "link" and not same_person):
                    _contradiction([earlier, line], "they give one mention two answers")
        return {number: line for number, line in settled.items() if line.action == "link"}

    def _bind_joined(self, constraints: Constraints, linked: dict[int, Correction]) -> None:
        """All the names of one person are read as the first full one, whose row also answers to the others."""
        for references in {id(joined): joined for joined, _ in self._joined.values()}.values():
            bearers = [at for reference in references for at in self._bearers(reference) if at not in linked]
            names = list({self._uses[at].name.key: self._uses[at].name for at in bearers}.values())
            if not names:
                continue
            chief = max(names, key=lambda name: len(name.words) > 1)
            constraints.second_names.setdefault(chief.key, []).extend(
                next(readings_of(name.words)) for name in names if name is not chief and len(name.words) > 1
            )
            constraints.together.append(bearers)
            for at in bearers:
                if self._uses[at].name.key != chief.key:
                    self._result.uses[at] = Use(
                        self._uses[at].mention, chief._replace(titles=self._uses[at].name.titles)
                    )

    def _link(self, constraints: Constraints, number: int, line: Correction, linked: dict[int, Correction]) -> None:
        if stranger := _NEW.fullmatch(line.name):
            name = split_name(stranger[1], person=self._person)
            # Keys that no text can have keep this person out of every other row.
            words = tuple(Word(word.text, f"#{word.key}") for word in name.words)
            self._result.uses[number] = Use(self._uses[number].mention, name._replace(words=words), tag=number + 1)
            constraints.together.append([next(at for at, other in linked.items() if other.name == line.name), number])
            return
        reference = self._reference(line.name, as_row=True)
        anchor = next((at for at in self._bearers(reference) if at not in linked), None)
        known = None if anchor is None else self._result.uses[anchor]
        if known is None and not self._bearers(reference, line):
            return
        name = known.name if known else self._uses[self._bearers(reference)[0]].name
        self._result.uses[number] = Use(self._uses[number].mention, name._replace(titles=()), tag=number + 1)
        constraints.together.append([self._bearers(reference)[0] if anchor is None else anchor, number])

    def _part(self, constraints: Constraints, line: Correction, linked: dict[int, Correction]) -> None:
        references = [self._reference(line.name), self._reference(line.other)]
        one, other = ([at for at in self._bearers(reference, line) if at not in linked] for reference in references)
        if not one or not other:
            return
        first, second = self._result.uses[one[0]], self._result.uses[other[0]]
        if first and second and first.name.key != second.name.key and all(each.is_whole_alias for each in references):
            constraints.apart.append((first.name.key, second.name.key))
        elif one := [at for at in one if at not in other] or one:
            other = [at for at in other if at not in one]
            constraints.together += [one, other]
            constraints.separate += [(one[0], at) for at in other[:1]]


def _contradiction(lines: list[Correction], cause: str) -> None:
    numbers = sorted({line.line for line in lines})
    where = (
        f"Lines {', '.join(map(str, numbers))} of the corrections contradict each other"
        if len(numbers) > 1
        else f"Line {numbers[0]} of the corrections contradicts itself"
    )
    raise EntityDBError(f"{where}: {cause}. Remove or change one of them.")
