"""BERT on ONNX Runtime: int8 on a processor, and float32 on a GPU where ONNX Runtime has one."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from typing import NamedTuple

import numpy as np
from tokenizers import BertWordPieceTokenizer, Encoding

from pipeline.extract.taggers import Tag
from pipeline.extract.taggers.recasing import is_caseless, merged, recased
from pipeline.models.bert_model import bert_folder
from pipeline.models.runtime import has_gpu, open_session

_LONGEST = 256  # word pieces in one pass; a longer text is cut between words
_CPU_BATCH, _GPU_BATCH = 256, 8192  # word pieces; a processor is fastest when a batch stays in its cache


class Encoded(NamedTuple):
    """One row for each word piece of a text. `hidden` is the output of the encoder's eighth layer."""

    offsets: np.ndarray
    logits: np.ndarray
    hidden: np.ndarray


class TransformerTagger:
    def __init__(self, *, threads: int = 1) -> None:
        on_gpu = has_gpu()
        folder = bert_folder(quantised=not on_gpu)
        self._session, self._threads = open_session(folder), threads
        self._batch = _GPU_BATCH if on_gpu else _CPU_BATCH
        self._tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False)
        names = json.loads((folder / "config.json").read_text(encoding="utf-8"))["id2label"]
        self.labels: list[str] = [names[str(number)] for number in range(len(names))]
        self._personal = [label.endswith("-PER") for label in self.labels]

    def tag(self, texts: Sequence[str]) -> list[list[Tag]]:
        tags = self._tag_as_written(texts)
        if caseless := [number for number, text in enumerate(texts) if is_caseless(text)]:
            restored = self._tag_as_written([recased(texts[number], self._ranks) for number in caseless])
            for number, found in zip(caseless, restored, strict=True):
                tags[number] = merged(texts[number], found, tags[number], self._ranks)
        return tags

    @cached_property
    def _ranks(self) -> dict[str, int]:
        """BERT's vocabulary lists words from the most frequent."""
        return self._tokenizer.get_vocab()

    def _tag_as_written(self, texts: Sequence[str]) -> list[list[Tag]]:
        encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in texts]
        (logits,) = self._run(encodings, {"logits": len(self.labels)})
        return [self._entities(*pair) for pair in zip(encodings, logits, strict=True)]

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        encodings = [self._tokenizer.encode(text, add_special_tokens=False) for text in texts]
        logits, hidden = self._run(encodings, {"logits": len(self.labels), "hidden": 768})
        offsets = (np.array(encoding.offsets, dtype=np.int64).reshape(-1, 2) for encoding in encodings)
        return list(map(Encoded, offsets, logits, hidden))

    def _run(self, encodings: list[Encoding], widths: dict[str, int]) -> list[list[np.ndarray]]:
        """For each output of the graph in `widths`, its rows for each text."""
        outputs = [[np.empty((len(text), width), np.float32) for text in encodings] for width in widths.values()]
        opening, closing = map(self._tokenizer.token_to_id, ("[CLS]", "[SEP]"))
        ids = [encoding.ids for encoding in encodings]

        def run(batch: list[tuple[int, slice]]) -> None:
            tokens = np.array([[opening, *ids[text][part], closing] for text, part in batch], dtype=np.int64)
            positions = np.tile(np.arange(tokens.shape[1]), (len(batch), 1))
            results = self._session.run(list(widths), {"tokens": tokens, "positions": positions})
            for output, result in zip(outputs, results, strict=True):
                for (text, part), rows in zip(batch, result, strict=True):
                    output[text][part] = rows[1:-1]

        with ThreadPoolExecutor(self._threads) as pool:
            list(pool.map(run, _batches(encodings, self._batch)))
        return outputs

    def _entities(self, encoding: Encoding, logits: np.ndarray) -> list[Tag]:
        """A word takes the label of its first piece, so that no name begins or ends inside a word."""
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        personal = (odds[:, self._personal].sum(axis=1) / odds.sum(axis=1)).tolist()
        pieces = zip(encoding.word_ids, encoding.offsets, logits.argmax(axis=1).tolist(), personal, strict=True)
        tags: list[Tag] = []
        last_word, inside = None, False
        for word, (start, end), best, chance in pieces:
            prefix, _, label = self.labels[best].partition("-")
            if inside and (word == last_word or (prefix == "I" and label == tags[-1].label)):
                tags[-1] = tags[-1]._replace(end=end)
            elif word != last_word and (inside := bool(label)):
                tags.append(Tag(start, end, label, round(chance, 3)))
            last_word = word
        return tags


def _batches(encodings: list[Encoding], size: int) -> Iterator[list[tuple[int, slice]]]:
    """Batches of (text, its pieces), all of one length."""
    by_length = defaultdict(list)
    for text, encoding in enumerate(encodings):
        for part in _parts(encoding.word_ids):
            by_length[part.stop - part.start].append((text, part))
    for length, parts in by_length.items():
        rows = max(1, size // (length + 2))
        yield from (parts[first : first + rows] for first in range(0, len(parts), rows))


def _parts(words: list[int | None]) -> Iterator[slice]:
    start = 0
    while start < len(words):
        stop = min(start + _LONGEST, len(words))
        while stop < len(words) and words[stop] == words[stop - 1]:
            stop -= 1
        yield slice(start, stop)
        start = stop
