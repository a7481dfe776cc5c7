"""Runs the parser and the two taggers, a passage at a time so that memory does not grow with a document."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby, islice, pairwise
from typing import Any, NamedTuple

import numpy as np

from pipeline.extract.taggers.transformer import TransformerTagger
from pipeline.models import load_spacy
from pipeline.track.options import PARSER
from pipeline.track.passage import Passage

_PASSAGE_CHARACTERS = 16_000
_SHORT_CHARACTERS, _BATCH = 1_000, 32
_CHUNK = re.compile(r"\S+")
_WINDOW_WORDS = 160  # the transformer reads several sentences at once, so that a pronoun's state knows its context
_CUTS = tuple(map(re.compile, (r"\n\s*\n", r"[.!?][\"”’']?\s*\n", r"[a-z][.!?][\"”’']?\s", r"\s")))
# A full stop after an initial or a short title ends no sentence.
_STOP = re.compile(r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!Mrs|Sen|Rep|Gov|Gen|Rev)[.!?][\"”’')]?$")


class _Tokens(NamedTuple):
    doc: Any
    plain: str
    plain_starts: np.ndarray
    layout: dict[str, Any]


class Analyser:
    def __init__(self, *, threads: int = 1) -> None:
        self.parser = load_spacy(PARSER)
        self.transformer = TransformerTagger(threads=threads)

    def passages(self, text: str) -> Iterator[Passage]:
        for start, end in _stretches(text):
            yield from self._analyse([self._tokenise(text, start, end)])[0]

    def analyse(self, texts: Iterable[str]) -> Iterator[Iterable[Passage]]:
        """The passages of each text. Short texts are parsed together, since each call to the parser has a price."""
        for is_short, run in groupby(texts, key=lambda text: len(text) < _SHORT_CHARACTERS):
            analyse = self._short_passages if is_short else partial(map, self.passages)
            yield from analyse(run)

    def _short_passages(self, texts: Iterator[str]) -> Iterator[list[Passage]]:
        while batch := list(islice(texts, _BATCH)):
            yield from self._analyse([self._tokenise(text, 0, len(text)) for text in batch])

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

    def _analyse(self, batch: list[_Tokens | None]) -> list[list[Passage]]:
        """One passage for each stretch, or none if it is blank."""
        parsed = self.parser.pipe(tokens.doc for tokens in batch if tokens)
        return [[self._passage(tokens._replace(doc=next(parsed)))] if tokens else [] for tokens in batch]

    def _passage(self, tokens: _Tokens) -> Passage:
        sentence_opens = tokens.doc.to_array("SENT_START") == 1
        labels, states = self._encode(tokens.plain, tokens.plain_starts, _window_starts(sentence_opens))
        return Passage(
            **_read_parse(tokens.doc),
            **tokens.layout,
            transformer_labels=labels,
            sentences=sentence_opens.cumsum(),
            states=states,
        )

    def _encode(self, plain: str, starts: np.ndarray, windows: list[int]) -> tuple[list[str], np.ndarray]:
        """Each word's label and state: those of the word piece in which it starts, averaged with its last piece's."""
        edges = [*starts[windows].tolist(), len(plain)]
        texts = [plain[start:end] for start, end in pairwise(edges)]
        # The stop gives a piece to a window that may have none of its own.
        encoded = self.transformer.encode([text if re.search("[A-Za-z0-9]", text) else text + "." for text in texts])
        piece_starts = np.concatenate([part.offsets[:, 0] + edge for part, edge in zip(encoded, edges, strict=False)])
        first = np.maximum(piece_starts.searchsorted(starts, "right") - 1, 0)
        last = np.maximum(np.r_[first[1:], len(piece_starts)] - 1, first)
        hidden = np.concatenate([part.hidden for part in encoded])
        best = np.concatenate([part.logits for part in encoded]).argmax(axis=1)[first]
        return [self.transformer.labels[label] for label in best.tolist()], (hidden[first] + hidden[last]) / 2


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


def _window_starts(sentence_opens: np.ndarray) -> list[int]:
    windows = [0]
    for start, end in pairwise([*np.flatnonzero(sentence_opens).tolist(), len(sentence_opens)]):
        if end - windows[-1] > _WINDOW_WORDS and start > windows[-1]:
            windows.append(start)
    return windows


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
