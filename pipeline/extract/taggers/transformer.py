"""BERT-like taggers on ONNX Runtime: int8 on a processor, and float32 on a GPU where ONNX Runtime has one."""

import json
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np

from entitydb.errors import EntityDBError
from pipeline.extract.taggers import OUTSIDE, SAME_TYPE, Tag
from pipeline.extract.taggers.recasing import is_caseless, merged, recased
from pipeline.models.bert_model import ENCODER, model_folder
from pipeline.models.runtime import has_gpu, open_session
from pipeline.models.vocabulary import WORD, Embeddings, TokenizerPieces, open_vocabulary, shapes

TYPES = ("PER", "ORG", "LOC")
_LEAST_DOUBT = 0.01
_LONGEST = 256  # word pieces in one pass; a longer text is cut between words
_CPU_BATCH, _GPU_BATCH = 256, 8192  # word pieces; a processor is fastest when a batch stays in its cache


class Encoded(NamedTuple):
    """One row for each word piece of a text. `hidden` is the graph's output of that name."""

    offsets: np.ndarray
    logits: np.ndarray
    hidden: np.ndarray


class _Split(NamedTuple):
    """A text's words and pieces. Word `n` has the pieces from `firsts[n]` up to `firsts[n + 1]`."""

    spans: list[tuple[int, int]]
    firsts: list[int]
    pieces: list[int]
    types: list[int]


