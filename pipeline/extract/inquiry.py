"""Putting a corpus's candidates to the tagger, round by round.

Corpora repeat their names, so the tagger sees each distinct candidate in a few short windows, and more only where its
answers are in doubt. The questions depend on the corpus and the answers alone, so any number of workers may answer
them, and an earlier run's answers can be used again.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from corpora.document import Document
from pipeline.extract import hearings
from pipeline.extract.boundaries import whole_names
from pipeline.extract.evidence import Evidence, Testimony, Words
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.survey import Survey
from pipeline.extract.windows import LONG, NARROW, SHORT, Window, plain, window

Documents = Callable[[], Iterable[Document]]
Answers = Mapping[str, Sequence[Sequence]]
Rounds = Iterator[list[str]]

_HESITANT = (0.02, 0.95)  # probabilities of a person
_LEANING = 0.2


class Verdict(NamedTuple):
    """The people that the tagger saw in one occurrence of a run, and whether it saw a place.

    It is `hesitant` if unsure whether a person is there, and `leaning` if it gives one a fair chance.
    """

    names: tuple[Name, ...]
    place: bool
    hesitant: bool
    leaning: bool


class Inquiry:
    """`verdicts` is by occurrence. `sentences` holds, by document, each caseless sentence's start and reading."""

    def __init__(self, documents: Documents, answers: Answers, *, known: Iterable[str] = ()) -> None:
        self._documents, self._answers = documents, answers
        self.survey = Survey(documents())
        self.phrases = [Phrase(run, self.survey.spellings) for run in self.survey.runs]
        self.evidence = Evidence(self.survey.spellings)
        self.verdicts: dict[int, Verdict] = {}
        self.sentences: dict[int, list[tuple[int, Testimony]]] = {}
        self._passed_over: Counter[Words] = Counter()
        self._heard: dict[int, list[int]] = defaultdict(list)
        self._names_in = cache(lambda run, spans: whole_names(self.phrases[run], spans))
        self._unasked = {
            run: Testimony(phrase, whole_names(phrase, ()), self.survey.count[run])
            for run, phrase in enumerate(self.phrases)
            if hearings.speaks_for_itself(phrase)
        }
        self._known = [_as_name(Phrase(name, {})) for name in known]

    def rounds(self) -> Rounds:
        """Frequent runs go first, because they account for many of the rare ones."""
        survey = self.survey
        runs = list(zip(self.phrases, survey.count, strict=True))
        ordinary = np.array([len(p.words) == 1 and self.evidence.is_ordinary(p.words[0]) for p in self.phrases], bool)
        turns = survey.turns(~(survey.opens & ordinary[survey.run]))

        def first(counts: Iterable[int]) -> np.ndarray:
            return turns < np.fromiter(counts, dtype=int)[survey.run]

        yield from self.ask_sentences()
        yield from self.ask(first(hearings.for_frequent(*run) for run in runs), words=SHORT)
        self.weigh()
        yield from self.ask(first(hearings.for_rare_phrase(*run, self.evidence) for run in runs), words=SHORT)
        self.weigh()
        yield from self.ask(first(hearings.for_rare_word(*run, self.evidence) for run in runs), words=SHORT)
        yield from self.ask(first(map(self._further_hearings, range(len(runs)))), words=LONG)
        self.weigh()

    def ask(self, occurrences: np.ndarray, *, words: int) -> Rounds:
        """One round, on the occurrences that a mask marks."""
        placed = self.survey.by_document(occurrences)
        questions = [
            (occurrence, run, self.question(document.text, start, run, words))
            for number, document in enumerate(self._documents() if placed else ())
            for occurrence, start, run in placed.get(number, ())
        ]
        yield [question.text for _, _, question in questions]
        for occurrence, run, question in questions:
            if occurrence not in self.verdicts:
                self._heard[run].append(occurrence)
            self.verdicts[occurrence] = self._verdict(run, question)

    def question(self, text: str, start: int, run: int, words: int) -> Window:
        """A run of several words is mostly its own context."""
        narrow = words == SHORT and len(self.phrases[run].words) > 1
        return window(text, start, start + len(self.survey.runs[run]), words=NARROW if narrow else words)

    def ask_sentences(self) -> Rounds:
        caseless = self.survey.caseless
        yield [plain(sentence.text) for sentences in caseless.values() for sentence in sentences]
        for document, sentences in caseless.items():
            self.sentences[document] = [(start, self._sentence_reading(text)) for start, text in sentences]

    def weigh(self) -> None:
        """Count the evidence anew."""
        heard = (
            Testimony(self.phrases[run], self.verdicts[occurrence].names, -(-self.survey.count[run] // len(asked)))
            for run, asked in self._heard.items()
            for occurrence in asked
        )
        caseless = (reading for sentences in self.sentences.values() for _, reading in sentences if reading.names)
        testimonies = chain(heard, caseless, self._unasked.values(), self._known)
        self.evidence = Evidence(self.survey.spellings, testimonies, self._passed_over)

    def likeliest(self, run: int) -> tuple[Name, ...]:
        """The names that most answers saw in a run. A tie goes to the longer ones."""
        readings = [self.verdicts[occurrence].names for occurrence in self._heard.get(run, ())]
        if not readings:
            return self._unasked[run].names if run in self._unasked else ()
        if 2 * readings.count(()) > len(readings):
            return ()
        return max(filter(None, readings), key=lambda names: (readings.count(names), sum(b - a for a, b in names)))

    def _further_hearings(self, run: int) -> int:
        verdicts = [self.verdicts[occurrence] for occurrence in self._heard.get(run, ())]
        readings, hesitant = [verdict.names for verdict in verdicts], any(verdict.hesitant for verdict in verdicts)
        return len(verdicts) and hearings.for_doubted(self.phrases[run], readings, self.evidence, hesitant=hesitant)

    def _verdict(self, run: int, question: Window) -> Verdict:
        start, end = question.offset, question.offset + len(self.survey.runs[run])
        inside = [tag for tag in self._answers[question.text] if tag[0] < end and start < tag[1]]
        people = tuple([(first - start, last - start) for first, last, label, _ in inside if label == "PER"])
        chances = [tag[3] for tag in inside if tag[3] is not None]
        hesitant = any(_HESITANT[0] < chance < _HESITANT[1] for chance in chances)
        place, leaning = bool(inside) and inside[0][2] == "LOC", any(chance > _LEANING for chance in chances)
        return Verdict(self._names_in(run, people), place, hesitant, leaning)

    def _sentence_reading(self, text: str) -> Testimony:
        phrase = Phrase(text, self.survey.spellings)
        people = [(start, end) for start, end, label, _ in self._answers[plain(text)] if label == "PER"]
        names = whole_names(phrase, people)
        named = {index for name in names for index in range(*name)}
        self._passed_over.update((word,) for index, word in enumerate(phrase.words) if index not in named)
        return Testimony(phrase, names, 1)


def _as_name(phrase: Phrase) -> Testimony:
    return Testimony(phrase, whole_names(phrase, [(0, len(phrase.text))]), 1)
