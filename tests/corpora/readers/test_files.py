import pytest

from corpora.errors import InputError

TEXT = "Nië Nönö-Deçbôlö met “Ned” Peña’s aunt"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_usual_encodings_need_no_option(write, read, notes, encoding):
    assert read(write("a.csv", f"text\n{TEXT}\n", encoding))[0].text == TEXT
    assert any("Windows-1252" in note for note in notes) == (encoding == "cp1252")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_late(write, read, encoding):
    text = "a" * (2**21 - 1) + "é" + TEXT
    assert read(write("a.txt", text, encoding))[0].text[-50:] == text[-50:]


def test_a_character_may_straddle_the_sample(write, read):
    text = "a" * (2**19 - 2) + "👩👩 Zoë"
    assert read(write("a.txt", text, "utf-16"))[0].text[-9:] == text[-9:]


def test_any_other_encoding_can_be_named(write, read):
    path = write("a.txt", "Надя Феррейро", "cp1251")
    assert read(path, encoding="cp1251")[0].text == "Надя Феррейро"
    with pytest.raises(InputError, match="not text in utf-8"):
        read(path, encoding="utf-8")
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read(path, encoding="klingon")
