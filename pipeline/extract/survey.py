"""One pass over a corpus, which lists its candidates and counts its words. It keeps no document."""

import zlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, cached_property
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from corpora.document import Document
from pipeline.extract.candidates import (
    RUN,
    lower_case_stretches,
    opens_sentence,
    outermost,
    sentences,
    upper_case_stretches,
)


class Sentence(NamedTuple):
    start: int
    text: str


class Survey:
    """`runs` holds each distinct run of capitalised words, and `count` how often it occurs.

    An occurrence is a place in the arrays `document`, `start`, `run` and `opens`, which are in the corpus's order.
    `spellings` counts the words of the documents that use capitals.
    `caseless` holds, by document, the sentences in which case says nothing.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        tokens: Counter[str] = Counter()
        self.caseless: dict[int, list[Sentence]] = {}
        numbers: dict[str, int] = defaultdict(count().__next__)
        starts, runs, opens, sizes, digests = (array(kind) for kind in "iibiI")
        is_opening = cache(opens_sentence)
        for number, document in enumerate(documents):
            text = document.text
            stretches = upper_case_stretches(text)
            found = list(RUN.finditer(_blanked(text, stretches)))
            places = [run.start() for run in found]
            openings = [is_opening(text[place - 3 : place] if place > 2 else text[:place]) for place in places]
            lower = lower_case_stretches(text, inner_capitals=openings.count(False))
            if spans := sorted(
                {span for stretch in outermost(stretches + lower) for span in sentences(text, *stretch)}
            ):
                self.caseless[number] = [Sentence(start, text[start:end]) for start, end in spans]
            starts.extend(places)
            opens.extend(openings)
            runs.extend([numbers[run[0]] for run in found])
            sizes.append(len(found))
            digests.append(zlib.crc32(text.encode(errors="replace")))
            if lower != [(0, len(text))] or text[:1].isupper():
                tokens.update(text.split())
        self.spellings = _without_punctuation(tokens)
        self.runs = list(numbers)
        self.start, self.run, self.opens = np.array(starts), np.array(runs), np.array(opens, dtype=bool)
        self.document = np.repeat(np.arange(len(sizes)), sizes)
        self.count: list[int] = np.bincount(self.run).tolist()
        self._digest = np.array(digests)[self.document]

    def by_document(self, chosen: np.ndarray) -> dict[int, list[tuple[int, int, int]]]:
        """For each document, the (occurrence, start, run) of those that a mask marks."""
        places = np.flatnonzero(chosen)
        rows = list(zip(places.tolist(), self.start[places].tolist(), self.run[places].tolist(), strict=True))
        documents, firsts = np.unique(self.document[places], return_index=True)
        bounds = pairwise([*firsts.tolist(), len(rows)])
        return {document: rows[first:stop] for document, (first, stop) in zip(documents.tolist(), bounds, strict=True)}

    def documents_of(self, runs: Iterable[int]) -> np.ndarray:
        """The document of each occurrence of these runs."""
        order, bounds = self._by_run
        return np.concatenate([order[:0], *(order[bounds[run] : bounds[run + 1]] for run in runs)])

    @cached_property
    def _by_run(self) -> tuple[np.ndarray, np.ndarray]:
        return self.document[np.argsort(self.run, kind="stable")], np.cumsum([0, *self.count])

    def turns(self, eligible: np.ndarray) -> np.ndarray:
        """Each eligible occurrence's turn, from 0, to speak for its run. The turn of any other never comes.

        Documents take turns in the order of their digests, so that new documents displace few earlier choices.
        """
        chosen = np.flatnonzero(eligible)
        run, document = self.run[chosen], self.document[chosen]
        repeated = np.ones(len(chosen), dtype=bool)
        repeated[np.unique(document << 32 | run, return_index=True)[1]] = False
        order = np.lexsort((self._digest[chosen], repeated, run))
        turns = np.full(len(self.run), np.iinfo(np.int32).max)
        turns[chosen[order]] = np.arange(len(order)) - np.searchsorted(run[order], run[order])
        return turns


def _without_punctuation(tokens: Counter[str]) -> dict[str, int]:
    words: dict[str, int] = {}
    for token, times in tokens.items():
        word = token.strip(".,;:!?()[]\"'“”‘’")
        words[word] = words.get(word, 0) + times
    return words


def _blanked(text: str, stretches: list[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in stretches:
        pieces += [text[position:start], "." * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])
