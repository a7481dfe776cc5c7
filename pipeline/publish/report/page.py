from html import escape
from pathlib import Path
from typing import Any

from entitydb.database import opened


def write_report(
    database_path: Path,
    path: Path,
    *,
    run: dict[str, Any],
    metrics: dict[str, Any] | None = None,
    figure: Path | None = None,
) -> None:
    with opened(database_path) as database:
        path.write_text(
            "".join(f"<p>{escape(name)}" for (name,) in database.execute("SELECT name FROM entities")), encoding="utf-8"
        )
