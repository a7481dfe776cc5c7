"""Reads a user's corrections, and writes the decisions made in the workbench."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from corpora.readers import read_records, whole_number
from entitydb.corrections import Corrected, Correction, check_corrections
from entitydb.corrections.lines import FORMAT, STATEMENTS
from entitydb.errors import EntityDBError
from pipeline.publish.spreadsheet import write_rows

DECISIONS = "decisions.csv"
COLUMNS = tuple(field for field in Correction._fields if field not in ("line", "file"))


def read_corrections(path: Path) -> list[Correction]:
    corrections = []
    for line, row in read_records(path, required=COLUMNS[:1], optional=COLUMNS[1:]):
        action = re.sub(r"[\s_]+", "-", row["action"].lower())
        start = whole_number(row["start"]) if row["start"] else None
        if row["start"] and start is None:
            raise EntityDBError(f"{path}, line {line}: start is {row['start']!r}. Copy the number from mentions.csv.")
        if action != "format":
            if action in STATEMENTS:  # a file of format 1 may use any further column for its own notes
                row = dict.fromkeys(row, "") | {column: row[column] for column in (*COLUMNS[:5], "decision", "note")}
            cells = row | {"action": action, "start": start, "line": line, "file": path.name}
            corrections.append(Correction._make(cells[field] for field in Correction._fields))
        elif whole_number(row["name"]) not in range(1, FORMAT + 1):
            raise EntityDBError(
                f"{path}, line {line}: the format is {row['name']!r}, and this release reads up to {FORMAT}. Upgrade."
            )
    check_corrections(corrections)
    return corrections


def read_decisions(folder: Path) -> list[Correction]:
    return read_corrections(folder / DECISIONS) if (folder / DECISIONS).is_file() else []


def correction_record(
    corrections: Sequence[Correction], decisions: Sequence[Correction], corrected: Corrected
) -> tuple[dict[str, Any], dict[str, int]]:
    """What `run.json` says of the corrections, and the counts that it gives for their stage."""
    record = {
        "corrections": [line._asdict() for line in corrections],
        "decisions": [line._asdict() for line in decisions],
        "unmatched": corrected.unmatched,
        "changes": corrected.changes,
        "next_id": corrected.table.next_id,
    }
    return record, {"corrections": len(corrections) + len(decisions), "rows": len(corrected.table.entities)}


def write_decisions(path: Path, lines: Iterable[Correction]) -> None:
    """The file is replaced only once the new one is whole and on disk."""
    rows = [[getattr(line, column) for column in COLUMNS] for line in (Correction("format", str(FORMAT)), *lines)]
    draft = path.with_name(f".{path.name}.new")
    try:
        with draft.open("w", encoding="utf-8-sig", newline="") as file:  # the mark tells Excel that it is UTF-8
            write_rows(file, [COLUMNS, *rows])
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise EntityDBError(f"Cannot write {path}: {error.strerror}. Close any program that has it open.") from error
