"""Sample: the table, as the model alone sees it."""

from pathlib import Path
from typing import Any

from corpora.readers import read_prototypes
from entitydb.database import load, save
from entitydb.errors import EntityDBError
from entitydb.fitting import fit
from entitydb.prototypes import Prototypes
from entitydb.roster.index import Listed
from entitydb.table import Table
from pipeline.progress import reported_progress
from pipeline.roster_file import read_roster
from tasks.bucket import Bucket
from tasks.cache import TABLE, read_json, unfinished, write_json
from tasks.cached_task import Summary
from tasks.ingest import Ingest
from tasks.stage import Stage


class Sample(Stage):
    code = ("entitydb", "pipeline/roster_file.py")
    libraries = ("numba", "numpy", "scipy")

    def requires(self) -> list[Stage]:
        return [self.task(Ingest), self.task(Bucket)]

    def parameters(self) -> dict[str, Any]:
        return {name: getattr(self.settings, name) for name in ("model", "entity_type", "sweeps", "chains", "seed")}

    def sources(self) -> dict[Path, str]:
        return {path: role for role in ("prototypes", "roster") if (path := getattr(self.settings, role))}

    def check(self) -> None:
        self._prototypes()
        self._roster()

    def describe(self) -> dict[str, Any]:
        return {"model": self.settings.model, "diagnostics": read_json(self.folder / "diagnostics.json")}

    def build(self, folder: Path) -> Summary:
        from pipeline.compilation import compilation_notice

        mentions, matcher = self.task(Bucket).mentions(), None
        if roster := self._roster():
            from entitydb.roster.matching import Matcher

            matcher = Matcher(mentions, roster)
        checkpoint = unfinished(self.settings.cache) / f"{self.key}.npz"
        with compilation_notice(), reported_progress(unit="sweeps", description="Sampling") as on_progress:
            table = fit(
                mentions,
                self._prototypes(),
                texts=((document.id, document.text) for document in self.task(Ingest).documents()),
                known=matcher.known() if matcher else (),
                workers=self.settings.workers,
                checkpoint=checkpoint,
                on_progress=on_progress,
                **self.parameters(),
            )
        if matcher:
            table = matcher.apply(table)
            named = len(table.parameters["roster"]["named"])
            self.note(f"Of the roster's {len(roster):,} people, {named:,} are named. roster_counts.csv lists them all.")
        save(table, folder / TABLE, summaries=False)
        write_json(table.diagnostics, folder / "diagnostics.json")
        checkpoint.unlink(missing_ok=True)
        if table.diagnostics.get("converged") is False:
            self.note(
                f"The sampler had not converged after {table.diagnostics['sweeps']:,} sweeps, so some results may "
                "change with --seed. More --sweeps may settle them."
            )
        linked = sum(link.entity_id is not None for link in table.links)
        return {"rows": len(table.entities), "mentions linked": linked, "linked to nobody": len(table.links) - linked}

    def table(self) -> Table:
        return load(self.folder / TABLE)

    def _roster(self) -> list[Listed]:
        if self.settings.roster and self.settings.entity_type != "PER":
            raise EntityDBError("A roster lists people. Leave out --roster, or --type.")
        return read_roster(self.settings.roster) if self.settings.roster else []

    def _prototypes(self) -> Prototypes | None:
        return Prototypes(*read_prototypes(self.settings.prototypes)) if self.settings.prototypes else None
