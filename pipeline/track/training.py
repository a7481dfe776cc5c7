"""Trains the models on labelled documents."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from corpora.document import Document
from entitydb.errors import EntityDBError
from pipeline.models.extras import require_extra
from pipeline.progress import progress
from pipeline.track.analysis import Analyser
from pipeline.track.detection.streams import STREAMS, Stream
from pipeline.track.mentions import TYPES, Corpus, with_spans
from pipeline.track.model_files import Models, save_models
from pipeline.track.options import WEIGHTS_FILE

if TYPE_CHECKING:
    from pipeline.track.linking.training import Labelled


def train(
    corpora: Sequence[Sequence[Document]],
    folder: Path,
    *,
    streams: Sequence[Stream] = STREAMS,
    note: Callable[[str], None] = print,
) -> None:
    """Each corpus is a set of documents labelled under one scheme."""
    require_extra("train")
    from pipeline.track.detection.training import train_detector
    from pipeline.track.linking.training import train_link_model
    from pipeline.track.referents.training import train_referent_model

    labelled = [[document for document in corpus if document.mentions is not None] for corpus in corpora]
    spans = [span for corpus in labelled for document in corpus for span in document.mentions or ()]
    if not any(span.type in TYPES for span in spans):
        raise EntityDBError(f"Nothing to train on. Give documents `mentions` with a `type` of {', '.join(TYPES)}.")
    if all(span.entity is None for span in spans):
        raise EntityDBError("No mention has an `entity`, so there are no chains to learn from. Label the chains too.")
    folder.mkdir(parents=True, exist_ok=True)
    note(f"Training on {len(spans):,} mentions in {sum(map(len, labelled)):,} documents.")
    analyser = Analyser()
    analysed, chained = zip(*(analyse_corpus(corpus, analyser) for corpus in labelled), strict=True)
    documents = [document for corpus in chained for document in corpus]
    models = Models(
        train_detector(analysed, streams=streams), train_link_model(documents), train_referent_model(documents)
    )
    save_models(models, folder)
    note(f"Wrote {folder / WEIGHTS_FILE}. Use it with --weights {folder}")


def analyse_corpus(documents: Sequence[Document], analyser: Analyser) -> tuple[Corpus, list["Labelled"]]:
    """What detection learns from, and what linking does. A whole corpus is held, so only what they need is kept."""
    from pipeline.track.linking.training import labelled_mentions

    corpus, chained = [], []
    for document in progress(documents, unit="documents", description="Parsing and tagging"):
        corpus.append(list(with_spans(analyser.passages(document.text), document.mentions or ())))
        chained.append(labelled_mentions(corpus[-1]))
        for passage, _ in corpus[-1]:
            passage.states = passage.states.astype(np.float16)
            passage.queries = passage.keys = np.empty(0)
    return corpus, [document for document in chained if document.profiles]
