"""Initials that stand for a person, such as JFK."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np

from pipeline.extract.finds import Find, Need
from pipeline.extract.inquiry import Inquiry
from pipeline.extract.phrase import Name


def acronym_finds(inquiry: Inquiry, finds: Mapping[int, list[Find]]) -> Iterator[tuple[int, list[Find]]]:
    """Three capitals that fit a known name by chance seldom share its documents, and are often far more frequent."""
    survey, full = inquiry.survey, inquiry.evidence.full
    bearers, runs_ending = defaultdict(list), defaultdict(list)
    for words in full:
        if len(words) == 3 and len(words[2]) > 1:
            bearers["".join(word[0] for word in words)].append(words)
    for run, found in finds.items():
        for find in found:
            runs_ending[find.words[-1]].append(run)
    for run, phrase in enumerate(inquiry.phrases):
        if phrase.text.isupper() and (letters := "".join(phrase.words)) in bearers:
            documents = survey.documents_of([run])
            for words in bearers[letters]:
                fame = full[words] + full[words[0], words[2]]
                together = np.isin(documents, survey.documents_of(runs_ending[words[2]])).mean()
                if (together >= 0.3 and 3 * fame >= len(documents)) or fame >= 2 * len(documents) + 2:
                    span = phrase.span(Name(0, len(phrase.words)))
                    yield run, [Find(*span, (letters,), Need.NO_DETERMINER)]
