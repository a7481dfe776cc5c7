"""The lines of a corrections file, and the ways in which they write a name."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from entitydb.errors import EntityDBError

FORMAT = 2
# Format 1 states facts about names, in any order.
STATEMENTS = ("same", "different", "link", "not-person", "rename")
# Format 2 adds edits of rows, which follow the statements in order. Of two that clash, the later wins.
EDITS = ("join", "separate", "move", "remove", "add", "call", "keep", "mixed", "gender", "roster")

_MARKED = re.compile(r"(.*\S)\s*#(\d+|new\d*|here)", re.IGNORECASE)
_NEEDS = {
    **dict.fromkeys(("same", "different", "rename", "join", "separate", "call"), ("name", "other")),
    "link": ("name", "doc_id", "start"),
    "add": ("name", "doc_id", "start", "text"),
    **dict.fromkeys(("move", "keep", "gender", "roster"), ("name",)),
    "mixed": ("name", "text"),
}


class Place(NamedTuple):
    """A mention, by which a row is known without its id."""

    doc_id: str
    start: int
    text: str


class Correction(NamedTuple):
    """One line of a corrections file, as `docs/corrections.md` describes it.

    `before` and `after` are the words around the mention `text`. `name_at` and `other_at` are JSON lists of the
    places of those two rows, and `documents` is one of doc_ids. The lines of one `decision` are undone together.
    `file` and `line` are for messages.
    """

    action: str
    name: str = ""
    other: str = ""
    doc_id: str = ""
    start: int | None = None
    line: int = 0
    text: str = ""
    before: str = ""
    after: str = ""
    origin: str = ""
    date: str = ""
    name_at: str = ""
    other_at: str = ""
    documents: str = ""
    decision: str = ""
    note: str = ""
    file: str = ""

    @property
    def where(self) -> str:
        return f"Line {self.line} of {self.file or 'the corrections'}"


class NoMatchError(Exception):
    """Why a line cannot be applied to this table."""


def split_mark(name: str) -> tuple[str, str]:
    """A name, and the "12", "new" or "here" after its `#`."""
    marked = _MARKED.fullmatch(name)
    return (marked[1], marked[2].lower()) if marked else (name, "")


def read_places(cell: str) -> list[Place]:
    return [Place(str(doc_id), int(start), str(text)) for doc_id, start, text in json.loads(cell or "[]")]


def read_documents(line: Correction) -> list[str]:
    return [*map(str, json.loads(line.documents or "[]")), *filter(None, [line.doc_id])]


def write_places(places: Iterable[Place]) -> str:
    return json.dumps(list(places), ensure_ascii=False)


def check_corrections(corrections: Sequence[Correction], *, model: str = "default") -> None:
    """Refuse a line with an unknown action, or without the cells that its action needs."""
    if corrections and model != "default":
        raise EntityDBError(f"The model {model!r} takes no corrections. Use the default model, or leave them out.")
    for line in corrections:
        if line.action not in STATEMENTS + EDITS:
            actions = ", ".join(STATEMENTS + EDITS)
            raise EntityDBError(f"{line.where} has the action {line.action!r}. Use one of {actions}.")
        if lacking := _lacking(line):
            raise EntityDBError(f"{line.where} has the action {line.action!r}. Fill in {lacking}.")
        try:
            read_places(line.name_at), read_places(line.other_at), read_documents(line)
        except (ValueError, TypeError):
            raise EntityDBError(
                f"{line.where} has a damaged list in name_at, other_at or documents. Restore it."
            ) from None


def contradiction(lines: Iterable[Correction], cause: str) -> EntityDBError:
    first, *others = sorted(set(lines), key=lambda line: (line.file, line.line))
    if not others:
        where = f"{first.where} contradicts itself"
    elif all(line.file == first.file for line in others):
        numbers = ", ".join(str(line.line) for line in (first, *others))
        where = f"Lines {numbers} of {first.file or 'the corrections'} contradict each other"
    else:
        where = " and ".join(line.where for line in (first, *others)) + " contradict each other"
    return EntityDBError(f"{where}: {cause}. Remove or change one of them.")


def _lacking(line: Correction) -> str:
    needs = _NEEDS.get(line.action, ())
    if any(getattr(line, cell) in ("", None) for cell in needs):
        return "its " + " and ".join(filter(None, (", ".join(needs[:-1]), needs[-1])))
    if line.action == "gender" and line.other.lower() not in ("woman", "man", "other", ""):
        return "other with woman, man or other, or leave it empty"
    has_place = bool(line.doc_id) and line.start is not None
    if line.action == "not-person" and not (has_place or (line.name and not line.doc_id)):
        return "name, or both doc_id and start"
    if line.action in ("move", "remove") and not (has_place or line.other or line.text):
        return "other, text, or both doc_id and start"
    return ""
