"""What the tagger's answers say about a corpus's names, taken together."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from entitydb.names.words import GENERATIONS, PARTICLES, TITLES
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.word_classes import CALENDAR, FUNCTION_WORDS

Words = tuple[str, ...]


class Testimony(NamedTuple):
    """One reading of a phrase, which stands for `weight` of its occurrences."""

    phrase: Phrase
    names: tuple[Name, ...]
    weight: int


def core(phrase: Phrase, name: Name) -> Words:
    """A name's words without its generation."""
    words = tuple(phrase.words[name.first : name.stop])
    return words[:-1] if len(words) > 1 and words[-1] in GENERATIONS else words


class Evidence:
    """Numbers of occurrences, estimated from those that the tagger saw.

    `yes` and `no` count the words that were and were not taken for a person.
    `full` holds the names of several words, and `forenames` and `surnames` the words that begin and end them. A word
    after a title is a surname too. `things` holds the words of longer phrases in which nobody was seen.
    """

    def __init__(
        self,
        spellings: Mapping[str, int],
        testimonies: Iterable[Testimony] = (),
        passed_over: Mapping[Words, int] | None = None,
    ) -> None:
        self._spellings = spellings
        self.yes: Counter[Words] = Counter()
        self.no: Counter[Words] = Counter(passed_over)
        self.full: Counter[Words] = Counter()
        self.forenames: Counter[str] = Counter()
        self.surnames: Counter[str] = Counter()
        self.things: Counter[str] = Counter()
        self.within_longer: set[Words] = set()
        for testimony in testimonies:
            self._hear(*testimony)
        self.full = Counter({words: count for words, count in self.full.items() if self.share(words) >= 0.5})
        for words, count in self.full.items():
            self.surnames[words[-1]] += count
            if len(words[0]) > 1 and words[0] not in PARTICLES:
                self.forenames[words[0]] += count
            if len(words) > 2:
                self.within_longer.update((words[:2], words[-2:]))

    def _hear(self, phrase: Phrase, names: tuple[Name, ...], weight: int) -> None:
        for name in names:
            words = core(phrase, name)
            self.yes[words] += weight
            if len(words) > 1:
                self.full[words] += weight
            elif phrase.before(name.first) in TITLES:
                self.surnames[words[0]] += weight
        if not names:
            self.no[tuple(phrase.words)] += weight
            if 1 < len(phrase.words) < 5:
                for word in phrase.words:
                    self.things[word] += weight

    def dismiss(self, words: Words) -> None:
        """Overrule the tagger: these words name a thing."""
        self.no[words] += self.yes.pop(words, 0)
        count = self.full.pop(words, 0)
        self.forenames[words[0]] = max(0, self.forenames[words[0]] - count)
        self.surnames[words[-1]] = max(0, self.surnames[words[-1]] - count)
        self.things.update(dict.fromkeys(words, count))

    def share(self, words: Words) -> float:
        """The share of the occurrences of these words that were taken for a person."""
        yes = self.yes.get(words, 0)
        return yes and yes / (yes + self.no.get(words, 0))

    def support(self, word: str) -> int:
        """How often the word is part of a full or titled name."""
        return self.surnames.get(word, 0) + self.forenames.get(word, 0)

    def is_common(self, word: str, *, times: int = 1) -> bool:
        """Whether the word is a common one, which the corpus writes in lower case more than by accident."""
        lower = self._spellings.get(word, 0)
        return (
            word in FUNCTION_WORDS or word in CALENDAR or lower >= max(times, self._spellings.get(word.title(), 0) / 30)
        )

    def is_ordinary(self, word: str) -> bool:
        """Whether the corpus writes the word in lower case more often than with a capital."""
        return word in FUNCTION_WORDS or self._spellings.get(word, 0) > self._spellings.get(word.title(), 0)
