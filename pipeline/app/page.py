"""The page, and its account of the run."""

import json
import sqlite3
from base64 import b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

from entitydb.database.held import Columns
from entitydb.database.overview import count_names
from entitydb.database.schema import read_metadata

ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("dom", "address", "counts", "search", "charts", "parts", "people", "person", "passages", "findings", "run")
_OWN_SCRIPTS = {"report": ("offline",), "workbench": ("live", "document", "correcting", "review")}

encode = msgspec.json.encode  # with null for NaN and Infinity, which browsers refuse


def encodable(value: Any) -> Any:
    """Without the half characters that stand for undecodable bytes in a file's name."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def page(kind: str) -> tuple[str, str]:
    """The "report" or the "workbench", before and after its data. Its policy lets no other script run or load."""
    script = "".join(['"use strict";\n', *(_asset(f"{name}.js") for name in (*_SCRIPTS, *_OWN_SCRIPTS[kind], "main"))])
    digest = b64encode(sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; img-src data:; script-src 'sha256-{digest}'"
    policy += "; connect-src 'self'" * (kind == "workbench")
    html = _asset("page.html").replace("/* policy */", policy).replace("/* style */", _asset("style.css"))
    opening, closing = html.split("<!-- content -->")
    return opening, f"<script>{script}</script>{closing}"


def describe_run(
    database: sqlite3.Connection,
    names: Columns,
    run: dict[str, Any],
    metrics: dict[str, Any] | None,
    figure: Path | None,
) -> dict[str, Any]:
    """Without timings, so that the same result gives the same page."""
    stages, diagnostics = run.get("stages", {}), read_metadata(database, "diagnostics")
    notes = [*run.get("notes", ()), *(note for stage in stages.values() for note in stage.get("notes", ()))]
    lines = [*run.get("corrections", ()), *run.get("decisions", ())]
    about = {
        "documents": _counts(
            database,
            "documents",
            read="1",
            undated="date IS NULL",
            copies="copy_of IS NOT NULL",
            uncounted="NOT counted",
            stray="stray_date",
        ),
        "names": count_names(names),
        "languages": database.execute(
            "SELECT language, count(*) FROM documents WHERE language IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1"
        ).fetchall(),
        "words": stages.get("Ingest", {}).get("summary", {}).get("words"),
        "notes": list(dict.fromkeys(notes)),
        "corrections": len({line.get("decision") or at for at, line in enumerate(lines)}),
        "converged": diagnostics.get("converged"),
        "settings": run.get("settings", {}) | {key: run[key] for key in ("tagger", "model") if run.get(key)},
        "metrics": metrics,
        "figure": figure and "data:image/png;base64," + b64encode(figure.read_bytes()).decode(),
    }
    return encodable(about)


def _counts(database: sqlite3.Connection, rows: str, **terms: str) -> dict[str, float]:
    totals = database.execute(f"SELECT {', '.join(f'round(total({term}), 1)' for term in terms.values())} FROM {rows}")
    return dict(zip(terms, totals.fetchone(), strict=True))


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
