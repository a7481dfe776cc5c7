"""`entitydb counts`: counts and shares by group, as CSV."""

import sys
from collections.abc import Sequence
from pathlib import Path

from entitydb.database.shares import STATISTICS, counts
from pipeline.publish.spreadsheet import check_destination, write_output


def write_counts(folder: Path, by: Sequence[str], out: Path | None, *, measures: Sequence[str], known: bool) -> None:
    """Write to `out`, or else to standard output."""
    check_destination(out, STATISTICS, command="counts")
    rows = counts(folder, by, measures=measures, known=known)
    write_output([list(rows[0]) if rows else [*by, *STATISTICS], *(list(row.values()) for row in rows)], out)
    if not any(row["total"] for row in rows):
        print("Nothing was counted: nobody is named or quoted, or none has a value in those columns.", file=sys.stderr)
