"""Publish: the database and the files drawn from it."""

from pathlib import Path
from typing import Any

from tasks.ingest import Ingest
from tasks.output_folder import DATABASE
from tasks.sample import Sample
from tasks.stage import Stage, Summary
from tasks.track import Track

TABLE_FILES = ("entities.csv", "mentions.csv", "aliases.csv", "counts.csv", "network.gexf", DATABASE)


class Publish(Stage):
    """The files reach the output folder only when the run ends, so that a later failure leaves the last set whole."""

    delivers = TABLE_FILES

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), self.task(Sample), *([self.task(Track)] if self.settings.track else [])]

    def build(self, folder: Path) -> Summary:
        from pipeline.publish.files import publish

        table = self.task(Sample).table()
        names = len(table.links)
        if self.settings.track:
            from pipeline.track.joining import join_chains

            table = join_chains(table, self.task(Track).documents(), entity_type=self.settings.entity_type)
        epochs = self.settings.epochs
        publish(table, self.task(Ingest).documents, folder, period=epochs if isinstance(epochs, str) else None)
        return {"rows": len(table.entities), "names": names, "descriptions and pronouns": len(table.links) - names}

    def describe(self) -> dict[str, Any]:
        sample = self.task(Sample)
        extract = sample.output().manifest["stages"].get("Extract")
        return {
            "tagger": extract and extract["summary"]["tagger"],
            "model": self.settings.model,
            "diagnostics": sample.diagnostics(),
            "corrections": [correction._asdict() for correction in sample.corrections()],
        }
