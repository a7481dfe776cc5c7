"""Fits a table to mentions, with any of the models."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from entitydb.corrections import Correction, check_corrections, correct
from entitydb.errors import EntityDBError
from entitydb.mention import Mention, as_mentions
from entitydb.prototypes import BUILT_IN, Prototypes
from entitydb.table import Table

MODELS = ("default", "paper", "paper-temporal")


def fit(
    mentions: Iterable[Mention | str],
    prototypes: Prototypes | None = None,
    *,
    model: str = "default",
    entity_type: str = "PER",
    texts: Iterable[tuple[str, str]] = (),
    known: Sequence[Sequence[str]] = (),
    corrections: Sequence[Correction] = (),
    previous: Table | None = None,
    sweeps: int | None = None,
    chains: int | None = None,
    seed: int = 0,
    workers: int = 1,
    checkpoint: Path | None = None,
    on_progress: Callable[[int, int], None] | None = None,
) -> Table:
    """Group the mentions into entities. A plain string counts as a document of its own.

    `texts` gives (doc_id, text) pairs, whose words help to tell namesakes apart. People in the `previous` table
    keep their ids. The result depends on `seed`, and not on `workers`. A killed fit carries on from `checkpoint`.
    `known` has the names of each person whom the default model starts with, and `parameters["known"]` then their ids.
    """
    if model not in MODELS:
        raise EntityDBError(f"There is no model {model!r}. Choose one of {', '.join(MODELS)}.")
    for name, value, least in (
        ("sweeps", sweeps, 1),
        ("chains", chains, 1),
        ("workers", workers, 1),
        ("seed", seed, 0),
    ):
        if value is not None and value < least:
            raise EntityDBError(f"{name} is {value}. Give {least} or more.")
    check_corrections(corrections)
    kept_texts = dict(texts) if corrections else None
    given = as_mentions(mentions), prototypes or BUILT_IN
    sampling: dict[str, Any] = {"sweeps": sweeps, "chains": chains, "seed": seed, "workers": workers}
    sampling |= {"checkpoint": checkpoint, "on_progress": on_progress}
    if model == "default":
        from entitydb.default_fit import fit_default

        table = fit_default(
            *given, entity_type=entity_type, texts=kept_texts.items() if kept_texts else texts, known=known, **sampling
        )
    else:
        from entitydb.model.paper import fit_paper

        table = fit_paper(*given, temporal=model == "paper-temporal", **sampling)
    table.entity_type = entity_type
    return correct(table, corrections, previous=previous, texts=kept_texts).table
