"""Turns what the page asks for, by ids, into lines of `decisions.csv`, which need none."""

import json
import re
import secrets
import sqlite3
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any
from zlib import crc32

from filelock import FileLock

from entitydb.corrections import Correction, check_corrections
from entitydb.corrections.lines import split_mark, write_places
from entitydb.corrections.places import context, is_in_phrase, occurrences, spread
from entitydb.database import browsing
from entitydb.database.schema import read_metadata
from entitydb.database.text import folded, readable, single_spaced
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from pipeline.corrections_file import DECISIONS, read_decisions, write_decisions

Request = dict[str, Any]

_PLACES, _NAMESAKE_PLACES = 6, 100
_DOCUMENTS_IN_A_LINE = 400  # a spreadsheet's cell holds 32,767 characters
_LAST_WORD, _FIRST_WORD = re.compile(r"\b(?:\w+\.)*\w+\.?$"), re.compile(r"^\w+")


def record(folder: Path, database: sqlite3.Connection, texts: Mapping[str, str], request: Request) -> str:
    """Add a decision to the folder's file, and return its id."""
    with _lock(folder):
        earlier = read_decisions(folder)
        lines = Decision(database, texts, earlier).lines(request)
        check_corrections(lines, model=read_metadata(database, "diagnostics").get("model", "default"))
        key = f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}-{secrets.token_hex(2)}"
        write_decisions(folder / DECISIONS, [*earlier, *(line._replace(decision=key) for line in lines)])
    return key


def undo(folder: Path, key: str) -> None:
    with _lock(folder):
        write_decisions(folder / DECISIONS, [line for line in read_decisions(folder) if _key(line) != key])


def list_decisions(lines: Sequence[Correction], idle: Mapping[str, str]) -> list[dict[str, Any]]:
    """The newest first. `idle` says why some are not in force."""
    firsts = {_key(line): line for line in reversed(lines)}
    return [{"id": key, "note": line.note or _as_written(line), "idle": idle.get(key)} for key, line in firsts.items()]


def scopes(database: sqlite3.Connection, request: Request) -> list[dict[str, Any]]:
    """The sets of mentions, from one to all of its alias, that a user who points at a mention may mean."""
    mention_id, text, row = _pointed_at(database, request)
    (passage,), alias = browsing.quote(database, [mention_id])[request["document"]], readable(text)
    bearers = [each for (each,) in database.execute("SELECT entity_id FROM aliases WHERE folded = ?", [folded(alias)])]
    query = """SELECT doc_id, entity_id, coalesce(substr(snippet, 1, mark_start), ''),
        coalesce(substr(snippet, mark_end + 1), '') FROM {} LEFT JOIN snippets USING (mention_id)
        WHERE entity_id IS ? AND text = ? AND level = 'NAM'"""
    like = [
        each
        for table, bearer in product(("mentions", "header_mentions"), {*bearers, None})
        for each in database.execute(query.format(table), [bearer, text])
    ]
    single = "This mention, and any short names that follow it" if " " in alias else "Only this mention"
    found = [(single, 1, {key: request[key] for key in ("document", "start", "origin", "alias")})]
    own = [doc_id for doc_id, entity_id, *_ in like if entity_id == row]
    if row is not None:
        here = {"row": row, "alias": alias, "ids": [request["document"]]}
        found.append((f"Each “{alias}” of theirs in this document", own.count(request["document"]), here))
    words = (_LAST_WORD.search(passage.before.rstrip()), _FIRST_WORD.search(passage.after.lstrip()))
    for before, after in ((words[0] and words[0][0], ""), ("", words[1] and words[1][0])):
        if (before or after) and passage.origin == "text":
            count = sum(
                is_in_phrase((left.strip(), right.strip()), before or "", after or "") for *_, left, right in like
            )
            phrase = " ".join(filter(None, (before, alias, after)))
            found.append((f"Each “{alias}” in “{phrase}”", count, {"alias": alias, "before": before, "after": after}))
    if row is not None:
        found.append((f"Each “{alias}” of theirs, everywhere", len(own), {"row": row, "alias": alias}))
    return [
        {"label": label, "mentions": count, "selection": selection}
        for at, (label, count, selection) in enumerate(found)
        if at == 0 or count > 1
    ]


