"""Finds repeated text: copies and near copies, quoted replies, signatures, and a source's footers.

A name is repeated if a stretch of the letters around it stands in an earlier document too. So the cost is a few
hashes for each name, and neither wrapping, nor punctuation, nor the marks of quotation hide a repeat.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from operator import getitem
from typing import NamedTuple

import numpy as np

from corpora.document import Document
from entitydb.characters import Lookup, code_points
from entitydb.database.documents import Copy
from entitydb.mention import Mention
from pipeline.ingest import by_document
from pipeline.parallel import batches

PASSAGE = 120  # letters, or some 25 words: longer than the set phrases around a name
QUOTATION = 40  # letters, where the reader has marked the text as quoted
FOOTER_LINES, FOOTER_USES = 4, 5  # a footer is among a document's last lines, in this many documents of its source
SENTENCES, LIKENESS = 8, 0.75  # a near copy shares this part of its longest sentences, and of its length

_PUNCTUATION = re.compile(r"\W+")
_REPLY = re.compile(r"^(?:\s*\w{1,3}:)+")  # Re:, Fwd:, AW: and their like
_ANYWHERE, _IF_QUOTED, _FOOTER, _KEYS = slice(0, 3), slice(3, 6), 6, 7  # the places of a name's hashes

_OTHER, _LINE_END, _SENTENCE_END = 1, 2, 3  # what a character counts as, if not as a letter in lower case
_ENDS = {"\n": _LINE_END} | dict.fromkeys(".!?。", _SENTENCE_END)

_Placed = tuple[Document, int, list[Mention]]


class Repeats(NamedTuple):
    """`repeated` and `counted` have a flag for each mention."""

    repeated: list[bool]
    counted: list[bool]
    copies: dict[str, Copy]
    documents: int

    def note(self) -> str:
        repeated, left_out = sum(self.repeated), self.counted.count(False)
        if not (repeated or self.copies):
            return ""
        remedy = f"{left_out:,} names that a source repeats are not counted, unless you give --count-repeats."
        return (
            f"Repeated text: {len(self.copies):,} of {self.documents:,} documents are copies, and {repeated:,} of "
            f"{len(self.repeated):,} names stand in text seen before. {remedy if left_out else 'All are counted.'}"
        )


class _Sketch(NamedTuple):
    """What is kept of a document. The first three fields order the documents, with the undated last."""

    is_undated: bool
    date: str
    position: int
    doc_id: str
    source: int
    length: int
    mentions: range


def _counts_as(code: int) -> int:
    return _ENDS.get(chr(code), _OTHER) if _PUNCTUATION.match(chr(code)) else ord(chr(code).casefold()[0])


_count_as = Lookup(_counts_as, "<u4")


class _Letters:
    """The letters and digits of many texts as one string. `at` takes offsets into the joined texts to offsets there."""

    def __init__(self, texts: list[str]) -> None:
        kinds = _count_as(code_points("".join(texts)))
        places = np.flatnonzero(kinds > _SENTENCE_END)
        self.text, self.at = str(kinds.take(places).data, "utf-32-le"), places.searchsorted
        self.edges = np.cumsum([0, *map(len, texts)])
        self.line_starts, self.sentence_starts = (
            np.sort(np.append(self.edges, np.flatnonzero(kinds == end) + 1)) for end in (_LINE_END, _SENTENCE_END)
        )

    def hashes(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        stretches = map(self.text.__getitem__, map(slice, firsts.tolist(), lasts.tolist()))
        return np.fromiter(map(hash, stretches), np.int64, len(firsts))


def find_repeats(documents: Iterable[Document], mentions: Iterable[Mention], *, count_all: bool = False) -> Repeats:
    """Flag each name in text that an earlier document has, and leave it uncounted if its own source has that text."""
    sketches: list[_Sketch] = []
    placed = batches(by_document(documents, mentions), lambda each: len(each[0].text), size=2**17)
    contents, lines, keys = zip(*(_read(batch, sketches) for batch in placed), strict=True)
    alike, longest = np.flatnonzero(np.concatenate(_sharing(contents))).tolist(), np.concatenate(contents)
    copies = _copies(sorted((sketches[at], longest[at].tolist()) for at in alike))
    rows, is_participant = np.concatenate(sharing := _sharing(keys)), ~np.concatenate([part.any(1) for part in keys])
    repeated, counted = np.zeros(len(rows), bool), np.ones(len(rows), bool)
    if rows.any():
        shared = (np.concatenate(list(map(getitem, parts, sharing))) for parts in (lines, keys))
        repeated[rows], at_home = _repeated(sketches, copies, *shared)
        counted[rows] = ~(repeated[rows] & at_home) | count_all
    for sketch in sketches:
        if copy := copies.get(sketch.doc_id):
            participants = [at for at in sketch.mentions if is_participant[at]]
            repeated[participants], counted[participants] = True, copy.counted or count_all
            is_counted = copy.counted or count_all or bool(counted[sketch.mentions].any())
            copies[sketch.doc_id] = Copy(copy.original, is_counted)
    return Repeats(repeated.tolist(), counted.tolist(), copies, len(sketches))


def _read(batch: list[_Placed], sketches: list[_Sketch]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Adds the sketches, and gives each document's hashes, each name's document and whether quoted, and its hashes."""
    letters, before = _Letters([document.text for document, *_ in batch]), len(sketches)
    occasions, sendings = [], []
    for (document, first, own), length in zip(batch, np.diff(letters.at(letters.edges)).tolist(), strict=True):
        when = not document.date, document.date or "", len(sketches)
        sketches.append(_Sketch(*when, document.id, hash(document.source), length, range(first, first + len(own))))
        # A short text may well be written twice, so it is a repeat only on the same day and under the same title.
        occasions.append(hash((document.date, document.order, document.title) if length < PASSAGE else ()))
        # A message to others, or on another day, is no copy: it is one more message.
        is_sent = any(participant.role == "recipient" for participant in document.participants)
        sendings.append(hash(((document.participants, document.date) if is_sent else (), occasions[-1])))
    names = np.fromiter(chain.from_iterable(_names(batch)), np.int64).reshape(-1, 8)
    lines = np.stack([names[:, 0] + before, names[:, -1]], 1, dtype=np.int32)
    return _contents(letters, np.array(sendings, np.int64)), lines, _keys(letters, names, np.array(occasions, np.int64))


