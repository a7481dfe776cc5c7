"""The words that describe a person right beside their name, which help to tell namesakes apart."""

import re
from functools import cache
from itertools import takewhile

from entitydb.mention import Mention
from entitydb.names.language import Language, language

_REACH, _MOST_BEFORE, _STEM = 80, 4, 7  # characters, words and letters
_WORD = re.compile(r"[^\W\d_]{3,}")


def role_words(mention: Mention, text: str) -> set[str]:
    """The stems, in lower case, of a name's title, of the words that lead up to it, and of an appositive after it.

    They are found by their place alone, so some are verbs. Weigh them by their rarity.
    """
    known = language(mention.language)
    line = text[max(0, mention.start - _REACH) : mention.start].rpartition("\n")[2]
    before = reversed(line.removesuffix(", ").split()[1 if len(line) == _REACH else 0 :][-_MOST_BEFORE:])
    leading = takewhile(lambda word: word[-1].isalpha() and word.lower() not in _stops(known), before)
    after = _appositive(known).match(text, mention.end, mention.end + _REACH)
    words = _WORD.findall(" ".join([*leading, mention.name.title.word, after[1] if after else ""]).lower())
    return {word[:_STEM] for word in words if word not in _stops(known)}


@cache
def _stops(known: Language) -> frozenset[str]:
    return known.function_words | known.words("speech_verbs") | known.words("describing", "courtesy")


@cache
def _appositive(known: Language) -> re.Pattern[str]:
    copulas = "|".join(sorted(known.words("describing", "copulas") | known.words("of"))).replace("_", " ") or "(?!)"
    return re.compile(rf"(?:(?:, \d\d)?,| (?:{copulas})) ([^,.;:!?\"“”\n]+)")
