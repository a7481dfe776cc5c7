"""Keeps account of what became of each line: applied, unmatched, or overruled by a later one."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from entitydb.corrections.draft import Draft
from entitydb.corrections.lines import STATEMENTS, Correction, NoMatchError, split_mark

OVERRULED = "a later decision overrules it"


class Outcome:
    """`history` gathers what the next run must remember."""

    def __init__(self, draft: Draft) -> None:
        self.history: dict[str, dict[str, Any]] = defaultdict(dict)
        self.strangers: dict[str, int] = {}
        self.confirmed: set[int] = set()
        self.kept: set[int] = set()
        self.mixed: set[tuple[int, str]] = set()
        self.values: dict[str, list[tuple[int, str]]] = defaultdict(list)  # of rows, by their topic in the history
        self._draft = draft
        self._causes: dict[Correction, str] = {}
        self._checks: dict[Correction, Callable[[], bool]] = {}

    @contextmanager
    def applying(self, line: Correction) -> Iterator[None]:
        try:
            yield
        except NoMatchError as cause:
            self._causes.setdefault(line, str(cause))

    def stranger(self, text: str) -> int:
        """The row of a "Name #new", which every line with that name shares."""
        name, mark = split_mark(text)
        row = self._draft.survivor(self.strangers.get(label := f"{name} #{mark}"))
        self.strangers[label] = self._draft.new_row(name) if row is None else row
        return self.strangers[label]

    def move(self, line: Correction, mentions: set[int], row: int | None) -> None:
        draft = self._draft
        draft.move(mentions, row)
        self._checks[line] = lambda: not mentions.isdisjoint(draft.members[draft.survivor(row)])

    def part(self, line: Correction, one: set[int], other: set[int]) -> None:
        self._draft.part(one, other)
        self._checks[line] = lambda: not self._share_row(one - other or one, other - one or other)

    def rename(self, line: Correction, row: int) -> None:
        draft = self._draft
        draft.rename(row, line.other)
        self._checks[line] = lambda: (now := draft.survivor(row)) is not None and draft.entities[now].name == line.other

    def confirm(self, mentions: set[int]) -> None:
        """A line that the table already bears out changes nothing, but its question is not to be asked."""
        self.confirmed |= mentions
        self._draft.settled |= mentions

    def expect_together(self, line: Correction, one: set[int], *others: set[int]) -> None:
        self._checks[line] = lambda: all(self._share_row(one, other) for other in others)

    def idle(self) -> dict[Correction, str]:
        """The lines that are not in force, each with its cause."""
        return {line: OVERRULED for line, holds in self._checks.items() if not holds()} | self._causes

    def _share_row(self, one: set[int], other: set[int]) -> bool:
        return not set(self._draft.rows(one)).isdisjoint(self._draft.rows(other))


def message(line: Correction, cause: str) -> str:
    """Nothing for a decision that the user reversed, which is no news."""
    if cause != OVERRULED:
        return f"{line.where} matches nothing: {cause}."
    return f"{line.where} does not hold: another line overrules it." if line.action in STATEMENTS else ""
