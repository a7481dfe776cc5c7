"""Derives the lexicon from WordNet 3.0: `python -m pipeline.track.wordnet FOLDER`, given its database files."""

import io
import sys
from collections.abc import Iterator
from typing import Any

import nltk
from nltk.corpus.reader.wordnet import Synset, WordNetCorpusReader

from pipeline.track.lexicon import LEXICON, Entry

TRIGGERS = {
    "PER": ("person.n.01", "people.n.01", "spiritual_being.n.01"),
    "ORG": ("social_group.n.01",),
    "GPE": ("district.n.01", "municipality.n.01", "state.n.04", "settlement.n.06"),
    "FAC": ("structure.n.01", "facility.n.01", "way.n.06"),
    "LOC": ("location.n.01", "body_of_water.n.01", "geological_formation.n.01", "land.n.04", "vegetation.n.01"),
}
_LEXICOGRAPHER_FILES = 45


class _Reader(WordNetCorpusReader):
    """Reads WordNet as Debian ships it: with no names for the lexicographer files, and no other version beside it."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(_LEXICOGRAPHER_FILES)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        return None


def _ancestors(sense: Synset) -> list[str]:
    return [ancestor.name() for path in sense.hypernym_paths() for ancestor in path]


def _trigger(sense: Synset) -> str:
    ancestors = _ancestors(sense)
    return next((label for label, roots in TRIGGERS.items() if any(root in ancestors for root in roots)), "")


def _entries(wordnet: _Reader) -> Iterator[tuple[str, Entry]]:
    """Each one-word noun with a sense of one of the five types. Particular people are left out."""
    for word in sorted(filter(str.isalpha, wordnet.all_lemma_names("n"))):
        senses = [(lemma.synset(), _trigger(lemma.synset())) for lemma in wordnet.lemmas(word, "n")]
        senses = [(sense, label) for sense, label in senses if not (label == "PER" and sense.instance_hypernyms())]
        if fired := [(sense, label) for sense, label in senses if label]:
            sense, label = fired[0]
            is_name = word not in sense.lemma_names()
            parent = (sense.instance_hypernyms() or sense.hypernyms() or [sense])[0]
            labels = "+".join(sorted({label for _, label in fired}))
            yield word, Entry(senses[0][1], labels, label if is_name else "", str(sense.offset()), str(parent.offset()))


if __name__ == "__main__":
    nltk.data.path.append(sys.argv[1])
    rows = ("\t".join((word, *entry)) + "\n" for word, entry in _entries(_Reader(sys.argv[1], None)))
    LEXICON.write_text("".join(rows), encoding="utf-8")
