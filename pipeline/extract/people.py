"""The names of people in a corpus: the tagger's answers, weighed by the corpus and by each document."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from corpora.document import Document
from entitydb.names.words import TITLES, fold
from pipeline.extract.candidates import outermost
from pipeline.extract.evidence import core
from pipeline.extract.inquiry import Answers, Inquiry
from pipeline.extract.lone_words import Standing, follows_determiner, spouse_surname, standing, word_before
from pipeline.extract.phrase import Name, Phrase
from pipeline.extract.second_pass import reread
from pipeline.extract.titles import with_titles
from pipeline.extract.windows import SHORT
from pipeline.extract.word_classes import FUNCTION_WORDS, PLURAL_TITLES


class Find(NamedTuple):
    """A possible name at `start`:`end` of its phrase. `needs` is NOTHING for a full or titled name."""

    start: int
    end: int
    words: tuple[str, ...]
    needs: Standing
    vouches: bool


class PeopleSearch:
    def __init__(
        self, documents: Callable[[], Iterable[Document]], answers: Answers, *, known: Iterable[str] = ()
    ) -> None:
        self._documents = documents
        self._inquiry = Inquiry(documents, answers, known=known)
        self._finds: dict[int, list[Find]] = {}
        self.counts: Counter[str] = Counter()

    def rounds(self) -> Iterator[list[str]]:
        inquiry = self._inquiry
        yield from inquiry.rounds()
        for run, phrase in enumerate(inquiry.phrases):
            if finds := self._read(phrase, inquiry.likeliest(run)):
                self._finds[run] = finds
        self._add_acronyms()
        yield from inquiry.ask(self._doubted(), words=SHORT)

    def spans(self) -> Iterator[tuple[Document, list[tuple[int, int]]]]:
        occurrences = self._by_document()
        for number, document in enumerate(self._documents()):
            text, placed = document.text, occurrences.get(number, [])
            found = [(occurrence, start, find) for occurrence, start, run in placed for find in self._finds[run]]
            for start, phrase, names in self._inquiry.sentences.get(number, ()):
                found += [(None, start, find) for find in self._read(phrase, names, caseless=True)]
            local = _vouched(find for _, _, find in found)
            said = {find.words for occurrence, _, find in found if self._is_tagged(occurrence)}
            spans = [
                (start + find.start, start + find.end)
                for occurrence, start, find in found
                if self._holds(find, occurrence, text, start, local, said)
            ]
            yield document, with_titles(text, outermost(spans))

    def _read(self, phrase: Phrase, tagged: tuple[Name, ...], *, caseless: bool = False) -> list[Find]:
        evidence, finds = self._inquiry.evidence, []
        for name in reread(phrase, tagged, evidence):
            words = core(phrase, name)
            by_tagger = any(first <= name.first < stop for first, stop in tagged)
            title = phrase.before(name.first)
            titled = (title in TITLES or title in PLURAL_TITLES) and (by_tagger or not evidence.is_ordinary(words[0]))
            vouches = len(words) > 1 or (titled and (by_tagger or evidence.share(words) > 0.5))
            needs = Standing.NOTHING if vouches else standing(words[0], evidence)
            if not vouches and len(phrase.words) > 1:
                needs = self._within_phrase(phrase, name, needs, by_tagger=by_tagger, caseless=caseless)
            if needs is not Standing.NEVER:
                finds.append(Find(*phrase.span(name), words, needs, vouches))
        return finds

    def _within_phrase(
        self, phrase: Phrase, name: Name, needs: Standing, *, by_tagger: bool, caseless: bool
    ) -> Standing:
        """What a word needs when other words of its phrase stand beside it."""
        evidence, word = self._inquiry.evidence, phrase.words[name.first]
        if by_tagger and caseless:
            shouted = phrase.spelling(name.first).isupper() and evidence.is_ordinary(word)
            return Standing.NEVER if shouted and not evidence.support(word) else Standing.NOTHING
        if by_tagger:
            return Standing.FULLER_NAME if needs is Standing.FULLER_NAME_AND_FIT else needs
        if evidence.surnames[word] < 3 * evidence.forenames[word] or word in TITLES:
            return Standing.FULLER_NAME if caseless and needs is Standing.NOTHING else Standing.NEVER
        if needs is Standing.NOTHING:
            return needs if evidence.surnames[word] >= 5 else Standing.FULLER_NAME
        if caseless and not evidence.no[word,] and not evidence.is_ordinary(word):
            return Standing.FULLER_NAME
        likely = needs is Standing.ANY_SIGN and not evidence.is_ordinary(word)
        return Standing.FULLER_NAME if likely else Standing.NEVER

    def _add_acronyms(self) -> None:
        """Initials such as JFK, where the person is named in the same documents or is better known than they are."""
        inquiry, survey = self._inquiry, self._inquiry.survey
        runs_of = defaultdict(list)
        for run, finds in self._finds.items():
            for find in finds:
                runs_of[find.words[-1]].append(run)
        for run, phrase in enumerate(inquiry.phrases):
            letters = "".join(phrase.words)
            if len(letters) == 3 and phrase.text.isupper() and letters in inquiry.evidence.acronyms:
                documents = survey.document[survey.run == run]
                for words in inquiry.evidence.acronyms[letters]:
                    fame = inquiry.evidence.full[words] + inquiry.evidence.full[words[0], words[2]]
                    together = np.isin(documents, survey.document[np.isin(survey.run, runs_of[words[2]])]).mean()
                    if (together >= 0.3 and fame * 3 >= len(documents)) or fame >= 5 * len(documents) + 5:
                        span = phrase.span(Name(0, len(phrase.words)))
                        self._finds[run] = [Find(*span, (letters,), Standing.NO_DETERMINER, False)]

    def _by_document(self) -> dict[int, list[tuple[int, int, int]]]:
        """For each document, the (occurrence, start, run) of the runs that may hold a name."""
        survey, placed = self._inquiry.survey, defaultdict(list)
        chosen = np.flatnonzero(np.isin(survey.run, list(self._finds)))
        columns = (column[chosen].tolist() for column in (survey.document, survey.start, survey.run))
        for occurrence, document, start, run in zip(chosen.tolist(), *columns, strict=True):
            placed[document].append((occurrence, start, run))
        return placed

    def _doubted(self) -> np.ndarray:
        """The lone words that the tagger should see in their own document."""
        inquiry = self._inquiry
        doubted = np.zeros(len(inquiry.survey.run), dtype=bool)
        for placed in self._by_document().values():
            local, asked = _vouched(find for _, _, run in placed for find in self._finds[run]), set()
            for occurrence, _, run in placed:
                find = self._finds[run][0]
                if find.needs is Standing.NOTHING or len(inquiry.phrases[run].words) > 1:
                    continue
                word = find.words[0]
                if word in local:
                    doubted[occurrence] = inquiry.evidence.share(find.words) < 0.5
                elif (
                    find.needs is Standing.ANY_SIGN and word not in asked and not self._may_be_grammar(occurrence, word)
                ):
                    doubted[occurrence] = True
                    asked.add(word)
        doubted[list(inquiry.verdicts)] = False
        return doubted

    def _may_be_grammar(self, occurrence: int, word: str) -> bool:
        return self._inquiry.survey.opens[occurrence] and self._inquiry.evidence.is_ordinary(word)

    def _is_tagged(self, occurrence: int | None) -> bool:
        verdict = self._inquiry.verdicts.get(occurrence)
        return bool(verdict and verdict.names)

    def _holds(self, find: Find, occurrence: int | None, text: str, start: int, local: set[str], said: set) -> bool:
        start, end = start + find.start, start + find.end
        if start and text[start - 1] in "/=.-_+" and _is_in_address(text, start):
            return False
        if find.vouches:
            return True
        word, evidence = find.words[0], self._inquiry.evidence
        if word.endswith("s") and not evidence.support(word) and word_before(text, start) == "the":
            return False
        if find.needs is Standing.NOTHING:
            return True
        if find.needs is Standing.NO_DETERMINER:
            return not follows_determiner(text, start) and text[start - 1 : start] != "("
        if (surname := spouse_surname(text, end)) and (word, fold(surname)) in evidence.full:
            return True
        verdict = self._inquiry.verdicts.get(occurrence)
        if word not in local:
            grammar = occurrence is not None and self._may_be_grammar(occurrence, word)
            return find.needs is Standing.ANY_SIGN and find.words in said and not grammar
        if find.needs is Standing.FULLER_NAME or self._is_tagged(occurrence):
            return True
        if occurrence is not None and self._may_be_grammar(occurrence, word):
            following = "".join(text[end : end + 12].lower().split()[:1])
            return following not in FUNCTION_WORDS or following in ("is", "was", "has", "had", "and", "also")
        if evidence.share(find.words) >= 0.5:
            return True
        return not (verdict and verdict.place) and not follows_determiner(text, start)


def _vouched(finds: Iterable[Find]) -> set[str]:
    """The first and last words of the full and titled names."""
    return {word for find in finds if find.vouches for word in (find.words[0], find.words[-1])}


def _is_in_address(text: str, start: int) -> bool:
    token = text[max(0, start - 200) : start].rsplit(None, 1)[-1]
    return "://" in token or "www." in token
