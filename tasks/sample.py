"""Sample: the table."""

from functools import cached_property
from pathlib import Path
from typing import Any

from corpora.readers import read_prototypes
from entitydb.corrections import Correction, check_corrections
from entitydb.database import load, save
from entitydb.errors import EntityDBError
from entitydb.table import Table
from pipeline.corrections_file import read_corrections
from pipeline.mention_files import load_mentions
from pipeline.progress import reported_progress
from tasks.bucket import Bucket
from tasks.cache import read_json, unfinished, write_json
from tasks.digests import file_digest
from tasks.ingest import Ingest
from tasks.output_folder import DATABASE, OutputFolder
from tasks.stage import Stage, Summary


class Sample(Stage):
    """Writes `table.sqlite`. The last published table is an input, so that people keep their ids."""

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), self.task(Bucket)]

    def parameters(self) -> dict[str, Any]:
        settings = self.settings
        files = {role: file_digest(path) for path, role in settings.side_files.items() if role != "gold"}
        return files | self._sampler_options()

    @cached_property
    def key(self) -> str:
        """Ends with the published table's digest, unless that table came from these very inputs.

        Otherwise publishing a table would change the key of the stage that made it.
        """
        basis = super().key
        folder = OutputFolder(self.settings.out)
        record = folder.record_of(DATABASE) or folder.record
        published = record.get("stages", {}).get(self.name, {}).get("artifact", "").removeprefix(f"{self.name}/")
        if published.startswith(basis):
            return published
        return f"{basis}-{file_digest(self._published)[:16]}" if self._published.exists() else basis

    def check(self) -> None:
        if self.settings.prototypes:
            read_prototypes(self.settings.prototypes)
        check_corrections(self.corrections(), model=self.settings.model)

    def build(self, folder: Path) -> Summary:
        from pipeline.compilation import compilation_notice
        from pipeline.sample import sample

        settings = self.settings
        checkpoint = unfinished(settings.cache) / f"{self.key}.npz"
        with compilation_notice(), reported_progress(unit="sweeps", description="Sampling") as on_progress:
            table = sample(
                list(load_mentions(self.task(Bucket).folder / "mentions.jsonl")),
                documents=(document._replace(title=None, mentions=None) for document in self.task(Ingest).documents()),
                prototypes=settings.prototypes,
                corrections=settings.corrections,
                previous=self._previous(),
                workers=settings.workers,
                checkpoint=checkpoint,
                on_progress=on_progress,
                **self._sampler_options(),
            )
        save(table, folder / "table.sqlite", summaries=False)
        write_json(table.diagnostics, folder / "diagnostics.json")
        checkpoint.unlink(missing_ok=True)
        for line in table.diagnostics.get("unmatched_corrections", ()):
            self.note(line)
        linked = sum(link.entity_id is not None for link in table.links)
        return {"rows": len(table.entities), "mentions linked": linked, "linked to nobody": len(table.links) - linked}

    def table(self) -> Table:
        return load(self.folder / "table.sqlite")

    def diagnostics(self) -> dict[str, Any]:
        return read_json(self.folder / "diagnostics.json")

    def corrections(self) -> list[Correction]:
        return read_corrections(self.settings.corrections) if self.settings.corrections else []

    @property
    def _published(self) -> Path:
        return self.settings.out / DATABASE

    def _previous(self) -> Table | None:
        try:
            return load(self._published) if self._published.exists() else None
        except EntityDBError as error:
            raise EntityDBError(
                f"{self._published} holds the ids of earlier runs, but cannot be read. Restore it, or move it away "
                f"to start with new ids. The fault: {error.__cause__ or error}"
            ) from error

    def _sampler_options(self) -> dict[str, Any]:
        return {name: getattr(self.settings, name) for name in ("model", "entity_type", "sweeps", "chains", "seed")}
