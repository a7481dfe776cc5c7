"""Describe: the roles, cues to gender and quotations that go with each name."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from entitydb.database.people import Evidence
from entitydb.mention import Mention
from entitydb.names.language import language
from entitydb.names.parts import split_name
from pipeline.describe import listed_roles, roles
from pipeline.describe.gender import described_cues, name_cues, pronoun_cue, verb_cues
from pipeline.describe.passage import Passage, Span, place
from pipeline.describe.pronouns import find_pronouns
from pipeline.describe.quotations import Speech

# The probability from which a pronoun is a cue to a name's gender, and from which what it "said" is that person's.
LIKELY, _SPEAKER = 0.35, 0.6
_span = attrgetter(*Span._fields)


def describe(
    mentions: Iterable[Mention], texts: Iterable[tuple[str, str]], *, mapper: Callable = map
) -> Iterator[Evidence]:
    """A mention's id is its place in `mentions`. `texts` is empty, or has (doc_id, text) pairs in the same order.

    `mapper` stands in for `map`, over documents.
    """
    remaining, firsts = iter(texts), deque([0])

    def documents() -> Iterator[tuple[str, list[Span]]]:
        for doc_id, own in groupby(mentions, attrgetter("doc_id")):
            spans = list(map(Span._make, map(_span, own)))
            firsts.append(firsts[-1] + len(spans))
            yield next((text for its_id, text in remaining if its_id == doc_id), ""), spans

    for found in mapper(describe_document, documents()):
        first = firsts.popleft()
        yield from (Evidence(first + each[0], *each[1:]) for each in found)


def describe_document(document: tuple[str, list[Span]]) -> list[Evidence]:
    """Of a text and its names, whose ids count from 0."""
    text, spans = document
    firsts = {span.text: at for at, span in reversed(list(enumerate(spans)))}
    found = [
        Evidence(at, *cue)
        for at in sorted(firsts.values())
        for cue in name_cues(split_name(spans[at].text, language=spans[at].language), language(spans[at].language))
    ]
    return [*found, *_read(place(text, spans))] if text else found


def read_speech(passage: Passage) -> Speech:
    return Speech(passage, (roles if passage.words.has_wordnet else listed_roles).describe_names(passage))


def _read(passage: Passage) -> Iterator[Evidence]:
    (text, names, words), speech = passage, read_speech(passage)
    for at, described in enumerate(speech.described):
        for role in described.roles:
            yield Evidence(names[at].mention_id, "role", role.phrase, role.weight, role.noun, role.organisation)
        for cue in described_cues(passage, at, described):
            yield Evidence(names[at].mention_id, *cue)
    yield from (Evidence(names[at].mention_id, *cue) for at, cue in verb_cues(speech))
    referents = {}
    for pronoun in find_pronouns(speech):
        at, probability = pronoun.referent(speech)
        if probability >= LIKELY:
            yield Evidence(names[at].mention_id, *pronoun_cue(pronoun, probability, words.language))
        if probability >= _SPEAKER:
            referents[pronoun.start] = at
    for speaker, pieces in speech.quotations(referents):
        spoken = " … ".join(" ".join(text[piece.start : piece.end].split()) for piece in pieces)
        yield Evidence(names[speaker].mention_id, "quotation", spoken)