def _names(batch: list[_Placed]) -> Iterator[tuple[int, ...]]:
    """Each name's document, start, end and headline's hash. Then: in the text, in a message, near the end, quoted."""
    for number, (document, _, own) in enumerate(batch):
        footer_start = len(document.text.rstrip().rsplit("\n", FOOTER_LINES)[0]) if own else 0
        title, quoted = document.title or "", document.quoted
        headline = _PUNCTUATION.sub("", _REPLY.sub("", title).lower())
        is_message = bool(document.participants or quoted)  # only those are quoted in replies
        for mention in own:
            start, end = mention.start, mention.end
            if mention.origin == "text":
                is_quoted = bool(quoted) and any(first <= start < last for first, last in quoted)
                yield number, start, end, 0, True, is_message, start > footer_start, is_quoted
            else:
                key = hash((headline, len(title) - end)) if mention.origin == "title" else 0
                yield number, start, end, key, False, False, False, False


def _keys(letters: _Letters, names: np.ndarray, occasions: np.ndarray) -> np.ndarray:
    """The hashes of the stretches before, after and around each name, then of shorter ones, then of its line."""
    numbers, starts, ends, headlines = names.T[:4]
    in_text, is_message, is_last = names.T[4:7] > 0
    spans = np.stack([numbers, starts + letters.edges[numbers], ends + letters.edges[numbers]], 1)
    keys = np.zeros((len(names), _KEYS), np.int64)
    keys[:, 0] = headlines
    passages = _stretches(letters, spans[in_text], PASSAGE, middle=True)
    keys[in_text, _ANYWHERE] = passages ^ occasions[numbers[in_text], None]
    may_recur = is_message | is_last
    line = _line_hashes(letters, spans[may_recur])
    shorter = _stretches(letters, spans[may_recur], QUOTATION, middle=False)
    keys[may_recur, _IF_QUOTED.start :] = np.column_stack([shorter, line, ~line * is_last[may_recur]])
    return keys


