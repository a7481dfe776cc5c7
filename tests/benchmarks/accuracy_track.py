"""The shipped tracker on the development splits of LitBank and GUM."""

from collections import Counter

from entitydb.mention import Mention
from entitydb.table import Link, Table
from pipeline.track.analysis import Analyser
from pipeline.track.detection.streams import STREAMS
from pipeline.track.joining import join_chains, without_possessive
from pipeline.track.model_files import load_models
from pipeline.track.options import DECODERS, SHIPPED_WEIGHTS
from pipeline.track.scoring import coreference_scores, entity_value, mention_f1
from pipeline.track.tracked import Tracked
from pipeline.track.tracker import Tracker
from tests.benchmarks.harness import print_table
from tests.benchmarks.tracking_data import labelled, paired, percent

NEWS_LIKE = ("GUM_news", "GUM_interview", "GUM_bio")


def count_joins(document, found, counts):
    """Join the chains found to a table of the labelled names, and see whether each mention reaches its own person."""
    people = [without_possessive(span, document.text) for span in document.mentions if span.type == "PER"]
    rows = {span.entity: number for number, span in enumerate(people) if span.level == "NAM"}
    links = [Link(Mention(document.id, *span[:2], ""), rows[span.entity], 1) for span in people if span.level == "NAM"]
    wanted = {span[:2]: span for span in people if span.level != "NAM" and span.entity in rows}
    counts.update((span.level, "wanted") for span in wanted.values())
    table = join_chains(
        Table((), [], links, len(people)), [Tracked(document._replace(mentions=found.spans), found.antecedents)]
    )
    for mention, entity_id, *_ in table.links[len(links) :]:
        span = wanted.get((mention.start, mention.end))
        counts[mention.level, "joined"] += 1
        counts[mention.level, "right"] += span is not None and rows[span.entity] == entity_id


def main():
    analyser, models = Analyser(threads=2), load_models(SHIPPED_WEIGHTS, STREAMS)
    rows, joins, news_joins = [], Counter(), Counter()
    for corpus in ("litbank", "gum"):
        documents = labelled(corpus, "dev")
        passages = [list(analyser.passages(document.text)) for document in documents]
        unlinked = [[span._replace(entity=None) for span in document.mentions] for document in documents]
        for decoder in DECODERS:
            tracker = Tracker(*models, decoder)
            found = list(map(tracker.find, passages))
            raw = paired(corpus, documents, found)
            given = paired(corpus, documents, list(map(tracker.link, passages, unlinked)))
            conll = [coreference_scores(pairs)["conll"] for pairs in (given, raw)]
            rows.append([corpus, decoder, *map(percent, [mention_f1(raw), *conll, entity_value(raw)])])
            if decoder == DECODERS[0]:
                for document, chained in zip(documents, found, strict=True):
                    count_joins(document, chained, joins)
                    if document.id.startswith(NEWS_LIKE):
                        count_joins(document, chained, news_joins)
    header = ["Corpus", "Decoder", "Mention F1", "CoNLL F1, given mentions", "CoNLL F1, raw text", "Entity value"]
    print_table("Tracking, on the development splits", header, rows)
    print_table(
        "Mentions of named people, joined to a table of the labelled names",
        ["Text", "Level", "Joined", "Precision", "Recall"],
        [
            [
                text,
                level,
                counts[level, "joined"],
                *(percent(counts[level, "right"] / counts[level, of]) for of in ("joined", "wanted")),
            ]
            for text, counts in (("all", joins), ("news, interviews and biographies", news_joins))
            for level in ("NOM", "PRO")
        ],
    )


if __name__ == "__main__":
    main()
