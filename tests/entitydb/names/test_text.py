import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.names.text import normalise


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Orla\u00a0\u200bVen\u00adnick’s", "Orla Vennick's"),
        ("Vennick\u2011Pellory and Vennick-\r\nPellory", "Vennick-Pellory and Vennick-Pellory"),
        ("Ven-\n  nick, VEN-\nNICK, Ven¬\nnick, Pell- ory", "Vennick, VENNICK, Vennick, Pellory"),
        ("Vennick- who knew? Ask Vennick.", "Vennick- who knew? Ask Vennick."),
        ("pre- and post-war", "pre- and post-war"),
        ("Vennick12 and Pellory² and Orla[3] Ostwick†", "Vennick and Pellory and Orla Ostwick"),
        ("In 2008, B52 and orla12@example.org", "In 2008, B52 and orla12@example.org"),
    ],
)
def test_noise_is_taken_out(text, plain):
    assert normalise(text).text == plain


def test_digits_stay_in_the_names_of_things():
    assert normalise("Channel4", footnotes=False).text == "Channel4"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Ven", "nick", "-", "\n", "\r", " ", "\u200b", "¹", "12", "[", "]"])).map("".join))
def test_every_letter_is_found_again_in_the_text_as_given(text):
    view = normalise(text)
    letters = [at for at, character in enumerate(view.text) if character.isalpha()]
    assert [text[slice(*view.original(at, at + 1))] for at in letters] == list(filter(str.isalpha, text))
