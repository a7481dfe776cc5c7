import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.names.parts import split_name
from entitydb.names.words import PARTICLES, SUFFIXES, TITLES


@pytest.mark.parametrize(
    ("text", "titles", "words", "suffixes"),
    [
        ("Dr. Tavish Bishop, Jr.", "Dr.", "tavish bishop", "Jr."),
        ("Mr. Bishop", "Mr.", "bishop", ""),
        ("Texas Gov. Orla Vennick's", "Gov.", "orla vennick", ""),
        ("Secretary of State Orla Vennick", "Secretary", "orla vennick", ""),
        ("President-elect Vennick", "President-elect", "vennick", ""),
        ("Mary King Vennick", "", "mary king vennick", ""),
        ("defensive tackle Corin Ostwick", "", "corin ostwick", ""),
        ("Corin Ostwick, Harbour Pilot", "", "corin ostwick", ""),
        ("Ostwick, Corin, M. D.", "", "corin ostwick", "M. D."),
        ("JR Ostwick", "", "j. r. ostwick", ""),
        ("J.R.Ostwick", "", "j. r. ostwick", ""),
        ("J. R. O.", "", "jro", ""),
        ("Samir Al Dareth", "", "samir aldareth", ""),
        ("Al Dareth", "", "al dareth", ""),
        ("de Varnelle", "", "devarnelle", ""),
        ("Edmund “Ned” Ostwick", "", "edmund ostwick", ""),
        ("D’Vora\nO’Kellin", "", "dvora okellin", ""),
        ("#OrlaVennick", "", "orla vennick", ""),
        ("orla vennick", "", "orla vennick", ""),
    ],
)
def test_a_name_is_taken_apart(text, titles, words, suffixes):
    name = split_name(text)
    assert (" ".join(name.titles), " ".join(name.key[:-1]), " ".join(name.suffixes)) == (titles, words, suffixes)


PIECES = st.sampled_from(
    [*sorted(TITLES | SUFFIXES | PARTICLES), "of", "the", "Orla", "Mary", "J.", ",", '"', "(", "'s", "-"]
)


@settings(max_examples=500, derandomize=True)
@given(st.lists(PIECES | PIECES.map(str.title) | st.text(max_size=3), max_size=6).map(" ".join), st.booleans())
def test_any_text_can_be_split_and_every_word_has_a_key(text, person):
    assert all(word.key and word.text for word in split_name(text, person=person).words)
