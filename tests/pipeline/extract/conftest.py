import re

import pytest

from corpora.document import Document
from pipeline.extract import extraction
from pipeline.extract.taggers import Tag


class ScriptedTagger:
    """Tags whatever matches a label's pattern, and keeps the texts that it was asked about."""

    def __init__(self, patterns):
        self.pattern = re.compile("|".join(f"(?P<{label}>{pattern})" for label, pattern in patterns.items()))
        self.asked = []

    def tag(self, texts):
        self.asked += texts
        return [[Tag(*found.span(), found.lastgroup) for found in self.pattern.finditer(text)] for text in texts]


@pytest.fixture
def script(monkeypatch):
    """script(PER=pattern, ...) puts a scripted tagger in the real one's place."""

    def install(**patterns):
        tagger = ScriptedTagger(patterns)
        monkeypatch.setattr(extraction, "load_tagger", lambda name, language: tagger)
        monkeypatch.setattr(extraction, "SCREENED", ())
        return tagger

    return install


@pytest.fixture
def names():
    """names(*texts) gives the names in the last text, with the others as its corpus."""

    def find(*texts, **options):
        documents = [Document(str(number), text) for number, text in enumerate(texts)]
        mentions = extraction.extract(documents, **options)
        assert all(texts[int(mention.doc_id)][mention.start : mention.end] == mention.text for mention in mentions)
        return [mention.text for mention in mentions if mention.doc_id == documents[-1].id]

    return find
