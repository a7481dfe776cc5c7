import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from entitydb.mending import View, mend


def twice(text, encoding):
    return text.encode().decode(encoding)


@pytest.mark.parametrize(
    ("text", "name", "as_given"),
    [
        ("<p>Judge Maeve O&#8217;Dunlevy</p><p>sat.</p>", "Maeve O’Dunlevy", "Maeve O&#8217;Dunlevy"),
        ("Chef Ren&amp;eacute;e Marrowby cooks", "Renée Marrowby", "Ren&amp;eacute;e Marrowby"),
        ('By <a href="/x?a=1&amp;b=2" download>Ilse</a> <b>Marrowby</b>.', "Ilse Marrowby", "Ilse</a> <b>Marrowby"),
        ("Edmund Ostwick<sup><a href='#n'>1</a></sup> of", "Ostwick of", "Ostwick<sup><a href='#n'>1</a></sup> of"),
        ("&lt;p&gt;Ilse &lt;i&gt;Marrowby&lt;/i&gt;", "Ilse Marrowby", "Ilse &lt;i&gt;Marrowby"),
        ("Orla Vennick_x000D_\nspoke", "Vennick\r", "Vennick_x000D_"),
        (twice("It is José’s turn", "latin-1"), "José", twice("José", "latin-1")),
        (twice("It is José’s turn", "cp1252"), "José", twice("José", "cp1252")),
        (twice("It is Zoë Brännvik’s turn", "mac-roman"), "Zoë Brännvik", twice("Zoë Brännvik", "mac-roman")),
        (twice("Это «Орла Венник»", "latin-1"), "Орла Венник", twice("Орла Венник", "latin-1")),
        (twice("Это Орла Венник", "cp1251"), "Орла Венник", twice("Орла Венник", "cp1251")),
    ],
)
def test_a_name_is_whole_and_leads_back_to_the_text_as_given(text, name, as_given):
    view = mend(text)
    start = view.text.index(name)
    first, last = view.original(start, start + len(name))
    assert text[first:last] == as_given
    assert view.text[view.position(first) : view.position(last)] == name
    assert mend(as_given).text == name


@pytest.mark.parametrize(
    "text",
    [
        "Orla <orla@example.org> and <B Vennick>",
        "if a<b and c>d",
        "AT&T; R&D &notes;",
        "«NÃO» à Zoë, café—été…",
        "РСФСР",
    ],
)
def test_clean_text_is_left_alone(text):
    assert mend(text).text == text


def test_blocks_part_words_and_code_is_dropped():
    text = "<div>Orla</div><div>Tavish<br/>Corin<!-- Ilse --><script>let x = 'Maeve'</script></div>"
    assert mend(text).text.split() == ["Orla", "Tavish", "Corin"]


@given(st.text("abc-", max_size=30))
def test_offsets_survive_several_edits(text):
    view = View(text).sub(re.compile("-+"), "").sub(re.compile("a"), "AA").sub(re.compile("bb"), "B")
    places = [view.original(at, at + 1) for at, letter in enumerate(view.text) if letter == "c"]
    assert places == [(at, at + 1) for at, letter in enumerate(text) if letter == "c"]
    assert all(view.text[view.position(start)] == "c" for start, _ in places)
