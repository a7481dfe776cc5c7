"""The endings that a corpus's names take, learned from the names alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from rapidfuzz.distance import Prefix

from entitydb.names.census import commonness

SHORTEST_STEM, _LONGEST_ENDING = 3, 4
_FEWEST_STEMS = 2


def endings_of(one: str, other: str) -> tuple[str, str] | None:
    """What is left of two words after the stem that they share, if it is little enough to be an ending."""
    stem = Prefix.similarity(one, other)
    if one == other or stem < SHORTEST_STEM or max(len(one), len(other)) - stem > _LONGEST_ENDING:
        return None
    return one[stem:], other[stem:]


class Inflection:
    """Learns from pairs of words that seem to name one person. `documents` counts each word's documents.

    `known` is an earlier corpus's `endings`.
    """

    def __init__(self, pairs: Iterable[tuple[str, str]], documents: Mapping[str, int], known: Iterable = ()) -> None:
        self._stems = Counter({(one, other): stems for one, other, stems in known})
        self._leads: Counter[tuple[str, str]] = Counter()
        self._pairs = {both for pair in pairs if endings_of(*pair) for both in (pair, pair[::-1])}
        for one, other in self._pairs:
            if endings := endings_of(one, other):
                self._stems[endings] += 1
                self._leads[endings] += (documents[one] > documents[other]) - (documents[one] < documents[other])
        self._alternatives = defaultdict(list)
        for (ending, alternative), stems in self._stems.items():
            if stems >= _FEWEST_STEMS:
                self._alternatives[ending].append(alternative)
        self.inflected = {pair[0] for pair in self._pairs if self.support(*pair) >= _FEWEST_STEMS}

    def endings(self) -> list[list]:
        """Each two endings that alternate, and on how many stems."""
        return sorted([*endings, stems] for endings, stems in self._stems.items() if stems >= _FEWEST_STEMS)

    def support(self, one: str, other: str) -> int:
        """On how many other stems the two words' endings alternate."""
        endings = endings_of(one, other)
        return self._stems[endings] - ((one, other) in self._pairs) if endings else 0

    def forms(self, word: str) -> Iterator[str]:
        """What the word would be with other endings."""
        for stem in range(max(SHORTEST_STEM, len(word) - _LONGEST_ENDING), len(word) + 1):
            yield from (word[:stem] + ending for ending in self._alternatives.get(word[stem:], ()))

    def inflected_among(self, uses: Mapping[str, int]) -> set[str]:
        """Those of one person's words that are forms of another. A rare word leads only by a well-known ending."""
        return {
            word
            for word in uses
            for other in uses
            if word[:SHORTEST_STEM] == other[:SHORTEST_STEM]
            and uses[other] * self.support(other, word) >= uses[word]
            and self._precedes(other, word)
        }

    def _precedes(self, one: str, other: str) -> bool:
        """Whether `one` is nearer the dictionary form: a listed name, the other's stem, or of a commoner ending."""
        endings = endings_of(one, other)
        if not endings or self.support(one, other) < _FEWEST_STEMS:
            return False
        if (listed := commonness(one).given > 0) != (commonness(other).given > 0):
            return listed
        return not endings[0] if "" in endings else self._leads[endings] > 0
