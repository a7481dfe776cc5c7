import random
from itertools import pairwise

import pytest

from corpora.document import Document, Span
from entitydb.errors import EntityDBError
from pipeline.extract import corpus, extraction
from pipeline.extract.extraction import extract
from pipeline.extract.taggers import Tag

TEXT = "Sen. Orla Vennick of Zortek said she would."
LABELLED = Document(
    "a",
    TEXT,
    "2008-01-02",
    mentions=(Span(33, 36, "PER", "PRO"), Span(21, 27, "ORG", "NAM"), Span(5, 17, "PER", "NAM")),
)


def test_given_names_take_in_their_titles():
    assert [mention[:5] for mention in extract([LABELLED], tagger="given")] == [
        ("a", 0, 17, "Sen. Orla Vennick", "2008-01-02")
    ]


def test_given_names_are_chosen_by_type():
    assert [mention.text for mention in extract([LABELLED], tagger="given", entity_type="ORG")] == ["Zortek"]


def test_a_title_that_is_a_given_name_is_not_taken_twice():
    document = Document("a", "Ask King Orla", mentions=(Span(4, 8, "PER", "NAM"), Span(9, 13, "PER", "NAM")))
    assert [mention.text for mention in extract([document], tagger="given")] == ["King", "Orla"]


def test_given_needs_labelled_documents():
    with pytest.raises(EntityDBError, match="`mentions` field"):
        extract([Document("a", TEXT)], tagger="given")


class ErraticTagger:
    """Tags any characters at all, but always the same ones of one text."""

    def tag(self, texts):
        return [list(self._tags(text, random.Random(text))) for text in texts]

    def _tags(self, text, rng):
        places = sorted({0, len(text), *(rng.randint(0, len(text)) for _ in range(rng.randint(0, 3)))})
        for start, end in pairwise(places):
            yield Tag(start, end, rng.choice(["PER", "PER", "PER", "ORG", "LOC"]), rng.random())


WORDS = "VENNICK vennick Mary Judge Mr. Sen Jr. III , . J. de al- - 's ’ “ ” ( ) the The King # @ İ ß e\u0301 😀 \0 _"
PIECES = [*WORDS.split(" "), *[" "] * 30, "\n", "\n\n", "\r\n", "\u00a0"]


@pytest.mark.parametrize("seed", range(4))
def test_names_are_ordered_apart_and_bare(monkeypatch, seed):
    monkeypatch.setattr(extraction, "load_tagger", lambda name, language: ErraticTagger())
    rng, found = random.Random(seed), 0
    for _ in range(100):
        pieces = [*rng.sample(PIECES, 20), "Orla", "Vennick", " "]
        texts = ["".join(rng.choices(pieces, k=rng.randint(0, 40))) for _ in range(rng.randint(1, 9))]
        mentions = extract([Document(str(number), text) for number, text in enumerate(texts)])
        for mention in mentions:
            assert texts[int(mention.doc_id)][mention.start : mention.end] == mention.text == mention.text.strip()
            assert any(map(str.isalpha, mention.text))
        assert all((left.doc_id, left.end) <= (right.doc_id, right.start) for left, right in pairwise(mentions))
        found += len(mentions)
    assert found > 100


@pytest.mark.parametrize("filler", ["A", "A ", "a", " ", "\n", "A.", "Mr. ", "de "])
def test_the_tagger_is_never_given_a_long_text(script, names, filler):
    tagger = script(PER="Orla Vennick")
    assert names(filler * 20_000 + ", said Orla Vennick.") == ["Orla Vennick"]
    assert max(map(len, tagger.asked)) < 1200


def in_languages(*codes):
    return [Document(str(at), "So said Orla Vennick.", language=code) for at, code in enumerate(codes)]


def test_documents_that_the_tagger_cannot_read_are_left_and_counted(script):
    script(PER="Orla Vennick")
    documents, answers = in_languages("en", "de", None), {}
    search = extraction.start_search(lambda: documents, answers, tagger="transformer", entity_type="PER")
    for questions in search.rounds():
        extraction.ask("transformer", questions, answers)
    assert [(mention.doc_id, mention.language) for mention in extraction.mentions(search)] == [("0", "en"), ("2", "")]
    assert len(search.notes) == 1
    assert "1 of 3 documents" in search.notes[0]


@pytest.mark.parametrize("entity_type", ["PER", "ORG"])
def test_a_corpus_that_the_tagger_mostly_cannot_read_stops_the_run(script, entity_type):
    tagger = script(PER="Orla Vennick")
    with pytest.raises(EntityDBError, match=r"2 of 3 documents .*\(de 2\).*--language"):
        extract(in_languages("de", "en", "de"), tagger="transformer", entity_type=entity_type)
    assert not tagger.asked


def test_a_tagger_with_a_model_for_each_language_is_asked_in_that_language(monkeypatch):
    monkeypatch.setattr(corpus, "reads", lambda tagger, code: True)
    search = extraction.start_search(lambda: in_languages("de", "fr"), {}, tagger="spacy", entity_type="LOC")
    assert [model for model, _ in next(search.rounds())] == ["de", "fr"]
