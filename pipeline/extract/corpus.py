"""The documents as a search reads them, and what every kind of search has in common."""

import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from tempfile import SpooledTemporaryFile

from corpora.document import Document
from entitydb.errors import EntityDBError
from entitydb.mending import View
from entitydb.names.language import language
from entitydb.names.text import normalise
from pipeline.extract.choice import DEFAULT_TAGGER, model_language, reads
from pipeline.extract.questions import Question

Documents = Callable[[], Iterable[Document]]
# A document, and the start, end and probability of each of its names, in order.
Found = tuple[Document, list[tuple[int, int, float]]]

_MOST_HELD = 2**25  # bytes


class Text:
    """A document for the tagger. One in a language that the tagger cannot read has an empty `view`."""

    def __init__(self, document: Document, *, tagger: str, readable: bool, people: bool) -> None:
        self.document, self.language = document, language(document.language)
        self.model = model_language(tagger, document.language or "")
        self._readable, self._people = readable, people

    @cached_property
    def view(self) -> View:
        return normalise(self.document.text * self._readable, footnotes=self._people)


class Corpus:
    """`map` serves the work that depends on one document alone, and may share it out or keep its results."""

    def __init__(
        self, documents: Documents, *, tagger: str, people: bool = True, map_documents: Callable = map
    ) -> None:
        self.map = map_documents
        self.documents, self._tagger, self._people = documents, tagger, people
        self._reads = cache(lambda code: not code or reads(tagger, code))
        self.notes: list[str] = []

    def texts(self) -> Iterator[Text]:
        """Reads the documents anew, and stops at the end if most of them cannot be read."""
        languages: Counter[str | None] = Counter()
        for document in self.documents():
            languages[document.language] += 1
            yield Text(document, tagger=self._tagger, readable=self._reads(document.language), people=self._people)
        if unread := Counter({code: count for code, count in languages.items() if not self._reads(code)}):
            self._report(unread, languages.total())

    def _report(self, unread: Counter[str | None], documents: int) -> None:
        listed = ", ".join(f"{code} {count:,}" for code, count in unread.most_common(5))
        share = f"{unread.total():,} of {documents:,} documents"
        cause = f"{share} are in a language that the {self._tagger} tagger cannot read ({listed})."
        better = self._tagger != DEFAULT_TAGGER and reads(DEFAULT_TAGGER, str(unread.most_common(1)[0][0]))
        tagger = f"Use --tagger {DEFAULT_TAGGER}" if better else "Give --tagger a model that reads it"
        if 2 * unread.total() > documents:
            raise EntityDBError(f"{cause} {tagger}, or give --language if the language was misjudged.")
        self.notes[:] = [f"{cause} They were left untagged. {tagger} to find their names."]


class Spool:
    """Encoded texts, each with its model's language. Beyond a few million words they wait on disk."""

    def __init__(self) -> None:
        self._file = SpooledTemporaryFile(_MOST_HELD)  # noqa: SIM115 (closed with this object)
        self._sizes: list[tuple[str, int]] = []
        weakref.finalize(self, self._file.close)

    def __len__(self) -> int:
        return len(self._sizes)

    def __iter__(self) -> Iterator[tuple[str, bytes]]:
        self._file.seek(0)
        return ((model, self._file.read(size)) for model, size in self._sizes)

    def append(self, model: str, text: bytes) -> None:
        self._sizes.append((model, self._file.write(text)))


class Search:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus, self.notes = corpus, corpus.notes
        self.counts: Counter[str] = Counter()

    def rounds(self) -> Iterator[list[Question]]:
        """Lists of questions. Their tags must be among the answers before the next list is asked for."""
        return iter(())

    def names(self) -> Iterator[Found]:
        """Each document with its names, in order, once the rounds are over."""
        raise NotImplementedError
