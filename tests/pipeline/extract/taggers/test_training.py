import io
import json
from itertools import islice

import pytest
import sentencepiece

from entitydb.names.language import language
from pipeline.extract.candidates import Candidates
from pipeline.extract.screen import Screen
from pipeline.extract.taggers.training.__main__ import main
from pipeline.extract.taggers.training.examples import IMPERSONAL, UNKNOWN, Examples, read_corpus
from pipeline.extract.taggers.transformer import TransformerTagger
from pipeline.models import bert_model

PEOPLE, PLACES = ("Orla Vennick", "Corin Halvorne", "Ilse Ostwick"), ("Tarnbeck", "Quandel")


def document(text, **names):
    spans = [(text.index(name), name, kind) for kind, each in names.items() for name in each]
    return {"text": text, "mentions": [{"start": at, "end": at + len(name), "type": kind} for at, name, kind in spans]}


def saved(path, documents):
    path.write_text("\n".join(map(json.dumps, documents)), encoding="utf-8")
    return path


@pytest.fixture
def news(tmp_path):
    documents = [
        document(f"Today {person} went by train to {place}.", PER=[person], LOC=[place])
        for person in PEOPLE
        for place in PLACES
    ]
    return saved(tmp_path / "news.en.jsonl", documents)


def test_titles_and_trades_are_left_out_of_names_and_what_a_corpus_does_not_label_stays_open(tmp_path):
    names = ["le docteur M. de Varnelle", "Odile Quernic, 30 ans"]
    path = saved(tmp_path / "newseye.fr.jsonl", [document(f"Hier {names[0]} arriva. Puis {names[1]}.", PER=names)])
    corpus = read_corpus(path, labelled=True)
    found = [[text[start:end] for start, end, _ in names] for text, names in corpus.passages]
    assert (corpus.language, corpus.rest, found) == ("fr", IMPERSONAL, [["de Varnelle"], ["Odile Quernic"]])
    assert read_corpus(path, labelled=False).rest == UNKNOWN


def test_labels_stay_on_their_words_through_windows_swaps_and_damage(news):
    examples = list(islice(Examples([read_corpus(news, labelled=True)]).stream(0), 500))
    kinds = dict.fromkeys(" ".join(PEOPLE).split(), "PER") | dict.fromkeys(PLACES, "LOC") | {"Train": ""}
    for words in examples:
        for before, word in zip(["O", *(word.label for word in words)], words, strict=False):
            assert word.label[2:] == kinds.get(word.text.capitalize(), word.label[2:])
            assert word.label[0] != "I" or before[2:] == word.label[2:]
    assert {"VENNICK", "vennick", "¬"} <= {word.text for words in examples for word in words}


def test_the_command_makes_weights_that_tag_on_the_int8_graph(news, tmp_path, monkeypatch):
    transformers, learning = map(pytest.importorskip, ("transformers", "pipeline.extract.taggers.training.learning"))
    small, vocabulary = tmp_path / "small", io.BytesIO()
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    transformers.set_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=100, **sizes)).save_pretrained(small)
    texts = [json.loads(line)["text"] for line in news.read_text().splitlines()]
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=vocabulary, vocab_size=90, hard_vocab_limit=False, minloglevel=2
    )
    (small / "sentencepiece.bpe.model").write_bytes(vocabulary.getvalue())
    for name, value in {"_TEACHER_RATE": 1e-2, "_STUDENT_RATE": 1e-2, "_STUDENT_LAYERS": 1}.items():
        monkeypatch.setattr(learning, name, value)
    monkeypatch.setattr(learning, "download", lambda model: small)
    main([str(news), "--out", str(tmp_path / "weights"), "--pieces", "30000", "--workers", "0"])

    bert_model.convert(
        small, bert_model.MINILM.vocabulary, tmp_path / "model", quantised=True, trained=tmp_path / "weights"
    )
    monkeypatch.setattr("pipeline.extract.taggers.transformer.model_folder", lambda name: tmp_path / "model")
    (tags,) = TransformerTagger("multilingual").tag(texts[:1])
    assert [(texts[0][tag.start : tag.end], tag.label) for tag in tags if tag.label != "O"] == [
        (PEOPLE[0], "PER"),
        (PLACES[0], "LOC"),
    ]


def test_the_screen_learns_who_is_a_person(news, tmp_path):
    screening = pytest.importorskip("pipeline.extract.taggers.training.screening")
    screening.train_screen([news], out=tmp_path / "screen", examples=4000)
    found = Candidates([("Today Orla Vennick went by train to Quandel.", language("en"))])
    assert (Screen(tmp_path / "screen").guess(found).personal > 0.5).tolist() == [False, True, True, False]
