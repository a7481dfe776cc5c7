"""From a document to its mentions and their chains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from corpora.document import Document, Span
from pipeline.track.analysis import Analyser
from pipeline.track.detection.streams import STREAMS, Stream
from pipeline.track.encoders import Encoder
from pipeline.track.linking.decoders import best_chain, greedy_chain
from pipeline.track.linking.model import score_links
from pipeline.track.linking.profiles import kind_number, profile_mentions
from pipeline.track.mentions import LabelledPassage, reading_order, with_spans
from pipeline.track.model_files import Models, load_models
from pipeline.track.options import DECODERS, SHIPPED_WEIGHTS
from pipeline.track.passage import Passage
from pipeline.track.referents.model import find_referents
from pipeline.track.tracked import Antecedents, Tracked

_DECODERS = dict(zip(DECODERS, (best_chain, greedy_chain), strict=True))


class Chained(NamedTuple):
    spans: list[Span]
    antecedents: list[Antecedents]


@dataclass
class Tracker:
    models: Models
    decoder: str = DECODERS[0]

    def find(self, passages: Iterable[Passage]) -> Chained:
        """Detect and chain the mentions of one document."""
        return self._chain(((passage, self.models.detector.detect(passage)) for passage in passages), retype=True)

    def link(self, passages: Iterable[Passage], mentions: Sequence[Span]) -> Chained:
        """Chain the given mentions, and keep them in the order given."""
        spans, antecedents = self._chain(with_spans(passages, mentions), retype=False)
        if not spans:  # a text of nothing but spaces has no passage for its mentions
            return Chained([span._replace(entity=None) for span in mentions], [[] for _ in mentions])
        order = sorted(range(len(mentions)), key=lambda number: reading_order(mentions[number]))
        return Chained([spans[place] for place in np.argsort(order)], antecedents)

    def _chain(self, passages: Iterable[LabelledPassage], *, retype: bool) -> Chained:
        spans: list[Span] = []

        def noting_spans() -> Iterator[LabelledPassage]:
            for passage, found in passages:
                spans.extend(found)
                yield passage, found

        if not (profiles := profile_mentions(noting_spans())):
            return Chained([], [])
        links = score_links(self.models.link_model, profiles)
        chains = _DECODERS[self.decoder](profiles, links)
        names = {chain: str(number) for number, chain in enumerate(dict.fromkeys(chains), start=1)}
        chained = [span._replace(entity=names[chain]) for span, chain in zip(spans, chains, strict=True)]
        chained = _with_chain_types(chained) if retype else chained
        kinds = np.array([kind_number(span) for span in chained])
        return Chained(chained, find_referents(self.models.referent_model, profiles, links, np.array(chains), kinds))


def _with_chain_types(spans: list[Span]) -> list[Span]:
    """A chain is of one type. Its names know that best, and "it" knows least."""
    votes: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    for span in spans:
        votes[span.entity][span.type] += {"NAM": 8, "NOM": 4}.get(str(span.level), 1)
    return [span._replace(type=votes[span.entity].most_common(1)[0][0]) for span in spans]


@lru_cache(maxsize=1)
def _analyser(encoder: type[Encoder], threads: int) -> Analyser:
    return Analyser(threads=threads, encoder=encoder)


def track(
    documents: Iterable[Document],
    *,
    given_mentions: bool = False,
    weights: Path = SHIPPED_WEIGHTS,
    decoder: str = DECODERS[0],
    streams: Sequence[Stream] = STREAMS,
    threads: int = 1,
) -> Iterator[Tracked]:
    """Each document with its mentions, whose `entity` names a chain within that document."""
    tracker = Tracker(load_models(weights, streams), decoder)
    documents, copies = tee(documents)
    analyses = _analyser(tracker.models.encoder, threads).analyse(document.text for document in copies)
    with threadpool_limits(1):  # the cores are the encoder's, and sums must not depend on their number
        for document, passages in zip(documents, analyses, strict=True):
            chained = tracker.link(passages, document.mentions or ()) if given_mentions else tracker.find(passages)
            yield Tracked(document._replace(mentions=tuple(chained.spans)), chained.antecedents)
