"""Firms, laws and movements that a tagger takes for people, told by how the corpus speaks of them."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from entitydb.names.words import TITLES
from pipeline.extract.evidence import Words
from pipeline.extract.finds import Find
from pipeline.extract.inquiry import Documents, Inquiry
from pipeline.extract.phrase import Phrase

_ENOUGH = 10  # occurrences, to judge a name's usage by
_SELDOM = 0.15
_AS_PERSON = re.compile(r"\b(?:he|she|his|her|him|himself|herself|who|said|says|wrote)\b", re.IGNORECASE)
_AS_THING = re.compile(r"\b(?:at|in|into|inside|within|the) \Z", re.IGNORECASE)


def named_things(documents: Documents, inquiry: Inquiry, finds: Mapping[int, list[Find]]) -> list[Words]:
    """Frequent names with no other form, which follow "at" or "the" and are seldom followed by "he" or "said"."""
    survey, suspects = inquiry.survey, dict(_of_one_form(inquiry, finds))
    contexts = defaultdict(list)
    placed = survey.by_document(np.isin(survey.run, list(suspects)))
    for number, document in enumerate(documents() if placed else ()):
        for _, offset, run in placed.get(number, ()):
            start, end = offset + suspects[run].start, offset + suspects[run].end
            contexts[suspects[run].words].append(
                (document.text[max(0, start - 30) : start], document.text[end : end + 60])
            )
    impersonal = {
        words: [before for before, _ in seen]
        for words, seen in contexts.items()
        if sum(bool(_AS_PERSON.search(after)) for _, after in seen) < _SELDOM * len(seen)
    }
    things = [words for words, befores in impersonal.items() if _often(befores, _AS_THING.search)]
    partners = {(words[-1], "and") for words in things}
    return [
        words
        for words, befores in impersonal.items()
        if words in things or _often(befores, lambda before: tuple(Phrase(before, {}).words[-2:]) in partners)
    ]


def _often(befores: list[str], test: Callable[[str], object]) -> bool:
    return sum(map(bool, map(test, befores))) >= max(2, len(befores) / 50)


def _of_one_form(inquiry: Inquiry, finds: Mapping[int, list[Find]]) -> Iterator[tuple[int, Find]]:
    """The runs of frequent names whose documents seldom have a titled, longer or shorter form of them."""
    survey = inquiry.survey
    bare: dict[Words, dict[int, Find]] = defaultdict(dict)
    sharing = defaultdict(set)
    for run, found in finds.items():
        for find in found:
            if inquiry.phrases[run].words[0] not in TITLES:
                bare[find.words][run] = find
            sharing[find.words[0]].add(run)
            sharing[find.words[-1]].add(run)
    for words, runs in bare.items():
        if sum(survey.count[run] for run in runs) >= _ENOUGH:
            others = survey.documents_of(sharing[words[-1]] - runs.keys())
            if np.isin(survey.documents_of(runs), others).mean() < _SELDOM:
                yield from runs.items()
