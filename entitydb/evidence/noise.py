"""The weight of writing one value where a row's cell holds another."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from entitydb.evidence.aliases import Alias
from entitydb.evidence.rates import Rates, WordRates
from entitydb.evidence.readings import Words
from entitydb.names.census import UNLISTED
from entitydb.names.variants import Pair, Variant, clippings, misspellings, nicknames, spellings


class Noise(NamedTuple):
    """`weights` are for a given name, a middle name and a surname. `alone` scales them for a word on its own."""

    weights: Rates
    alone: float


NOISE = {
    Variant.NICKNAME: Noise((0.2, 0.05, 0.0), 0.1),
    Variant.FORMAL_NAME: Noise((0.2, 0.05, 0.0), 0.002),
    Variant.OTHER_NICKNAME: Noise((0.01, 0.0, 0.0), 0.0),
    Variant.SPELLING: Noise((0.1, 0.05, 0.03), 1.0),
    Variant.MISSPELLING: Noise((0.03, 0.02, 0.03), 1.0),
    Variant.NEAR_NAME: Noise((0.002, 0.001, 0.001), 1.0),
    Variant.CLIPPING: Noise((0.05, 0.0, 0.01), 1.0),
    Variant.PIECE: Noise((0.1, 0.1, 0.2), 1.0),
    Variant.FIRST_SURNAME: Noise((0.0, 0.0, 0.2), 1.0),
}
_SPELLING_VARIANTS = (Variant.SPELLING, Variant.MISSPELLING, Variant.NEAR_NAME, Variant.CLIPPING)
_MUCH_BETTER_KNOWN = 3
_SLIP_AGAIN = 0.5
_COMMON_SURNAME = 5e-4


class Variation:
    """`noise` maps each (written, meant) pair of values, and `slips` are the words that look like mistakes."""

    def __init__(self, aliases: Sequence[Alias], cells: dict[str, Words], rates: WordRates) -> None:
        self._rates = rates
        self._documents: Counter[str] = Counter()
        self._partners: dict[str, set[str]] = defaultdict(set)
        for alias in aliases:
            keys = [word.key for word in alias.name.words]
            for key in keys:
                self._documents[key] += alias.documents
            if len(keys) > 1:
                self._partners[keys[0]].add(keys[-1])
                self._partners[keys[-1]].add(keys[0])
        self.noise: dict[tuple[str, str], Noise] = {}
        self.slips: set[str] = set()
        for written, meant, kind in self._pairs(aliases, cells):
            if written in cells and meant in cells:
                self._add(written, meant, kind)

    def _pairs(self, aliases: Sequence[Alias], cells: dict[str, Words]) -> Iterator[Pair]:
        yield from spellings(self._documents)
        yield from misspellings(self._documents)
        for key, words in cells.items():
            if len(words) == 1:
                yield from ((piece, key, Variant.PIECE) for piece in words[0].pieces)
            elif len(words) == 2 and self._rates.person:
                yield words[0].key, key, Variant.FIRST_SURNAME
        if self._rates.person:
            yield from nicknames(self._documents)
            yield from clippings(self._documents)
        for alias in aliases:
            given = alias.name.words[0].key
            for nickname in alias.nicknames:
                yield from ((nickname, given, Variant.NICKNAME), (given, nickname, Variant.FORMAL_NAME))

    def _add(self, written: str, meant: str, kind: Variant) -> None:
        weights, alone = NOISE[kind]
        unlisted = self._rates.at_large(written) == UNLISTED
        if kind in _SPELLING_VARIANTS:
            shares_partner = not self._partners[written].isdisjoint(self._partners[meant])
            # On its own, a word that is a name in its own right is that name: a bare "Obama" is never Osama.
            if not shares_partner:
                alone *= unlisted and not self._partners[written] and not self._outshines(written, meant)
                alone *= _SLIP_AGAIN ** (self._documents[written] - 1) if kind != Variant.CLIPPING else 1
            # A common surname has real names one letter away, as Brown has Broun.
            stands_apart = self._rates.at_large(meant).surname < _COMMON_SURNAME
            if unlisted and stands_apart and kind != Variant.NEAR_NAME and self._outshines(meant, written):
                self.slips.add(written)
        elif kind in (Variant.NICKNAME, Variant.FORMAL_NAME):
            census = self._rates.at_large(written)
            alone *= census.given >= census.surname
        elif (
            kind in (Variant.PIECE, Variant.FIRST_SURNAME)
            and self._partners[written]
            and self._outshines(written, meant)
        ):
            alone = 0.01
        known = self.noise.get((written, meant), Noise(weights, alone))
        given, middle, surname = map(max, weights, known.weights)
        self.noise[written, meant] = Noise((given, middle, surname), max(alone, known.alone))

    def _outshines(self, word: str, other: str) -> bool:
        return self._documents[word] >= _MUCH_BETTER_KNOWN * max(self._documents[other], 1)