class Decision:
    """A request has an `action`. `to` is a row's id, the name of somebody new, or None for nobody."""

    def __init__(self, database: sqlite3.Connection, texts: Mapping[str, str], earlier: Sequence[Correction]) -> None:
        self._database, self._texts, self._earlier = database, texts, earlier
        self._cells = cache(self._read_cells)

    def lines(self, request: Request) -> list[Correction]:
        match request:
            case {"action": "join", "row": int(row), "other": int(other)} if row != other:
                lines = [*self._kept(request.get("asked"), request.get("others", ())), self._pair("join", row, other)]
                return [line._replace(note=f"{self._name(other)} is {self._name(row)}") for line in lines]
            case {"action": "rename", "row": int(row), "name": str(name)} if name := single_spaced(name):
                note = f"{self._name(row)} is shown as {name}"
                return [Correction("call", other=name, note=note)._replace(**self._cells("name", row))]
            case {"action": "gender", "row": int(row), "gender": str(gender)}:
                note = f"The gender of {self._name(row)} is {gender or 'left empty'}"
                return [Correction("gender", other=gender, note=note)._replace(**self._cells("name", row))]
            case {"action": "roster", "row": int(row), "roster_id": str(listed)}:
                note = f"{self._name(row)} is {f'{listed} in the roster' if listed else 'not in the roster'}"
                return [Correction("roster", other=listed, note=note)._replace(**self._cells("name", row))]
            case {"action": "keep", "row": int(row), "others": list(others)}:
                note = ", and not ".join([f"{self._name(row)} is a person", *map(self._name, others)])
                return [line._replace(note=note) for line in self._kept(row, others)]
            case {"action": "confirm", "questions": [_, *_] as questions}:
                found = [self._confirmed(each["row"], each["alias"], each["documents"]) for each in questions]
                note = f"Right as it stands: {'; '.join(what.rstrip(',') for _, what in found)}"
                return [line._replace(note=note) for lines, _ in found for line in lines]
            case {"action": "mixed", "row": int(row), "alias": str(alias)}:
                note = f"“{alias}” of {self._name(row)} means several people"
                return [Correction("mixed", text=alias, note=note)._replace(**self._cells("name", row))]
            case {"action": "move", "selection": dict(selection), "to": None}:
                lines, what = self._selected(selection)
                return [line._replace(action="remove", note=f"{what} is no person") for line in lines]
            case {"action": "move", "selection": dict(selection), "to": int() | str() as to}:
                (lines, what), (cells, whom) = self._selected(selection), self._destination(to)
                return [line._replace(note=f"{what} is {whom}", **cells) for line in lines]
            case {"action": "add", "text": str(text), "documents": list(ids), "to": int() | str() as to}:
                cells, whom = self._destination(to)
                return [
                    line._replace(note=f"“{line.text}” was missed, and is {whom}", **cells)
                    for line in self._missed(single_spaced(text), ids)
                ]
        raise EntityDBError("That is not a decision that the workbench knows. Reload the page, and try again.")

    def _kept(self, row: int | None, others: Sequence[int]) -> list[Correction]:
        """Review is not to ask about the row again, which is none of the `others` that it offered."""
        if row is None:
            return []
        keep = Correction("keep")._replace(**self._cells("name", row))
        return [keep, *(self._pair("separate", row, other) for other in others)]

    def _confirmed(self, row: int, alias: str, documents: Sequence[int]) -> tuple[list[Correction], str]:
        """A few passages vouch for the mentions of a document, but only end the asking about a row or an alias."""
        cells = self._cells("name", row)
        if not documents:
            return [Correction("keep", text=alias)._replace(**cells)], f"“{alias}” of " * bool(alias) + self._name(row)
        lines, what = self._selected({"row": row, "alias": alias, "documents": documents})
        return [line._replace(**cells) for line in lines], what

    def _pair(self, action: str, row: int, other: int) -> Correction:
        return Correction(action)._replace(
            **self._cells("name", row, fully=True), **self._cells("other", other, fully=True)
        )

    def _name(self, row: int) -> str:
        for (name,) in self._database.execute("SELECT name FROM entities WHERE entity_id = ?", [row]):
            return name
        raise EntityDBError(f"Row #{row} is no longer in the table: another decision has joined or removed it.")

    def _read_cells(self, column: str, row: int, *, fully: bool = False) -> dict[str, Any]:
        """A row's name, and some of its mentions. A namesake may need all its documents, to be told apart `fully`."""
        name, strangers = self._name(row), read_metadata(self._database, "history").get("strangers", {})
        for label in (label for label, entity_id in strangers.items() if entity_id == row):
            return {column: label}
        query = """SELECT alias, folded FROM aliases WHERE entity_id = ?
            ORDER BY folded != ?, NOT instr(folded, ' '), mentions DESC"""
        alias, key = self._database.execute(query, [row, folded(name)]).fetchone() or ("", "")
        query = "SELECT EXISTS (SELECT * FROM aliases WHERE folded = ? AND entity_id != ?)"
        is_shared = " " not in key or self._database.execute(query, [key, row]).fetchone()[0]
        query = "SELECT text, doc_id, min(start) FROM all_mentions WHERE entity_id = ? AND level = 'NAM' GROUP BY 1, 2"
        found = self._database.execute(query, [row]).fetchall()
        texts = {text for text in {text for text, *_ in found} if readable(text) == alias}
        mentions = (Mention(doc_id, start, start, text) for text, doc_id, start in found if text in texts)
        places = spread(mentions, _NAMESAKE_PLACES if is_shared and fully else _PLACES)
        return {
            column: f"{name} #here" if is_shared or split_mark(name)[1] else name,
            f"{column}_at": write_places(places),
        }

    def _destination(self, to: int | str) -> tuple[dict[str, Any], str]:
        if isinstance(to, int):
            return self._cells("name", to), self._name(to)
        if not (name := single_spaced(to)):
            raise EntityDBError("A new person needs a name.")
        taken = {cell for line in self._earlier for cell in (line.name, line.other)}
        taken |= read_metadata(self._database, "history").get("strangers", {}).keys()
        labels = (f"{name} #new{number if number > 1 else ''}" for number in range(1, len(taken) + 2))
        return {"name": next(label for label in labels if label not in taken)}, f"{name}, a new person"

    def _selected(self, selection: Request) -> tuple[list[Correction], str]:
        """Lines that pick out some mentions, and words for them."""
        if "start" in selection:
            _, text, _ = _pointed_at(self._database, selection)
            line = self._at(selection["document"], selection["start"], text, selection["origin"])
            return [line], f"“{readable(text)}” at {line.start:,} in document {line.doc_id}"
        alias, before, after = (selection.get(key) or "" for key in ("alias", "before", "after"))
        line = Correction("move", text=alias, before=before, after=after)
        if "row" not in selection:
            return [line], f"“{alias}” in “{' '.join(filter(None, (before, alias, after)))}”"
        line = line._replace(**self._cells("other", selection["row"], fully=not alias))
        what = f"“{alias}” of {self._name(selection['row'])}" if alias else self._name(selection["row"])
        if "documents" not in selection and "ids" not in selection:
            return [line], what
        numbered = browsing.describe_documents(self._database, selection.get("documents", ()))
        ids = [*selection.get("ids", ()), *(each["id"] for each in numbered)]
        if not ids:
            raise EntityDBError("No document is chosen.")
        shares = (ids[at : at + _DOCUMENTS_IN_A_LINE] for at in range(0, len(ids), _DOCUMENTS_IN_A_LINE))
        where = f"document {ids[0]}" if len(ids) == 1 else f"{len(ids):,} documents"
        return [
            line._replace(documents=json.dumps(share, ensure_ascii=False)) for share in shares
        ], f"{what}, in {where},"

    def _at(self, doc_id: str, start: int, text: str, origin: str = "text") -> Correction:
        whole = self._texts.get(doc_id, "") if origin == "text" else ""
        before, after = context(whole, start, start + len(text))
        cells = {"text": single_spaced(text), "before": before, "after": after, "origin": origin * (origin != "text")}
        return Correction("move", doc_id=doc_id, start=start)._replace(**cells)  # type: ignore[arg-type]

    def _missed(self, name: str, ids: Sequence[str]) -> list[Correction]:
        """Each place where the name is written, and is not already somebody's name or a part of one."""
        lines = []
        for doc_id in ids if name else ():
            query = """SELECT start, "end" FROM mentions WHERE doc_id = ? AND level = 'NAM' AND entity_id IS NOT NULL"""
            known, text = self._database.execute(query, [doc_id]).fetchall(), self._texts.get(doc_id, "")
            (date,) = self._database.execute("SELECT date FROM documents WHERE doc_id = ?", [doc_id]).fetchone()
            for start, end in occurrences(text, name):
                if not any(first <= start and end <= last for first, last in known):
                    lines.append(self._at(doc_id, start, text[start:end])._replace(action="add", date=date or ""))
        if not lines:
            raise EntityDBError(f"“{name}” is not written there, or is marked already. Copy it as the text has it.")
        return lines


def _pointed_at(database: sqlite3.Connection, place: Request) -> tuple[int, str, int | None]:
    """The id, text and row of a mention. Several participants of one document may share an offset."""
    query = """SELECT mention_id, text, entity_id FROM all_mentions
        WHERE doc_id = ? AND start = ? AND origin = ? AND level = 'NAM' ORDER BY entity_id IS NULL"""
    for found in database.execute(query, [place["document"], place["start"], place["origin"]]):
        if folded(readable(found[1])) == folded(place["alias"]):
            return found
    raise EntityDBError("That mention is no longer in the table. Reload the page.")


def _lock(folder: Path) -> FileLock:
    return FileLock(folder / f".{DECISIONS}.lock")


def _key(line: Correction) -> str:
    """A line that was written by hand is a decision of its own."""
    return line.decision or f"line-{crc32(repr(line._replace(line=0)).encode()):x}"


def _as_written(line: Correction) -> str:
    cells = (line.action, line.name, line.other, line.text, line.doc_id, line.start)
    return ", ".join(str(cell) for cell in cells if cell not in ("", None))
