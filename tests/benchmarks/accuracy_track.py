"""The shipped tracker on the development splits of LitBank and GUM."""

from collections import Counter, defaultdict

from entitydb.mention import Mention
from entitydb.table import Link, Table
from pipeline.track.analysis import Analyser
from pipeline.track.detection.streams import STREAMS
from pipeline.track.joining import join_chains, without_possessive
from pipeline.track.lexicon import PRONOUNS
from pipeline.track.model_files import load_models
from pipeline.track.options import DECODERS, SHIPPED_WEIGHTS
from pipeline.track.scoring import coreference_scores, entity_value, mention_f1
from pipeline.track.tracked import Tracked
from pipeline.track.tracker import Tracker
from tests.benchmarks.harness import print_table
from tests.benchmarks.tracking_data import CORPORA, development, paired, percent

NEWS_LIKE = ("GUM_news", "GUM_interview", "GUM_bio")
PERSONS = {"he": "he, she", "she": "he, she", "i": "I, you", "you": "I, you"}


def count_joins(document, found):
    """Join the chains found to a table of the labelled names, and see whether each mention reaches its own person."""
    people = [without_possessive(span, document.text) for span in document.mentions if span.type == "PER"]
    rows = {span.entity: number for number, span in enumerate(people) if span.level == "NAM"}
    links = [Link(Mention(document.id, *span[:2], ""), rows[span.entity], 1) for span in people if span.level == "NAM"]
    wanted = {span[:2]: span for span in people if span.level != "NAM" and span.entity in rows}
    counts = Counter()

    def count(mention, outcome):
        person = PERSONS.get(PRONOUNS.get(document.text[mention.start : mention.end].lower()))
        counts.update((group, outcome) for group in (mention.level, person))

    for span in wanted.values():
        count(span, "wanted")
    tracked = Tracked(document._replace(mentions=found.spans), found.antecedents)
    for mention, entity_id, *_ in join_chains(Table((), [], links, len(people)), [tracked]).links[len(links) :]:
        count(mention, "joined")
        if (span := wanted.get((mention.start, mention.end))) and rows[span.entity] == entity_id:
            count(mention, "right")
    return counts


def report(models, corpora):
    """`corpora` maps each name to its documents and their passages."""
    rows, joins = [], defaultdict(Counter)
    for corpus, (documents, passages) in corpora.items():
        unlinked = [[span._replace(entity=None) for span in document.mentions] for document in documents]
        for decoder in DECODERS:
            tracker = Tracker(models, decoder)
            found = list(map(tracker.find, passages))
            raw = paired(corpus, documents, found)
            given = paired(corpus, documents, list(map(tracker.link, passages, unlinked)))
            conll = [coreference_scores(pairs)["conll"] for pairs in (given, raw)]
            rows.append([corpus, decoder, *map(percent, [mention_f1(raw), *conll, entity_value(raw)])])
            for document, chained in zip(documents, found, strict=True) if decoder == DECODERS[0] else ():
                counts = count_joins(document, chained)
                for text in ["all", corpus] + ["news, interviews and biographies"] * document.id.startswith(NEWS_LIKE):
                    joins[text] += counts
    header = ["Corpus", "Decoder", "Mention F1", "CoNLL F1, given mentions", "CoNLL F1, raw text", "Entity value"]
    print_table("Tracking, on the development splits", header, rows)
    print_table(
        "Mentions of named people, joined to a table of the labelled names",
        ["Text", "Mentions", "Labelled", "Joined", "Precision", "Recall"],
        [
            [text, group, counts[group, "wanted"], counts[group, "joined"]]
            + [percent(counts[group, "right"] / max(counts[group, of], 1)) for of in ("joined", "wanted")]
            for text, counts in joins.items()
            for group in ("NOM", "PRO", "he, she", "I, you")
        ],
    )


def main():
    analyser = Analyser(threads=2)
    report(load_models(SHIPPED_WEIGHTS, STREAMS), {corpus: development(corpus, analyser) for corpus in CORPORA})


if __name__ == "__main__":
    main()
