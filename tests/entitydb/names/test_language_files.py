import tomllib
from importlib.resources import files

import pytest

from entitydb.names.language import language
from entitydb.names.parts import split_name
from entitydb.names.words import fold

CODES = ["cs", "de", "es", "fr", "it", "nl", "pl", "pt", "ru", "zh"]


@pytest.mark.parametrize(
    ("code", "text", "words", "title", "sex"),
    [
        ("de", "Frl. Ilse von Tarnbeck", "Ilse|von Tarnbeck", "fräulein", "f"),
        ("de", "Herrn Dr. Quandel", "Quandel", "doctor", "m"),
        ("de", "Bundeskanzlerin Frauke Ostwick", "Frauke|Ostwick", "kanzler", "f"),
        ("de", "Uwe Graf", "Uwe|Graf", "", ""),
        ("fr", "M. de Varnelle", "de Varnelle", "monsieur", "m"),
        ("fr", "Odile M. Varnelle", "Odile|M.|Varnelle", "", ""),
        ("fr", "la députée Odile Le Quernic", "Odile|Le Quernic", "député", "f"),
        ("es", "Sra. Pilar Quiroga y Mendieta", "Pilar|Quiroga|y Mendieta", "señora", "f"),
        ("es", "el alcalde Íñigo de los Olmedos", "Íñigo|de los Olmedos", "alcalde", ""),
        ("it", "l'on. Ettore Dalla Verna", "Ettore|Dalla Verna", "onorevole", ""),
        ("it", "dottoressa Ilaria Brancolo", "Ilaria|Brancolo", "doctor", "f"),
        ("nl", "mevr. Maaike van 't Oever", "Maaike|van t Oever", "mevrouw", "f"),
        ("nl", "mr. Saskia ter Brugh", "Saskia|ter Brugh", "meester", ""),
        ("pt", "Sr. Nuno Marques do Outeiro", "Nuno|Marques|do Outeiro", "senhor", "m"),
        ("pt", "Marques Outeiro", "Marques|Outeiro", "", ""),
        ("pl", "prezydentem Jackiem Wierzbołem", "Jackiem|Wierzbołem", "prezydent", ""),
        ("pl", "panią Wierzboł", "Wierzboł", "pani", "f"),
        ("cs", "premiérkou Šárkou Vrbatovou", "Šárkou|Vrbatovou", "premiérka", "f"),
        ("cs", "Ing. Radek Vrbata", "Radek|Vrbata", "ing", ""),
        ("ru", "Ветлугина Ольга Ильинична", "Ольга|Ильинична|Ветлугина", "", "f"),
        ("ru", "генералом Олегом Петровичем Ветлугиным", "Олегом|Петровичем|Ветлугиным", "генерал", "m"),
        ("zh", "欧阳岚舟女士", "岚舟|欧阳", "女士", "f"),
        ("zh", "總統王岫川", "岫川|王", "总统", ""),
        ("zh", "奥拉·文尼克", "奥拉|文尼克", "", ""),
        ("zh", "文尼克", "文尼克", "", ""),
    ],
)
def test_a_name_is_taken_apart_as_its_language_writes_it(code, text, words, title, sex):
    name = split_name(text, language=code)
    assert ("|".join(word.text for word in name.words), name.title.word, name.sex) == (words, fold(title), sex)


def test_generations_and_given_names_differ_by_language():
    assert split_name("Rui Outeiro Filho", language="pt").generation == "jr"
    assert language("it").female_share("andrea") < 0.5 < language("de").female_share("andrea")
    assert fold("Саша") in language("ru").nicknames[fold("Александр")]


def read(code):
    return tomllib.loads((files("entitydb.names") / "languages" / f"{code}.toml").read_text(encoding="utf-8"))


@pytest.mark.parametrize("code", CODES)
def test_a_file_has_only_known_keys_and_qualifies_only_its_titles(code):
    assert read(code).keys() <= read("en").keys() | read("common").keys() | {"endings"}
    own = language(code)
    for kind in ("office", "given", "spouse", "unmarried"):
        assert own.keys("titles", kind) <= own.titles.keys()
    assert set(map(fold, read(code)["forms"].values())) <= own.titles.keys()
