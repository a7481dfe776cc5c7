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
_NOT_LETTERS = {code: " " for code in [*range(128), *range(0x2010, 0x2030)] if not chr(code).isalpha()}
_NEARBY_REACH = 100
_NEARBY_WEIGHT = 2


class Surroundings(NamedTuple):
    """`terms` has the numbered words of each document and their counts. `pronouns` is +1 for "she" and -1 for "he"."""

    terms: dict[str, tuple[np.ndarray, np.ndarray]]
    pronouns: np.ndarray


def read_surroundings(mentions: Sequence[Mention], texts: Iterable[tuple[str, str]]) -> Surroundings:
    """Streams the texts. Words near a name count more than once."""
    by_document = defaultdict(list)
    for number, mention in enumerate(mentions):
        by_document[mention.doc_id].append(number)
    surroundings = Surroundings({}, np.zeros(len(mentions), np.int64))
    vocabulary: dict[str, int] = defaultdict(count().__next__)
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
        words = Counter(" ".join([text, *nearby * _NEARBY_WEIGHT]).translate(_NOT_LETTERS).lower().split())
        terms = np.fromiter(map(vocabulary.__getitem__, words), np.int32, len(words))
        surroundings.terms[doc_id] = terms, np.fromiter(words.values(), np.float32, len(words))
    return surroundings
