import numpy as np
import pytest

from pipeline.extract.taggers import load_tagger

TEXTS = ["Orla Vennick of Siemens flew to Paris.", "", "Corin Halvorne of Reuters drove to Rome.", "Nobody came."]


@pytest.fixture
def tagger():
    return load_tagger("transformer")


def test_entities_are_whole_words_under_all_labels(tagger):
    found = [(TEXTS[0][tag.start : tag.end], tag.label, tag.personal > 0.5) for tag in tagger.tag(TEXTS)[0]]
    assert found == [("Orla Vennick", "PER", True), ("Siemens", "ORG", False), ("Paris", "LOC", False)]


def test_an_answer_depends_on_neither_its_batch_nor_the_threads(tagger):
    texts = [f"{first} met {second} today." for first in ("John", "Mary", "Paris") for second in ("Smith", "them")]
    together = load_tagger("transformer", threads=2).encode(texts)
    for text, encoded in zip(texts, together, strict=True):
        assert np.array_equal(tagger.encode([text])[0].logits, encoded.logits)


def test_a_text_longer_than_the_model_takes_is_tagged_to_its_end(tagger):
    text = "It rained all day. " * 110 + "Then John Smith came."
    assert [text[tag.start : tag.end] for tag in tagger.tag([text])[0]] == ["John Smith"]
