"""The names of people in a corpus: the tagger's answers, weighed by the corpus and then by each document."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from corpora.document import Document
from pipeline.extract.acronyms import acronym_finds
from pipeline.extract.candidates import outermost
from pipeline.extract.finds import Find, finds_in
from pipeline.extract.inquiry import Documents, Inquiry, Rounds
from pipeline.extract.lone_words import LoneWords, Placed
from pipeline.extract.things import named_things
from pipeline.extract.titles import with_titles
from pipeline.extract.windows import SHORT

_TAG_OR_HANDLE = re.compile(r"[#@]\w*$")
_REST_OF_MAILBOX = re.compile(r"[\w.]{0,40}+@\w")


class PeopleSearch:
    def __init__(self, documents: Documents, inquiry: Inquiry) -> None:
        self._documents, self._inquiry = documents, inquiry
        self._placed: dict[int, list[Placed]] = {}
        self.counts: Counter[str] = Counter()

    def rounds(self) -> Rounds:
        inquiry = self._inquiry
        yield from inquiry.rounds()
        self._placed = self._place(self._finds_by_run())
        doubted = np.zeros(len(inquiry.survey.run), dtype=bool)
        for placed in self._placed.values():
            doubted[LoneWords(placed, inquiry).questions()] = True
        yield from inquiry.ask(doubted, words=SHORT)

    def spans(self) -> Iterator[tuple[Document, list[tuple[int, int]]]]:
        for number, document in enumerate(self._documents()):
            text, placed = document.text, self._placed.get(number, []) + self._caseless_finds(number)
            lone_words = LoneWords(placed, self._inquiry)
            kept = [item for item in placed if item.find.vouches or lone_words.is_person(item, text)]
            self.counts["lone words dropped as nobody"] += len(placed) - len(kept)
            spans = [(offset + find.start, offset + find.end) for find, offset, _ in kept]
            yield document, with_titles(text, outermost([span for span in spans if not _in_address(text, *span)]))

    def _finds_by_run(self) -> dict[int, list[Find]]:
        inquiry = self._inquiry
        finds = self._finds_in(range(len(inquiry.phrases)))
        things = named_things(self._documents, inquiry, finds)
        for words in sorted(things):
            inquiry.evidence.dismiss(words)
        self.counts["frequent names dropped as things"] = len(things)
        dismissed = {word for words in things for word in words}
        touched = {run for run in finds if not dismissed.isdisjoint(inquiry.phrases[run].words)}
        finds = {run: found for run, found in finds.items() if run not in touched} | self._finds_in(sorted(touched))
        return finds | dict(acronym_finds(inquiry, finds))

    def _finds_in(self, runs: Iterable[int]) -> dict[int, list[Find]]:
        inquiry = self._inquiry
        finds = ((run, finds_in(inquiry.phrases[run], inquiry.likeliest(run), inquiry.evidence)) for run in runs)
        return {run: found for run, found in finds if found}

    def _place(self, finds: dict[int, list[Find]]) -> dict[int, list[Placed]]:
        survey = self._inquiry.survey
        return {
            document: [Placed(find, start, occurrence) for occurrence, start, run in runs for find in finds[run]]
            for document, runs in survey.by_document(np.isin(survey.run, list(finds))).items()
        }

    def _caseless_finds(self, document: int) -> list[Placed]:
        return [
            Placed(find, start, -1)
            for start, (phrase, names, _) in self._inquiry.sentences.get(document, ())
            for find in finds_in(phrase, names, self._inquiry.evidence, caseless=True)
        ]


def _in_address(text: str, start: int, end: int) -> bool:
    """Whether a name is part of a web or mail address, a hashtag or a handle."""
    if start and (text[start - 1] in "/=.-_+#@" or text[start - 1].isalpha()):
        before = text[max(0, start - 200) : start].rsplit(None, 1)[-1]
        if "://" in before or "www." in before or _TAG_OR_HANDLE.search(before):
            return True
    return bool(_REST_OF_MAILBOX.match(text, end))
