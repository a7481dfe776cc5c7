"""A run or a sentence, as words."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from entitydb.names.words import fold
from pipeline.extract.candidates import APOSTROPHE, LETTER, SPACE
from pipeline.extract.word_classes import ABBREVIATIONS, FUNCTION_WORDS, given_names

# A word also ends where a capital follows it with no space, as in "ClintonThe", but not in "McCain" or "MacArthur".
_LETTERS = rf"{LETTER}(?>(?:(?!(?<=[a-z]{{2}})(?<!Mac|Van|Von|Del|itz)(?:[A-Z][a-z]|I\b)){LETTER})*)"
_WORD = re.compile(rf"{_LETTERS}(?>(?:{APOSTROPHE}{_LETTERS})*)")
_NAME_GAP = re.compile(rf"-?|[\"”’')]?{SPACE}[\"“‘'(]?")
_AFTER_ABBREVIATION = re.compile(rf"\.{SPACE}?[\"“‘'(]?")
_BEFORE_GENERATION = re.compile(rf",{SPACE}(?i:jr|sr|ii|iii|iv)\b")


class Name(NamedTuple):
    """Words `first` up to `stop` of a phrase, without the titles before them."""

    first: int
    stop: int


class Phrase:
    """`words` are folded. `gaps[i]` stands before word i, and `joined[i]` says whether it may lie inside a name."""

    __slots__ = ("gaps", "joined", "spans", "text", "words")

    def __init__(self, text: str, spellings: Mapping[str, int]) -> None:
        self.text = text
        self.spans: list[tuple[int, int]] = []
        self.words: list[str] = []
        self.gaps: list[str] = []
        self.joined: list[bool] = []
        end = 0
        for word in _WORD.finditer(text):
            if not (folded := fold(word[0])):  # an underscore or a stray accent
                continue
            gap = text[end : word.start()]
            if not end or gap == " ":
                self.joined.append(bool(end))
            else:
                self.joined.append(
                    self._joins(gap, end) if gap else not _is_glued(self.spelling(-1), word[0], spellings)
                )
            self.gaps.append(gap)
            self.spans.append(word.span())
            self.words.append(folded)
            end = word.end()
        self.joined.append(False)

    def _joins(self, gap: str, position: int) -> bool:
        if gap.startswith("."):
            last = self.words[-1]
            return (len(last) == 1 or last in ABBREVIATIONS) and bool(_AFTER_ABBREVIATION.fullmatch(gap))
        return bool(_NAME_GAP.fullmatch(gap) or _BEFORE_GENERATION.match(self.text, position))

    def before(self, index: int) -> str:
        """The word before this one, unless punctuation parts them."""
        return self.words[index - 1] if self.joined[index] else ""

    def at(self, index: int) -> str:
        """This word, unless punctuation parts it from the one before."""
        return self.words[index] if self.joined[index] else ""

    def spelling(self, index: int) -> str:
        return self.text[slice(*self.spans[index])]

    def is_capitalised(self, index: int) -> bool:
        """True of "Vennick" and "McVennick", but not of "VENNICK"."""
        spelling = self.spelling(index)
        return spelling[0].isupper() and not spelling.isupper()

    def span(self, name: Name) -> tuple[int, int]:
        """A name keeps the full stop of "Jr." and "J.R.", and the quote that opens a nickname."""
        start, end = self.spans[name.first][0], self.spans[name.stop - 1][1]
        last, gap, following = self.words[name.stop - 1], self.gaps[name.stop - 1], self.text[end : end + 1]
        abbreviated = last in ("jr", "sr") or (len(last) == 1 and gap.startswith("."))
        closes = name.stop - name.first > 1 and self.gaps[name.first + 1].startswith(tuple("\"”’')"))
        quoted = closes and self.gaps[name.first].endswith(tuple("\"“‘'("))
        return start - quoted, end + (abbreviated and following == ".")


def _is_glued(left: str, right: str, spellings: Mapping[str, int]) -> bool:
    """Whether two parts of a word are words that have lost their space. The corpus would then seldom repeat it."""
    if left.lower() in given_names() and right.lower() in given_names():
        return False
    together = spellings.get(left + right, 0)
    apart = max(spellings.get(word, 0) + spellings.get(word.lower(), 0) for word in (left, right))
    return right.lower() in FUNCTION_WORDS or left.islower() or (together <= 2 and apart > together)
