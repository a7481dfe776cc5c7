import pytest

from corpora.document import Document
from corpora.errors import InputError
from corpora.readers.languages import with_languages

ENGLISH = "The council met for five hours last night and argued about the price of the new ferry until midnight."
GERMAN = "Der Rat tagte gestern fünf Stunden lang und stritt bis in die Nacht über den Preis, den niemand zahlen will."
NAMES = "Giuseppe Verdino, François Lemaître, Jürgen Großkopf, Łucja Wałęsiak, José Almandér. " * 20


def languages(*texts, language=None):
    documents = (Document(str(number), text) for number, text in enumerate(texts))
    return [document.language for document in with_languages(documents, language=language)]


def test_each_text_has_its_own_language():
    russian = "Совет заседал вчера пять часов и до полуночи спорил о цене нового парома."
    texts = *[ENGLISH] * 50, GERMAN, russian, russian.encode().decode("latin-1"), GERMAN.upper()
    assert languages(*texts)[-5:] == ["en", "de", "ru", "ru", "de"]


@pytest.mark.parametrize("text", ["", "Bravo!", NAMES, "see https://example.org/la-vita-e-bella @giuseppe_verdino"])
def test_a_text_with_few_words_leans_on_its_corpus(text):
    assert languages(text, GERMAN) == ["de", "de"]
    assert languages(text, ENGLISH) == ["en", "en"]


def test_short_texts_tell_their_language_together():
    assert set(languages("Orla hat gewonnen.", "Das ist gut.", "Wir sind nicht da.", "Sie kommt später.")) == {"de"}


def test_names_alone_have_no_language():
    assert languages(NAMES, "Orla Vennick") == [None, None]


def test_the_user_can_name_the_language():
    assert languages(ENGLISH, language="DE") == ["de"]
    with pytest.raises(InputError, match="--language a code"):
        languages(ENGLISH, language="German")
