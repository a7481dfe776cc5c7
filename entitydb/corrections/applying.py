"""A fitted table and corrections in, the table to publish out. Nothing is sampled again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from entitydb.corrections.draft import Draft
from entitydb.corrections.edits import Edits
from entitydb.corrections.identity import Succession
from entitydb.corrections.lineage import Lineage
from entitydb.corrections.lines import EDITS, Correction, check_corrections
from entitydb.corrections.outcome import Outcome, message
from entitydb.corrections.reverting import overwritten
from entitydb.corrections.statements import Statements
from entitydb.table import Table


class Corrected(NamedTuple):
    """`unmatched` names each line that is not in force, and `changes` says how the table differs from the last."""

    table: Table
    unmatched: list[str]
    changes: list[str]


def correct(
    table: Table,
    corrections: Sequence[Correction] = (),
    *,
    previous: Table | None = None,
    texts: Mapping[str, str] | None = None,
) -> Corrected:
    """People in `previous`, the last result, keep their ids. `texts` is read only where a line of format 2 points."""
    return Corrector(table, {} if texts is None else texts).correct(corrections, previous=previous)


class Corrector:
    """Corrects one fitted table again and again. Where the lines only add edits to the last, only those are applied."""

    def __init__(self, table: Table, texts: Mapping[str, str]) -> None:
        self._table, self._texts = table, texts
        self._applied: list[Correction] | None = None
        self._lineage: Lineage | None = None

    @cached_property
    def _draft(self) -> Draft:
        return Draft(self._table)

    def correct(self, corrections: Sequence[Correction], *, previous: Table | None) -> Corrected:
        check_corrections(corrections)
        lineage = self._lineage if self._lineage and previous and self._lineage.ends_in(previous) else None
        if not corrections and not lineage:
            if previous is None:
                return Corrected(self._table, [], [])
            succession = Succession(self._table, previous)
            return Corrected(succession.renumbered(), [], succession.changes())
        lines = self._apply(corrections, previous=previous)
        idle, finished = self._outcome.idle(), self._draft.finished() if lines else self._table
        unmatched = list(filter(None, (message(line, idle[line]) for line in lines if line in idle)))
        if lineage and previous:
            result, changes = lineage.advance(finished, self._draft, previous)
        else:
            succession = Succession(finished, previous or self._table, self._draft.touched, self._draft.moved)
            result, changes = succession.renumbered(), succession.changes()
            self._lineage = lineage = Lineage(finished, result, self._draft.touched)
        if not lines:
            return Corrected(result, [], changes)
        in_force = {line.decision for line in lines if line not in idle}
        history = self._answers(result, lineage.ids) | {
            "idle": {line.decision: cause for line, cause in idle.items() if line.decision not in {"", *in_force}},
            "fitted": overwritten(self._table, finished),
        }
        result = replace(
            result,
            history=result.history | {topic: found for topic, found in history.items() if found},
            diagnostics=result.diagnostics | {"unmatched_corrections": unmatched},
        )
        return Corrected(result, unmatched, changes)

    def prepare(self, corrections: Sequence[Correction], *, previous: Table) -> None:
        """Do now all that the next line need not wait for."""
        lines = self._apply(corrections, previous=previous)
        finished = self._draft.finished() if lines else self._table
        self._lineage = Lineage.between(finished, previous, self._draft.touched)
        self._draft.bearers(self._draft.parse(""))

    def _apply(self, corrections: Sequence[Correction], *, previous: Table | None) -> list[Correction]:
        """Bring the draft up to these lines, and return them. A folder's decisions may also be its corrections."""
        lines = list(
            {line._replace(file="", line=0 if line.decision else line.line): line for line in corrections}.values()
        )
        applied, self._applied = self._applied, None  # until all have been applied without a fault
        if (
            applied is None
            or lines[: len(applied)] != applied
            or any(x.action not in EDITS for x in lines[len(applied) :])
        ):
            applied = []
            self._draft.reset()
            self._outcome = Outcome(self._draft)
            self._edits = Edits(self._draft, self._texts, self._outcome)
            Statements(self._draft, lines, previous, self._outcome).apply()
        for line in lines[len(applied) :]:
            if line.action in EDITS:
                self._edits.apply(line)
        self._applied = lines
        return lines

    def _answers(self, result: Table, ids: dict[int, int]) -> dict[str, Any]:
        """What the lines have settled, by the ids of the result."""
        outcome = self._outcome

        def now(row: int) -> int | None:
            return ids.get(self._draft.survivor(row))  # type: ignore[arg-type]

        confirmed = {(result.links[at].entity_id, result.links[at].mention.text) for at in outcome.confirmed}
        return {
            "row_documents": outcome.history["row_documents"],
            "mentions": result.history.get("mentions", {}) | outcome.history["mentions"],
            "strangers": {label: ids[row] for label, row in outcome.strangers.items() if row in ids},
            "confirmed": sorted([row, text] for row, text in confirmed if row is not None),
            "kept": sorted(set(filter(None, map(now, outcome.kept)))),
            "mixed": sorted([row, alias] for old, alias in outcome.mixed if (row := now(old))),
            **{
                topic: {str(row): value for old, value in values if (row := now(old))}
                for topic, values in outcome.values.items()
            },
        }
