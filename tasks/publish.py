"""Publish: the database and the files drawn from it."""

import shutil
from pathlib import Path
from typing import Any

from entitydb.database.saving import complete
from entitydb.database.texts import FILE_NAME as TEXTS
from entitydb.database.texts import attach_files
from pipeline.publish.files import FILES, layout, published_counts, with_chains, write_exports
from pipeline.track.tracked import FILES as TRACKED
from tasks.cache import TABLE
from tasks.cached_task import Summary
from tasks.correct import Correct
from tasks.index import Index
from tasks.output_folder import DATABASE
from tasks.stage import Stage
from tasks.track import Track


class Publish(Stage):
    """The files reach the output folder only when the run ends, so that a later failure leaves the last set whole."""

    code = ("pipeline/publish/files.py", "pipeline/publish/spreadsheet.py", "pipeline/track/*.py")
    delivers = (*FILES, TEXTS)

    def requires(self) -> list[Stage]:
        return [self.task(Correct), self.task(Index), *([self.task(Track)] if self.settings.track else [])]

    def describe(self) -> dict[str, Any]:
        return {"layout": layout()}

    def build(self, folder: Path) -> Summary:
        index, table = self.task(Index), self.task(Correct).table()
        if self.settings.track:
            table = with_chains(table, tracked := self.task(Track).folder)
            attach_files(shutil.copyfile(index.texts.path, folder / TEXTS), [tracked / name for name in TRACKED])
        complete(table, folder / DATABASE, like=index.folder / TABLE, texts=index.texts)
        write_exports(folder)
        return published_counts(table)
