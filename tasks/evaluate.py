"""Evaluate: the scores, where there is anything to score against, and the report that shows them."""

from functools import cached_property
from pathlib import Path
from typing import Any

from corpora.document import Document
from corpora.gold import GoldList
from corpora.readers import read_gold
from entitydb.errors import EntityDBError
from entitydb.table import Table
from tasks.cache import write_json
from tasks.digests import file_digest
from tasks.ingest import Ingest
from tasks.output_folder import DATABASE
from tasks.publish import TABLE_FILES, Publish
from tasks.sample import Sample
from tasks.stage import Stage, Summary

FIGURE = "figure2.png"


class Evaluate(Stage):
    """The last stage, which leaves every output file."""

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), self.task(Sample), self.task(Publish)]

    def parameters(self) -> dict[str, Any]:
        settings = self.settings
        return {
            "inputs": [
                {"role": "input", "file": settings.input.resolve().name},
                *({"role": role, "file": path.name} for path, role in settings.side_files.items()),
            ],
            "gold": [file_digest(path) for path in settings.gold],
            "settings": settings.as_json(),
            "notes": list(settings.notes),
        }

    @property
    def delivers(self) -> tuple[str, ...]:
        return (*TABLE_FILES, "report.html", *(["metrics.json", FIGURE] if self.settings.gold else []))

    def deliveries(self) -> dict[str, Path]:
        own = {name: path for name, path in super().deliveries().items() if path.exists()}
        return self.task(Publish).deliveries() | own

    def describe(self) -> dict[str, Any]:
        return self.task(Publish).describe()

    def check(self) -> None:
        if len({type(gold) for gold in self._gold}) < len(self._gold):
            raise EntityDBError(
                "--gold was given two files of one kind. Give one gold list, one labelled file, or both."
            )

    def build(self, folder: Path) -> Summary:
        from pipeline.publish import write_report

        metrics, summary = self._score(folder) if self._gold else (None, {})
        figure = folder / FIGURE if (folder / FIGURE).exists() else None
        run = self.parameters() | self.describe() | {"stages": self.history()}
        write_report(
            self.task(Publish).folder / DATABASE, folder / "report.html", run=run, metrics=metrics, figure=figure
        )
        return summary

    @cached_property
    def _gold(self) -> list[GoldList | list[Document]]:
        return [read_gold(path) for path in self.settings.gold]

    def _score(self, folder: Path) -> tuple[dict[str, Any], Summary]:
        from pipeline.evaluate import draw_figure, evaluate
        from pipeline.evaluate.headlines import headlines

        gold_list = next((gold for gold in self._gold if isinstance(gold, GoldList)), None)
        labelled = next((gold for gold in self._gold if isinstance(gold, list)), None)
        table = self.task(Sample).table()
        if labelled:
            self._check_overlap(labelled, table)
        metrics = evaluate(
            table,
            gold_list=gold_list,
            labelled=labelled,
            documents=None if self.settings.input_is_mentions else self.task(Ingest).documents(),
            entity_type=self.settings.entity_type,
        )
        write_json(metrics, folder / "metrics.json")
        if gold_list:
            draw_figure(metrics, folder / FIGURE)
        return metrics, {"scores": headlines(metrics)}

    def _check_overlap(self, labelled: list[Document], table: Table) -> None:
        """The names of a document that was never read count as missed, which looks like a poor score."""
        read = {link.mention.doc_id for link in table.links} | {each.id for each in self.task(Ingest).documents()}
        absent = [document.id for document in labelled if document.id not in read]
        if len(absent) == len(labelled):
            raise EntityDBError(
                f"No labelled document of --gold is in {self.settings.input}: none there has an id such as "
                f"{absent[0]!r}. Give labels of this input, or name its ids with --id-column. Finished stages are kept."
            )
        if absent and not self.settings.input_is_mentions:
            self.note(f"Labelled documents not in the input, whose names count as missed: {len(absent):,}.")
