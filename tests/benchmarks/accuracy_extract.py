"""How well names are found, in each language and in damaged text, beside spaCy, and how well they are then linked.

Arguments name the parts to run (finding, damage, linking, types, unseen), and `--tagger` another tagger.
The spaCy column needs the language's model to be installed.
"""

import argparse
from collections import defaultdict
from functools import cache
from importlib.util import find_spec

import numpy as np

from entitydb.fitting import fit
from entitydb.mention import Mention
from pipeline.epochs import bucket
from pipeline.evaluate.b_cubed import score_links
from pipeline.extract.choice import DEFAULT_TAGGER, reads
from pipeline.extract.classifier import load_classifier
from pipeline.extract.extraction import ask, mentions, start_search
from pipeline.extract.people import PeopleSearch
from pipeline.extract.samples import CORPORA, DAMAGE, labelled_corpus, samples
from pipeline.extract.training import fitted, met
from pipeline.models.spacy_model import best_model, load_spacy
from pipeline.prune import prune
from tests.benchmarks.harness import print_table, shared

LINKED = ("blogs2008", "wide/hipe2020.de", "wide/hipe2020.fr", "wide/nerel.ru", *(c for c in CORPORA if "slavic" in c))
HEADER = ["Corpus", "Precision", "Recall", "F1", "ECE"]
ANSWERS = defaultdict(dict)
corpus = cache(lambda name: labelled_corpus(shared(), name))


def labelled(documents):
    return [document for document in documents if document.mentions is not None]


def find(documents, tagger, entity_type="PER", classifier=None):
    search = start_search(lambda: documents, ANSWERS[tagger], tagger=tagger, entity_type=entity_type)
    if classifier:
        search = PeopleSearch(search.corpus, ANSWERS[tagger], screened=True, classifier=classifier)
    for questions in search.rounds():
        ask(tagger, questions, ANSWERS[tagger])
    return list(mentions(search))


def found_by_spacy(documents):
    parsed = load_spacy(best_model(documents[0].language), exclude=["parser", "lemmatizer"]).pipe(
        (document.text for document in documents), batch_size=16
    )
    return [
        Mention(document.id, span.start_char, span.end_char, span.text)
        for document, doc in zip(documents, parsed, strict=True)
        for span in doc.ents
        if span.label_ in ("PER", "PERSON", "persName")
    ]


def overlapped(names, others):
    """Whether each of `names` overlaps one of `others`."""
    by_document = defaultdict(list)
    for other in others:
        by_document[other.doc_id].append(other)
    return np.array(
        [any(o.start < name.end and name.start < o.end for o in by_document[name.doc_id]) for name in names]
    )


def finding(found, documents, entity_type="PER"):
    """Precision, recall, F1, and the calibration error of the names' confidence over five bins."""
    ids = {document.id for document in labelled(documents)}
    gold = [
        Mention(document.id, span.start, span.end, "")
        for document in labelled(documents)
        for span in document.mentions
        if (span.type, span.level) == (entity_type, "NAM")
    ]
    found = [name for name in found if name.doc_id in ids]
    genuine, chances = overlapped(found, gold), np.array([name.confidence for name in found])
    precision, recall = genuine.mean(), overlapped(gold, found).mean()
    error = np.abs(np.bincount((10 * chances).astype(int).clip(max=9), chances - genuine)).sum() / len(found)
    return [precision, recall, 2 * precision * recall / (precision + recall), error]


def b_cubed(documents, tagger):
    found = find(documents, tagger)
    pruned = list(prune(lambda: found)[0])
    table = fit(list(bucket(lambda: pruned)[0]), texts=[(document.id, document.text) for document in documents])
    return score_links(table.links, labelled(documents), entity_type="PER")["b3"]["f1"]


def readable(names, tagger):
    return ((name.removeprefix("wide/"), corpus(name)) for name in names if reads(tagger, corpus(name)[0].language))


def print_finding(tagger):
    def baseline(documents):
        model = best_model(documents[0].language)
        return [model, finding(found_by_spacy(labelled(documents)), documents)[2]] if find_spec(model) else ["", ""]

    rows = [[name, *finding(find(each, tagger), each), *baseline(each)] for name, each in readable(CORPORA, tagger)]
    print_table(f"Names found with {tagger}, by overlap", [*HEADER, "spaCy", "F1"], rows)


def print_unseen(tagger):
    """Only the default tagger is scored."""
    chosen, shipped = list(samples({name: corpus(name) for name in CORPORA})), load_classifier()
    examples = [(each.source, pair) for each in chosen for pair in met(each, shipped, ANSWERS[DEFAULT_TAGGER])]
    rows = []
    for name in CORPORA:
        classifier = fitted([pair for source, pair in examples if source != name])
        rows.append([name, *finding(find(corpus(name), DEFAULT_TAGGER, classifier=classifier), corpus(name))])
    print_table("Each corpus left out of the classifier's fit", HEADER, rows)


def print_types(tagger):
    documents = corpus("uner_ewt.dev")
    rows = [[kind, *finding(find(documents, tagger, kind), documents, kind)[:3]] for kind in ("ORG", "LOC")]
    print_table("Organisations and places in uner_ewt.dev", ["Type", *HEADER[1:4]], rows)


def print_damage(tagger):
    rows = []
    for name, documents in readable(("blogs2008", "wide/conll2002.nl", "wide/slavicner.ru"), tagger):
        documents = labelled(documents)[:200]
        versions = [documents, *(list(map(damage, documents)) for damage in DAMAGE.values())]
        rows.append([name, *(finding(find(version, tagger), version)[2] for version in versions)])
    print_table("F1 on up to 200 labelled documents alone", ["Corpus", "as written", *DAMAGE], rows)


def print_linking(tagger):
    rows = [[name, b_cubed(each, tagger), b_cubed(labelled(each), "given")] for name, each in readable(LINKED, tagger)]
    print_table("B-cubed of the default model", ["Corpus", "From raw text", "From given names"], rows)


if __name__ == "__main__":
    parts = {"finding": print_finding, "damage": print_damage, "linking": print_linking}
    parts |= {"types": print_types, "unseen": print_unseen}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--tagger", default=DEFAULT_TAGGER)
    arguments = parser.parse_args()
    for part in arguments.parts:
        parts[part](arguments.tagger)