class TransformerTagger:
    def __init__(self, name: str = "transformer", *, threads: int = 1) -> None:
        folder = model_folder(name)
        config = json.loads((folder / "config.json").read_bytes())
        self._name, self._threads, self._batch = name, threads, _GPU_BATCH if has_gpu() else _CPU_BATCH
        # Ours is told each word's shape in place of BERT's segment, and needs no marks around a text.
        self._shaped = config.get("word_shapes", False)
        self._longest = min(_LONGEST, config["max_position_embeddings"] - config["first_position"] - 2)
        self._session = open_session(folder)
        self._vocabulary = open_vocabulary(folder, recase=self._shaped)
        self._embeddings = Embeddings(folder)
        self._width = self._embeddings.width * len(config.get("hidden", ["states"]))
        names = config.get("id2label", {})
        self.labels: list[str] = [names[str(number)] for number in range(len(names))]
        self._parsed = [_prefix_and_type(label) for label in self.labels]
        self._personal = np.array([kind == "PER" for _, kind in self._parsed], np.float32)
        if name != ENCODER and not any(kind in TYPES for _, kind in self._parsed):
            raise EntityDBError(
                f"The model {name} has no label for people, organisations or places: it has "
                f"{', '.join(self.labels[:8]) or 'no named ones'}. Choose one with labels such as B-PER."
            )

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        tags = self._tag_as_written(texts)
        if self._name == "transformer" and (caseless := [n for n, text in enumerate(texts) if is_caseless(text)]):
            ranks = self._word_pieces.ranks
            restored = self._tag_as_written([recased(texts[number], ranks) for number in caseless])
            for number, found in zip(caseless, restored, strict=True):
                tags[number] = merged(texts[number], found, tags[number], ranks)
        return tags

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        splits = list(map(self._split, texts))
        logits, hidden = self._run(splits, {"logits": len(self.labels), "hidden": self._width})
        return list(map(Encoded, map(self._piece_offsets, splits), logits, hidden))

    @property
    def _word_pieces(self) -> TokenizerPieces:
        assert isinstance(self._vocabulary, TokenizerPieces)
        return self._vocabulary

    def _piece_offsets(self, split: _Split) -> np.ndarray:
        offsets, width = [], self._word_pieces.width
        for (start, end), first, stop in zip(split.spans, split.firsts, split.firsts[1:], strict=False):
            for piece in split.pieces[first : stop - 1]:
                offsets.append((start, start := min(start + width(piece), end - 1)))
            offsets.append((start, end))
        return np.array(offsets, dtype=np.int64).reshape(-1, 2)

    def _split(self, text: str) -> _Split:
        spans, words, last_end = [], [], -1
        for word in WORD.finditer(text):
            if pieces := self._vocabulary.pieces(word[0])[: self._longest]:
                spans.append(word.span())
                words.append((word[0], word.start() == last_end, pieces))
                last_end = word.end()
        firsts = list(accumulate((len(pieces) for _, _, pieces in words), initial=0))
        types = shapes(words) if self._shaped else [0] * firsts[-1]
        return _Split(spans, firsts, list(chain.from_iterable(pieces for _, _, pieces in words)), types)

    def _run(self, splits: list[_Split], widths: dict[str, int]) -> list[list[np.ndarray]]:
        """For each output of the graph in `widths`, its rows for each text."""
        outputs = [[np.empty((len(text.pieces), width), np.float32) for text in splits] for width in widths.values()]
        opening, closing = ([], []) if self._shaped else (self._vocabulary.opening, self._vocabulary.closing)

        def run(batch: list[tuple[int, slice]]) -> None:
            pieces = np.array([opening + splits[text].pieces[part] + closing for text, part in batch])
            inner = slice(len(opening), pieces.shape[1] - len(closing))
            types = np.zeros(pieces.shape, np.int64)
            types[:, inner] = [splits[text].types[part] for text, part in batch]
            inputs = {
                "vectors": self._embeddings[pieces],
                "types": types,
                "positions": np.tile(np.arange(pieces.shape[1], dtype=np.int64), (len(batch), 1)),
            }
            for output, result in zip(outputs, self._session.run(list(widths), inputs), strict=True):
                for (text, part), rows in zip(batch, result[:, inner], strict=True):
                    output[text][part] = rows

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(run, _batches(splits, longest=self._longest, size=self._batch)))
        return outputs

    def _tag_as_written(self, texts: Sequence[str]) -> list[list[Tag]]:
        """A word is judged by its first piece, so that no name begins or ends inside a word."""
        splits = list(map(self._split, texts))
        (logits,) = self._run(splits, {"logits": len(self.labels)})
        firsts = [rows[split.firsts[:-1]] for split, rows in zip(splits, logits, strict=True)]
        scores = np.concatenate([np.empty((0, len(self.labels)), np.float32), *firsts])
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        personal = (odds * self._personal).sum(axis=1) / odds.sum(axis=1)
        judged = zip(scores.argmax(axis=1).tolist(), personal.tolist(), strict=True)
        return [self._entities(split.spans, judged) for split in splits]

    def _entities(self, spans: list[tuple[int, int]], judged: Iterator[tuple[int, float]]) -> list[Tag]:
        """Takes the best label and the probability of a person from `judged`, once for each word."""
        found: list[tuple[int, int, str, list[float]]] = []
        inside = ""
        for (start, end), (best, chance) in zip(spans, judged, strict=False):
            prefix, label = self._parsed[best]
            if label and label == inside and prefix in ("I", "E", "L"):
                first, _, _, chances = found.pop()
                found.append((first, end, label, [*chances, chance]))
            elif label or chance >= _LEAST_DOUBT:
                found.append((start, end, label or OUTSIDE, [chance]))
            inside = label
        return [Tag(start, end, label, round(sum(each) / len(each), 3)) for start, end, label, each in found]


def _prefix_and_type(label: str) -> tuple[str, str]:
    """B-PERSON is ("B", "PER"), a bare PER goes on from the word before it, and O has no type."""
    prefix, kind = (label[0], label[2:]) if label[1:2] in ("-", "_") else ("I", label)
    return prefix.upper(), "" if label == "O" else SAME_TYPE.get(kind.upper(), kind.upper())


def _batches(splits: list[_Split], *, longest: int, size: int) -> Iterator[list[tuple[int, slice]]]:
    """Batches of (text, its pieces), all of one length."""
    by_length = defaultdict(list)
    for text, split in enumerate(splits):
        for part in _parts(split.firsts, longest):
            by_length[part.stop - part.start].append((text, part))
    for length, parts in by_length.items():
        rows = max(1, size // length)
        yield from (parts[first : first + rows] for first in range(0, len(parts), rows))


def _parts(firsts: list[int], longest: int) -> Iterator[slice]:
    start = 0
    while start < firsts[-1]:
        stop = firsts[bisect_right(firsts, start + longest) - 1]
        yield slice(start, stop)
        start = stop
