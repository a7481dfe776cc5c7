"""Finds the few earlier aliases that each alias could stand for, in the corpus and in its own documents."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from entitydb.features.groups import LETTERS, TITLED, Aliases, Corpus, Groups, distinct, is_acronym
from entitydb.features.lexicon import Lexicon, Values, joined
from entitydb.features.matching import acronym, is_far_fetched, match
from entitydb.model.default.model import Features
from entitydb.names.language import language
from entitydb.names.parts import Name, Word
from entitydb.names.transcription import outlines
from entitydb.ranges import runs

# A key finds this many of its best-known bearers, which keeps the work linear however many share a surname.
_MOST_BEARERS, _MOST_OTHER_BEARERS = 8, 3
# Two numbers are packed in one, as `high << 32 | low`, so that pairs sort and join as fast as numbers do.
_LOW = 0xFFFFFFFF
_AT_ONCE = 1000  # documents, or aliases


class Pairs(NamedTuple):
    """Aliases, the earlier ones that they could stand for, and each feature of that match as places and values."""

    sources: np.ndarray
    targets: np.ndarray
    matches: dict[str, tuple[array, array]]

    def column(self, feature: str) -> np.ndarray:
        column = np.zeros(len(self.sources), np.float32)
        places, values = self.matches.get(feature, ([], []))
        column[places] = values
        return column

    def has(self, *features: str) -> np.ndarray:
        """Whether each pair has any of these."""
        return np.any([self.column(feature) != 0 for feature in features], axis=0)

    def features(self, chosen: np.ndarray) -> Features:
        return ((feature, self.column(feature)[chosen]) for feature in sorted(self.matches))


class Neighbours(NamedTuple):
    """Groups of one document, in order of source, and the number of their aliases' pair."""

    sources: np.ndarray
    targets: np.ndarray
    pair: np.ndarray


