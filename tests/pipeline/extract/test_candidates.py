import numpy as np

from entitydb.names.language import language
from entitydb.names.spans import Joint
from pipeline.extract import candidates as module
from pipeline.extract import scanning, screen
from pipeline.extract.candidates import Candidates

TEXTS = [
    ("Then Mr. McVennick's aide met Orla VennickThe end came at https://example.org/Pellory", language("en")),
    ("", language("en")),
    ("Gestern traf Ilse von Ostwick den Vorstand im Rathaus der Gemeinde.", language("de")),
    ("orla vennick", language("en")),
]


def described(found):
    rows = zip(*found.rows[:6], found.joint, strict=True)
    return [
        (TEXTS[number][0][start:end], *(found.strings[at] for at in strings), Joint(joint).name)
        for number, start, end, *strings, joint in rows
    ]


def test_rows_hold_their_word_its_neighbours_and_its_joint():
    rows = described(Candidates(TEXTS))
    assert all(text == word for text, word, *_ in rows)
    assert [row[1:] for row in rows[:6] + rows[-2:]] == [
        ("Then", "\n", "Mr", "NONE"),
        ("Mr", "Then", ".", "SPACE"),
        ("McVennick", "Mr.", "'s", "STOP"),
        ("Orla", "met", "Vennick", "NONE"),
        ("Vennick", "Orla", "The", "SPACE"),
        ("The", "Vennick", "end", "GLUED"),
        ("orla", "\n", "vennick", "NONE"),
        ("vennick", "orla", "\n", "SPACE"),
    ]
    assert "Pellory" not in {row[0] for row in rows}


def test_neither_rows_nor_guesses_depend_on_the_size_of_a_batch(monkeypatch):
    whole = Candidates(TEXTS)
    guesses = screen.Screen().guess(whole)
    monkeypatch.setattr(module, "_BATCH", 1)
    monkeypatch.setattr(scanning, "_SLOT_BITS", 1)
    monkeypatch.setattr(screen, "_CHUNK", 2)
    monkeypatch.setattr(screen, "_STRINGS", 3)
    parts = Candidates(TEXTS)
    assert described(parts) == described(whole)
    assert np.allclose(screen.Screen().guess(parts), guesses, atol=1e-5)


def test_one_string_is_read_by_the_language_of_each_text():
    found = Candidates(("Die Vennick", language(code)) for code in ("en", "de", "en"))
    assert found.word.function[::2].tolist() == [False, True, False]
    assert len(set(found.word.key[::2])) == 1


def test_the_screen_tells_german_nouns_from_names():
    found = Candidates(TEXTS)
    chances = dict(zip((row[0] for row in described(found)), screen.Screen().guess(found).personal, strict=True))
    assert max(chances["Vorstand"], chances["Rathaus"], chances["Gemeinde"]) < 0.05
    assert min(chances["Ilse"], chances["Ostwick"]) > 0.3
