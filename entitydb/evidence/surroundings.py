"""What the text around the names says: each document's words, and the pronoun that follows each mention."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from entitydb.mention import Mention

_PRONOUN = re.compile(r"\b(?:(he|his|him|himself)|she|her|hers|herself)\b(?! (?:wife|husband))", re.IGNORECASE)
_PRONOUN_REACH = 160
_LETTERS_ALONE = bytes(code if chr(code).isalpha() else ord(" ") for code in range(256))
_NEARBY_REACH = 150
_NEARBY_WEIGHT, _CAPITALISED_WEIGHT = 4.0, 2.0


class Surroundings(NamedTuple):
    """`terms` has the numbered words of each document and their weights. `pronouns` is +1 for "she" and -1 for "he"."""

    terms: dict[str, tuple[np.ndarray, np.ndarray]]
    pronouns: np.ndarray


def read_surroundings(mentions: Sequence[Mention], texts: Iterable[tuple[str, str]]) -> Surroundings:
    """Streams the texts. Words near a name weigh more, as do capitalised ones, which name people and places."""
    by_document = defaultdict(list)
    for number, mention in enumerate(mentions):
        by_document[mention.doc_id].append(number)
    surroundings = Surroundings({}, np.zeros(len(mentions), np.int64))
    vocabulary: dict[bytes, int] = defaultdict(count().__next__)
    for doc_id, text in texts:
        spans = sorted((mentions[number].start, mentions[number].end, number) for number in by_document.get(doc_id, ()))
        if not spans:
            continue
        nearby = []
        read_up_to = 0
        for (start, end, number), (following, _, _) in pairwise([*spans, (len(text), 0, 0)]):
            if pronoun := _PRONOUN.search(text[end : min(following, end + _PRONOUN_REACH)]):
                surroundings.pronouns[number] = -1 if pronoun[1] else 1
            nearby.append(text[max(start - _NEARBY_REACH, read_up_to) : (read_up_to := end + _NEARBY_REACH)])
        counts, near = Counter(_words(text)), set(_words(" ".join(nearby)))
        terms = np.fromiter(map(vocabulary.__getitem__, counts), np.int32, len(counts))
        weights = 1 + np.log(np.fromiter(counts.values(), np.float32, len(counts)))
        weights[np.fromiter(map(near.__contains__, counts), bool, len(counts))] *= _NEARBY_WEIGHT
        surroundings.terms[doc_id] = terms, weights
    capitalised = np.array([chr(word[0]).isupper() for word in vocabulary], bool)
    for terms, weights in surroundings.terms.values():
        weights[capitalised[terms]] *= _CAPITALISED_WEIGHT
    return surroundings


def _words(text: str) -> list[bytes]:
    """Runs of Latin-1 letters. Bytes are split several times as fast as text."""
    return text.encode("latin-1", "replace").translate(_LETTERS_ALONE).split()
