import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.names.language import language
from entitydb.names.parts import split_name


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
        ("VENNICK Orla", "", "orla vennick", ""),
        ("JRR Ostwick", "", "jrr ostwick", ""),
        ("Halvorne Jr., Corin T.", "", "corin t. halvorne", "Jr."),
        ("de Varnelle, Dr. Ilse", "Dr.", "ilse devarnelle", ""),
        ("Judge, Orla", "", "orla judge", ""),
        ("Corin Halvorne Snr", "", "corin halvorne", "Snr"),
        ("King Edric XIV", "King", "edric", "XIV"),
        ("Mr. Senior", "Mr.", "senior", ""),
        ("Orla Chancellor", "", "orla chancellor", ""),
        ("Prime Minister Orla Vennick", "Prime Minister", "orla vennick", ""),
        ("Lance Corporal Orla Vennick", "Lance Corporal", "orla vennick", ""),
        ("Ilse af Varnelle", "", "ilse afvarnelle", ""),
        ("Ilse Roya y Varnelle", "", "ilse roya yvarnelle", ""),
        ('Edmund "Big Ned" Ostwick III', "", "edmund ostwick", "III"),
        ("Or\u200bla Ven-\nnick2", "", "orla vennick", ""),
    ],
)
def test_a_name_is_taken_apart(text, titles, words, suffixes):
    name = split_name(text)
    assert (" ".join(name.titles), " ".join(name.key[:-1]), " ".join(name.suffixes)) == (titles, words, suffixes)


def test_a_title_tells_sex_and_office_and_whose_name_it_is():
    wife, widow, deputy = map(split_name, ("Mrs. Edmund Ostwick", "Mrs. Mary Ostwick", "Vice Pres. Ostwick"))
    assert (wife.sex, wife.spouse, widow.sex, widow.spouse) == ("f", True, "f", False)
    assert (deputy.title.word, deputy.title.office, deputy.sex) == ("vice president", True, "")


def test_generations_are_spelled_alike_and_tell_people_apart():
    generations = [split_name(f"Corin Halvorne {suffix}").generation for suffix in ("Jr.", "Junior", "VI", "Vi")]
    assert generations == ["jr", "jr", "vi", ""]


@pytest.mark.parametrize(
    ("text", "code", "words", "sex"),
    [
        ("Орлин Венник", "ru", "orlin vennik", ""),
        ("Венник Ольга Петровна", "ru", "olga petrovna vennik", "f"),
        ("Венник О. П.", "ru", "o. p. vennik", ""),
        ("prezydentem Orlinem Wennikiem", "pl", "orlinem wennikiem", ""),
        ("Mme de Varnelle", "fr", "devarnelle", "f"),
        ("罗文桥先生", "zh", "文桥 罗", "m"),
        ("奥拉·文尼克", "zh", "奥拉 文尼克", ""),
        ("Dr. Orla van Vennick", "eo", "orla vanvennick", ""),
    ],
)
def test_a_name_is_read_by_its_language(text, code, words, sex):
    name = split_name(text, language=code)
    assert (" ".join(name.key[:-1]), name.sex) == (words, sex)


def test_ideographs_stay_apart_where_they_sound_alike_and_are_printed_as_written():
    name, other = (split_name(text, language="zh") for text in ("罗文桥", "罗闻乔"))
    assert name.key != other.key
    assert [word.pieces for word in name.words] == [word.pieces for word in other.words] == [("wenqiao",), ("luo",)]
    assert name.written([word.text for word in name.words]) == "罗文桥"
    assert split_name("奥拉・文尼克", language="zh").written(["奥拉", "文尼克"]) == "奥拉·文尼克"


ENGLISH = language("en")
CLOSED = sorted({*ENGLISH.titles, *ENGLISH.generations, *ENGLISH.particles, *ENGLISH.degrees})
PIECES = st.sampled_from([*CLOSED, "of", "the", "Orla", "ORLA", "VI", "Mary", "J.", ",", '"', "(", "'s", "-"])


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.lists(PIECES | PIECES.map(str.title) | st.text(max_size=3), max_size=6).map(" ".join), st.booleans())
def test_any_text_can_be_split_and_every_word_has_a_key(text, person):
    assert all(word.key and word.text for word in split_name(text, person=person).words)
