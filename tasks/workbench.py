"""`entitydb open`: the workbench, joined to a folder's cache and to the stages that apply its decisions."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from entitydb.database import opened
from pipeline.app.server import serve
from tasks.output_folder import DATABASE, OutputFolder


def open_workbench(out: Path, *, port: int, browser: bool) -> None:
    with opened(out):
        folder = OutputFolder(out)
    if folder.record:
        with suppress(OSError):  # a folder that is read-only can still be browsed
            folder.remember_digests([DATABASE])
    serve(out, port=port, browser=browser, refresh=partial(_refresh, out), shelf=folder.shelf)


def _refresh(out: Path) -> list[str] | None:
    """Only the process that applies decisions needs those modules."""
    from tasks.refresh import refresh

    return refresh(out)
