"""Restoring the capitals of a text that is all in one case. A cased model finds few names without them."""

import re
from collections.abc import Mapping

from pipeline.extract.taggers import Tag

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]+|(?<=\b[od]['’])[^\W\d_]+")


def is_caseless(text: str) -> bool:
    return (text.islower() or text.isupper()) and len(text.lower()) == len(text)


def recased(text: str, ranks: Mapping[str, int]) -> str:
    """Give each word the spelling that a vocabulary ranks first, and a capital to one that it lacks. Offsets hold."""

    def spelling(word: re.Match[str]) -> str:
        likelier = min(word[0].capitalize(), word[0], key=lambda spelling: ranks.get(spelling, len(ranks)))
        return likelier if len(likelier) == len(word[0]) else word[0]

    return _WORD.sub(spelling, text.lower())


def merged(text: str, tags: list[Tag], as_written: list[Tag], ranks: Mapping[str, int]) -> list[Tag]:
    """The tags of the recased text, and the people that were seen only in the text as it was written."""
    people = [tag for tag in tags if tag.label == "PER"]
    extra = [
        tag
        for tag in as_written
        if tag.label == "PER" and not _overlaps(tag, people) and _can_be_name(text[tag.start : tag.end], ranks)
    ]
    return sorted(extra + [tag for tag in tags if not _overlaps(tag, extra)])


def _overlaps(tag: Tag, others: list[Tag]) -> bool:
    return any(other.start < tag.end and tag.start < other.end for other in others)


def _can_be_name(text: str, ranks: Mapping[str, int]) -> bool:
    return all(word.capitalize() in ranks or word not in ranks for word in _WORD.findall(text.lower()))
