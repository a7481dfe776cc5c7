"""The names in a document's headers: in its headline, and those of its senders, recipients, bylines and speakers."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from corpora.document import Document, Participant
from entitydb.mending import mend
from entitydb.mention import Mention
from pipeline.ingest import by_document

_GAP = "\n\n"
_NAMED_ADDRESS = re.compile(r"([^\W\d_]{2,}(?:[._]+[^\W\d_])*)[._]+([^\W\d_]{2,}(?:-[^\W\d_]+)?)@")


class _Survey(NamedTuple):
    """Each exact copy's original, the documents whose text lacks their headline, and each address's name."""

    originals: dict[str, str]
    headed: set[str]
    names: dict[str, str]


class Searched:
    """The documents as the search for names sees them, and the way back from what it finds.

    A headline follows its text, so that it is read with the text's evidence and moves no offset. An exact copy is
    left out, so that it costs nothing and adds no evidence.
    """

    def __init__(self, documents: Callable[[], Iterable[Document]], *, participants: bool) -> None:
        self._documents, self._with_participants = documents, participants

    def documents(self) -> Iterator[Document]:
        originals, headed, _ = self._survey
        for each in self._documents():
            if each.id not in originals:
                yield each._replace(text=f"{each.text}{_GAP}{each.title}") if each.id in headed else each

    def in_documents(self, found: Iterable[Mention]) -> Iterator[Mention]:
        """Every document's participants, the names in its headline, and those in its text. `found` is in order."""
        originals, names = self._survey.originals, self._survey.names
        copied: dict[str, list[Mention]] = {original: [] for original in originals.values()}
        for document, _, own in by_document(self._documents(), found):
            if document.id in copied:
                copied[document.id] = own
            elif document.id in originals:
                own = [each._replace(doc_id=document.id, date=document.date) for each in copied[originals[document.id]]]
            if self._with_participants:
                for each in document.participants:
                    name = each.name or names.get(each.address) or _name_in(each.address)
                    yield from _named(each._replace(name=name), document)
            length, shift = len(document.text), len(document.text) + len(_GAP)
            for mention in own:
                if mention.start >= shift:
                    yield mention._replace(start=mention.start - shift, end=mention.end - shift, origin="title")
            yield from [mention for mention in own if mention.end <= length]

    @cached_property
    def _survey(self) -> _Survey:
        firsts: dict[int, str] = {}
        survey = _Survey({}, set(), {})
        for each in self._documents():
            first = firsts.setdefault(hash((each.text, each.title, each.language, each.mentions)), each.id)
            if first != each.id:
                survey.originals[each.id] = first
            elif each.title and not _opens_with(each.text, each.title):
                survey.headed.add(each.id)
            survey.names.update((one.address, one.name) for one in each.participants if one.name)
        return survey


def _opens_with(text: str, title: str) -> bool:
    return " ".join(mend(text[: 3 * len(title) + 200]).text.split()).lstrip("# ").startswith(" ".join(title.split()))


def _named(participant: Participant, document: Document) -> Iterator[Mention]:
    """An address for which no name is known gives an empty mention, which is linked to nobody."""
    name, language = participant.name, document.language or ""
    spans = _people(name, language) if name else [(0, 0)]
    for start, end in spans:
        handle = participant.address if len(spans) == 1 else ""
        yield Mention(
            document.id, start, end, name[start:end], document.date,
            language=language, origin=participant.role, handle=handle,
        )  # fmt: skip


def _name_in(address: str) -> str:
    """The name that an address such as orla.vennick@example.org spells out."""
    match = _NAMED_ADDRESS.match(address)
    return re.sub("[._]+", " ", " ".join(match.groups())).title() if match else ""


@lru_cache(maxsize=1 << 16)
def _people(name: str, language: str) -> list[tuple[int, int]]:
    from pipeline.extract.participants import people_named

    return people_named(name, language)
