"""Putting the page together."""

import json
from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from entitydb.database import opened
from entitydb.database.loading import read_metadata
from pipeline.publish.report.people import describe_corpus, list_details, list_people
from pipeline.publish.report.review import review_questions

ASSETS = Path(__file__).with_name("assets")
SCRIPTS = ("dom", "data", "charts", "corrections", "parts", "people", "person", "review", "run", "main")

_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), allow_nan=False).encode


def write_report(
    database_path: Path,
    path: Path,
    *,
    run: dict[str, Any],
    metrics: dict[str, Any] | None = None,
    figure: Path | None = None,
) -> None:
    """`run` and `metrics` are the contents of run.json and metrics.json, and `figure` is Figure 2 as a PNG."""
    opening, closing = _asset("page.html").replace("/* style */", _asset("style.css")).split("<!-- content -->")
    with opened(database_path) as database, path.open("w", encoding="utf-8", errors="replace", newline="\n") as page:
        corpus = describe_corpus(database)
        about = _about(run) | {"metrics": metrics, "diagnostics": read_metadata(database, "diagnostics")}
        page.write(opening)
        page.writelines(_data_block("corpus", [corpus]))
        page.writelines(_data_block("run", [_finite(about) | {"figure": figure and _data_url(figure)}]))
        page.writelines(_data_block("people", list_people(database, corpus)))
        page.writelines(_data_block("details", list_details(database)))
        page.writelines(_data_block("questions", review_questions(database)))
        page.writelines(['<script>\n"use strict";\n', *(_asset(f"{name}.js") for name in SCRIPTS), "</script>"])
        page.write(closing)


def _about(run: dict[str, Any]) -> dict[str, Any]:
    """The run without its timings, so that the same result gives the same page."""
    stages = [[name, stage.get("summary")] for name, stage in run.get("stages", {}).items()]
    notes = [
        *run.get("notes", ()),
        *(note for stage in run.get("stages", {}).values() for note in stage.get("notes", ())),
    ]
    kept = {key: run.get(key) for key in ("inputs", "settings", "tagger", "corrections")}
    return kept | {"stages": stages, "notes": list(dict.fromkeys(notes))}


def _finite(value: dict[str, Any]) -> dict[str, Any]:
    """Browsers refuse the NaN and Infinity that Python writes in JSON."""
    return json.loads(json.dumps(value), parse_constant=lambda _: None)


def _data_block(name: str, records: Iterable[Any]) -> Iterator[str]:
    """JSON Lines that the browser holds as inert text. With no `<` left, nothing in it can end the block."""
    yield f'<script type="application/jsonl" id="{name}-data">'
    for record in records:
        yield _encode(record).replace("<", "\\u003c") + "\n"
    yield "</script>\n"


def _data_url(image: Path) -> str:
    return "data:image/png;base64," + b64encode(image.read_bytes()).decode()


def _asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")
