"""What each command does. Each imports what it needs, so that the quick ones stay quick."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corpora.options import ReadOptions
from entitydb.errors import EntityDBError
from pipeline.terminal import printable
from tasks.cache import clear_unfinished, folder_lock, trim
from tasks.output_folder import OutputFolder, results_under

if TYPE_CHECKING:
    from tasks.stage import Stage


def run(**options: Any) -> int:
    from tasks.evaluate import Evaluate

    if not options.get("track") and (options.get("weights") or options.get("decoder")):
        raise EntityDBError("--weights and --decoder only affect tracking. Add --track, or leave them out.")
    return _build(Evaluate, **options)


fit = run


def track(**options: Any) -> int:
    from tasks.track import Track

    return _build(Track, **options)


def show(folder: Path, name: list[str]) -> None:
    from pipeline.show import show

    OutputFolder(folder).check_database()
    print(show(folder, " ".join(name)))


def link(folder: Path, input: Path, out: Path | None, tagger: str | None, **reading: str | None) -> None:
    from corpora.readers import read_documents
    from pipeline.link import link_documents

    results = OutputFolder(folder)
    results.check_database()
    documents = read_documents(input, options=ReadOptions(**reading), note=_note, exclude=results_under(input))
    entity_type = results.record.get("settings", {}).get("entity_type", "PER")
    tagger = tagger or results.record.get("tagger") or "transformer"
    link_documents(folder, documents, out, tagger=tagger, entity_type=entity_type)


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


def _build(last: "type[Stage]", *, scheduler: str | None, **options: Any) -> int:
    """Luigi gets one process, in which a model loads once. The stages spread their own work over the cores."""
    import luigi

    from tasks.luigi_defaults import configure

    config = luigi.configuration.get_config()
    if scheduler:
        _check_scheduler(scheduler)
    else:
        config.clear()  # a luigi.cfg in the working folder belongs to some other pipeline
    configure(central=bool(scheduler))
    config.set("core", "local_scheduler", str(not scheduler))
    stage = last.from_str_params({"options": json.dumps(options)})
    succeeded = luigi.build([stage], workers=1, scheduler_url=scheduler or "")
    return 0 if succeeded and stage.complete() else 1


def _check_scheduler(url: str) -> None:
    """Luigi would spend a minute on retries, and end with a traceback."""
    import requests

    try:
        requests.get(f"{url.rstrip('/')}/api/worker_list", timeout=10).raise_for_status()
    except requests.RequestException as error:
        raise EntityDBError(
            f"No scheduler answers at {url}. Start luigid, and give its address in the form http://HOST:8082."
        ) from error


def _note(line: str) -> None:
    print(printable(line), file=sys.stderr)


def _megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6
