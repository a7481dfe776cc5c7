"""Sample: fits the table, with the user's prototypes and corrections."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from corpora.document import Document
from corpora.readers import read_prototypes
from entitydb.fitting import fit
from entitydb.mention import Mention
from entitydb.prototypes import Prototypes
from entitydb.table import Table
from pipeline.corrections_file import read_corrections


def sample(
    mentions: Sequence[Mention],
    *,
    documents: Iterable[Document],
    prototypes: Path | None,
    corrections: Path | None,
    **options: Any,
) -> Table:
    """`options` go to `entitydb.fit`."""
    return fit(
        mentions,
        Prototypes(*read_prototypes(prototypes)) if prototypes else None,
        texts=((document.id, document.text) for document in documents),
        corrections=read_corrections(corrections) if corrections else (),
        **options,
    )
