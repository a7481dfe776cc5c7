"""Whether a word that stands alone is a person in one document, as "Ford", "Will" and "Washington" sometimes are."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from entitydb.names.words import fold
from pipeline.extract.finds import Find, Need
from pipeline.extract.inquiry import Inquiry
from pipeline.extract.word_classes import COMMON_VERBS, DETERMINERS, FUNCTION_WORDS

_AND_SPOUSE = re.compile(r"\s+(?:and|&)\s+[^\W\d_]+\s+([^\W\d_]+)")
_NEXT_WORD = re.compile(r"\s+(\w+)")
_AFTER_VERB = FUNCTION_WORDS - {"is", "was", "has", "had", "did", "does", "would", "could", "and", "also"}


class Placed(NamedTuple):
    """A find whose phrase begins at `offset`. In a caseless sentence it is no occurrence of a run, and has -1."""

    find: Find
    offset: int
    occurrence: int


class LoneWords:
    def __init__(self, placed: Iterable[Placed], inquiry: Inquiry) -> None:
        self._inquiry, self._evidence = inquiry, inquiry.evidence
        self._vouched: set[str] = set()
        self._doubtful: list[Placed] = []
        for item in placed:
            if item.find.vouches:
                self._vouched.update((item.find.words[0], item.find.words[-1]))
            elif item.find.need in (Need.ANY_SIGN, Need.FULLER_NAME_AND_FIT):
                self._doubtful.append(item)
        self._tagged = {find.words[0] for find, _, occurrence in self._doubtful if self._is_tagged(find, occurrence)}

    def questions(self) -> list[int]:
        """The occurrences that the tagger should see before they are judged."""
        asked, settled = [], set(self._tagged)
        for find, _, occurrence in self._doubtful:
            word = find.words[0]
            if word in self._vouched:
                if not self._is_likely(find):
                    asked.append(occurrence)
            elif find.need is Need.ANY_SIGN and word not in settled and not self._may_be_grammar(word, occurrence):
                asked.append(occurrence)
                settled.add(word)
        return [occurrence for occurrence in asked if occurrence not in self._inquiry.verdicts]

    def is_person(self, placed: Placed, text: str) -> bool:
        find, offset, occurrence = placed
        word, start, end = find.words[0], offset + find.start, offset + find.end
        if word.endswith("s") and not self._evidence.support(word) and _is_plural(text, start, end):
            return False
        if find.need is Need.NOTHING:
            return True
        if find.need is Need.NO_DETERMINER:
            return _word_before(text, start) not in DETERMINERS and text[start - 1 : start] != "("
        if (spouse := _AND_SPOUSE.match(text, end)) and (word, fold(spouse[1])) in self._evidence.full:
            return True
        if word in self._vouched:
            return find.need is Need.FULLER_NAME or self._is_tagged(find, occurrence) or self._fits(placed, text)
        return find.need is Need.ANY_SIGN and word in self._tagged and not self._may_be_grammar(word, occurrence)

    def _fits(self, placed: Placed, text: str) -> bool:
        find, offset, occurrence = placed
        if self._may_be_grammar(find.words[0], occurrence):
            following = _NEXT_WORD.match(text, offset + find.end)
            return not following or following[1].lower() not in _AFTER_VERB
        verdict = self._inquiry.verdicts.get(occurrence)
        determined = _word_before(text, offset + find.start) in DETERMINERS
        return self._is_likely(find) or not ((verdict and verdict.place) or determined)

    def _is_likely(self, find: Find) -> bool:
        return find.need is Need.ANY_SIGN and self._evidence.share(find.words) >= 0.5

    def _is_tagged(self, find: Find, occurrence: int) -> bool:
        """For a known surname, a fair chance is enough."""
        verdict = self._inquiry.verdicts.get(occurrence)
        return bool(verdict and (verdict.names or (verdict.leaning and self._evidence.surnames[find.words[0]])))

    def _may_be_grammar(self, word: str, occurrence: int) -> bool:
        """Whether the capital may be there only to open a sentence."""
        return occurrence >= 0 and self._inquiry.survey.opens[occurrence] and self._evidence.is_ordinary(word)


def _is_plural(text: str, start: int, end: int) -> bool:
    """Whether a word that ends in s stands as a family's name does."""
    following = found[1].lower() if (found := _NEXT_WORD.match(text, end)) else "and"
    no_noun = following in FUNCTION_WORDS or following in COMMON_VERBS or following.endswith(("ed", "ly"))
    return no_noun and _word_before(text, start) == "the"


def _word_before(text: str, start: int) -> str:
    return "".join(text[max(0, start - 12) : start].lower().split()[-1:])
