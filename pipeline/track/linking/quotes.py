"""Quotations and who speaks them, which is what "I" and "you" mean inside one."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pipeline.track.lexicon import SPEECH_VERBS
from pipeline.track.mentions import Located
from pipeline.track.passage import Passage

_CLOSERS = {"“": '”"', '"': '”"', "‘": "’'", "'": "’'"}
_TAG_WORDS = 8  # how far "she said" may stand from its quotation


class Quote(NamedTuple):
    """Words `first` to `last`. `speaker` indexes the passage's mentions, or is -1. One speech is one `turn`."""

    first: int
    last: int
    turn: int
    speaker: int
    is_tagged: bool


def find_quotes(passage: Passage, mentions: Sequence[Located]) -> list[Quote]:
    """The speaker is the one who "said" it, or else the last subject before it, or else whoever spoke two turns ago."""
    extents = _extents(passage)
    people = sorted((mention.head, index) for index, mention in enumerate(mentions) if mention.span.type == "PER")
    quotes: list[Quote] = []
    speakers: list[int] = []
    for number, (first, last) in enumerate(extents):
        opening = extents[number - 1][1] if number else -1
        closing = extents[number + 1][0] if number + 1 < len(extents) else len(passage)
        before = people[bisect_left(people, (opening + 1,)) : bisect_left(people, (first,))]
        after = people[bisect_left(people, (last + 1,)) : bisect_left(people, (min(closing, last + _TAG_WORDS),))]
        if quotes and quotes[-1].is_tagged and _resumes(passage, opening, first):
            quotes.append(quotes[-1]._replace(first=first, last=last))
            continue
        tagged = [index for head, index in after[:2] if _speaks(passage, head) and _runs_on(passage, last)]
        tagged += [index for head, index in before[::-1] if _speaks(passage, head) and _leads_in(passage, head, first)]
        subjects = [index for head, index in before[::-1] if _is_main_subject(passage, head)]
        speakers.append([*tagged, *subjects, *speakers[-2:-1], -1][0])
        quotes.append(Quote(first, last, len(speakers), speakers[-1], bool(tagged)))
    return quotes


def _extents(passage: Passage) -> list[tuple[int, int]]:
    """Outermost quotations. One that is left open ends with its paragraph."""
    extents = []
    first = None
    for word, text in enumerate(passage.words):
        if first is not None and passage.paragraphs[word] != passage.paragraphs[first]:
            extents.append((first, word - 1))
            first = None
        if text not in "“”\"‘’'":
            continue
        touches_next = word + 1 < len(passage) and passage.ends[word] == passage.starts[word + 1]
        opens = text in "“‘" or (text in _CLOSERS and touches_next and passage.words[word + 1][0].isalnum())
        if first is None:
            first = word if opens else None
        elif text in _CLOSERS[passage.words[first]] and not opens and passage.tags[word] != "POS":
            extents.append((first, word))
            first = None
    return extents


def _speaks(passage: Passage, head: int) -> bool:
    """The parser often takes "said Jo" for a verb and its object."""
    verb = passage.parents[head]
    if passage.relations[head] == "nsubj" and passage.lemmas[verb] in SPEECH_VERBS:
        return True
    start = max(passage.noun_phrase_starts[head], head - 3)
    return passage.tags[head] != "PRP" and start > 0 and passage.lemmas[start - 1] in SPEECH_VERBS - {"tell"}


def _runs_on(passage: Passage, last: int) -> bool:
    return passage.words[last - 1] != "."


def _leads_in(passage: Passage, head: int, first: int) -> bool:
    return bool(first - head < 4 * _TAG_WORDS) and "." not in passage.tags[head:first]


def _resumes(passage: Passage, closed: int, opened: int) -> bool:
    """Whether only a speech tag stands between two quotations."""
    between = passage.tags[closed + 1 : opened - 1]
    same_paragraph = passage.paragraphs[closed] == passage.paragraphs[opened]
    return bool(between and same_paragraph) and "." not in between and _runs_on(passage, closed)


def _is_main_subject(passage: Passage, head: int) -> bool:
    return passage.relations[head] == "nsubj" and passage.relations[passage.parents[head]] == "ROOT"
