"""Named-entity taggers behind one interface. A tagger's library is imported only when it is loaded."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, Protocol

OUTSIDE = "O"
SAME_TYPE = {"PERSON": "PER", "PERS": "PER", "ORGANIZATION": "ORG", "GPE": "LOC", "LOCATION": "LOC"}


class Tag(NamedTuple):
    """A span of a text under the tagger's own label, such as PER or PERSON.

    `personal` is the probability that it names a person, from a tagger that gives one. Such a tagger also reports,
    as OUTSIDE, each word that it leaves out of its entities although it could be part of a person's name.
    """

    start: int
    end: int
    label: str
    personal: float | None = None


class Tagger(Protocol):
    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        """The entities of each text, in order."""


@cache
def load_tagger(name: str, *, threads: int = 1, language: str = "") -> Tagger:
    """A tagger by its own name, or a token classifier by its folder or its name on the model hub."""
    if name == "spacy":
        from pipeline.extract.taggers.spacy_ner import SpacyTagger

        return SpacyTagger(language=language or "en")
    if name == "stanza":
        from pipeline.extract.taggers.stanza_ner import StanzaTagger

        return StanzaTagger(threads=threads, language=language or "en")
    from pipeline.extract.taggers.transformer import TransformerTagger

    return TransformerTagger(name, threads=threads)


def answer(tagger: Tagger, texts: Sequence[str]) -> dict[str, list[Tag]]:
    """Each text's tags, under one set of labels for all taggers."""
    tagged = zip(texts, tagger.tag(texts), strict=True)
    return {text: [tag._replace(label=SAME_TYPE.get(tag.label, tag.label)) for tag in tags] for text, tags in tagged}
