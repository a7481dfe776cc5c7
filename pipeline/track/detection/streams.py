"""The detector's synchronised streams. Each gives one value per word, and n-grams of those values are features.

Features are hashes, so that they are computed for a whole passage at once and the weights hold no text.
"""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from entitydb.names.words import fold
from pipeline.track.lexicon import ENGLISH, look_up
from pipeline.track.passage import Passage

_ODD = np.uint32(0x9E3779B1)
DENSE_INPUTS = 2048


@lru_cache(maxsize=1 << 16)
def _hash(value: str) -> int:
    return zlib.crc32(value.encode())


def hashed(values: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(_hash, values), dtype=np.uint32)


def conjoin(template: str, *parts: np.ndarray) -> np.ndarray:
    """The key of the feature "this template sees these values", elementwise."""
    key = np.array([_hash(template)], dtype=np.uint32)
    for part in parts:
        key = (key ^ part.astype(np.uint32, copy=False)) * _ODD
        key ^= key >> 15
    return key


def shifted(values: np.ndarray, offset: int) -> np.ndarray:
    """At each word, the value `offset` words on, or 0 past either end."""
    margin = np.zeros(abs(offset), dtype=values.dtype)
    start = abs(offset) + offset
    return np.concatenate([margin, values, margin])[start : start + len(values)]


UNIGRAMS = ((-1,), (0,), (1,))
BIGRAMS = ((-1, 0), (0, 1))
TRIGRAMS = ((-2, -1, 0), (-1, 0, 1), (0, 1, 2))


class Stream:
    """Subclass this and write `values`. Weights know a stream by the name of its class."""

    ngrams: tuple[tuple[int, ...], ...] = UNIGRAMS + BIGRAMS
    marks_edges = False  # whether the stream also helps to place a mention's first and last word
    joins_dense = True  # whether its values are few enough to be inputs of the dense stream

    @property
    def name(self) -> str:
        return type(self).__name__

    def values(self, passage: Passage) -> Iterable[str]:
        raise NotImplementedError

    def hashes(self, passage: Passage) -> np.ndarray:
        if self.name not in passage.hashes:
            passage.hashes[self.name] = hashed(self.values(passage))
        return passage.hashes[self.name]

    def features(self, passage: Passage) -> list[np.ndarray]:
        values = self.hashes(passage)
        return [conjoin(f"{self.name}{gram}", *(shifted(values, at) for at in gram)) for gram in self.ngrams]


class WideStream(Stream):
    """A stream that tells enough to earn trigrams, and a say in where a mention ends."""

    ngrams = UNIGRAMS + BIGRAMS + TRIGRAMS
    marks_edges = True


class Word(WideStream):
    joins_dense = False

    def values(self, passage: Passage) -> Iterable[str]:
        return passage.lowered


class PartOfSpeech(Stream):
    """Tag n-grams, and the combinations of a word with the tags around it."""

    ngrams = (*UNIGRAMS, *BIGRAMS, (-1, 0, 1))
    marks_edges = True

    def values(self, passage: Passage) -> Iterable[str]:
        return passage.tags

    def features(self, passage: Passage) -> list[np.ndarray]:
        lemmas, tags = hashed(passage.lemmas), self.hashes(passage)
        mixed = [conjoin(f"word+tag{gram}", lemmas, *(shifted(tags, at) for at in gram)) for gram in UNIGRAMS]
        around = conjoin("tag+word+tag", shifted(tags, -1), lemmas, shifted(tags, 1))
        return [*super().features(passage), *mixed, around]


class Suffix(Stream):
    """Endings such as -ist and -ville mark people and places."""

    ngrams = ((0,),)
    joins_dense = False

    def values(self, passage: Passage) -> Iterable[str]:
        return (lemma[-3:] + tag[:3] for lemma, tag in zip(passage.lemmas, passage.tags, strict=True))


class Capitalisation(Stream):
    def values(self, passage: Passage) -> Iterable[str]:
        opens = np.diff(passage.sentences, prepend=0).tolist()
        for word, first in zip(passage.words, opens, strict=True):
            yield f"{word[0].isupper():d}{word.isupper():d}{word.isalpha():d}{word[0].isdigit():d}{first}"


class Gazetteer(Stream):
    """Four lists: given names, titles, places and organisations."""

    def values(self, passage: Passage) -> Iterable[str]:
        return (self._lists(word) if word[0].isupper() else "" for word in passage.words)

    @staticmethod
    @lru_cache(maxsize=1 << 16)
    def _lists(word: str) -> str:
        return f"{ENGLISH.is_given_name(fold(word)):d}{fold(word) in ENGLISH.titles:d}{look_up(word).names}"


class Chunk(Stream):
    """The word's place in the parse: whether it is in a noun phrase, and its relation to its parent."""

    def values(self, passage: Passage) -> Iterable[str]:
        inside = (passage.noun_phrase_starts >= 0).tolist()
        return (f"{flag:d}{relation}" for flag, relation in zip(inside, passage.relations, strict=True))

    def features(self, passage: Passage) -> list[np.ndarray]:
        lemmas, chunks = hashed(passage.lemmas), self.hashes(passage)
        governed = conjoin("governor", chunks, lemmas[passage.parents])
        return [*super().features(passage), governed, conjoin("word+chunk", chunks, lemmas)]


class LeftCorner(Stream):
    """Inside a noun phrase, its determiner, or NP if it has none."""

    marks_edges = True

    def values(self, passage: Passage) -> Iterable[str]:
        for start in passage.noun_phrase_starts.tolist():
            yield "x" if start < 0 else passage.lowered[start] if passage.tags[start] == "DT" else "NP"


class WordNet(Stream):
    """The types whose triggers fire on a noun, and the noun's hypernym."""

    def values(self, passage: Passage) -> Iterable[str]:
        for lemma, tag in zip(passage.lemmas, passage.tags, strict=True):
            entry = look_up(lemma) if tag.startswith(("NN", "JJ")) else None
            yield f"{entry.first_type}/{entry.all_types}/{tag[:3]}" if entry else ""

    def features(self, passage: Passage) -> list[np.ndarray]:
        hypernyms = hashed(look_up(lemma).parent for lemma in passage.lemmas)
        return [*super().features(passage), conjoin("hypernym", hypernyms)]


class SpacyTagger(WideStream):
    """spaCy's 18 OntoNotes labels."""

    def values(self, passage: Passage) -> Iterable[str]:
        return passage.spacy_labels


class TransformerTagger(WideStream):
    """The transformer's people, organisations and places."""

    def values(self, passage: Passage) -> Iterable[str]:
        return passage.transformer_labels


STREAMS: tuple[Stream, ...] = (
    Word(),
    PartOfSpeech(),
    Suffix(),
    Capitalisation(),
    Gazetteer(),
    Chunk(),
    LeftCorner(),
    WordNet(),
    SpacyTagger(),
    TransformerTagger(),
)


def dense_inputs(passage: Passage, streams: Iterable[Stream]) -> np.ndarray:
    """For each word, the input that each stream's value switches on."""
    keys = [conjoin(stream.name, stream.hashes(passage)) for stream in streams if stream.joins_dense]
    return np.array(keys, dtype=np.int64).reshape(-1, len(passage)).T % DENSE_INPUTS


def word_features(passage: Passage, streams: Iterable[Stream]) -> np.ndarray:
    """Keys, one row per word."""
    return np.stack([keys for stream in streams for keys in stream.features(passage)], axis=1)
