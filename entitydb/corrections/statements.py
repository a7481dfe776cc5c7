"""Applies the lines of format 1: facts about names, which hold in any order or else contradict each other."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from entitydb.corrections.draft import Draft, Key
from entitydb.corrections.lines import STATEMENTS, Correction, NoMatchError, contradiction, split_mark
from entitydb.corrections.outcome import Outcome
from entitydb.corrections.places import best_match, name_clues
from entitydb.mention import Mention
from entitydb.names.parts import Name
from entitydb.table import Table


class Reference(NamedTuple):
    """What two spellings of a name in a line share. A title counts only before a lone word or a husband's name."""

    key: Key
    title: str
    mark: str


class Statements:
    def __init__(self, draft: Draft, lines: Sequence[Correction], previous: Table | None, outcome: Outcome) -> None:
        self._draft, self._previous, self._outcome = draft, previous, outcome
        self._lines = {action: [line for line in lines if line.action == action] for action in STATEMENTS}
        self._renamed = {line.other: line.name for line in self._lines["rename"]}
        # The names that are one person, the one to show first, and the lines that say so.
        self._people: dict[Reference, tuple[list[str], list[Correction]]] = {}
        self._placed: dict[int, Correction] = {}

    def apply(self) -> None:
        for line in self._lines["same"]:
            (one, lines), (other, more) = self._person(line.name), self._person(line.other)
            person = list(dict.fromkeys(one + other)), [*lines, *more, line]
            self._people |= dict.fromkeys(map(self._reference, person[0]), person)
        self._check_contradictions()
        self._place_mentions()
        for names, lines in {id(person): person for person in self._people.values()}.values():
            self._join(names, lines)
        for line in self._lines["different"]:
            with self._outcome.applying(line):
                self._part(line)
        for at, line in self._placed.items():
            with self._outcome.applying(line):
                self._outcome.move(line, {at}, self._row(line.name) if line.action == "link" else None)
        for line in self._lines["not-person"]:
            with self._outcome.applying(line):
                if not line.doc_id:
                    self._deny(line)
        for line in self._lines["rename"]:
            with self._outcome.applying(line):
                self._outcome.rename(line, self._row(line.name))

    def _resolved(self, text: str) -> tuple[str, Name, str]:
        """A name with its parse and mark. One that only a rename gives stands for the name that it replaces."""
        bare, mark = split_mark(text)
        if bare in self._renamed and not mark.startswith("new") and not self._draft.bearers(self._draft.parse(bare)):
            bare, former_mark = split_mark(self._renamed[bare])
            mark = mark or former_mark
        return bare, self._draft.parse(bare), mark

    def _reference(self, text: str) -> Reference:
        _, name, mark = self._resolved(text)
        return Reference(name.key, name.title.word if len(name.words) == 1 or name.spouse else "", mark)

    def _person(self, text: str) -> tuple[list[str], list[Correction]]:
        return self._people.get(self._reference(text), ([text], []))

    def _bearers(self, text: str) -> set[int]:
        """The mentions that a name covers, but for any that a line of their own has placed."""
        draft, (bare, name, mark) = self._draft, self._resolved(text)
        found = draft.bearers(name) or {at for row in draft.shown_as(bare) for at in draft.members[row]}
        if mark.isdigit():
            documents = self._documents_of(mark)
            found = {at for at in found if draft.mention(at).doc_id in documents}
        if not found:
            raise NoMatchError(f"no mention bears the name {text!r}")
        return found - self._placed.keys() or found

    def _row(self, text: str) -> int:
        """The row that is shown so, or else has most of the name's mentions."""
        bare, _, mark = self._resolved(text)
        if mark.startswith("new"):
            return self._outcome.stranger(text)
        bearers = self._bearers(text)
        rows, shown = self._draft.rows(bearers), self._draft.shown_as(bare)
        if rows:
            return rows[0] if mark else next((row for row in rows if row in shown), rows[0])
        self._draft.move(bearers, row := self._draft.new_row(self._draft.printed(bearers)))
        return row

    def _documents_of(self, row: str) -> set[str]:
        """What an id meant when it was first used, since a join retires one of its two ids."""
        links = self._previous.links if self._previous else ()
        known = self._remembered("row_documents", row)
        known = known or sorted({link.mention.doc_id for link in links if link.entity_id == int(row)})
        self._outcome.history["row_documents"][row] = known
        return set(known)

    def _remembered(self, topic: str, key: str) -> Any:
        earlier = self._previous.history.get(topic, {}) if self._previous else {}
        return self._outcome.history[topic].get(key) or earlier.get(key)

    def _check_contradictions(self) -> None:
        for line in self._lines["different"]:
            names, lines = self._person(line.name)
            if self._reference(line.other) in map(self._reference, names):
                raise contradiction([*lines, line], f"{line.name!r} and {line.other!r} are called one person and two")
        denied = {self._reference(line.name): line for line in self._lines["not-person"] if not line.doc_id}
        for line in (*self._lines["same"], *self._lines["link"], *self._lines["rename"]):
            for name in (line.name, line.other) if line.action == "same" else (line.name,):
                if denial := denied.get(self._reference(name)):
                    raise contradiction([denial, line], f"{name!r} is called both a person and no person")
        renamed: dict[Reference, Correction] = {}
        for line in self._lines["rename"]:
            names, lines = self._person(line.name)
            if (earlier := renamed.setdefault(self._reference(names[0]), line)).other != line.other:
                cause = f"one person is to be shown as both {earlier.other!r} and {line.other!r}"
                raise contradiction([earlier, *lines, line], cause)

    def _place_mentions(self) -> None:
        for line in (*self._lines["link"], *(line for line in self._lines["not-person"] if line.doc_id)):
            with self._outcome.applying(line):
                earlier = self._placed.setdefault(self._mention_of(line), line)
                is_same = self._reference(earlier.name) in map(self._reference, self._person(line.name)[0])
                if earlier.action != line.action or (line.action == "link" and not is_same):
                    raise contradiction([earlier, line], "they give one mention two answers")
        self._draft.settled |= self._placed.keys()

    def _mention_of(self, line: Correction) -> int:
        """The offset is that of the table which the user saw. From then on the mention is known by its neighbours."""
        draft, key = self._draft, f"{line.action} {line.name} {line.start} {line.doc_id}"
        here = {draft.mention(at): at for at in draft.by_document.get(line.doc_id, ())}
        now = _in_text(list(here))
        known = self._remembered("mentions", key) or self._first_seen(line, _in_text(self._earlier[line.doc_id]))
        if not (known := known or self._first_seen(line, now)):
            raise NoMatchError(f"document {line.doc_id!r} has no name at offset {line.start}")
        start, text, clues = self._outcome.history["mentions"][key] = known
        words = draft.parse(text).key
        alike = {_aligned(each, start, text): at for at, each in enumerate(now) if draft.name(here[each]).key == words}
        offset = best_match(start, clues, ((offset, name_clues(now, at)) for offset, at in alike.items()), least=1)
        if offset is None:
            raise NoMatchError(f"document {line.doc_id!r} has changed, and its {text!r} is no longer there")
        self._outcome.history["mentions"][key] = _anchor(now, alike[offset])
        return here[now[alike[offset]]]

    @cached_property
    def _earlier(self) -> dict[str, list[Mention]]:
        mentions = defaultdict(list)
        for link in self._previous.links if self._previous else ():
            if link.mention.level == "NAM":
                mentions[link.mention.doc_id].append(link.mention)
        return mentions

    def _first_seen(self, line: Correction, mentions: list[Mention]) -> list[Any] | None:
        """An offset inside a name will do where the name bears the line out, or only a title comes before it."""
        words = set(self._resolved(line.name)[1].key[:-1])
        for at, mention in enumerate(mentions):
            if mention.start <= (offset := line.start or 0) < mention.end:
                key, rest = (self._draft.parse(mention.text[cut:]).key for cut in (0, offset - mention.start))
                if key == rest or words.intersection(key):
                    return _anchor(mentions, at)
        return None

    def _join(self, texts: list[str], lines: list[Correction]) -> None:
        """Rows that go by one of the names are joined whole. From any other row, only that name leaves."""
        draft, parties = self._draft, []
        for text in texts:
            with self._outcome.applying(next(line for line in lines if text in (line.name, line.other))):
                parties.append((self._resolved(text)[1], self._bearers(text)))
        if len(parties) < 2:
            return
        parties.sort(key=lambda party: len(party[0].words) < 2)
        (chief, chiefs), everyone = parties[0], set().union(*(bearers for _, bearers in parties))
        rows = [row for name, bearers in parties for row in draft.rows(bearers) if draft.is_called(row, name)]
        rows = list(dict.fromkeys(rows))
        shown = [row for row in rows if draft.parse(draft.entities[row].name).key == chief.key]
        candidates = [*shown, *(rows if len(chief.words) > 1 else ()), *draft.rows(chiefs), *draft.rows(everyone)]
        row = candidates[0] if candidates else draft.new_row(draft.printed(chiefs))
        if everyone <= draft.members[row]:
            self._outcome.confirm(everyone)
        else:
            for other in rows:
                draft.join(row, other)
            draft.move(everyone, row)
        if len(chief.words) > 1 and row in rows and not shown:
            draft.rename(row, draft.printed(chiefs), with_fields=True)
        for line in lines:
            self._outcome.expect_together(line, *(bearers for _, bearers in parties))

    def _part(self, line: Correction) -> None:
        sides = [self._bearers(line.name), self._bearers(line.other)]
        for side, text in zip(sides, (line.name, line.other), strict=True):
            for name in self._person(text)[0]:
                with suppress(NoMatchError):
                    side |= self._bearers(name)
        self._outcome.part(line, *sides)

    def _deny(self, line: Correction) -> None:
        """A row's lone words go too, once none of its full names is left for them to stand for."""
        draft, name = self._draft, self._resolved(line.name)[1]
        denied = self._bearers(line.name) - self._placed.keys()
        for row in draft.rows(denied):
            rest = draft.members[row] - denied - draft.settled
            is_bare = all(len(draft.name(at).words) < 2 for at in rest)
            if len(name.words) > 1 and is_bare and not split_mark(line.name)[1] and draft.is_called(row, name):
                denied |= rest
        self._outcome.move(line, denied, None)


def _in_text(mentions: list[Mention]) -> list[Mention]:
    return sorted((each for each in mentions if each.origin == "text"), key=lambda mention: mention.start)


def _anchor(mentions: list[Mention], at: int) -> list[Any]:
    return [mentions[at].start, mentions[at].text, name_clues(mentions, at)]


def _aligned(mention: Mention, start: int, text: str) -> int:
    """A span that has only gained or lost a title keeps its offset."""
    return start if mention.end == start + len(text) else mention.start
