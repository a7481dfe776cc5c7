"""Evaluate, which ends a run, and its two parts: the scores, and then the report that shows them."""

from pathlib import Path
from typing import Any

from entitydb.digests import file_digest
from pipeline.evaluate.metrics import FIGURE, METRICS, read_golds, read_scores, score
from tasks.cached_task import Summary
from tasks.correct import Correct
from tasks.index import Index
from tasks.output_folder import DATABASE, REPORT
from tasks.publish import Publish
from tasks.stage import Stage

_LARGE = 150_000  # names, from which the workbench would keep its user waiting for Review


class Score(Stage):
    """Writes `metrics.json` and, for a gold list, `figure2.png`."""

    code = ("pipeline/evaluate",)
    libraries = ("matplotlib", "numpy", "scipy")

    def requires(self) -> list[Stage]:
        return [self.task(Correct), self.task(Index)]

    def sources(self) -> dict[Path, str]:
        return dict.fromkeys(self.settings.gold, "gold")

    def check(self) -> None:
        read_golds(self.settings.gold)

    def build(self, folder: Path) -> Summary:
        texts = None if self.settings.input_is_mentions else self.task(Index).texts
        return {"scores": score(self.task(Correct).table(), self.settings.gold, folder, texts=texts, note=self.note)}


class Report(Stage):
    """Writes `report.html`, and stores what the workbench shows first."""

    code = ("pipeline/app",)
    libraries = ("numpy",)

    def requires(self) -> list[Stage]:
        return [self.task(Publish), *([self.task(Score, rerun=self.rerun)] if self.settings.gold else [])]

    def parameters(self) -> dict[str, Any]:
        """The report names the settings and the files."""
        names = [path.name for path in (self.settings.input.resolve(), *self.settings.side_files)]
        return {"settings": self.settings.as_json(), "files": names, "notes": self.settings.notes}

    def build(self, folder: Path) -> Summary:
        from pipeline.app.answers import Answers, store
        from pipeline.app.report import write_report

        scores = read_scores(self.task(Score).folder if self.settings.gold else folder)
        database, run = self.task(Publish).folder / DATABASE, self.record(self.history())
        answers = write_report(database, folder / REPORT, run=run, **scores)
        if shelf := self.results.shelf(file_digest(database)):
            store(shelf, answers)
            if run["stages"]["Publish"]["summary"]["names"] >= _LARGE:
                list(Answers(database.parent, lambda: shelf).prepare())
        return {}


class Evaluate(Stage):
    """The last stage, which leaves every output file."""

    @property
    def delivers(self) -> tuple[str, ...]:
        return (*Publish.delivers, REPORT, *([METRICS, FIGURE] if self.settings.gold else ()))

    def requires(self) -> Report:
        return self.task(Report, rerun=self.rerun)

    def build(self, folder: Path) -> Summary:
        return self.history().get("Score", {}).get("summary", {})
