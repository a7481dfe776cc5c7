"""Correct: the table with the user's corrections, and with the ids that its people had in the last results."""

from functools import cached_property
from pathlib import Path
from typing import Any

from entitydb.corrections import Correction, check_corrections, correct
from entitydb.database import load, save
from entitydb.database.replacing import check_writable
from entitydb.digests import value_digest
from entitydb.table import Table
from pipeline.corrections_file import DECISIONS, correction_record, read_corrections
from tasks.cache import TABLE, read_json, write_json
from tasks.cached_task import Summary
from tasks.index import Index
from tasks.output_folder import DATABASE
from tasks.sample import Sample
from tasks.stage import Stage


class Correct(Stage):
    """The one stage that reads the last results."""

    code = ("entitydb/corrections", "pipeline/corrections_file.py", "pipeline/publish/spreadsheet.py")

    _made: Table | None = None

    def requires(self) -> list[Stage]:
        return [self.task(Sample), self.task(Index)]

    def parameters(self) -> dict[str, Any]:
        return self.lines

    def sources(self) -> dict[Path, str]:
        decisions = self.settings.out / DECISIONS
        roles = {self.settings.corrections: "corrections"} | ({decisions: "decisions"} if decisions.exists() else {})
        return {path: role for path, role in roles.items() if path}

    def check_sources(self) -> None:
        """The key holds the very lines that are applied, so the files are free to change meanwhile."""

    @cached_property
    def lines(self) -> dict[str, list[Correction]]:
        """Those of `--corrections`, and those of the folder's own decisions."""
        return {role: [] for role in ("corrections", "decisions")} | {
            role: read_corrections(path) for path, (role, *_) in self.read.items()
        }

    @property
    def corrections(self) -> list[Correction]:
        return [*self.lines["corrections"], *self.lines["decisions"]]

    @cached_property
    def key(self) -> str:
        """Ends with a digest of the published table, unless that table came from these very inputs.

        Otherwise publishing a table would change the key of the stage that made it.
        """
        basis, results = super().key, self.results
        if (published := results.made_by(self.name).removeprefix(f"{self.name}/")).startswith(basis):
            return published
        earlier = results.digest(DATABASE) or results.made_by("Publish"), results.next_id()
        return f"{basis}-{value_digest(earlier)[:16]}"

    def check(self) -> None:
        check_corrections(self.lines["corrections"], model=self.settings.model)
        check_writable(self.settings.out / DATABASE)

    def describe(self) -> dict[str, Any]:
        return read_json(self.folder / "outcome.json")

    def build(self, folder: Path) -> Summary:
        previous = self.results.last_table()
        corrected = correct(
            self.task(Sample).table(), self.corrections, previous=previous, texts=self.task(Index).texts
        )
        self._made = corrected.table
        save(corrected.table, folder / TABLE, summaries=False)
        record, counts = correction_record(self.lines["corrections"], self.lines["decisions"], corrected)
        write_json(record, folder / "outcome.json")
        if previous and previous.next_id > 1 and not previous.links and not (self.settings.out / DATABASE).exists():
            self.note(f"{DATABASE} and the cache were gone, so everybody has a new id. No earlier id is used again.")
        for line in corrected.unmatched:
            self.note(line)
        return counts

    def table(self) -> Table:
        """The first stage to ask is handed the one just made, which is then not kept."""
        made, self._made = self._made, None
        return made or load(self.folder / TABLE)
