"""φ: how often each word is a person's given name, middle name or surname, in this corpus and at large."""

from collections import Counter
from collections.abc import Iterable

from entitydb.names.census import UNLISTED, Commonness, commonness
from entitydb.names.parts import Name, Word

Rates = tuple[float, float, float]

# The census counts as this many more of the corpus's people.
_CENSUS_WEIGHT = 2000
# The rates of a word that the census lacks, as a given name and as a surname.
_UNLISTED_GIVEN, _UNLISTED_SURNAME = 5e-6, 1e-5
_INITIAL_RATES = (0.005, 0.04, 0.0005)
_MIDDLE_WORD_SHARE = 0.2
# Most words that one person bears are borne by nobody else, so that one use counts for less than a whole.
_OWN_USE = 0.4


class WordRates:
    """Counts each distinct pair of first and last words as one person."""

    def __init__(self, names: Iterable[Name], *, person: bool, surname_first: bool) -> None:
        pairs = {(name.words[0].key, name.words[-1].key) for name in names if len(name.words) > 1}
        self.person = person
        self._people = len(pairs) + _CENSUS_WEIGHT
        self._given = Counter(pair[surname_first] for pair in pairs)
        self._surnames = Counter(pair[not surname_first] for pair in pairs)

    def at_large(self, key: str) -> Commonness:
        return commonness(key) if self.person else UNLISTED

    def in_full_name(self, key: str) -> bool:
        return key in self._given or key in self._surnames

    def of(self, word: Word) -> Rates:
        """A word's own use cannot vouch for its column, so that use is shared out as the other evidence is."""
        if word.is_initial:
            return _INITIAL_RATES
        census = self.at_large(word.key)
        given = max(self._given[word.key] - 1, 0) + _CENSUS_WEIGHT * (census.given + _UNLISTED_GIVEN)
        surname = max(self._surnames[word.key] - 1, 0) + _CENSUS_WEIGHT * (census.surname + _UNLISTED_SURNAME)
        scale = (1 + _OWN_USE / (given + surname)) / self._people
        return given * scale, (given + surname) * scale * _MIDDLE_WORD_SHARE, surname * scale
