"""How well names are found, and what is lost by not tagging every sentence. Arguments name the taggers to score."""

import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cache

import numpy as np

from corpora.readers import read_documents
from entitydb.fitting import fit
from entitydb.mention import Mention
from pipeline.epochs import bucket
from pipeline.evaluate.b_cubed import score_links
from pipeline.extract.candidates import sentences
from pipeline.extract.extraction import SentenceSearch, mentions
from pipeline.extract.inquiry import Inquiry
from pipeline.extract.people import PeopleSearch
from pipeline.extract.taggers import answer, load_tagger
from pipeline.extract.windows import Window, plain
from pipeline.prune import prune
from tests.benchmarks.harness import print_table, shared
from tests.benchmarks.speed_extract import read_corpus

sentences_of = cache(lambda text: list(sentences(text)))


class EverySentence(Inquiry):
    """Hears each occurrence of each run in its whole sentence."""

    def rounds(self):
        yield from self.ask_sentences()
        yield from self.ask(np.ones(len(self.survey.run), dtype=bool), words=0)
        self.weigh()

    def question(self, text, start, run, words):
        spans = sentences_of(text)
        first, last = spans[bisect_right(spans, (start, len(text))) - 1]
        return Window(plain(text[first:last]), start - first)


METHODS = {
    "The tagger alone, on every sentence": lambda documents, answers: SentenceSearch(documents, answers, "PER"),
    "Every sentence, with the second pass": lambda documents, answers: PeopleSearch(
        documents, EverySentence(documents, answers)
    ),
    "Extract": lambda documents, answers: PeopleSearch(documents, Inquiry(documents, answers)),
}


@cache
def answers_of(tagger):
    return {}


def find(documents, method, tagger):
    answers = answers_of(tagger)
    search = METHODS[method](lambda: documents, answers)
    for texts in search.rounds():
        answers |= answer(load_tagger(tagger, threads=2), list(set(texts) - answers.keys()))
    return list(mentions(search))


def gold_names(labelled):
    return [
        (Mention(document.id, span.start, span.end, ""), span.entity)
        for document in labelled
        for span in document.mentions
        if (span.type, span.level) == ("PER", "NAM")
    ]


def overlapped(names, others):
    """The share of `names` that overlap one of `others`."""
    by_document = defaultdict(list)
    for other in others:
        by_document[other.doc_id].append(other)
    return np.mean([any(o.start < name.end and name.start < o.end for o in by_document[name.doc_id]) for name in names])


def detection(found, labelled):
    ids, gold = {document.id for document in labelled}, [name for name, _ in gold_names(labelled)]
    precision, recall = overlapped([name for name in found if name.doc_id in ids], gold), overlapped(gold, found)
    return [precision, recall, 2 * precision * recall / (precision + recall)]


def once_named_recall(found, labelled):
    gold = gold_names(labelled)
    times = Counter(person for _, person in gold)
    return overlapped([name for name, person in gold if person and times[person] == 1], found)


def mean_b_cubed(found, documents, labelled):
    pruned = list(prune(lambda: found)[0])
    dated, texts = list(bucket(lambda: pruned)[0]), [(document.id, document.text) for document in documents]
    tables = (fit(dated, texts=texts, seed=seed) for seed in range(3))
    return np.mean([score_links(table.links, labelled, entity_type="PER")["b3"]["f1"] for table in tables])


def in_one_case(labelled, case):
    return [
        document._replace(text=text) for document in labelled if len(text := case(document.text)) == len(document.text)
    ]


def main():
    posts = read_corpus("blogs2008")
    blogs, web = (list(read_documents(shared("gold", f"{name}.jsonl.gz"))) for name in ("blogs2008", "uner_ewt.dev"))
    for tagger in sys.argv[1:] or ("transformer", "spacy"):
        rows = []
        for method in METHODS:
            found = find(posts, method, tagger)
            linked = f"{mean_b_cubed(found, posts, blogs):.4f}"
            on_web = detection(find(web, method, tagger), web)
            rows.append([method, *detection(found, blogs), once_named_recall(found, blogs), linked, *on_web])
        header = [
            "blogs2008 precision",
            "recall",
            "F1",
            "once-named recall",
            "b3",
            "uner_ewt precision",
            "recall",
            "F1",
        ]
        print_table(f"Names found with {tagger}, by overlap", ["Method", *header], rows)
        caseless = {"lower case": in_one_case(blogs[::4], str.lower), "capitals": in_one_case(blogs[::4], str.upper)}
        rows = [
            [f"{method}, {case}", *detection(find(documents, method, tagger), documents)]
            for case, documents in caseless.items()
            for method in list(METHODS)[::2]
        ]
        print_table(
            f"A quarter of the labelled posts in one case, {tagger}", ["Method", "Precision", "Recall", "F1"], rows
        )


if __name__ == "__main__":
    main()
