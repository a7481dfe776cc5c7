"""Runs the parser and the two taggers, a passage at a time so that memory does not grow with a document."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, groupby, islice, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from pipeline.extract.taggers.transformer import Encoded, TransformerTagger
from pipeline.models.spacy_model import load_spacy
from pipeline.track.options import PARSER
from pipeline.track.passage import Passage

_PASSAGE_CHARACTERS = 16_000
_CHUNK = re.compile(r"\S+")
_WINDOW_WORDS = 160  # the transformer reads several sentences at once, so that a pronoun's state knows its context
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
    plain_starts: np.ndarray
    layout: dict[str, Any]


class _Batch(NamedTuple):
    """Parsed stretches by their document's number, with None for a blank one, and the encoding of all their windows."""

    parsed: list[tuple[int, _Tokens | None]]
    encoded: Future[list[Encoded]]


class Analyser:
    def __init__(self, *, threads: int = 1) -> None:
        self.parser = load_spacy(PARSER)
        self.transformer = TransformerTagger(threads=threads)
        self._threads = threads

    def passages(self, text: str) -> Iterator[Passage]:
        return chain.from_iterable(self.analyse([text]))

    def analyse(self, texts: Iterable[str]) -> Iterator[Iterator[Passage]]:
        """The passages of each text, to be read before those of the next."""
        for _, numbered in groupby(self._numbered_passages(texts), key=itemgetter(0)):
            yield (passage for _, passage in numbered if passage is not None)

    def _numbered_passages(self, texts: Iterable[str]) -> Iterator[tuple[int, Passage | None]]:
        """The transformer works one batch ahead, while the parser and the caller hold the interpreter."""
        with ThreadPoolExecutor(1) as background:
            started = (self._start(stretches, background) for stretches in _batches(texts))
            following = next(started, None)
            while batch := following:
                following = next(started, None)
                encoded = iter(batch.encoded.result())
                for number, tokens in batch.parsed:
                    yield number, self._passage(tokens, encoded) if tokens else None

    def _start(self, stretches: list[_Stretch], background: ThreadPoolExecutor) -> _Batch:
        tokenised = [(number, self._tokenise(text, start, end)) for number, text, start, end in stretches]
        docs = self.parser.pipe(tokens.doc for _, tokens in tokenised if tokens)
        parsed = [(number, tokens._replace(doc=next(docs)) if tokens else None) for number, tokens in tokenised]
        windows = [window for _, tokens in parsed if tokens for window in _windows(tokens).values()]
        encoded = background.submit(self.transformer.encode, windows)
        if self._threads == 1:
            encoded.result()
        return _Batch(parsed, encoded)

    def _tokenise(self, text: str, start: int, end: int) -> _Tokens | None:
        """Both models read the text with single spaces, since line breaks and runs of spaces upset the parser."""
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
        return _Tokens(
            doc, plain, plain_starts, layout | {"blocks": block_opens.cumsum(), "paragraphs": paragraph_opens.cumsum()}
        )

    def _passage(self, tokens: _Tokens, encoded: Iterator[Encoded]) -> Passage:
        """A word has the label of the piece in which it starts, and that piece's state averaged with its last's."""
        starts = list(_windows(tokens))
        windows = list(islice(encoded, len(starts)))
        pieces = np.concatenate([window.offsets[:, 0] + start for window, start in zip(windows, starts, strict=True)])
        first = np.maximum(pieces.searchsorted(tokens.plain_starts, "right") - 1, 0)
        last = np.maximum(np.r_[first[1:], len(pieces)] - 1, first)
        hidden = np.concatenate([window.hidden for window in windows])
        best = np.concatenate([window.logits for window in windows]).argmax(axis=1)[first]
        return Passage(
            **_read_parse(tokens.doc),
            **tokens.layout,
            transformer_labels=[self.transformer.labels[label] for label in best.tolist()],
            sentences=_sentence_opens(tokens.doc).cumsum(),
            states=(hidden[first] + hidden[last]) / 2,
        )


def _batches(texts: Iterable[str]) -> Iterator[list[_Stretch]]:
    """Short texts go together, since each call to the parser or the transformer has a price."""
    batch, size = [], 0
    for number, text in enumerate(texts):
        for start, end in _stretches(text):
            batch.append(_Stretch(number, text, start, end))
            size += end - start + 1
            if size > _PASSAGE_CHARACTERS // 2:
                yield batch
                batch, size = [], 0
    if batch:
        yield batch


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


def _sentence_opens(doc: Any) -> np.ndarray:
    return doc.to_array("SENT_START") == 1


def _windows(tokens: _Tokens) -> dict[int, str]:
    """Runs of whole sentences, by where each starts in the plain text."""
    firsts = [0]
    for start, end in pairwise([*np.flatnonzero(_sentence_opens(tokens.doc)).tolist(), len(tokens.doc)]):
        if end - firsts[-1] > _WINDOW_WORDS and start > firsts[-1]:
            firsts.append(start)
    edges = [*tokens.plain_starts[firsts].tolist(), len(tokens.plain)]
    texts = {start: tokens.plain[start:end] for start, end in pairwise(edges)}
    # The stop gives a piece to a window that may have none of its own.
    return {start: text if re.search("[A-Za-z0-9]", text) else text + "." for start, text in texts.items()}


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
    }