def spread(starts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each place in each of these ranges, the range's number and the place."""
    return np.repeat(np.arange(len(starts)), sizes), runs(starts, sizes)


def bounds(ordered: np.ndarray, wanted: np.ndarray) -> list[np.ndarray]:
    """Where each wanted key starts and ends among the ordered ones."""
    keys, place = np.unique(wanted, return_inverse=True)  # a search for keys in order stays in the processor's cache
    return [np.searchsorted(ordered, keys, side)[place] for side in ("left", "right")]


def join(wanted: np.ndarray, offered: np.ndarray, most: int | np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of equal keys in the two arrays. Each wanted key takes the first `most` that are offered."""
    order = np.argsort(offered, kind="stable")
    starts, ends = bounds(offered[order], wanted)
    owners, places = spread(starts, np.minimum(ends - starts, most))
    return owners, order[places]


def find_candidates(corpus: Corpus, lexicon: Lexicon) -> tuple[Pairs, Neighbours]:
    aliases, groups = corpus.aliases, corpus.groups
    offering, offered = _hashed(aliases.names, lambda name: _offers(name, lexicon))
    on_offer, offered = np.unique(offered, return_inverse=True)

    def keyed(keys: Callable[[Name], Iterable[str]]) -> np.ndarray:
        """The aliases, above the numbers of those of their keys that are on offer."""
        found = []
        for first in range(0, len(aliases.names), _AT_ONCE):
            owners, hashes = _hashed(aliases.names[first : first + _AT_ONCE], keys)
            numbers, ends = bounds(on_offer, hashes)
            found.append(np.array([first + owners, numbers])[:, ends > numbers])
        return np.concatenate(found, axis=1)

    wanting, wanted = keyed(lambda name: _words(name, lexicon))
    is_wanted = np.bincount(wanted, minlength=len(on_offer))[offered] > 0
    stated = _stated(corpus)
    near = distinct(np.r_[*_near(groups, (wanting, wanted), (offering[is_wanted], offered[is_wanted])), stated])
    near_pairs, stated_pairs = (groups.alias[both >> 32] << 32 | groups.alias[both & _LOW] for both in (near, stated))

    by_fame = np.argsort(-aliases.documents[offering], kind="stable")
    by_fame = by_fame[aliases.main[offering[by_fame]] == offering[by_fame]]
    one, wanted = keyed(lambda name: _word_pairs(name, lexicon) if len(name.words) > 1 else _lone_words(name, lexicon))
    is_own = np.isin(one << 32 | wanted, offering << 32 | offered) & (aliases.kind[one] >= TITLED)
    most = np.where(is_own | (aliases.kind[one] == LETTERS), _MOST_BEARERS, _MOST_OTHER_BEARERS)
    ones, others = join(wanted, offered[by_fame], most)
    one, other = one[ones], offering[by_fame][others]
    far = distinct((one << 32 | other)[(one > other) & (aliases.main[one] != other)])
    words = [_without_middle_initials(name.words) for name in aliases.names]
    far = far[
        np.array([not is_far_fetched(words[pair >> 32], words[pair & _LOW], lexicon) for pair in far.tolist()], bool)
    ]

    pairs = _matched(distinct(np.r_[near_pairs, far, _abroad(aliases)]), set(stated_pairs.tolist()), corpus, lexicon)
    kept, pair = join(near_pairs, pairs.sources << 32 | pairs.targets, 1)
    return pairs, Neighbours(near[kept] >> 32, near[kept] & _LOW, pair)


def _hashed(names: list[Name], keys: Callable[[Name], Iterable[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The places of the names, and the hashes of their keys. As strings, those would fill much memory."""
    hashes, ends = array("q"), array("q", [0])
    for name in names:
        hashes.extend(set(map(hash, keys(name))))
        ends.append(len(hashes))
    return np.repeat(np.arange(len(names)), np.diff(ends)), np.asarray(hashes)


def _near(groups: Groups, *keyed: tuple[np.ndarray, np.ndarray]) -> Iterator[np.ndarray]:
    """The pairs of groups in which one wants a key that an earlier one of its document offers."""
    block = groups.document // _AT_ONCE
    for some in np.split(np.argsort(block, kind="stable"), np.cumsum(np.bincount(block))[:-1]):
        found = []
        for owners, keys in keyed:
            starts, ends = (np.searchsorted(owners, groups.alias[some], side) for side in ("left", "right"))
            group, places = spread(starts, ends - starts)
            found.append((some[group], groups.document[some[group]] << 32 | keys[places]))
        (one, wanted), (other, offered) = found
        ones, others = join(wanted, offered, _MOST_BEARERS)
        yield distinct((one[ones] << 32 | other[others])[one[ones] > other[others]])


def _offers(name: Name, lexicon: Lexicon) -> Iterator[str]:
    """A name's words, each also with another and with its start, and its initials."""
    words = name.words
    yield joined(words)
    if len(words) > 1 and lexicon.is_label(words[0]):
        yield f"* {words[-1].key}"
    for word in words:
        if not word.is_initial:
            yield from (word.key, *word.pieces)
    for word, other, side in _sides(words):
        forms = other.key[0], side + other.key[:2], other.key, *other.pieces
        yield from [f"{key} {form}" for key in (word.key, *word.pieces) for form in forms]
    yield from _middle_initials(words)
    if not is_acronym(name) or len(words[0].key) > 2:
        initials = acronym(words)
        found = initials, initials[0], initials[-1], initials[0] + initials[-1], acronym(words, particles=True)
        yield from (f"{letters}." for letters in found)


def _sides(words: tuple[Word, ...]) -> list[tuple[Word, Word, str]]:
    """Each spelled-out word near an end, with each other, and the side on which that stands."""
    words = _without_middle_initials(words)
    places = permutations(enumerate(words[:2] + words[2:][-2:]), 2)
    return [(word, other, "<>"[at < place]) for (at, word), (place, other) in places if not word.is_initial]


def _middle_initials(words: tuple[Word, ...]) -> list[str]:
    """Each with the last word, since some people go by a middle name."""
    return [f"{words[-1].key} {word.key[0]}" for word in words[1:-1] if word.is_initial]


def _without_middle_initials(words: tuple[Word, ...]) -> tuple[Word, ...]:
    return (words[0], words[-1]) if len(words) > 2 and all(word.is_initial for word in words[1:-1]) else words


def _forms(word: Word, lexicon: Lexicon) -> tuple[str, ...]:
    return word.key, *word.pieces, *lexicon.variants.get(word.key, ())


def _whole(name: Name, lexicon: Lexicon) -> tuple[str, ...]:
    return (whole := joined(name.words)), *lexicon.variants.get(whole, ())


def _words(name: Name, lexicon: Lexicon) -> Iterator[str]:
    yield from _whole(name, lexicon)
    for word in name.words:
        if not word.is_initial:
            yield from _forms(word, lexicon)
    if len(name.words) == 1 and name.words[0].text.isupper():
        letters = name.words[0].key.rstrip(".")
        yield from (f"{letters}.", f"{letters[-1]}.") if is_acronym(name) else (f"{letters}.",)


def _lone_words(name: Name, lexicon: Lexicon) -> Iterable[str]:
    """A word that some full name has is no slip, as far as other documents go. That name may be."""
    word = name.words[0]
    if is_acronym(name) or word.key not in lexicon.partners:
        return _words(name, lexicon)
    return word.key, *word.pieces, *lexicon.inflection.forms(word.key)


def _word_pairs(name: Name, lexicon: Lexicon) -> Iterator[str]:
    yield from _whole(name, lexicon)
    yield name.words[-1].key if lexicon.is_label(name.words[0]) else f"* {name.words[-1].key}"
    if name.words[0].is_initial:
        yield from _middle_initials(name.words)
    for word, other, side in _sides(name.words):
        yield from [f"{word.key} {form}" for form in _forms(other, lexicon)]
        yield from [f"{key} {form[0]}" for key in (word.key, *word.pieces) for form in (other.key, *other.pieces)]
        # Where one word is a variant, more must agree of the other than its first letter.
        starts = other.key[0] if other.is_initial else side + other.key[:2], f"{other.key[0]}."
        yield from [f"{form} {start}" for form in lexicon.variants.get(word.key, ()) for start in starts]


def _abroad(aliases: Aliases) -> np.ndarray:
    """The pairs in which an alias sounds like one of the first two of another language or script."""
    if aliases.writing.min() == aliases.writing.max():
        return aliases.writing[:0]
    bearers: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    found = array("q")
    for at, (name, writing) in enumerate(zip(aliases.names, aliases.writing.tolist(), strict=True)):
        firsts, lasts = (outlines(name.words[end]) for end in (0, -1))
        alone = {last for last in lasts if len(last) > 1}
        # Either word may have a changed consonant or an ending.
        both = {key for a in firsts for b in lasts for key in (f"{a[:1]}- {b}", f"{a} {b[:2]}-")}
        wanted, offered = (both, both | alone) if len(name.words) > 1 else (alone, alone)
        for key in wanted & bearers.keys():
            found.extend(at << 32 | each for its, some in bearers[key].items() if its != writing for each in some)
        for key in offered if aliases.main[at] == at else ():
            if len(some := bearers[key][writing]) < 2:
                some.append(at)
    return np.asarray(found)


def _stated(corpus: Corpus) -> np.ndarray:
    """The pairs of groups that the text joins. A lone word there stands for the fuller name in its document."""
    groups, names = corpus.groups, corpus.aliases.names
    found = set()
    stated = corpus.group[corpus.surroundings.pairs("stated")]
    present = defaultdict(list)
    for group in np.flatnonzero(np.isin(groups.document, groups.document[stated])).tolist():
        present[groups.document[group]].append(group)
    for one, other in stated.tolist():
        words = {word.key for word in names[groups.alias[one]].words}
        fuller = (at for at in present[groups.document[one]] if words <= {w.key for w in names[groups.alias[at]].words})
        if (one := next(fuller)) != other:
            found.add(max(one, other) << 32 | min(one, other))
    return np.array(sorted(found), np.int64)


def _matched(pairs: np.ndarray, stated: set[int], corpus: Corpus, lexicon: Lexicon) -> Pairs:
    names, firsts, writing = corpus.aliases.names, corpus.aliases.firsts, corpus.aliases.writing.tolist()
    kept: list[int] = []
    matches: dict[str, tuple[array, array]] = defaultdict(lambda: (array("i"), array("f")))
    for pair in pairs.tolist():
        one, other = divmod(pair, 1 << 32)
        values: Values | None = {"stated": 1}
        if pair not in stated:
            known, abroad = language(firsts[other].language), writing[one] != writing[other]
            values = match(names[one], names[other], lexicon, known, abroad=abroad)
        if values is not None:
            for feature, value in values.items():
                if value:
                    matches[feature][0].append(len(kept))
                    matches[feature][1].append(value)
            kept.append(pair)
    return Pairs(*np.divmod(np.array(kept, np.int64), 1 << 32), dict(matches))
