"""Table 1 of Ittycheriah et al. (2003): the detector retrained without some streams, with the shipped link model.

The first five rows are the paper's model, with binary features alone.
"""

import torch

from pipeline.track.analysis import Analyser
from pipeline.track.detection.streams import STREAMS
from pipeline.track.detection.training import train_detector
from pipeline.track.model_files import load_models
from pipeline.track.options import SHIPPED_WEIGHTS
from pipeline.track.scoring import entity_value, mention_f1
from pipeline.track.tracker import Tracker
from pipeline.track.training import analyse_corpus
from tests.benchmarks.harness import print_table
from tests.benchmarks.tracking_data import CORPORA, development, labelled, paired, percent

LEFT_OUT = {
    "All binary streams": (),
    "Without spaCy's tagger": ("SpacyTagger",),
    "Without the transformer": ("TransformerTagger",),
    "Without the left corner": ("LeftCorner",),
    "Without all three": ("SpacyTagger", "TransformerTagger", "LeftCorner"),
}


def ablations(training, scored):
    """`scored` maps each corpus to its documents and their passages."""
    shipped = load_models(SHIPPED_WEIGHTS, STREAMS)

    def scores(detector):
        for corpus, (documents, passages) in scored.items():
            pairs = paired(corpus, documents, list(map(Tracker(shipped._replace(detector=detector)).find, passages)))
            yield from map(percent, (mention_f1(pairs), entity_value(pairs)))

    for name, left_out in LEFT_OUT.items():
        streams = [stream for stream in STREAMS if stream.name not in left_out]
        yield [name, *scores(train_detector(training, streams=streams, dense=False))]
    yield ["All streams, the dense one too (shipped)", *scores(shipped.detector)]


def main():
    torch.set_num_threads(1)
    analyser = Analyser(threads=2)
    training = [analyse_corpus(labelled(corpus, "train"), analyser)[0] for corpus in CORPORA]
    scored = {corpus: development(corpus, analyser) for corpus in CORPORA}
    header = ["Streams", "LitBank mention F1", "LitBank value", "GUM mention F1", "GUM value"]
    print_table("Detection without some streams", header, list(ablations(training, scored)))


if __name__ == "__main__":
    main()
