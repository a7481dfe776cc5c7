"""The names of people in a corpus: candidates, a few questions about them, and the classifier's judgement.

Corpora repeat their names, so the tagger sees each frequent word a few times, and then only what the classifier is
unsure of. The questions depend on the corpus and the answers alone, so any number of workers may answer them, and an
earlier run's answers can be used again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from entitydb.names.language import Language, language
from entitydb.names.parts import split_name
from entitydb.names.spans import Joint, alias_after, extents, inverted_names
from pipeline.extract.candidates import Candidates
from pipeline.extract.classifier import Classifier, load_classifier
from pipeline.extract.corpus import Corpus, Found, Search
from pipeline.extract.features import Counts, Names, joint_features, name_features, numbered, total
from pipeline.extract.questions import (
    NARROW,
    PERSON,
    PLACE,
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
_OVERRULED = 0.9
_SHORTEST_LIST, _MOST_WORDS = 4, 8
_LEAST_ALIAS, _LEAST_SURNAME = 0.01, 0.15  # the chance of a person that is enough after a cue, and before a comma


class Judgement(NamedTuple):
    """`joined` is each row's chance of going on from the row before, and `personal` each name's of being a person's."""

    counts: Counts
    joined: np.ndarray
    names: Names
    personal: np.ndarray

    @property
    def doubt(self) -> np.ndarray:
        """Each name's chance of being judged wrongly, or of being a person who is cut wrongly."""
        cut = np.append(np.minimum(self.joined, 1 - self.joined), 0)
        worst = np.maximum(np.maximum.reduceat(cut[:-1], self.names.first), cut[self.names.last + 1])
        return np.maximum(np.minimum(self.personal, 1 - self.personal), self.personal * worst)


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
        self.tagged.reach[known], self.tagged.label[known], self.tagged.personal[known] = WIDE, PERSON, 1
        self.tagged.tag[known] = np.cumsum(candidates.joint[known] == Joint.NONE)
        yield from self._ask(self._frequent_words(), reach=NARROW)
        yield from self._ask(self._unseen_forms(self.judge()), reach=NARROW)
        yield from self._ask(self._doubtful_uses(self.judge()), reach=WIDE)

    def judge(self) -> Judgement:
        candidates, counts = self.candidates, Counts(self.candidates, self.tagged)
        joined, word = np.zeros(len(candidates), np.float32), candidates.word
        if len(right := np.flatnonzero(candidates.joint)):
            joined[right] = self._classifier.joints.probabilities(joint_features(counts, right))
        # Within a person's name the grammar is sure of some joints, and it takes in a generation itself.
        personal = (counts.by_word > 0.5) | word.given
        sure = np.isin(candidates.joint, (Joint.NICKNAME, Joint.CONNECTOR)) & np.roll(personal, 1)
        joined[sure & (personal | (candidates.ordinary < 0))] = 1
        joined[(candidates.joint == Joint.BOUND) & np.roll(word.letter & ~word.function, 1) & ~word.letter] = 1
        joined[word.generation & ~word.small] = 0
        names = Names(candidates, joined > 0.5)
        chances = self._classifier.people.probabilities(name_features(counts, names))
        possible = (names.mean(word.generation) < 1) & (names.size <= _MOST_WORDS * (1 + word.unspaced[names.first]))
        return Judgement(counts, joined, names, chances * possible)

    def names(self) -> Iterator[Found]:
        judgement = self.judge() if len(self.candidates) else None
        for number, text in enumerate(self.corpus.texts()):
            found = self._people_in(judgement, number, text.view.text, text.language) if judgement else {}
            whole = extents(text.view.text, sorted(found), text.language)
            yield (
                text.document,
                [(*text.view.original(*span), found[bare]) for span, bare in zip(whole, sorted(found), strict=True)],
            )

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
        self._overrule_places()

    def _overrule_places(self) -> None:
        """A given name and a rare word are no place if the document also uses that word alone, as it would a surname."""
        candidates, tagged, word = self.candidates, self.tagged, self.candidates.word
        joined = (candidates.joint > 0) & (candidates.joint < Joint.PARTICLE)
        last, place = ~np.roll(joined, -1), tagged.label == PLACE
        opening = place & word.given_anywhere & ~joined & ~word.function & (candidates.ordinary < 0)
        ending = place & last & (candidates.joint == Joint.SPACE) & np.roll(opening, 1) & ~candidates.before.thing
        ending &= (word.lower_case_uses == 0) & ~word.institution & ~word.shouted
        if ending.any():
            use, alone = numbered(candidates.document, word.key), last & ~joined
            ending &= total(use, alone) > 0
            rows = ending | np.roll(ending, -1) | (alone & place & (total(use, ending) > 0))
            tagged.label[rows], tagged.personal[rows] = PERSON, _OVERRULED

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

    def _people_in(
        self, judgement: Judgement, number: int, text: str, tongue: Language
    ) -> dict[tuple[int, int], float]:
        """The bare spans of a document's people, and the probability of each."""
        candidates, names = self.candidates, judgement.names
        offset = candidates.offsets[number]
        low, high = np.searchsorted(names.first, candidates.first_rows[number : number + 2])
        kept = low + np.flatnonzero(judgement.personal[low:high] > 0.5)
        starts, ends = candidates.start[names.first[kept]] - offset, candidates.end[names.last[kept]] - offset
        chances = judgement.personal[kept].astype(float).round(3).tolist()
        found = dict(zip(zip(starts.tolist(), ends.tolist(), strict=True), chances, strict=True))
        for (_, end), chance in list(found.items()):
            if start := alias_after(text, end, tongue):
                at = min(np.searchsorted(candidates.start[names.first[low:high]], offset + start) + low, high - 1)
                first, last = names.first[at], names.last[at]
                if candidates.start[first] == offset + start and judgement.personal[at] > _LEAST_ALIAS:
                    found.setdefault((start, int(candidates.end[last] - offset)), chance)
        if inverted := self._inverted(judgement, number, text, tongue):
            covered = {place for start, end in inverted for place in range(start, end)}
            found = {span: p for span, p in found.items() if covered.isdisjoint((span[0], span[1] - 1))} | inverted
        return found

    def _inverted(self, judgement: Judgement, number: int, text: str, tongue: Language) -> dict[tuple[int, int], float]:
        """Each "Surname, Given" that looks like a person, and all of a list in which most do."""
        lists: dict[str, dict[tuple[int, int], float]] = defaultdict(dict)
        offset = self.candidates.offsets[number]
        for start, comma, end in inverted_names(text, tongue):
            right = int(np.searchsorted(self.candidates.start, offset + comma))
            if (
                right < self.candidates.first_rows[number + 1]
                and split_name(text[start:end], language=tongue.code).order
            ):
                layout = text[start - 1 : start] + text[end : end + 1]
                lists[layout][start, end] = self._inverted_chance(judgement, right)
        found: dict[tuple[int, int], float] = {}
        for chances in lists.values():
            likely = Counter({text[start:end]: chance > 0.5 for (start, end), chance in chances.items()})
            share = round(likely.total() / (len(likely) + 1), 3) * (len(likely) >= _SHORTEST_LIST)
            found |= {span: max(chance, share) for span, chance in chances.items() if max(chance, share) > 0.5}
        return found

    def _inverted_chance(self, judgement: Judgement, right: int) -> float:
        word, names, left = self.candidates.word, judgement.names, right - 1
        halves = np.searchsorted(names.first, [left, right], side="right") - 1
        is_given = word.letter[right] or word.given_anywhere[right] or word.given_rate[right]
        chances = judgement.personal[halves]
        if (
            self.tagged.label[right] == PLACE
            or judgement.counts.by_word[left] < _LEAST_SURNAME
            or names.size[halves[0]] > 1
        ):
            return 0.0
        return round(float(chances.max() if is_given else chances.min() * (word.surname_rate[right] == 0)), 3)


def _quota(uses: np.ndarray) -> np.ndarray:
    """One question, and one more for each fivefold of uses."""
    return 1 + np.log(uses) // np.log(5)
