"""From a document to its mentions and their chains."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from corpora.document import Document, Span
from pipeline.track.analysis import Analyser
from pipeline.track.detection.detector import Detector
from pipeline.track.detection.streams import STREAMS, Stream
from pipeline.track.labelled import LabelledPassage, reading_order, with_spans
from pipeline.track.linking.best_chain import best_chain
from pipeline.track.linking.greedy_chain import greedy_chain
from pipeline.track.linking.links import score_links
from pipeline.track.linking.model import LinkModel
from pipeline.track.linking.profiles import profile_mentions
from pipeline.track.model_files import load_models
from pipeline.track.options import DECODERS, SHIPPED_WEIGHTS
from pipeline.track.passage import Passage

_DECODERS = dict(zip(DECODERS, (best_chain, greedy_chain), strict=True))


@dataclass
class Tracker:
    detector: Detector
    link_model: LinkModel
    decoder: str = DECODERS[0]

    def find(self, passages: Iterable[Passage]) -> list[Span]:
        """Detect and chain the mentions of one document."""
        return _with_chain_types(self._chain((passage, self.detector.detect(passage)) for passage in passages))

    def link(self, passages: Iterable[Passage], mentions: Sequence[Span]) -> list[Span]:
        """Chain the given mentions, and return them in the order given."""
        order = sorted(range(len(mentions)), key=lambda number: reading_order(mentions[number]))
        chained = dict(zip(order, self._chain(with_spans(passages, mentions)), strict=False))
        # A text of nothing but spaces has no passage, and so its mentions have no chain.
        return [chained.get(number, span._replace(entity=None)) for number, span in enumerate(mentions)]

    def _chain(self, passages: Iterable[LabelledPassage]) -> list[Span]:
        spans: list[Span] = []

        def noting_spans() -> Iterator[LabelledPassage]:
            for passage, found in passages:
                spans.extend(found)
                yield passage, found

        if not (profiles := profile_mentions(noting_spans())):
            return []
        chains = _DECODERS[self.decoder](profiles, score_links(self.link_model, profiles))
        names = {chain: str(number) for number, chain in enumerate(dict.fromkeys(chains), start=1)}
        return [span._replace(entity=names[chain]) for span, chain in zip(spans, chains, strict=True)]


def _with_chain_types(spans: list[Span]) -> list[Span]:
    """A chain is of one type. Its names know that best, and "it" knows least."""
    votes: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    for span in spans:
        votes[span.entity][span.type] += {"NAM": 8, "NOM": 4}.get(str(span.level), 1)
    return [span._replace(type=votes[span.entity].most_common(1)[0][0]) for span in spans]


@lru_cache(maxsize=1)
def _analyser(threads: int) -> Analyser:
    return Analyser(threads=threads)


def track(
    documents: Iterable[Document],
    *,
    given_mentions: bool = False,
    weights: Path = SHIPPED_WEIGHTS,
    decoder: str = DECODERS[0],
    streams: Sequence[Stream] = STREAMS,
    threads: int = 1,
) -> Iterator[Document]:
    """Each document with its mentions, whose `entity` names a chain within that document."""
    tracker = Tracker(*load_models(weights, streams), decoder)
    analyser = _analyser(threads)
    for document in documents:
        passages = analyser.passages(document.text)
        spans = tracker.link(passages, document.mentions or ()) if given_mentions else tracker.find(passages)
        yield document._replace(mentions=tuple(spans))
