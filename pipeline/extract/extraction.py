"""The Extract stage: from documents to mentions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from corpora.document import Document
from entitydb.errors import EntityDBError
from entitydb.mention import Mention
from entitydb.names.language import language
from entitydb.names.parts import without_clitic
from entitydb.names.spans import whole_names
from pipeline.extract.choice import DEFAULT_TAGGER
from pipeline.extract.corpus import Corpus, Documents, Found, Search, Text
from pipeline.extract.people import PeopleSearch
from pipeline.extract.questions import Answers, Question, one_line, sentences
from pipeline.extract.taggers import SAME_TYPE, Tag, answer, load_tagger

SCREENED = (DEFAULT_TAGGER,)  # the screen reads this tagger's embeddings


def extract(
    documents: Sequence[Document], *, tagger: str = DEFAULT_TAGGER, entity_type: str = "PER", known: Iterable[str] = ()
) -> list[Mention]:
    """Find the names in this process. `known` holds names that are to be taken for people's wherever they occur."""
    answers: dict[Question, list[Tag]] = {}
    search = start_search(lambda: documents, answers, tagger=tagger, entity_type=entity_type, known=known)
    for questions in search.rounds():
        ask(tagger, questions, answers)
    return list(mentions(search))


def ask(tagger: str, questions: Iterable[Question], answers: dict[Question, list[Tag]]) -> None:
    """Adds the answers that are missing."""
    by_model = defaultdict(list)
    for model, text in sorted(set(questions) - answers.keys()):
        by_model[model].append(text)
    for model, texts in by_model.items():
        answers |= {(model, text): tags for text, tags in answer(load_tagger(tagger, language=model), texts).items()}


def start_search(
    documents: Documents,
    answers: Answers,
    *,
    tagger: str,
    entity_type: str,
    known: Iterable[str] = (),
    map_documents: Callable = map,
) -> Search:
    corpus = Corpus(documents, tagger=tagger, people=entity_type == "PER", map_documents=map_documents)
    if tagger == "given":
        return GivenSearch(corpus, entity_type)
    if entity_type == "PER":
        return PeopleSearch(corpus, answers, screened=tagger in SCREENED, known=known)
    return SentenceSearch(corpus, answers, entity_type)


def mentions(search: Search) -> Iterator[Mention]:
    for document, names in search.names():
        search.counts["names"] += len(names)
        doc_id, text, date, code = document.id, document.text, document.date, document.language or ""
        for start, end, chance in names:
            yield Mention(doc_id, start, end, text[start:end], date, language=code, confidence=chance)


class GivenSearch(Search):
    """The names that labelled documents already mark."""

    def __init__(self, corpus: Corpus, entity_type: str) -> None:
        super().__init__(corpus)
        self._type = entity_type

    def names(self) -> Iterator[Found]:
        labelled = False
        for document in self.corpus.documents():
            labelled |= document.mentions is not None
            names = [span for span in document.mentions or () if span.level in ("NAM", None)]
            spans = sorted({(span.start, span.end) for span in names if span.type in (self._type, None)})
            if self._type == "PER":
                spans = list(dict.fromkeys(whole_names(document.text, spans, language(document.language))))
            yield document, [(start, end, 1.0) for start, end in spans]
        if not labelled:
            raise EntityDBError("--tagger given needs documents with a `mentions` field. Add one, or choose a tagger.")


class SentenceSearch(Search):
    """What the tagger finds in every sentence. Names of other types hold lower-case words, and have no titles."""

    def __init__(self, corpus: Corpus, answers: Answers, entity_type: str) -> None:
        super().__init__(corpus)
        self._answers, self._type = answers, SAME_TYPE.get(entity_type, entity_type)

    def rounds(self) -> Iterator[list[Question]]:
        yield [question for text in self.corpus.texts() for _, question in _sentences(text)]

    def names(self) -> Iterator[Found]:
        for text in self.corpus.texts():
            names = [
                (offset + start, without_clitic(question[1][start:end], text.language))
                for offset, question in _sentences(text)
                for start, end, label, _ in self._answers[question]
                if label == self._type
            ]
            spans = [(start, start + len(name)) for start, name in names if any(map(str.isalpha, name))]
            yield text.document, [(*text.view.original(*span), 1.0) for span in spans]


def _sentences(text: Text) -> Iterator[tuple[int, Question]]:
    return ((start, (text.model, one_line(text.view.text[start:end]))) for start, end in sentences(text.view.text))
