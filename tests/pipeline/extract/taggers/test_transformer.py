import numpy as np
import pytest

from pipeline.extract.taggers import OUTSIDE, load_tagger


@pytest.fixture(params=["multilingual", "transformer"])
def tagger(request):
    return load_tagger(request.param)


def entities(tagger, text):
    return [(text[tag.start : tag.end], tag.label) for tag in tagger.tag([text])[0] if tag.label != OUTSIDE]


def test_entities_are_whole_words_under_all_labels(tagger):
    text = "Orla Vennick of Siemens flew to Paris."
    assert entities(tagger, text) == [("Orla Vennick", "PER"), ("Siemens", "ORG"), ("Paris", "LOC")]
    assert [tag.personal > 0.5 for tag in tagger.tag([text])[0] if tag.label != OUTSIDE] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Ohne Zweifel hat Ilse Tarnbeck das Gesetz gelesen.", "Ilse Tarnbeck"),
        ("Вчера министр встретился с Ольгой Ветлугиной в Москве.", "Ольгой Ветлугиной"),
        ("总理王岫川昨天访问了北京。", "王岫川"),
        ("MAYBE OTHER PEOPLE WILL ASK ORLA VENNICK ABOUT IT", "ORLA VENNICK"),
        ("i saw corin halvorne at the store", "corin halvorne"),
        ("tbe report of Senator Corin Hal¬ vorne was rcad", "Corin Hal¬ vorne"),
    ],
)
def test_the_multilingual_tagger_reads_other_languages_and_damaged_text(text, name):
    assert [found for found, label in entities(load_tagger("multilingual"), text) if label == "PER"] == [name]


def test_a_doubtful_word_outside_the_entities_is_reported():
    text = "Gestern hat Herr von Tarnbeck gesprochen."
    doubtful = [tag for tag in load_tagger("multilingual").tag([text])[0] if tag.label == OUTSIDE]
    assert [(text[tag.start : tag.end], 0.01 <= tag.personal < 0.5) for tag in doubtful] == [("Herr", True)]


def test_an_answer_depends_on_neither_its_batch_nor_the_threads():
    texts = [f"{first} met {second} today." for first in ("John", "Mary", "Paris") for second in ("Smith", "them")]
    together = load_tagger("transformer", threads=2).encode(texts)
    for text, encoded in zip(texts, together, strict=True):
        assert np.array_equal(load_tagger("transformer").encode([text])[0].logits, encoded.logits)
    alone = [load_tagger("multilingual").tag([text])[0] for text in texts]
    assert load_tagger("multilingual", threads=2).tag(texts) == alone


def test_a_text_longer_than_the_model_takes_is_tagged_to_its_end(tagger):
    assert entities(tagger, "It rained all day. " * 110 + "Then John Smith came.") == [("John Smith", "PER")]


def test_texts_without_words_have_no_tags(tagger):
    assert tagger.tag([]) == []
    assert tagger.tag(["", " \n", "\u00ad", "\ud800"]) == [[], [], [], []]
