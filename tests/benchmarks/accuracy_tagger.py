"""How well a tagger alone finds people, shown every sentence. The arguments are a tagger, and then any corpora.

A name counts as found, and a tag as genuine, where the two overlap. Large corpora are sampled.
"""

import gzip
import json
import sys

from pipeline.extract.taggers import answer, load_tagger
from pipeline.extract.taggers.training.examples import sentences
from tests.benchmarks.harness import print_table, shared

CORPORA = """blogs2008 wide/dwie.en wide/hipe2020.en wide/mhercl.en wide/uner_pud.de wide/hipe2020.de wide/hipe2020.fr
    wide/conll2002.es wide/eneide.it wide/conll2002.nl wide/uner_pud.pt wide/slavicner.pl wide/slavicner.cs
    wide/slavicner.ru wide/nerel.ru wide/uner_pud.zh""".split()  # noqa: SIM905
CHARACTERS = 130_000


def passages(corpus):
    with gzip.open(shared("gold", f"{corpus}.jsonl.gz"), "rt", encoding="utf-8") as file:
        documents = list(map(json.loads, file))
    found = []
    for document in documents:
        people = [each for each in document["mentions"] if (each["type"], each["level"]) == ("PER", "NAM")]
        found += sentences(document["text"], sorted((each["start"], each["end"], "PER") for each in people))
    return found[:: max(1, round(sum(len(text) for text, _ in found) / CHARACTERS))]


def overlapping(spans, others):
    return [any(span[0] < other[1] and other[0] < span[1] for other in others) for span in spans]


def scores(tagger, labelled):
    answers, found, genuine = answer(tagger, [text for text, _ in labelled]), [], []
    for text, names in labelled:
        people = [tag for tag in answers[text] if tag.label == "PER"]
        found += overlapping(names, people)
        genuine += overlapping(people, names)
    recall, precision = sum(found) / len(found), sum(genuine) / len(genuine)
    return len(found), recall, precision, 2 * recall * precision / (recall + precision)


if __name__ == "__main__":
    name, *corpora = sys.argv[1:] or ["multilingual"]
    rows = [(corpus, *scores(load_tagger(name), passages(corpus))) for corpus in corpora or CORPORA]
    print_table(f"Finding people with the {name} tagger alone", ("Corpus", "Names", "Found", "Genuine", "F1"), rows)
