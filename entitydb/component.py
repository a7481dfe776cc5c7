"""The spaCy component that sets `ent.kb_id_` from a finished table.

>>> nlp.add_pipe("entitydb", config={"table": "people"})  # doctest: +SKIP
"""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc

from entitydb.mention import Mention
from entitydb.names.language import language
from entitydb.names.spans import whole_names

NOBODY = "NIL"  # spaCy's own mark for an entity that is not in the knowledge base


class TableLinker:
    def __init__(self, table: str, labels: Sequence[str]) -> None:
        # spaCy imports this module into every pipeline, also those that never load the model.
        from entitydb.database import load
        from entitydb.linking import Linker

        self.linker = Linker(load(table))
        self.labels = frozenset(labels)

    def __call__(self, doc: Doc) -> Doc:
        spans = [span for span in doc.ents if span.label_ in self.labels]
        # spaCy's spans leave out titles and ", Jr.", which tell relatives apart, and keep possessives.
        text, bare = doc.text, [(span.start_char, span.end_char) for span in spans]
        names = whole_names(text, bare, language(doc.lang_))
        mentions = [Mention("spacy", start, end, text[start:end], language=doc.lang_) for start, end in names]
        for span, link in zip(spans, self.linker.link(mentions, texts=[("spacy", text)]), strict=True):
            for token in span:
                token.ent_kb_id_ = NOBODY if link.entity_id is None else str(link.entity_id)
        return doc


@Language.factory(
    "entitydb", default_config={"labels": ["PERSON", "PER"]}, requires=["doc.ents"], assigns=["token.ent_kb_id"]
)
def make_component(nlp: Language, name: str, table: str, labels: list[str]) -> TableLinker:
    """`table` is an output folder or a saved table, and `labels` are the entity labels to link."""
    return TableLinker(table, labels)
