"""The Extract stage: from documents to mentions."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from corpora.document import Document
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from pipeline.extract.candidates import sentences
from pipeline.extract.inquiry import Answers, Documents, Inquiry
from pipeline.extract.people import PeopleSearch
from pipeline.extract.taggers import SAME_TYPE, Tag, answer, load_tagger
from pipeline.extract.titles import with_titles
from pipeline.extract.windows import plain


class Search(Protocol):
    counts: Counter[str]
    """What was kept and dropped, filled in by `spans` and `mentions`."""

    def rounds(self) -> Iterator[list[str]]:
        """Lists of texts. Their tags must be among the answers before the next list is asked for."""

    def spans(self) -> Iterator[tuple[Document, list[tuple[int, int]]]]:
        """Each document with its names, in order, once the rounds are over."""


def extract(
    documents: Sequence[Document], *, tagger: str = "transformer", entity_type: str = "PER", known: Iterable[str] = ()
) -> list[Mention]:
    """Find the names in this process. `known` holds names that the second pass should look for too."""
    answers: dict[str, list[Tag]] = {}
    search = start_search(lambda: documents, answers, tagger=tagger, entity_type=entity_type, known=known)
    for texts in search.rounds():
        if unanswered := [text for text in dict.fromkeys(texts) if text not in answers]:
            answers |= answer(load_tagger(tagger), unanswered)
    return list(mentions(search))


def start_search(
    documents: Documents, answers: Answers, *, tagger: str, entity_type: str, known: Iterable[str] = ()
) -> Search:
    if tagger == "given":
        return GivenSearch(documents, entity_type)
    if entity_type == "PER":
        return PeopleSearch(documents, Inquiry(documents, answers, known=known))
    return SentenceSearch(documents, answers, entity_type)


def mentions(search: Search) -> Iterator[Mention]:
    for document, spans in search.spans():
        search.counts["names"] += len(spans)
        for start, end in spans:
            yield Mention(document.id, start, end, document.text[start:end], document.date)


class GivenSearch:
    """The names that labelled documents already mark."""

    def __init__(self, documents: Documents, entity_type: str) -> None:
        self._documents, self._type = documents, entity_type
        self.counts: Counter[str] = Counter()

    def rounds(self) -> Iterator[list[str]]:
        return iter(())

    def spans(self) -> Iterator[tuple[Document, list[tuple[int, int]]]]:
        labelled = False
        for document in self._documents():
            labelled |= document.mentions is not None
            names = [span for span in document.mentions or () if span.level in ("NAM", None)]
            spans = sorted({(span.start, span.end) for span in names if span.type in (self._type, None)})
            yield document, with_titles(document.text, spans) if self._type == "PER" else spans
        if not labelled:
            raise EntityDBError("--tagger given needs documents with a `mentions` field. Add one, or choose a tagger.")


class SentenceSearch:
    """What the tagger finds in every sentence. Names of other types hold lower-case words, and have no titles."""

    def __init__(self, documents: Documents, answers: Answers, entity_type: str) -> None:
        self._documents, self._answers, self._type = documents, answers, SAME_TYPE.get(entity_type, entity_type)
        self.counts: Counter[str] = Counter()

    def rounds(self) -> Iterator[list[str]]:
        yield [text for document in self._documents() for _, text in _sentences(document)]

    def spans(self) -> Iterator[tuple[Document, list[tuple[int, int]]]]:
        for document in self._documents():
            spans = [
                (offset + start, offset + start + len(text[start:end].removesuffix("'s")))
                for offset, text in _sentences(document)
                for start, end, label, _ in self._answers[text]
                if label == self._type and any(map(str.isalpha, text[start:end].removesuffix("'s")))
            ]
            yield document, spans


def _sentences(document: Document) -> Iterator[tuple[int, str]]:
    return ((start, plain(document.text[start:end])) for start, end in sentences(document.text))
