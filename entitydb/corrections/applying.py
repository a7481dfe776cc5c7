"""A fitted table and corrections in, the table to publish out. Nothing is sampled again."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from entitydb.corrections.draft import Draft
from entitydb.corrections.edits import Edits
from entitydb.corrections.identity import Succession
from entitydb.corrections.lines import EDITS, Correction, check_corrections
from entitydb.corrections.outcome import Outcome, message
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
    check_corrections(corrections)
    if not corrections:
        succession = previous and Succession(table, previous)
        return Corrected(succession.renumbered(), [], succession.changes()) if succession else Corrected(table, [], [])
    lines = _without_repeats(corrections)
    draft = Draft(table)
    outcome = Outcome(draft)
    Statements(draft, lines, previous, outcome).apply()
    edits = Edits(draft, {} if texts is None else texts, outcome)
    for line in lines:
        if line.action in EDITS:
            edits.apply(line)
    idle = outcome.idle()
    unmatched = list(filter(None, (message(line, idle[line]) for line in lines if line in idle)))

    succession = Succession(draft.finished(), previous or table, draft.touched, draft.moved)
    result, ids = succession.renumbered(), succession.ids
    in_force = {line.decision for line in lines if line not in idle}
    confirmed = {(result.links[at].entity_id, result.links[at].mention.text) for at in outcome.confirmed}
    history = {
        "row_documents": outcome.history["row_documents"],
        "mentions": result.history.get("mentions", {}) | outcome.history["mentions"],
        "strangers": {label: ids[row] for label, row in outcome.strangers.items() if row in ids},
        "confirmed": sorted([row, text] for row, text in confirmed if row is not None),
        "kept": sorted({ids[row] for old in outcome.kept if (row := draft.survivor(old))}),
        "mixed": sorted([ids[row], alias] for old, alias in outcome.mixed if (row := draft.survivor(old))),
        "genders": {str(ids[row]): gender for old, gender in outcome.genders if (row := draft.survivor(old))},
        "idle": {line.decision: cause for line, cause in idle.items() if line.decision not in {"", *in_force}},
    }
    result = replace(
        result,
        history=result.history | {topic: found for topic, found in history.items() if found},
        diagnostics=table.diagnostics | {"unmatched_corrections": unmatched},
    )
    return Corrected(result, unmatched, succession.changes())


def _without_repeats(corrections: Sequence[Correction]) -> list[Correction]:
    """A folder's decisions may also be given as its corrections."""
    lines = {line._replace(file="", line=0 if line.decision else line.line): line for line in corrections}
    return list(lines.values())
