"""What the transformers say of each word: its state, its part in their attention, and the second tagger's label."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any, NamedTuple, Protocol

import numpy as np

from pipeline.extract.taggers import OUTSIDE
from pipeline.extract.taggers.transformer import Encoded, TransformerTagger
from pipeline.models.bert_model import ENCODER

_WINDOW_WORDS = 160  # several sentences are read at once, so that a pronoun's state knows its context
_STATE_WIDTH, _HEAD_WIDTH = 768, 32
_CONTEXT_WORDS = 2  # on each side of a name that the tagger is asked about

Fields = dict[str, Any]  # of a Passage


class Sentences(NamedTuple):
    """A text with single spaces, and for each word its start there, its tag and the number of its sentence."""

    text: str
    starts: np.ndarray
    words: list[str]
    tags: list[str]
    numbers: np.ndarray


class Encoder(Protocol):
    def __init__(self, *, threads: int) -> None: ...

    def encode(self, texts: Sequence[Sentences]) -> list[Fields]: ...


class SmallEncoder:
    """Eight layers of MiniLM read every word, and the multilingual tagger reads only the names."""

    def __init__(self, *, threads: int) -> None:
        self._encoder = TransformerTagger(ENCODER, threads=threads)
        self._tagger = TransformerTagger("multilingual", threads=threads)

    def encode(self, texts: Sequence[Sentences]) -> list[Fields]:
        encoded = zip(_encoded(self._encoder, texts), self._labels(texts), strict=True)
        return [fields | {"transformer_labels": labels} for (fields, _), labels in encoded]

    def _labels(self, texts: Sequence[Sentences]) -> Iterator[list[str]]:
        """Each name is tagged where it first stands in a passage, and has those labels throughout it."""
        names = [list(_names(text)) for text in texts]
        tagged = iter(self._tagger.tag([name.context for each in names for name in each]))
        for text, each in zip(texts, names, strict=True):
            labels = ["O"] * len(text.words)
            for name in each:
                for tag in (tag for tag in next(tagged) if tag.label != OUTSIDE):
                    for word in np.flatnonzero((tag.start <= name.starts) & (name.starts < tag.end)).tolist():
                        for first in name.firsts:
                            labels[first + word] = f"{'B' if name.starts[word] == tag.start else 'I'}-{tag.label}"
            yield labels


class BertEncoder:
    """BERT, as both encoder and tagger. Weights of format 1 were trained on it."""

    def __init__(self, *, threads: int) -> None:
        self._bert = TransformerTagger(threads=threads)

    def encode(self, texts: Sequence[Sentences]) -> list[Fields]:
        return [
            fields | {"transformer_labels": [self._bert.labels[best] for best in logits.argmax(axis=1).tolist()]}
            for fields, logits in _encoded(self._bert, texts)
        ]


class _Name(NamedTuple):
    """A run of capitalised words: its first context, its words' starts in that, and the first word of each use."""

    context: str
    starts: np.ndarray
    firsts: list[int]


def _names(text: Sentences) -> Iterator[_Name]:
    opens = np.diff(text.numbers, prepend=0).tolist()
    is_named = [
        tag.startswith("NNP") or (word[0].isupper() and not first and tag[:2] in ("NN", "JJ", "VB", "UH"))
        for word, tag, first in zip(text.words, text.tags, opens, strict=True)
    ]
    uses = defaultdict(list)
    for named, run in groupby(range(len(is_named)), key=is_named.__getitem__):
        if named:
            words = list(run)
            uses[tuple(text.words[words[0] : words[-1] + 1])].append(words[0])
    edges = [*text.starts.tolist(), len(text.text)]
    for name, firsts in uses.items():
        first, stop = firsts[0], firsts[0] + len(name)
        start, end = edges[max(first - _CONTEXT_WORDS, 0)], edges[min(stop + _CONTEXT_WORDS, len(text.words))]
        yield _Name(text.text[start:end], text.starts[first:stop] - start, firsts)


def _encoded(model: TransformerTagger, texts: Sequence[Sentences]) -> Iterator[tuple[Fields, np.ndarray]]:
    """Each text's fields, and its words' logits."""
    windows = list(map(_windows, texts))
    encoded = iter(model.encode([window for each in windows for window in each.values()]))
    for text, starts in zip(texts, windows, strict=True):
        numbers = np.searchsorted(list(starts), text.starts, "right")
        parts = [_by_word(next(encoded), text.starts[numbers == at] - start) for at, start in enumerate(starts, 1)]
        vectors, logits = map(np.concatenate, zip(*parts, strict=True))
        yield dict(zip(("states", "queries", "keys"), _split(vectors), strict=True), windows=numbers), logits


def _by_word(window: Encoded, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A word has the logits of the piece in which it starts, and that piece's vectors averaged with its last's."""
    first = np.maximum(window.offsets[:, 0].searchsorted(starts, "right") - 1, 0)
    last = np.maximum(np.r_[first[1:], len(window.offsets)] - 1, first)
    vectors, several = window.hidden[first], last > first
    vectors[several] = (vectors[several] + window.hidden[last[several]]) / 2
    _, _, keys = _split(vectors)
    keys -= _split(window.hidden)[2].mean(axis=0)  # so that the keys of different windows compare
    return vectors, window.logits[first]


def _split(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Views of the states, and of each head's queries and keys. BERT's graph gives no heads."""
    heads = (vectors.shape[1] - _STATE_WIDTH) // (2 * _HEAD_WIDTH)
    attention = vectors[:, _STATE_WIDTH:].reshape(len(vectors), 2, heads, _HEAD_WIDTH)
    return vectors[:, :_STATE_WIDTH], attention[:, 0], attention[:, 1]


def _windows(text: Sentences) -> dict[int, str]:
    """Runs of whole sentences, by where each starts."""
    firsts = [0]
    for start, end in pairwise([*np.flatnonzero(np.diff(text.numbers, prepend=0)).tolist(), len(text.words)]):
        if end - firsts[-1] > _WINDOW_WORDS and start > firsts[-1]:
            firsts.append(start)
    edges = [*text.starts[firsts].tolist(), len(text.text)]
    windows = {start: text.text[start:end] for start, end in pairwise(edges)}
    # The stop gives a piece to a window that may have none of its own.
    return {start: words if re.search("[A-Za-z0-9]", words) else words + "." for start, words in windows.items()}
