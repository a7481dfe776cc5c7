"""The names of people in a corpus: candidates, a few questions about them, and the classifier's judgement.

Corpora repeat their names, so the tagger sees each frequent word a few times, and then only what the classifier is
unsure of. The questions depend on the corpus and the answers alone, so any number of workers may answer them, and an
earlier run's answers can be used again.
"""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from entitydb.names.language import language
from entitydb.names.spans import Joint, extents
from pipeline.extract.candidates import Candidates
from pipeline.extract.classifier import Classifier, load_classifier
from pipeline.extract.corpus import Corpus, Found, Search
from pipeline.extract.features import total
from pipeline.extract.judgement import Judgement
from pipeline.extract.questions import (
    NARROW,
    PERSON,
    WIDE,
    Answers,
    Question,
    Tagged,
    first_of_each,
    windows_in,
    with_neighbours,
)

_FREQUENT = 3  # uses of a word, in a small corpus
# The expected errors that are worth a question. A large corpus affords fewer questions, and its counts say more.
_LEAST_DOUBT, _MOST_DOUBT, _ROWS_PER_DOUBT = 0.003, 0.08, 1e6
_WIDER = 4  # times that doubt, for a wide question
_MOST_WIDE = 40  # questions about one form


class PeopleSearch(Search):
    """`known` holds names that count as if the tagger had found them in one more document."""

    def __init__(
        self, corpus: Corpus, answers: Answers, *, known: Iterable[str] = (), classifier: Classifier | None = None
    ) -> None:
        super().__init__(corpus)
        self._answers, self._known = answers, "\n\n".join(known)
        self._classifier = classifier or load_classifier()

    def rounds(self) -> Iterator[list[Question]]:
        texts = ((text.view.text, text.language) for text in self.corpus.texts())
        self.candidates = candidates = Candidates(chain(texts, [(self._known, language())]))
        self.tagged = Tagged(len(candidates))
        if not len(candidates):
            return
        known = slice(candidates.first_rows[-2], None)
        named = ~candidates.word.title[known]
        self.tagged.reach[known], self.tagged.label[known], self.tagged.personal[known] = WIDE, PERSON * named, named
        self.tagged.tag[known] = np.cumsum(candidates.joint[known] == Joint.NONE) * named
        yield from self._ask(self._frequent_words(), reach=NARROW)
        yield from self._ask(self._unseen_forms(self.judge()), reach=NARROW)
        yield from self._ask(self._doubtful_uses(self.judge()), reach=WIDE)

    def judge(self) -> Judgement:
        return Judgement(self.candidates, self.tagged, self._classifier)

    def names(self) -> Iterator[Found]:
        judgement = self.judge() if len(self.candidates) else None
        for number, text in enumerate(self.corpus.texts()):
            found = judgement.people_in(number, text.view.text, text.language) if judgement else {}
            spans = zip(extents(text.view.text, sorted(found), text.language), sorted(found), strict=True)
            yield text.document, [(*text.view.original(*whole), found[bare]) for whole, bare in spans]

    def _ask(self, rows: np.ndarray, *, reach: int) -> Iterator[list[Question]]:
        chosen = np.zeros(len(self.candidates), bool)
        chosen[rows] = True
        rows = np.flatnonzero(with_neighbours(self.candidates, chosen))
        bounds = np.searchsorted(rows, self.candidates.first_rows).tolist()
        windows = [
            window
            for number, text in enumerate(self.corpus.texts() if len(rows) else ())
            if bounds[number] < bounds[number + 1]
            for window in windows_in(
                text.view.text,
                number,
                self.candidates,
                rows[bounds[number] : bounds[number + 1]],
                reach=reach,
                model=text.model,
            )
        ]
        yield [window.question for window in windows]
        self.tagged.record(self.candidates, windows, self._answers, reach=reach)

    @property
    def _worth_asking(self) -> float:
        return min(max(len(self.candidates) / _ROWS_PER_DOUBT, _LEAST_DOUBT), _MOST_DOUBT)

    def _frequent_words(self) -> np.ndarray:
        candidates, word = self.candidates, self.candidates.word
        explained = word.function | word.letter | ((candidates.opens | word.small) & (candidates.ordinary > 1))
        rows = np.flatnonzero(~explained & (self.tagged.reach == 0))
        uses, least = total(word.key[rows]), _FREQUENT + len(candidates) // 20_000
        return rows[first_of_each(word.key[rows], candidates.digest[rows], _quota(uses) * (uses >= least))]

    def _unseen_forms(self, judgement: Judgement) -> np.ndarray:
        names = judgement.names
        seen = self.tagged.reach[names.first] > 0
        wanted = _quota(total(names.form)) - total(names.form, seen)
        unsure = np.flatnonzero(~seen & (total(names.form, judgement.doubt * ~seen) > self._worth_asking))
        rows = names.first[unsure]
        return rows[first_of_each(names.form[unsure], self.candidates.digest[rows], wanted[unsure])]

    def _doubtful_uses(self, judgement: Judgement) -> np.ndarray:
        names = judgement.names
        doubt = judgement.doubt * (self.tagged.reach[names.first] < WIDE)
        unsure = np.flatnonzero(doubt > min(_WIDER * self._worth_asking, 2 * _MOST_DOUBT))
        unsure = unsure[first_of_each(names.form_in_document[unsure], names.first[unsure], 2)]
        rows = names.first[unsure]
        return rows[first_of_each(names.form[unsure], self.candidates.digest[rows], _MOST_WIDE)]


def _quota(uses: np.ndarray) -> np.ndarray:
    """One question, and one more for each fivefold of uses."""
    return 1 + np.log(uses) // np.log(5)
