"""The vectors by which documents are compared. A term is the hash of a word's first letters, without its ending."""

import sys
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from zlib import crc32

import numpy as np

from entitydb.mention import Mention
from entitydb.model.default.model import constant
from entitydb.model.jit import kernel
from entitydb.model.similarity import Documents

Terms = tuple[np.ndarray, np.ndarray]
_OTHER, _LETTER, _CAPITAL, _IDEOGRAPH = range(4)
_SHORTEST, _LONGEST, _FEWEST_TERMS = 3, 7, 5
_DOCUMENTS_AT_ONCE = 2000


def weighted_terms(text: str, spans: np.ndarray, roles: Sequence[str]) -> Terms:
    """The distinct terms outside the names, whose `spans` are in order, and one for each role.

    Those near a name weigh more, as do capitalised ones, which name places and bodies.
    """
    found = np.sort(_terms(text, spans, constant("reach of nearby words")))
    last = np.flatnonzero(np.diff(found >> 1, append=-1))
    weights = np.array([1, constant("weight of nearby words"), 1, constant("weight of nearby words")], np.float32)
    weights[2:] *= constant("weight of capitalised words")
    uses = np.diff(last, prepend=-1).astype(np.float32)
    hashes = np.array([crc32(role.encode(errors="replace")) >> 1 for role in roles], np.int32)
    return np.concatenate([found[last] >> 1, hashes], dtype=np.int32), np.concatenate(
        [weights[found[last] & 3] * (1 + np.log(uses)), np.full(len(roles), constant("weight of roles"), np.float32)]
    )


def terms_of(text: str) -> np.ndarray:
    return (_terms(text, np.zeros((0, 2), np.int64), 0.0) >> 1).astype(np.int32)


def _terms(text: str, spans: np.ndarray, reach: float) -> np.ndarray:
    codes = np.frombuffer(f"{text} ".encode(f"utf-32-{sys.byteorder[0]}e", "surrogatepass"), np.uint32)
    found = np.empty(len(codes), np.int64)
    return found[: _find_terms(codes, _classes(), spans, reach, found)]


@cache
def _classes() -> np.ndarray:
    """For each character of the basic plane. Ideographs are written with no spaces, so each is a word."""
    kinds = {"Lu": _CAPITAL} | dict.fromkeys(("Ll", "Lt", "Lm", "Lo", "Mn", "Mc", "Nd"), _LETTER)
    classes = np.array([kinds.get(each, _OTHER) for each in map(unicodedata.category, map(chr, range(1 << 16)))])
    classes[0x3400:0xA000] = _IDEOGRAPH
    return classes.astype(np.uint8)


@kernel(allocates=False)
def _find_terms(codes: np.ndarray, classes: np.ndarray, spans: np.ndarray, reach: float, found: np.ndarray) -> int:
    """Fills `found` with each word's 30-bit FNV hash, then a bit for a capital, and one for a name within reach."""
    count = length = span = first = 0
    term, last_end = 2166136261, -np.inf
    for at in range(len(codes)):
        while span < len(spans) and spans[span, 1] <= at:
            last_end, span = float(spans[span, 1]), span + 1
        next_start = float(spans[span, 0]) if span < len(spans) else np.inf
        kind = int(classes[min(codes[at], len(classes) - 1)]) if at < next_start else _OTHER
        if kind != _OTHER:
            first = first if length else kind
            if length < _LONGEST:
                term = ((term ^ codes[at]) * 16777619) & 0x3FFFFFFF
            length += 1
        if kind in (_OTHER, _IDEOGRAPH):
            if length >= _SHORTEST or kind == _IDEOGRAPH:
                found[count] = 4 * term + 2 * (first == _CAPITAL) + (min(at - last_end, next_start - at) < reach)
                count += 1
            term, length = 2166136261, 0
    return count


def describe_documents(
    firsts: Sequence[Mention], names: Sequence[np.ndarray], terms: Mapping[str, Terms]
) -> tuple[Documents, np.ndarray]:
    """`firsts` has a mention of each document, and `names` the numbers of its names' words, which are the first terms.

    Also returns the other terms, in order.
    """
    nothing = np.zeros(0, np.int32), np.zeros(0, np.float32)
    own = [terms.get(mention.doc_id, nothing) for mention in firsts]
    vocabulary, frequency = np.unique(np.concatenate([each[0] for each in own]), return_counts=True)
    named = np.bincount(np.concatenate(names))
    frequency = np.r_[named, frequency]
    rarity = np.log((len(firsts) + 1) / (frequency + 0.5), dtype=np.float32)

    def heaviest(own: Sequence[Terms], names: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
        """Of the terms that other documents have too: how many each keeps, and those with their unit weights."""
        hashes, weights = map(np.concatenate, zip(*own, strict=True))
        found = np.concatenate([len(named) + np.searchsorted(vocabulary, hashes), *names])
        owners = np.repeat(np.tile(np.arange(len(own)), 2), [*(len(each[0]) for each in own), *map(len, names)])
        weights = np.r_[weights, np.full(len(found) - len(hashes), constant("weight of names"))] * rarity[found]
        weights /= np.sqrt(np.bincount(owners, np.square(weights)))[owners]
        kept = np.flatnonzero(frequency[found] > 1)
        kept = kept[np.argsort(2 * owners[kept] - weights[kept], kind="stable")]
        kept = kept[np.arange(len(kept)) - np.searchsorted(owners[kept], owners[kept]) < constant("terms kept")]
        sizes = np.bincount(owners[kept], minlength=len(own))
        return sizes, found[kept].astype(np.int32), weights[kept].astype(np.float32), np.bincount(owners)

    batches = (slice(at, at + _DOCUMENTS_AT_ONCE) for at in range(0, len(own), _DOCUMENTS_AT_ONCE))
    sizes, found, weights, lengths = map(
        np.concatenate, zip(*(heaviest(own[each], names[each]) for each in batches), strict=True)
    )
    days = np.array([_day(mention.date) for mention in firsts], float)
    epochs, room = np.array([mention.epoch for mention in firsts], float), np.zeros(len(frequency), np.float32)
    return Documents(
        np.r_[0, np.cumsum(sizes)], found, weights, lengths >= _FEWEST_TERMS, days, epochs, room
    ), vocabulary


def _day(written: str | None) -> int | None:
    try:
        return date.fromisoformat(str(written)[:10]).toordinal()
    except ValueError:
        return None
