"""The names of people in a corpus: candidates, a few questions about them, and the classifier's judgement.

Corpora repeat their names, so the tagger sees each frequent word a few times, and then only what the classifier is
unsure of. The questions depend on the corpus and the answers alone, so any number of workers may answer them, and an
earlier run's answers can be used again.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise, tee

import numpy as np

from entitydb.names.language import language
from entitydb.names.spans import Joint, Span, extents
from entitydb.names.text import normalise
from pipeline.extract.candidates import Candidates, Text
from pipeline.extract.classifier import Classifier, load_classifier
from pipeline.extract.corpus import Corpus, Found, Search, Spool
from pipeline.extract.counts import mean, total
from pipeline.extract.judgement import Judgement
from pipeline.extract.questions import (
    NARROW,
    PERSON,
    UNKNOWN,
    WIDE,
    WIDEST,
    Answers,
    Question,
    Tagged,
    Window,
    first_of_each,
    windows_in,
    with_neighbours,
)
from pipeline.extract.screen import Screen

_FREQUENT = 3  # uses of a word, in a small corpus
_LEAST_GUESS, _GUESS_IN_DOCUMENT = 0.005, 0.3  # for a row or its word; in sum over the word's uses in one document
# The expected errors that are worth a question. A large corpus affords fewer questions, and its counts say more.
_DOUBT, _MOST_DOUBT = 2.8e-6, 0.15  # for each row; at most
_WIDER, _MOST_WIDE_DOUBT = 4, 0.3  # times that doubt, for a wide question; at most
_WIDEST = 8  # times that doubt, over all the uses of a form, for the widest question
_MOST_WIDE = 40  # questions about one form


class PeopleSearch(Search):
    """`known` holds names that count as if the tagger had found them in one more document."""

    def __init__(
        self,
        corpus: Corpus,
        answers: Answers,
        *,
        screened: bool,
        known: Iterable[str] = (),
        classifier: Classifier | None = None,
    ) -> None:
        super().__init__(corpus)
        self._answers, self._screened, self._known = answers, screened, "\n\n".join(known)
        self._classifier = classifier or load_classifier()
        self._texts = Spool()

    def rounds(self) -> Iterator[list[Question]]:
        screen = Screen() if self._screened else None
        self.candidates = Candidates(chain(self._read(), [(self._known, language())]))
        unknown = np.broadcast_to(np.float32(UNKNOWN), (2, len(self.candidates)))
        self.tagged = Tagged(*self._narrow_down(screen) if screen and len(self.candidates) else unknown)
        if not len(self.candidates):
            return
        known = self.candidates.rows.document == len(self._texts)
        named = ~self.candidates.word.title[known]
        self.tagged.reach[known], self.tagged.label[known], self.tagged.personal[known] = WIDE, PERSON * named, named
        self.tagged.tag[known] = np.cumsum(self.candidates.joint[known] == Joint.NONE) * named
        yield from self._ask(self._frequent_words(), reach=NARROW)
        yield from self._ask(self._unseen_forms(self.judge()), reach=NARROW)
        judgement = self.judge()
        costliest, doubtful = self._costliest_doubts(judgement), self._doubtful_uses(judgement)
        del judgement
        yield from self._ask(costliest, reach=WIDEST)
        yield from self._ask(doubtful[self.tagged.reach[doubtful] < WIDE], reach=WIDE)

    def judge(self) -> Judgement:
        return Judgement(self.candidates, self.tagged, self._classifier)

    def names(self) -> Iterator[Found]:
        first, last, chances = self._people() if len(self.candidates) else np.zeros((3, 0), int)
        spans = np.c_[self.candidates.rows.start[first], self.candidates.rows.end[last]]
        shares = [slice(*bounds) for bounds in pairwise(self.candidates.bounds(first))]
        documents, again = tee(self.corpus.documents())
        bare = ((each.text, each.language, spans[own].tolist()) for each, own in zip(again, shares, strict=False))
        for found, document, own in zip(self.corpus.map(_as_written, bare), documents, shares, strict=False):
            yield document, [(start, end, p) for (start, end), p in zip(found, chances[own].tolist(), strict=True)]

    def _people(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The first row, the last row and the probability of each name that is judged a person's."""
        judgement = self.judge()
        names, kept = judgement.names, judgement.personal > 0.5
        return names.first[kept], names.last[kept], judgement.personal[kept].astype(float).round(3)

    def _read(self) -> Iterator[Text]:
        for text in self.corpus.texts():
            self._texts.append(text.model, text.view.text.encode(errors="surrogatepass"))
            yield text.view.text, text.language

    def _narrow_down(self, screen: Screen) -> tuple[np.ndarray, np.ndarray]:
        """Forgets the rows that the screen rules out, unless they stand by others. Gives its guesses at the rest."""
        candidates, key, document = self.candidates, self.candidates.word.key, self.candidates.rows.document
        personal, continues = screen.guess(candidates)
        personal[document == len(self._texts)] = 1
        possible = (np.maximum(personal, mean(key, personal)) > _LEAST_GUESS) | candidates.alias
        possible |= total(candidates.in_document, personal) > _GUESS_IN_DOCUMENT
        candidates.keep(kept := with_neighbours(candidates, possible, most=2))
        return personal[kept], continues[kept]

    def _ask(self, rows: np.ndarray, *, reach: int) -> Iterator[list[Question]]:
        chosen = np.zeros(len(self.candidates), bool)
        chosen[rows] = True
        rows = np.flatnonzero(with_neighbours(self.candidates, chosen, most=3))
        windows: list[Window] = []
        for (model, data), (low, high) in zip(self._texts, pairwise(self.candidates.bounds(rows)), strict=False):
            if low < high:
                text = data.decode(errors="surrogatepass")
                windows += windows_in(text, self.candidates, rows[low:high], reach=reach, model=model)
        yield [window.question for window in windows]
        self.tagged.record(self.candidates, windows, self._answers, reach=reach)

    @property
    def _worth_asking(self) -> float:
        return min(_DOUBT * len(self.candidates), _MOST_DOUBT)

    def _frequent_words(self) -> np.ndarray:
        candidates, word = self.candidates, self.candidates.word
        explained = word.function | word.letter | ((candidates.opens | word.small) & (candidates.ordinary > 1))
        rows = np.flatnonzero(~explained & (self.tagged.reach == 0) & (self.tagged.guess > self._worth_asking))
        uses, least = total(word.key[rows]), _FREQUENT + len(candidates) // 10_000
        return rows[first_of_each(word.key[rows], candidates.digest(rows), _quota(uses) * (uses >= least))]

    def _unseen_forms(self, judgement: Judgement) -> np.ndarray:
        names = judgement.names
        seen = self.tagged.reach[names.first] > 0
        wanted = _quota(total(names.form)) - total(names.form, seen)
        unsure = np.flatnonzero(~seen & (total(names.form, judgement.doubt * ~seen) > self._worth_asking))
        rows = names.first[unsure]
        return rows[first_of_each(names.form[unsure], self.candidates.digest(rows), wanted[unsure])]

    def _costliest_doubts(self, judgement: Judgement) -> np.ndarray:
        """A few uses of the forms in which the most errors are expected. In a small corpus, that is any real doubt."""
        names, least = judgement.names, _WIDEST * self._worth_asking
        doubt = judgement.doubt * (self.tagged.reach[names.first] < WIDE)
        wanted = np.minimum(total(names.form, doubt) // least, _quota(total(names.form)) + 1)
        unsure = np.flatnonzero(wanted * (doubt >= mean(names.form, doubt) / 2))
        rows = names.first[unsure]
        return rows[first_of_each(names.form[unsure], self.candidates.digest(rows), wanted[unsure])]

    def _doubtful_uses(self, judgement: Judgement) -> np.ndarray:
        names = judgement.names
        doubt = judgement.doubt * (self.tagged.reach[names.first] < WIDE)
        unsure = np.flatnonzero(doubt > min(_WIDER * self._worth_asking, _MOST_WIDE_DOUBT))
        unsure = unsure[first_of_each(names.form_in_document[unsure], names.first[unsure], 2)]
        rows = names.first[unsure]
        return rows[first_of_each(names.form[unsure], self.candidates.digest(rows), _MOST_WIDE)]


def _quota(uses: np.ndarray) -> np.ndarray:
    """One question, and one more for each fivefold of uses."""
    return 1 + np.log(uses) // np.log(5)


def _as_written(found: tuple[str, str | None, list[Span]]) -> list[Span]:
    """The bare spans of a text's normalised form, as whole names in the text itself."""
    text, code, spans = found
    view = normalise(text if spans else "")
    return [view.original(*whole) for whole in extents(view.text, spans, language(code))]
