"""Reads a user's corrections."""

import re
from pathlib import Path

from corpora.readers import read_records, whole_number
from entitydb.corrections import FORMAT, Correction, check_corrections
from entitydb.errors import EntityDBError


def read_corrections(path: Path) -> list[Correction]:
    corrections = []
    for line, row in read_records(path, required=("action",), optional=("name", "other", "doc_id", "start")):
        action = re.sub(r"[\s_]+", "-", row["action"].lower())
        start = whole_number(row["start"]) if row["start"] else None
        if row["start"] and start is None:
            raise EntityDBError(f"{path}, line {line}: start is {row['start']!r}. Copy the number from mentions.csv.")
        if action != "format":
            corrections.append(Correction(action, row["name"], row["other"], row["doc_id"], start, line))
        elif whole_number(row["name"]) != FORMAT:
            raise EntityDBError(
                f"{path}, line {line}: the format is {row['name']!r}, and this release reads {FORMAT}. Upgrade."
            )
    check_corrections(corrections)
    return corrections
