"""What a user can tell the model."""

from collections.abc import Sequence
from typing import NamedTuple

from entitydb.errors import EntityDBError

ACTIONS = ("same", "different", "link", "not-person", "rename")
FORMAT = 1


class Correction(NamedTuple):
    """One line of a corrections file. A name is an alias, a printed name, or "Name #12" for the row with that id.

    | action     | says                                                         |
    |------------|--------------------------------------------------------------|
    | same       | `name` and `other` are one person                            |
    | different  | `name` and `other` are two people                            |
    | link       | the mention at `start` of `doc_id` is the person `name`      |
    | not-person | `name`, or the mention at `start` of `doc_id`, is no person  |
    | rename     | the person `name` is to be shown as `other`                  |

    In a link, "Name #new" is somebody who has no row. `line` is used in messages alone.
    """

    action: str
    name: str = ""
    other: str = ""
    doc_id: str = ""
    start: int | None = None
    line: int = 0


def check_corrections(corrections: Sequence[Correction], *, model: str = "default") -> None:
    """Refuse a line with an unknown action, or without the cells that its action needs."""
    if corrections and model != "default":
        raise EntityDBError(f"The model {model!r} takes no corrections. Use the default model, or leave them out.")
    for line in corrections:
        where = f"Line {line.line} of the corrections"
        if line.action not in ACTIONS:
            raise EntityDBError(f"{where} has the action {line.action!r}. Use one of {', '.join(ACTIONS)}.")
        has_place = bool(line.doc_id) and line.start is not None
        if line.action == "link" and not (line.name and has_place):
            raise EntityDBError(f"{where} links a mention. Fill in its name, doc_id and start.")
        if line.action == "not-person" and not (has_place or (line.name and not line.doc_id)):
            raise EntityDBError(f"{where} says that something is no person. Fill in name, or both doc_id and start.")
        if line.action in ("same", "different", "rename") and not (line.name and line.other):
            raise EntityDBError(f"{where} has the action {line.action!r}. Fill in both name and other.")