def _stretches(letters: _Letters, spans: np.ndarray, size: int, *, middle: bool) -> np.ndarray:
    """Hashes of `size` letters before, after and around each name. At an end of the text, they shift to keep that."""
    numbers, (starts, ends), edges = spans[:, 0], letters.at(spans[:, 1:].T), letters.at(letters.edges)
    first, last, columns = edges[numbers], edges[numbers + 1], []
    for wanted in (ends - size, starts, starts - size // 2)[: 2 + middle]:
        firsts = np.maximum(np.minimum(wanted, last - size), first)
        columns.append(letters.hashes(firsts, np.minimum(firsts + size, last)) + starts - firsts + 1)
    return np.column_stack(columns)


def _line_hashes(letters: _Letters, spans: np.ndarray) -> np.ndarray:
    _, starts, ends = spans.T
    after = letters.line_starts.searchsorted(starts, "right")
    firsts = letters.at(np.maximum(letters.line_starts[after - 1], starts - PASSAGE))
    lasts = letters.at(np.minimum(letters.line_starts[after], ends + PASSAGE))
    return letters.hashes(firsts, lasts) + letters.at(starts) - firsts + 1


def _contents(letters: _Letters, sendings: np.ndarray) -> np.ndarray:
    """For each text, the hash of the whole and those of its longest sentences, with 0 where it has no more."""
    edges, starts = letters.at(letters.edges), letters.sentence_starts
    firsts, lasts = letters.at(starts[:-1]), letters.at(starts[1:])
    filled = np.flatnonzero(firsts < lasts)
    numbers = letters.edges.searchsorted(starts[filled], "right") - 1
    longest = filled[np.lexsort((-np.diff(starts)[filled], numbers))]
    ranks = np.arange(len(numbers)) - numbers.searchsorted(numbers)
    longest, numbers, ranks = (each[ranks < SENTENCES] for each in (longest, numbers, ranks))
    contents = np.zeros((len(sendings), 1 + SENTENCES), np.int64)
    contents[:, 0] = ~letters.hashes(edges[:-1], edges[1:]) ^ sendings
    contents[numbers, 1 + ranks] = letters.hashes(firsts[longest], lasts[longest]) ^ sendings[numbers]
    return contents


def _sharing(parts: Sequence[np.ndarray]) -> list[np.ndarray]:
    """For each part, a mask of the rows with a key that occurs twice. They are few, and no other bears on a repeat."""
    (ordered := np.concatenate([keys[keys != 0] for keys in parts])).sort()
    shared = np.r_[ordered[1:][ordered[1:] == ordered[:-1]], np.iinfo(np.int64).max]
    return [(shared[shared.searchsorted(keys)] == keys).any(axis=1) for keys in parts]


def _repeated(
    sketches: list[_Sketch], copies: dict[str, Copy], lines: np.ndarray, keys: np.ndarray
) -> Iterator[np.ndarray]:
    """Whether each name was seen before at all, and then whether in its own source."""
    positions, is_quoted = lines.T
    ranks = np.argsort([sketch.position for sketch in sorted(sketches)])[positions]
    ranks += is_quoted * len(sketches)  # a quotation comes after what it quotes, whatever their dates
    sources = np.array([sketch.source for sketch in sketches])[positions]
    is_original = np.array([sketch.doc_id not in copies for sketch in sketches])[positions]

    footers = keys[:, _FOOTER] ^ sources
    uses = np.unique(np.stack([footers, positions], 1)[is_original & (keys[:, _FOOTER] != 0)], axis=0)[:, 0]
    values, counts = np.unique(uses, return_counts=True)
    asked = keys != 0
    asked[:, _IF_QUOTED] &= is_quoted[:, None] > 0
    asked[:, _FOOTER] &= np.isin(footers, values[counts >= FOOTER_USES])
    return (_seen_before(each, ranks, asked) for each in (keys, keys ^ sources[:, None]))


def _seen_before(keys: np.ndarray, ranks: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Whether any of each row's `asked` keys is also that of a row with a lower rank."""
    seen = np.zeros(len(keys), bool)
    for kind in (_ANYWHERE, slice(_IF_QUOTED.start, _KEYS)):
        distinct, numbers = np.unique(keys[:, kind], return_inverse=True)
        first = np.full(len(distinct), ranks.max())
        np.minimum.at(first, numbers.ravel(), np.repeat(ranks, numbers.shape[1]))
        seen |= ((first[numbers] < ranks[:, None]) & asked[:, kind]).any(axis=1)
    return seen


def _copies(sketches: list[tuple[_Sketch, list[int]]]) -> dict[str, Copy]:
    """Each copy with its original, and whether it is the first in its own source."""
    wholes: dict[int, _Sketch] = {}
    sentences: dict[int, _Sketch] = {}
    printed, copies = set(), {}
    for sketch, (whole, *longest) in sketches:
        own = dict.fromkeys(filter(None, longest))
        votes = Counter(sentences[sentence] for sentence in own if sentence in sentences)
        alike = (
            other
            for other, shared in votes.items()
            if shared >= LIKENESS * len(own) and LIKENESS < sketch.length / other.length < 1 / LIKENESS
        )
        original = wholes.setdefault(whole, next(alike, sketch))
        if original is sketch:
            sentences.update({sentence: sketch for sentence in own if sentence not in sentences})
        else:
            copies[sketch.doc_id] = Copy(original.doc_id, (original.doc_id, sketch.source) not in printed)
        printed.add((original.doc_id, sketch.source))
    return copies
