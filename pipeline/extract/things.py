"""Firms, laws and movements that a tagger takes for people, told by how the corpus speaks of them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import dropwhile
from typing import NamedTuple

import numpy as np

from entitydb.names.words import PARTICLES, TITLES
from pipeline.extract.evidence import Evidence, Words
from pipeline.extract.finds import Find
from pipeline.extract.inquiry import Documents, Inquiry
from pipeline.extract.phrase import Phrase
from pipeline.extract.survey import Survey
from pipeline.extract.titles import with_titles

_ENOUGH = 10  # occurrences, to judge a name's usage by
_SELDOM = 0.15
_YARDSTICK = 1000  # occurrences of other names, which show how the corpus speaks of people
_AS_PERSON = re.compile(r"\b(?:he|she|his|her|him|himself|herself|who|said|says|wrote)\b", re.IGNORECASE)
_AS_THING = {"at", "in", "into", "inside", "within", "the"}


class _Use(NamedTuple):
    before: Words
    personal: bool


def named_things(documents: Documents, inquiry: Inquiry, finds: Mapping[int, list[Find]]) -> set[Words]:
    """Frequent names of one form, which follow "at" or "the", and precede "he" or "said" less than people do."""
    survey, suspects = inquiry.survey, dict(_of_one_form(inquiry, finds))
    if not suspects:
        return set()
    others = {run: found[0] for run, found in finds.items() if run not in suspects and found[0].vouches}
    places = np.flatnonzero(np.isin(survey.run, list(others)))
    chosen = np.isin(survey.run, list(suspects))
    chosen[places[:: 1 + len(places) // _YARDSTICK]] = True
    uses: dict[Words, list[_Use]] = defaultdict(list)
    usual: list[_Use] = []
    for run, use in _uses(documents, survey, chosen, suspects | others):
        (uses[_bare(suspects[run].words)] if run in suspects else usual).append(use)
    seldom = min(_SELDOM, 0.6 * _personal_share(usual))
    things = {name for name, seen in uses.items() if _personal_share(seen) < seldom and _follows_preposition(seen)}
    ends = {name[-1] for name in things}
    things |= {name for name, seen in uses.items() if _is_paired_with_thing(seen, ends, inquiry.evidence)}
    return {find.words for find in suspects.values() if _bare(find.words) in things}


def _uses(
    documents: Documents, survey: Survey, chosen: np.ndarray, finds: Mapping[int, Find]
) -> Iterator[tuple[int, _Use]]:
    placed = survey.by_document(chosen)
    for number, document in enumerate(documents()):
        for _, offset, run in placed.get(number, ()):
            ((start, end),) = with_titles(document.text, [(offset + finds[run].start, offset + finds[run].end)])
            before = ("", *Phrase(document.text[max(0, start - 20) : start], {}).words)[-2:]
            yield run, _Use(before, bool(_AS_PERSON.search(document.text, end, end + 60)))


def _personal_share(uses: list[_Use]) -> float:
    return sum(use.personal for use in uses) / max(1, len(uses))


def _follows_preposition(uses: list[_Use]) -> bool:
    return sum(use.before[-1] in _AS_THING for use in uses) >= max(2, len(uses) / 50)


def _is_paired_with_thing(uses: list[_Use], ends: set[str], evidence: Evidence) -> bool:
    """Whether the name often comes after a thing's name and "and". `ends` holds the last words of known things."""
    partners = [use.before[0] for use in uses if use.before[-1] == "and"]
    paired = sum(word in ends or evidence.things[word] > _ENOUGH * (1 + evidence.support(word)) for word in partners)
    return _personal_share(uses) < _SELDOM and paired > len(uses) / 3


def _bare(words: Words) -> Words:
    return tuple(dropwhile(PARTICLES.__contains__, words)) or words


def _of_one_form(inquiry: Inquiry, finds: Mapping[int, list[Find]]) -> Iterator[tuple[int, Find]]:
    """The runs of frequent names that seldom have a titled, longer or shorter form.

    A full name's other forms must be in its own documents, since many people may share its surname. A lone word's
    may be anywhere, since short texts have room for just one.
    """
    survey = inquiry.survey
    untitled: dict[Words, dict[int, Find]] = defaultdict(dict)
    sharing = defaultdict(set)
    for run, found in finds.items():
        for find in found:
            if inquiry.phrases[run].words[0] not in TITLES:
                untitled[_bare(find.words)][run] = find
            sharing[find.words[0]].add(run)
            sharing[find.words[-1]].add(run)
    for name, runs in untitled.items():
        if (count := sum(survey.count[run] for run in runs)) >= _ENOUGH:
            others = survey.documents_of(sharing[name[-1]] - runs.keys())
            together = np.isin(survey.documents_of(runs), others).mean()
            if together < _SELDOM and (len(name) > 1 or len(others) <= count / 100):
                yield from runs.items()
