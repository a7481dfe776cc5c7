"""The spaCy component that sets `ent.kb_id_` from a finished table.

>>> nlp.add_pipe("entitydb", config={"table": "people"})  # doctest: +SKIP
"""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc, Span

from entitydb.mention import Mention
from entitydb.names.words import GENERATIONS, TITLES, fold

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
        names = [_whole_name(span) for span in spans]
        mentions = [Mention("spacy", name.start_char, name.end_char, name.text) for name in names]
        for span, link in zip(spans, self.linker.link(mentions, texts=[("spacy", doc.text)]), strict=True):
            for token in span:
                token.ent_kb_id_ = NOBODY if link.entity_id is None else str(link.entity_id)
        return doc


@Language.factory(
    "entitydb", default_config={"labels": ["PERSON", "PER"]}, requires=["doc.ents"], assigns=["token.ent_kb_id"]
)
def make_component(nlp: Language, name: str, table: str, labels: list[str]) -> TableLinker:
    """`table` is an output folder or a saved table, and `labels` are the entity labels to link."""
    return TableLinker(table, labels)


def _whole_name(span: Span) -> Span:
    """spaCy's spans leave out titles and ", Jr.", which tell relatives apart, and keep possessives."""
    doc, start, end = span.doc, span.start, span.end
    while start > 0:
        title = start - 1
        if title > 0 and doc[title].text == "." and len(doc[title - 1]) <= 3:  # an abbreviation that spaCy split
            title -= 1
        if not (doc[title].text[0].isupper() and fold(doc[title].text) in TITLES):
            break
        start = title
    if len(span) > 1 and span[-1].lower_ in ("'s", "’s", "'", "’"):
        return doc[start : end - 1]
    suffix = end + (end < len(doc) and doc[end].text == ",")
    return doc[start : suffix + 1 if suffix < len(doc) and fold(doc[suffix].text) in GENERATIONS else end]
