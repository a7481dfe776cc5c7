"""Finds repeated text: copies and near copies, quoted replies, signatures, and a source's footers.

A name is repeated if a stretch of the letters around it stands in an earlier document too. So the cost is a few
hashes for each name, and neither wrapping, nor punctuation, nor the marks of quotation hide a repeat.
"""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import NamedTuple

import numpy as np

from corpora.document import Document
from entitydb.database.documents import Copy, mentions_by_document
from entitydb.mention import Mention

PASSAGE = 120  # letters, or some 25 words: longer than the set phrases around a name
QUOTATION = 40  # letters, where the reader has marked the text as quoted
FOOTER_LINES, FOOTER_USES = 4, 5  # a footer is among a document's last lines, in this many documents of its source
SENTENCES, LIKENESS = 8, 0.75  # a near copy shares this part of its longest sentences, and of its length

_PUNCTUATION = re.compile(r"\W+")
_SENTENCE_END = re.compile(r"[.!?。]")
_REPLY = re.compile(r"^(?:\s*\w{1,3}:)+")  # Re:, Fwd:, AW: and their like
_ANYWHERE, _IF_QUOTED, _FOOTER, _KEYS = slice(0, 3), slice(3, 6), 6, 7  # the places of a name's hashes


class Repeats(NamedTuple):
    mentions: list[Mention]
    copies: dict[str, Copy]
    documents: int

    def note(self) -> str:
        repeated = sum(mention.repeated for mention in self.mentions)
        if not (repeated or self.copies):
            return ""
        left_out = sum(not mention.counted for mention in self.mentions)
        remedy = f"{left_out:,} names that a source repeats are not counted, unless you give --count-repeats."
        return (
            f"Repeated text: {len(self.copies):,} of {self.documents:,} documents are copies, and {repeated:,} of "
            f"{len(self.mentions):,} names stand in text seen before. {remedy if left_out else 'All are counted.'}"
        )


class _Sketch(NamedTuple):
    """What is kept of a document. The first three fields order the documents, with the undated last."""

    is_undated: bool
    date: str
    position: int
    doc_id: str
    source: int
    length: int
    whole: int
    sentences: frozenset[int]


def find_repeats(documents: Iterable[Document], mentions: Sequence[Mention], *, count_all: bool = False) -> Repeats:
    """Flag each name in text that an earlier document has, and leave it uncounted if its own source has that text."""
    by_document = mentions_by_document(enumerate(mentions))
    sketches, keys, lines = [], array("q"), array("q")
    for position, document in enumerate(documents):
        own = by_document.get(document.id, {})
        in_text = {at: mention for at, mention in own.items() if mention.origin == "text"}
        letters, extents = _letters_around(document.text, in_text)
        sketches.append(_sketch(document, position, letters))
        footer_start = len(document.text.rstrip().rsplit("\n", FOOTER_LINES)[0]) if own else 0
        for at, mention in own.items():
            if mention.origin in ("text", "title"):
                is_quoted = at in in_text and any(start <= mention.start < end for start, end in document.quoted)
                lines.extend((at, position, is_quoted))
                keys.extend(_keys(document, mention, letters, extents.get(at), is_last=mention.start > footer_start))
    copies = _copies(sketches)
    flags = dict(_repeated(sketches, copies, np.reshape(lines, (-1, 3)), np.reshape(keys, (-1, _KEYS))))
    flagged = list(mentions)
    for doc_id, copy in copies.items():
        flags |= {at: copy.counted for at, each in by_document.get(doc_id, {}).items() if _is_part(each)}
    for at, counted in flags.items():
        flagged[at] = mentions[at]._replace(repeated=True, counted=counted or count_all)
    adding = {mention.doc_id for mention in flagged if mention.counted}
    copies = {key: Copy(copy.original, copy.counted or count_all or key in adding) for key, copy in copies.items()}
    return Repeats(flagged, copies, len(sketches))


def _is_part(mention: Mention) -> bool:
    return mention.origin not in ("text", "title")


def _letters(text: str) -> str:
    return _PUNCTUATION.sub("", text.lower().replace(" ", ""))  # the spaces go first, which is quicker


_name_letters = lru_cache(maxsize=1 << 16)(_letters)


def _letters_around(text: str, mentions: dict[int, Mention]) -> tuple[str, dict[int, int]]:
    """The text's letters and digits, and where among them each mention starts."""
    pieces, starts, done, length = [], {}, 0, 0
    for at, mention in sorted(mentions.items(), key=lambda item: item[1].start):
        pieces.append(_letters(text[done : mention.start]))
        done, length = mention.start, length + len(pieces[-1])
        starts[at] = length
    return "".join(pieces) + _letters(text[done:]), starts


def _occasion(document: Document, letters: str) -> tuple:
    """A short text may well be written twice, so it is a repeat only on the same day and under the same title."""
    return (document.date, document.order, document.title) if len(letters) < PASSAGE else ()


