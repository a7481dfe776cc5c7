"""One reference to a person in a text."""

from collections.abc import Iterable
from typing import NamedTuple

from entitydb.errors import EntityDBError
from entitydb.names.parts import Name, split_name


class Mention(NamedTuple):
    """`text` is the document's text from `start` to `end`, and may take in a title.

    `date` is YYYY-MM-DD. `epoch` counts periods from 0, and is None for an undated mention.
    `pruned` says why the name does not shape the table, and is empty for one that does.
    `level` is NAM for a name, NOM for a description and PRO for a pronoun.
    `language` is the document's ISO 639-1 code, and `confidence` the probability that this is a name at all.
    `origin` is "text", or "title", "sender", "recipient", "byline" or "speaker", whose offsets index that field.
    Mentions that share a `handle`, such as a mail address, are one person. A `repeated` one stands in copied text,
    and is not `counted` toward prominence where its own source has printed that text before.
    """

    doc_id: str
    start: int
    end: int
    text: str
    date: str | None = None
    epoch: int | None = None
    pruned: str = ""
    level: str = "NAM"
    language: str = ""
    confidence: float = 1.0
    origin: str = "text"
    handle: str = ""
    repeated: bool = False
    counted: bool = True

    @property
    def name(self) -> Name:
        """The parts of a person's name. Each spelling is parsed once."""
        return split_name(self.text, person=True, language=self.language)


def as_mentions(mentions: Iterable[Mention | str]) -> list[Mention]:
    """A plain string becomes the whole of a document, whose id is its place in the list."""
    if isinstance(mentions, str):
        raise EntityDBError(f"Expected a list of names, but got the one string {mentions[:40]!r}. Put it in a list.")
    found = [
        Mention(str(at), 0, len(item), item) if isinstance(item, str) else item for at, item in enumerate(mentions)
    ]
    for at, item in enumerate(found):
        if not isinstance(item, Mention):
            raise EntityDBError(f"Item {at} of the mentions is {item!r}. Give strings or entitydb.Mention values.")
    return found
