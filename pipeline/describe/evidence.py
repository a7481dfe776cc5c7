"""Describe: the roles, cues to gender and quotations that go with each name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from entitydb.database.people import Evidence
from entitydb.mention import Mention
from entitydb.names.language import language
from pipeline.describe.gender import described_cues, name_cues, pronoun_cue
from pipeline.describe.passage import Passage, place
from pipeline.describe.pronouns import find_pronouns
from pipeline.describe.quotations import Speech
from pipeline.describe.roles import describe_names

# The probability from which a pronoun is a cue to a name's gender, and from which what it "said" is that person's.
_LIKELY, _SPEAKER = 0.5, 0.6
_SUREST = 0.95


def describe(mentions: Sequence[Mention], texts: Iterable[tuple[str, str]]) -> Iterator[Evidence]:
    """A mention's id is its place in `mentions`. `texts` gives (doc_id, text) pairs, and may leave documents out."""
    by_document = defaultdict(list)
    seen = set()
    for mention_id, mention in enumerate(mentions):
        if mention.origin == "text":
            by_document[mention.doc_id].append((mention_id, mention))
        if (key := (mention.doc_id, mention.text)) not in seen and mention.name.words:
            seen.add(key)
            for kind, gender, weight in name_cues(mention.name, language(mention.language)):
                yield Evidence(mention_id, kind, gender, weight)
    for doc_id, text in texts:
        if text and doc_id in by_document:
            yield from _read(place(text, by_document[doc_id]))


def _read(passage: Passage) -> Iterator[Evidence]:
    text, names, _ = passage
    speech = Speech(passage, describe_names(passage))
    for at, described in enumerate(speech.described):
        for role in described.roles:
            yield Evidence(names[at].mention_id, "role", role.phrase, role.weight, role.noun, role.organisation)
        for cue in described_cues(passage, at, described):
            yield Evidence(names[at].mention_id, *cue)
    referents = {}
    for pronoun in find_pronouns(speech):
        at, probability = pronoun.referent(speech)
        if probability >= _LIKELY:
            yield Evidence(names[at].mention_id, *pronoun_cue(pronoun.sex, min(probability, _SUREST)))
        if probability >= _SPEAKER:
            referents[pronoun.start] = at
    for speaker, pieces in speech.quotations(referents):
        spoken = " … ".join(" ".join(text[piece.start : piece.end].split()) for piece in pieces)
        yield Evidence(names[speaker].mention_id, "quotation", spoken)
