import pytest

from pipeline.models.bert_model import model_folder
from pipeline.models.vocabulary import WORD, SentencePieces


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("_Orla_ O'Kellin-Ost's", "_ Orla _ O ' Kellin - Ost ' s"),
        ("Rene\u0301e राहुल", "Rene\u0301e राहुल"),
        ("王岫川说Orla来", "王 岫 川 说 Orla 来"),
    ],
)
def test_a_word_keeps_its_marks_and_ends_at_punctuation_or_an_ideograph(text, words):
    assert WORD.findall(text) == words.split()


def test_a_word_is_read_in_the_case_that_the_vocabulary_knows():
    file = model_folder("multilingual") / "sentencepiece.bpe.model"
    recasing, plain = SentencePieces(file, recase=True), SentencePieces(file)
    assert recasing.pieces("PETERSBURG") == recasing.pieces("petersburg") == plain.pieces("Petersburg")
    assert plain.pieces("PETERSBURG") != plain.pieces("Petersburg")
    assert recasing.pieces("Bill") != recasing.pieces("bill")
