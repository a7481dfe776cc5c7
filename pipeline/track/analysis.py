"""Runs the parser, the two taggers and the encoder, a passage at a time so that memory stays bounded."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from pipeline.models.spacy_model import load_spacy
from pipeline.parallel import batches
from pipeline.track.encoders import Encoder, Sentences, SmallEncoder
from pipeline.track.options import PARSER
from pipeline.track.passage import Passage

_PASSAGE_CHARACTERS = 16_000
_CHUNK = re.compile(r"\S+")
_CUTS = tuple(map(re.compile, (r"\n\s*\n", r"[.!?][\"”’']?\s*\n", r"[a-z][.!?][\"”’']?\s", r"\s")))
# A full stop after an initial or a short title ends no sentence.
_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!Mrs|Sen|Rep|Gov|Gen|Rev)[.!?][\"”’')]?$")


class _Stretch(NamedTuple):
    document: int
    text: str
    start: int
    end: int


class _Tokens(NamedTuple):
    doc: Any
    plain: str
    layout: dict[str, Any]


class _Batch(NamedTuple):
    """The fields of each stretch's passage, by its document's number, with none for a blank one."""

    parsed: list[tuple[int, dict[str, Any]]]
    encoded: Future[list[dict[str, Any]]]


class Analyser:
    def __init__(self, *, threads: int = 1, encoder: type[Encoder] = SmallEncoder) -> None:
        with ThreadPoolExecutor(1) as background:
            loading = background.submit(encoder, threads=threads)
            self.parser = _load_parser()
        self.encoder = loading.result()
        self._threads = threads

    def passages(self, text: str) -> Iterator[Passage]:
        return chain.from_iterable(self.analyse([text]))

    def analyse(self, texts: Iterable[str]) -> Iterator[Iterator[Passage]]:
        """The passages of each text, to be read before those of the next."""
        for _, numbered in groupby(self._numbered_passages(texts), key=itemgetter(0)):
            yield (passage for _, passage in numbered if passage is not None)

    def _numbered_passages(self, texts: Iterable[str]) -> Iterator[tuple[int, Passage | None]]:
        """The encoder works one batch ahead, while the parser and the caller hold the interpreter."""
        with ThreadPoolExecutor(1) as background:
            started = (self._start(stretches, background) for stretches in _batches(texts))
            following = next(started, None)
            while batch := following:
                following = next(started, None)
                encoded = iter(batch.encoded.result())
                for number, fields in batch.parsed:
                    yield number, Passage(**fields, **next(encoded)) if fields else None

    def _start(self, stretches: list[_Stretch], background: ThreadPoolExecutor) -> _Batch:
        tokenised = [(number, self._tokenise(text, start, end)) for number, text, start, end in stretches]
        docs = self.parser.pipe(tokens.doc for _, tokens in tokenised if tokens)
        parsed, texts = [], []
        for number, tokens in tokenised:
            fields = _read_parse(next(docs)) | tokens.layout if tokens else {}
            parsed.append((number, fields))
            if tokens:
                starts = tokens.doc.to_array("IDX").astype(np.int64)
                texts.append(Sentences(tokens.plain, starts, fields["words"], fields["tags"], fields["sentences"]))
        encoded = background.submit(self.encoder.encode, texts)
        if self._threads == 1:
            encoded.result()
        return _Batch(parsed, encoded)

    def _tokenise(self, text: str, start: int, end: int) -> _Tokens | None:
        """The models read the text with single spaces, since line breaks and runs of spaces upset the parser."""
        chunks = np.array([match.span() for match in _CHUNK.finditer(text, start, end)])
        if not len(chunks):
            return None
        plain = " ".join(text[first:last] for first, last in chunks.tolist()).encode(errors="replace").decode()
        doc = self.parser.make_doc(plain)
        plain_starts, lengths = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).T
        plain_chunks = np.cumsum(np.r_[0, np.diff(chunks).ravel()[:-1] + 1])
        starts = plain_starts + (chunks[:, 0] - plain_chunks)[plain_chunks.searchsorted(plain_starts, "right") - 1]
        paragraph_opens, block_opens = _breaks(text, starts, starts + lengths)
        for word in np.flatnonzero(block_opens).tolist():
            doc[word].is_sent_start = True
        layout = {"starts": starts, "ends": starts + lengths}
        return _Tokens(doc, plain, layout | {"blocks": block_opens.cumsum(), "paragraphs": paragraph_opens.cumsum()})


def _load_parser() -> Any:
    """NumPy multiplies matrices twice as fast as the library that spaCy brings."""
    from thinc.api import NumpyOps

    parser, operations = load_spacy(PARSER, exclude=["senter"]), NumpyOps(use_blis=False)
    for _, component in parser.pipeline:
        if model := getattr(component, "model", None):
            for layer in model.walk():
                layer.ops = operations
    return parser


def _batches(texts: Iterable[str]) -> Iterator[list[_Stretch]]:
    """Short texts go together, since each call to the parser or the encoder has a price."""
    stretches = (_Stretch(number, text, *span) for number, text in enumerate(texts) for span in _stretches(text))
    return filter(None, batches(stretches, lambda each: each.end - each.start + 1, size=_PASSAGE_CHARACTERS))


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """Cut a long text at the strongest break in the second half of each stretch."""
    start = 0
    while len(text) - start > _PASSAGE_CHARACTERS:
        middle, limit = start + _PASSAGE_CHARACTERS // 2, start + _PASSAGE_CHARACTERS
        end = next((found.end() for cut in _CUTS if (found := cut.search(text, middle, limit))), limit)
        yield start, end
        start = end
    yield start, len(text)


def _breaks(text: str, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which words open a paragraph, and which open a block. A line that is merely wrapped opens neither."""
    paragraphs, blocks = np.zeros((2, len(starts)), dtype=bool)
    for word in (np.flatnonzero(starts[1:] > ends[:-1]) + 1).tolist():
        if lines := text.count("\n", ends[word - 1], starts[word]):
            after_stop = _STOP.search(text, max(ends[word - 1] - 2, 0), ends[word - 1])
            paragraphs[word] = lines > 1
            blocks[word] = lines > 1 or bool(after_stop)
    return paragraphs, blocks


def _read_parse(doc: Any) -> dict[str, Any]:
    noun_phrase_starts = np.full(len(doc), -1)
    for phrase in doc.noun_chunks:
        noun_phrase_starts[phrase.start : phrase.end] = phrase.start
    tokens = list(doc)
    return {
        "words": [token.text for token in tokens],
        "lemmas": [token.lemma_.lower() for token in tokens],
        "tags": [token.tag_ for token in tokens],
        "relations": [token.dep_ for token in tokens],
        "spacy_labels": [f"{token.ent_iob_}-{token.ent_type_}" for token in tokens],
        "parents": np.array([token.head.i for token in tokens]),
        "left_edges": np.array([token.left_edge.i for token in tokens]),
        "right_edges": np.array([token.right_edge.i for token in tokens]),
        "noun_phrase_starts": noun_phrase_starts,
        "sentences": (doc.to_array("SENT_START") == 1).cumsum(),
    }
