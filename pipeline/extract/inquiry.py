"""Which texts to put to the tagger, round by round.

Corpora repeat their names, so the tagger sees each distinct candidate in a few short windows, and more only where its
answers are in doubt. The questions depend on the corpus and the answers alone, so any number of workers may answer
them, and an earlier run's answers can be used again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from corpora.document import Document
from entitydb.names.words import TITLES
from pipeline.extract.boundaries import whole_names
from pipeline.extract.evidence import Evidence
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.survey import Survey
from pipeline.extract.windows import LONG, SHORT, plain, window
from pipeline.extract.word_classes import PLURAL_TITLES, given_names

Answers = Mapping[str, Sequence[Sequence]]
_HEARINGS_IN_DOUBT = 6


class Verdict(NamedTuple):
    """The people that the tagger saw in one occurrence, and whether it saw a place there."""

    names: tuple[Name, ...]
    place: bool


class Inquiry:
    """`verdicts` is by occurrence, `heard` by run, and `sentences` holds the caseless ones' names by document."""

    def __init__(self, documents: Callable[[], Iterable[Document]], answers: Answers, *, known: Iterable[str]) -> None:
        self._documents, self._answers = documents, answers
        self._known = [Phrase(name) for name in known]
        self.survey = Survey(documents())
        self.phrases = [Phrase(run) for run in self.survey.runs]
        self.evidence = Evidence(self.survey.spellings)
        self.verdicts: dict[int, Verdict] = {}
        self.heard: dict[int, list[int]] = defaultdict(list)
        self.sentences: dict[int, list[tuple[int, Phrase, tuple[Name, ...]]]] = {}
        self._names_in = cache(lambda run, spans: whole_names(self.phrases[run], spans))

    def rounds(self) -> Iterator[list[str]]:
        """Yield lists of texts. Their tags must be among the answers before the next list is asked for."""
        survey = self.survey
        ordinary = np.array([len(p.words) == 1 and self.evidence.is_ordinary(p.words[0]) for p in self.phrases], bool)
        turns = survey.turns(~(survey.opens & ordinary[survey.run]))
        yield from self._ask_sentences()
        yield from self.ask(turns < self._by_occurrence(self._first_hearings), words=SHORT)
        yield from self.ask(turns < self._by_occurrence(self._second_hearings), words=LONG)

    def ask(self, occurrences: np.ndarray, *, words: int) -> Iterator[list[str]]:
        """One round on the occurrences that a mask marks, after which the evidence is counted anew."""
        survey, chosen = self.survey, np.flatnonzero(occurrences)
        by_document = defaultdict(list)
        columns = (column[chosen].tolist() for column in (survey.document, survey.start, survey.run))
        for occurrence, document, start, run in zip(chosen.tolist(), *columns, strict=True):
            by_document[document].append((occurrence, start, run))
        questions = [
            (occurrence, run, window(document.text, start, start + len(survey.runs[run]), words=words))
            for number, document in enumerate(self._documents())
            for occurrence, start, run in by_document.get(number, ())
        ]
        yield [question.text for _, _, question in questions]
        for occurrence, run, (text, offset) in questions:
            if occurrence not in self.verdicts:
                self.heard[run].append(occurrence)
            self.verdicts[occurrence] = self._verdict(run, self._answers[text], offset)
        self._count_evidence()

    def likeliest(self, run: int) -> tuple[Name, ...]:
        """The names that most answers saw in a run. A tie goes to the longer ones."""
        votes = Counter(self.verdicts[occurrence].names for occurrence in self.heard.get(run, ()))
        if votes.pop((), 0) > votes.total() or not votes:
            return ()
        return max(votes, key=lambda names: (votes[names], sum(stop - first for first, stop in names)))

    def _ask_sentences(self) -> Iterator[list[str]]:
        caseless = self.survey.caseless
        yield [plain(sentence.text) for sentences in caseless.values() for sentence in sentences]
        for document, sentences in caseless.items():
            self.sentences[document] = []
            for start, text in sentences:
                phrase = Phrase(text)
                people = [(first, last) for first, last, label in self._answers[plain(text)] if label == "PER"]
                self.sentences[document].append((start, phrase, whole_names(phrase, people)))

    def _by_occurrence(self, hearings: Callable[[int], int]) -> np.ndarray:
        return np.array([hearings(run) for run in range(len(self.phrases))], dtype=int)[self.survey.run]

    def _first_hearings(self, run: int) -> int:
        phrase, count = self.phrases[run], self.survey.count[run]
        if len(phrase.words) == 1:
            return 1 + (count >= 4) + (count >= 16)
        if count < 3 and all(map(self.evidence.in_lower_case, phrase.words)) and not _looks_personal(phrase):
            return 0
        return 1 + (count >= 8) + (count >= 32)

    def _second_hearings(self, run: int) -> int:
        """Listen again where the answers differ among themselves, or from what the words suggest."""
        phrase, readings = self.phrases[run], [self.verdicts[heard].names for heard in self.heard.get(run, ())]
        if not any(readings):
            lone = len(phrase.words) == 1
            doubted = self.evidence.support(phrase.words[0]) if lone else _looks_personal(phrase)
        else:
            doubted = len(set(readings)) > 1 or (len(phrase.words) == 1 and not self.evidence.support(phrase.words[0]))
        return _HEARINGS_IN_DOUBT if doubted else 0

    def _verdict(self, run: int, tags: Sequence[Sequence], offset: int) -> Verdict:
        end = offset + len(self.survey.runs[run])
        inside = [
            (first - offset, last - offset, label) for first, last, label in tags if first < end and offset < last
        ]
        people = tuple((first, last) for first, last, label in inside if label == "PER")
        return Verdict(self._names_in(run, people), any(label == "LOC" for _, _, label in inside))

    def _count_evidence(self) -> None:
        evidence = self.evidence = Evidence(self.survey.spellings)
        for run, occurrences in self.heard.items():
            weight = -(-self.survey.count[run] // len(occurrences))
            for occurrence in occurrences:
                evidence.hear(self.phrases[run], self.verdicts[occurrence].names, weight=weight)
        for sentences in self.sentences.values():
            for _, phrase, names in sentences:
                evidence.hear(phrase, names, weight=1)
        for phrase in self._known:
            evidence.hear(phrase, whole_names(phrase, [(0, len(phrase.text))]), weight=1)
        evidence.conclude()


def _looks_personal(phrase: Phrase) -> bool:
    """Whether a given name or a title stands just before one of the last two words."""
    leading = phrase.words[-3:-1]
    if leading and (leading[-1] in TITLES or leading[-1] in PLURAL_TITLES):
        return phrase.words[-1] not in TITLES
    return any(word in given_names() for word in leading)
