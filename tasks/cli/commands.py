"""What each command does. Each imports what it needs, so that the quick ones stay quick."""

import sys
from pathlib import Path
from typing import Any

from corpora.options import ReadOptions
from entitydb.errors import EntityDBError
from pipeline.terminal import printable
from tasks.cache import clear_unfinished, folder_lock, trim
from tasks.output_folder import OutputFolder, results_under


def run(**options: Any) -> None:
    from tasks.evaluate import Evaluate
    from tasks.scheduling import build

    if not options.get("track") and (options.get("weights") or options.get("decoder")):
        raise EntityDBError("--weights and --decoder only affect tracking. Add --track, or leave them out.")
    build(Evaluate, **options)


fit = run


def track(**options: Any) -> None:
    from tasks.scheduling import build
    from tasks.track import Track

    build(Track, **options)


def open(folder: Path, port: int, browser: bool) -> None:
    from tasks.workbench import open_workbench

    open_workbench(folder, port=port, browser=browser)


def show(folder: Path, name: list[str]) -> None:
    from pipeline.show import show

    OutputFolder(folder).check_database()
    print(show(folder, " ".join(name)))


def counts(folder: Path, by: list[str], measure: list[str], known: bool, out: Path | None) -> None:
    from entitydb.database import shares
    from pipeline.publish.spreadsheet import check_destination, write_output

    OutputFolder(folder).check_database()
    check_destination(out, shares.STATISTICS[:-1], command="counts")
    by = [name for names in by for name in names.split(",") if name]
    rows = shares.counts(folder, by, measures=measure, known=known)
    write_output([list(rows[0]) if rows else [*by, *shares.STATISTICS], *(list(row.values()) for row in rows)], out)
    if not any(row["total"] for row in rows):
        _note("Nothing was counted: nobody is named or quoted, or none has a value in those columns.")


def link(folder: Path, input: Path, out: Path | None, tagger: str | None, **reading: str | None) -> None:
    from corpora.readers import read_documents
    from pipeline.extract.choice import DEFAULT_TAGGER
    from pipeline.link import link_documents

    results = OutputFolder(folder)
    results.check_database()
    documents = read_documents(
        input, options=ReadOptions(**reading), note=_note, exclude=results_under(input, out=folder)
    )
    own = results.record.get("tagger") or DEFAULT_TAGGER
    link_documents(folder, documents, out, tagger=tagger or str(("/" in own and results.find(own)) or own))


def draft_gold(folder: Path, out: Path, people: int) -> None:
    from pipeline.draft_gold import draft_gold

    OutputFolder(folder).check_database()
    print(draft_gold(folder, out, people=people))


def train_tracker(labelled: list[Path], out: Path) -> None:
    from corpora.readers import read_documents
    from pipeline.track.training import train

    train([list(read_documents(path, note=_note)) for path in labelled], out, note=_note)


def cache(action: str, folder: Path, all: bool) -> None:
    results = OutputFolder(folder)
    if not results.cache.is_dir():
        raise EntityDBError(f"{folder} has no cache. Give the output folder of a run.")
    with folder_lock(results.cache, wait=False):
        before = _megabytes(results.cache)
        trim(results.cache, in_use=() if all else results.artifacts(), spare=0)
        clear_unfinished(results.cache)
        after = _megabytes(results.cache)
    print(f"Cleared {before - after:,.1f} MB. The cache now holds {after:,.1f} MB, and the results are untouched.")


def _note(line: str) -> None:
    print(printable(line), file=sys.stderr)


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
