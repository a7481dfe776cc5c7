"""What the tagger's answers say about a corpus's names, taken together."""

from collections import Counter
from collections.abc import Iterable, Mapping

from entitydb.names.words import GENERATIONS, PARTICLES, TITLES
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.word_classes import FUNCTION_WORDS

Words = tuple[str, ...]


def core(phrase: Phrase, name: Name) -> Words:
    """A name's words without its generation."""
    return tuple(phrase.words[name.first : name.stop - (phrase.words[name.stop - 1] in GENERATIONS)])


class Evidence:
    """Counts of occurrences, estimated from those that the tagger saw.

    `full` counts names of several words. `surnames` and `forenames` count the words that end and begin them, and a
    word after a title is a surname too. `yes` and `no` count the tagger's votes on a name that stands alone.
    """

    def __init__(self, spellings: Mapping[str, int]) -> None:
        self.full: Counter[Words] = Counter()
        self.surnames: Counter[str] = Counter()
        self.forenames: Counter[str] = Counter()
        self.yes: Counter[Words] = Counter()
        self.no: Counter[Words] = Counter()
        self.barrels: set[Words] = set()
        self.acronyms: dict[str, list[Words]] = {}
        self._titled: Counter[str] = Counter()
        self._spellings = spellings

    def hear(self, phrase: Phrase, names: Iterable[Name], *, weight: int) -> None:
        """Count one answer about a phrase, which stands for `weight` occurrences."""
        whole = tuple(phrase.words)
        for name in names:
            words = core(phrase, name)
            self.yes[words] += 1
            if len(words) > 1:
                self.full[words] += weight
            elif phrase.before(name.first) in TITLES:
                self._titled[words[0]] += weight
            whole = ()
        if whole:
            self.no[whole] += 1

    def conclude(self) -> None:
        self.full = Counter({words: count for words, count in self.full.items() if self.share(words) >= 0.5})
        self.surnames = self._titled.copy()
        for words, count in self.full.items():
            self.surnames[words[-1]] += count
            if len(words[0]) > 1 and words[0] not in PARTICLES:
                self.forenames[words[0]] += count
            if len(words) > 2:
                self.barrels.update((words[:2], words[-2:]))
            if len(words) == 3 and len(words[2]) > 1:
                self.acronyms.setdefault("".join(word[0] for word in words), []).append(words)

    def share(self, words: Words) -> float:
        """The share of votes that call these words a person."""
        yes = self.yes.get(words, 0)
        return yes and yes / (yes + self.no.get(words, 0))

    def support(self, word: str) -> int:
        """How often the word is part of a full or titled name."""
        return self.surnames.get(word, 0) + self.forenames.get(word, 0)

    def in_lower_case(self, word: str) -> bool:
        return word in self._spellings or word in FUNCTION_WORDS

    def is_ordinary(self, word: str) -> bool:
        """Whether the corpus writes the word in lower case at least as often as with a capital."""
        return word in FUNCTION_WORDS or self._spellings.get(word, 0) >= self._spellings.get(word.title(), 1)