def _keys(document: Document, mention: Mention, letters: str, start: int | None, *, is_last: bool) -> list[int]:
    """The hashes of the stretches before, around and after a name, then of shorter ones, then of its line."""
    if start is None:
        title = document.title or ""
        return [hash((_letters(_REPLY.sub("", title)), len(title) - mention.end))] * _FOOTER + [0]
    size = len(_name_letters(mention.text))
    keys = _stretches(letters, start, PASSAGE, (PASSAGE - size, PASSAGE // 2, 0), _occasion(document, letters))
    is_message = document.participants or document.quoted  # only those are quoted in replies
    if not (is_message or is_last):
        return [*keys, 0, 0, 0, 0]
    before = document.text[max(mention.start - PASSAGE, 0) : mention.start].rpartition("\n")[2]
    after = document.text[mention.start : mention.end + PASSAGE].partition("\n")[0]
    line = hash((_letters(before), _letters(after)))
    return [*keys, *_stretches(letters, start, QUOTATION, (QUOTATION - size, 0), ()), line, line * is_last]


def _stretches(letters: str, start: int, size: int, leads: Iterable[int], occasion: tuple) -> list[int]:
    """Hashes of `size` letters from each lead before `start`. At an end of the text, they shift to keep that size."""
    last = len(letters) - size
    firsts = [max(min(start - lead, last), 0) for lead in leads]
    return [hash((letters[first : first + size], start - first, occasion)) for first in firsts]


def _repeated(
    sketches: list[_Sketch], copies: dict[str, Copy], lines: np.ndarray, keys: np.ndarray
) -> Iterator[tuple[int, bool]]:
    """Each repeated mention's place, and whether it is new to its source. `lines` has place, document, is quoted."""
    if not len(lines):
        return iter(())
    places, positions, is_quoted = lines.T
    ranks = np.argsort([sketch.position for sketch in sorted(sketches)])[positions]
    ranks += is_quoted * len(sketches)  # a quotation comes after what it quotes, whatever their dates
    sources = np.array([sketch.source for sketch in sketches])[positions]
    is_original = np.array([sketch.doc_id not in copies for sketch in sketches])[positions]

    footers = keys[:, _FOOTER] ^ sources
    uses = np.unique(np.stack([footers, positions], 1)[is_original & (keys[:, _FOOTER] != 0)], axis=0)[:, 0]
    values, counts = np.unique(uses, return_counts=True)
    asked = np.zeros(keys.shape, bool)
    asked[:, _ANYWHERE], asked[:, _IF_QUOTED] = True, is_quoted[:, None]
    asked[:, _FOOTER] = np.isin(footers, values[counts >= FOOTER_USES])
    keys = keys + np.arange(_KEYS) // _FOOTER  # a footer matches only footers
    repeated, at_home = (_seen_before(each, ranks, asked) for each in (keys, keys ^ sources[:, None]))
    return zip(places[repeated].tolist(), (~at_home[repeated]).tolist(), strict=True)


def _seen_before(keys: np.ndarray, ranks: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Whether any of each row's `asked` keys is also that of a row with a lower rank."""
    _, numbers = np.unique(keys.ravel(), return_inverse=True)
    first = np.full(keys.size, ranks.max())
    np.minimum.at(first, numbers, np.repeat(ranks, _KEYS))
    return ((first[numbers].reshape(keys.shape) < ranks[:, None]) & asked).any(axis=1)


def _sketch(document: Document, position: int, letters: str) -> _Sketch:
    """A message to others, or on another day, is no copy: it is one more message."""
    is_message = any(participant.role == "recipient" for participant in document.participants)
    sending = (document.participants, document.date) if is_message else (), _occasion(document, letters)
    longest = map(_letters, nlargest(SENTENCES, _SENTENCE_END.split(document.text), key=len))
    sentences = frozenset(hash((sentence, sending)) for sentence in longest if sentence)
    when = not document.date, document.date or "", position
    return _Sketch(*when, document.id, hash(document.source), len(letters), hash((letters, sending)), sentences)


def _copies(sketches: list[_Sketch]) -> dict[str, Copy]:
    """Each copy with its original, and whether it is the first in its own source."""
    wholes: dict[int, _Sketch] = {}
    sentences: dict[int, _Sketch] = {}
    printed, copies = set(), {}
    for sketch in sorted(sketches):
        votes = Counter(sentences[sentence] for sentence in sketch.sentences if sentence in sentences)
        alike = (
            other
            for other, shared in votes.items()
            if shared >= LIKENESS * len(sketch.sentences) and LIKENESS < sketch.length / other.length < 1 / LIKENESS
        )
        original = wholes.setdefault(sketch.whole, next(alike, sketch))
        if original is sketch:
            sentences.update({sentence: sketch for sentence in sketch.sentences if sentence not in sentences})
        else:
            copies[sketch.doc_id] = Copy(original.doc_id, (original.doc_id, sketch.source) not in printed)
        printed.add((original.doc_id, sketch.source))
    return copies
