"""One reference to a person in a text."""

from typing import NamedTuple


class Mention(NamedTuple):
    """`text` is the document's text from `start` to `end`, and may take in a title.

    `date` is YYYY-MM-DD. `epoch` counts periods from 0, and is None for an undated mention.
    `pruned` says why the name does not shape the table, and is empty for one that does.
    `level` is NAM for a name, NOM for a description and PRO for a pronoun.
    """

    doc_id: str
    start: int
    end: int
    text: str
    date: str | None = None
    epoch: int | None = None
    pruned: str = ""
    level: str = "NAM"
