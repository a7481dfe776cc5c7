"""LitBank and GUM, as the tracking benchmarks read and score them."""

from corpora.readers import read_documents
from pipeline.track.mentions import kind_of
from tests.benchmarks.harness import shared

CORPORA = ("litbank", "gum")


def labelled(corpus, split):
    return list(read_documents(shared("gold", f"{corpus}.{split}.jsonl.gz"), note=lambda line: None))


def development(corpus, analyser):
    documents = labelled(corpus, "dev")
    return documents, [list(analyser.passages(document.text)) for document in documents]


def paired(corpus, documents, found):
    """Each document's labelled mentions with those found. GUM's LOC covers GPE and FAC, so ours count as LOC there."""
    found = [chained.spans for chained in found]
    if corpus == "gum":
        found = [[span._replace(type=kind_of(span.type)) for span in spans] for spans in found]
    return [(document.mentions, spans) for document, spans in zip(documents, found, strict=True)]


def percent(share):
    return f"{100 * share:.1f}"
