"""The people in a byline, or in the name of a sender, recipient or speaker. No tagger is needed."""

import re
from collections.abc import Iterator
from functools import cache

from entitydb.names.census import commonness
from entitydb.names.language import Language, language
from entitydb.names.parts import is_title, split_name
from entitydb.names.spans import Span
from entitydb.names.text import normalise
from entitydb.names.words import fold

# A field ends where an address, a mail system's route or a remark begins.
_FIELD = re.compile(r"((?:[^;|\n/@<\[(]|\([^()]*\)(?= \w))*)(@\S*\.)?[^;|\n]*")
_PART = re.compile(r"""[^\s,"'](?:[^,]*[^\s,"'])?""")
_WORD = re.compile(r"\w+")
_MOST_WORDS = 5


def people_named(text: str, code: str | None = "") -> list[Span]:
    """The spans of people's names in "By Orla Vennick and Tavish Pellory, Political Editor" or "Vennick, Orla K".

    "Zortek Announcements" and "Office of the Chairman" name nobody.
    """
    view, tongue = normalise(text), language(code)
    separator = _separator(tongue)
    spans: list[Span] = []
    for field in _FIELD.finditer(view.text):
        if not field[2]:
            cuts = [place for cut in separator.finditer(view.text, *field.span(1)) for place in cut.span()]
            for start, end in zip([field.start(), *cuts[1::2]], [*cuts[::2], field.end(1)], strict=True):
                spans += _people_between(view.text, start, end, tongue)
    return [view.original(*span) for span in spans]


@cache
def _separator(tongue: Language) -> re.Pattern[str]:
    """A conjunction, a dash, or a word that opens a byline."""
    conjunctions = "|".join(map(re.escape, sorted((tongue.conjunctions - tongue.connectors) | {"&"})))
    openers = "|".join(map(re.escape, sorted(tongue.words("bylines") | language().words("bylines"))))
    return re.compile(rf" (?:{conjunctions}|[-–—]) |(?:^|(?<= ))(?:{openers}):? ", re.IGNORECASE)


def _people_between(text: str, start: int, end: int, tongue: Language) -> Iterator[Span]:
    """Commas part people from each other and from their posts, but not a surname from its given name or suffix."""
    spans: list[Span] = []
    for part in _PART.finditer(text, start, end):
        whole = split_name(text[spans[-1][0] : part.end()], language=tongue.code) if spans else None
        if whole and (part[0] in whole.suffixes or (whole.order == "inverted" and len(spans) == 1)):
            spans[-1] = spans[-1][0], part.end()
        else:
            spans.append((part.start(), part.start() + len(_without_dateline(part[0], tongue))))
    return (span for at, span in enumerate(spans) if _is_person(text[slice(*span)], tongue, first=at == 0))


def _without_dateline(text: str, tongue: Language) -> str:
    """Drops the "in Oslo" or "Political editor" after a name."""
    words, grammar = text.split(" "), tongue.function_words - tongue.particles
    posts = tongue.words("posts") if tongue.may_be_given_name(fold(words[0])) else ()
    asides = (at for at, word in enumerate(words) if at > 1 and (word in grammar or word.lower() in posts))
    return " ".join(words[: next(asides, None)])


def _is_person(text: str, tongue: Language, *, first: bool) -> bool:
    name, written = split_name(text, language=tongue.code), _WORD.findall(text.lower())
    if not 0 < len(name.words) <= _MOST_WORDS or any(character.isdigit() for character in text):
        return False
    given, last = name.words[0], name.words[-1]
    opens_as_name = tongue.may_be_given_name(given.key) or given.is_initial
    if len(name.words) == 1:
        unspaced = not given.key.isascii()
        return first and (opens_as_name or unspaced or bool(name.title.word)) and not is_title(given.text, tongue)
    english = language()
    common = {word for each in (tongue, english) for key in ("named_after", "posts") for word in each.words(key)}
    common |= {word for word in tongue.function_words - tongue.particles if len(word) > 2} | tongue.legal_forms
    # "Mary Hall" and "Mary Judge" are people, and "Zortek Hall" and "Deputy Chairman" are not.
    surname = {last.key} if opens_as_name and commonness(last.key).surname else set()
    return common.isdisjoint(set(written) - surname) and (opens_as_name or first or not is_title(last.text, tongue))
