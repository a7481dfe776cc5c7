"""The entity recogniser of the best spaCy model that is installed for a language."""

from collections.abc import Sequence

from pipeline.extract.taggers import Tag
from pipeline.models.spacy_model import best_model, load_spacy

# The recogniser has its own encoder, so it needs none of these.
_UNUSED = ("tok2vec", "tagger", "morphologizer", "parser", "senter", "attribute_ruler", "lemmatizer")


class SpacyTagger:
    def __init__(self, *, language: str = "en") -> None:
        self._language = load_spacy(best_model(language), exclude=_UNUSED)

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        documents = self._language.pipe(texts, batch_size=128)
        return [[Tag(span.start_char, span.end_char, span.label_) for span in document.ents] for document in documents]
