import math
import random
import re

import pytest

from entitydb.database.people import SURE
from entitydb.mention import Mention
from pipeline.describe.evidence import describe


def found(marked, *kinds, language=""):
    """The evidence of some kinds in a text whose names stand in brackets, each with its name."""
    mentions = [
        Mention("d", name.start() - 2 * at, name.end() - 2 * at - 2, name[1], language=language)
        for at, name in enumerate(re.finditer(r"\[(.*?)\]", marked))
    ]
    evidence = describe(mentions, [("d", re.sub(r"[\[\]]", "", marked))])
    return [(mentions[each.mention_id].text, each) for each in evidence if each.kind in kinds]


def values(marked, *kinds, language=""):
    return [(name, each.value) for name, each in found(marked, *kinds, language=language)]


@pytest.mark.parametrize(
    ("text", "role", "organisation"),
    [
        ("They met Vantrex's chief executive [Orla Vennick] today.", "Vantrex's chief executive", "Vantrex"),
        ("Former Utah [Gov. Orla Vennick] spoke.", "former Utah Governor", "Utah"),
        ("Yesterday [Sen. Vennick] (R-Utah) spoke.", "Senator (R-Utah)", "Utah"),
        ("It was [Sen. Vennick] of Utah who spoke.", "Senator of Utah", "Utah"),
        ("They heard Secretary of State [Orla Vennick].", "Secretary of State", "State"),
        (
            "[Orla Vennick], a professor of law at Tarn College, spoke.",
            "professor of law at Tarn College",
            "Tarn College",
        ),
        ("[Orla Vennick], 54, president and CEO of Vantrex, spoke.", "president and CEO of Vantrex", "Vantrex"),
        ("[Orla Vennick], who served as mayor of Tarn, spoke.", "mayor of Tarn", "Tarn"),
        ("[Orla Vennick] is the editor of the Tarn Gazette.", "editor of the Tarn Gazette", "Tarn Gazette"),
        ("They asked the club's treasurer, [Orla Vennick], to stay.", "club's treasurer", ""),
        ("They heard Chief of Staff [General Vennick].", "General", ""),
        ("It is the law [Mayor Vennick] signed.", "Mayor", ""),
        ("<b>Tarn&nbsp;County</b> sheriff [Orla Vennick] spoke.", "County sheriff", "County"),
    ],
)
def test_a_role_is_read_beside_the_name(text, role, organisation):
    [(_, each)] = found(text, "role")
    assert (each.value, each.organisation) == (role, organisation)


@pytest.mark.parametrize(
    "text",
    [
        "[Mr. Vennick] spoke.",
        "Copies to [Orla Vennick], William King, and others.",
        "It was [Vennick], Duke, and Potter.",
        "It was M. King [Vennick].",
        "As mayor [Vennick] did little.",
        "For [Vennick], the mayor of Tarn has failed.",
        "After meeting [Vennick], the mayor said little.",
        "Unlike the mayor, [Vennick] stayed.",
        "It angered the mayor. [Orla Vennick] stayed.",
        "They saw [Orla Vennick]'s lawyer, a judge.",
    ],
)
def test_a_word_that_only_stands_near_a_name_is_no_role(text):
    assert not found(text, "role")


@pytest.mark.parametrize(
    ("language", "text", "role"),
    [
        ("es", "Habló el ex portavoz del alcalde de Tarn, [Odile Quernic], ayer.", "ex portavoz del alcalde de Tarn"),
        ("es", "Según [Odile Quernic], el alcalde tomó la palabra.", None),
        ("es", "Habló un portavoz de [Odile Quernic].", None),
        ("fr", "Selon l'ancien ministre de l'Eau, M. [Yves Quernic], il pleut.", "ancien ministre de l'Eau"),
        ("fr", "[Yves Quernic] est maire de Tarn.", "maire de Tarn"),
        ("it", "Parla [Ettore Verna], capo della polizia locale, a Tarn.", "capo della polizia locale"),
        ("pt", "Falou a cantora portuguesa [Inês Outeiro].", "cantora portuguesa"),
        ("de", "Das sagte der frühere Hafenchef [Uwe Quandel].", "frühere Hafenchef"),
        ("de", "Der Minister empfing [Uwe Quandel].", None),
        ("de", "Das sagte der Sprecher [Uwe Quandels].", None),
        ("nl", "Dat zegt [Saskia ter Brugh], hoofdeconoom van Vantrex.", "hoofdeconoom van Vantrex"),
        ("pl", "Rozmawiał z ministrem spraw zagranicznych [Jackiem Wierzbołem].", "minister spraw zagranicznych"),
        ("pl", "Mówi rzecznik prezydenta [Jacek Wierzboł].", "rzecznik prezydenta"),
        ("pl", "Mówi rzecznik [Jacka Wierzboła].", None),
        ("pl", "Prezydent spotkał [Jacka Wierzboła].", None),
        ("cs", "Přišel bývalý šéf policie [Radek Vrbata].", "bývalý šéf policie"),
        ("ru", "Выступил тренер «Тарна» [Олег Ветлугин].", 'тренер "Тарна"'),
        ("zh", "外交部发言人[王岫川]表示。", "发言人"),
    ],
)
def test_roles_in_other_languages(language, text, role):
    assert [value for _, value in values(text, "role", language=language)] == [role] * bool(role)


def test_a_role_between_two_names_of_a_list_goes_to_the_first():
    text = "Il y a [Yves Quernic], trésorier, [Odile Varnelle], secrétaire."
    assert values(text, "role", language="fr") == [("Yves Quernic", "trésorier"), ("Odile Varnelle", "secrétaire")]


@pytest.mark.parametrize(
    ("language", "text", "is_speaker"),
    [
        ("fr", "« Nous allons le bâtir », a déclaré hier le maire de Tarn, [Yves Quernic].", True),
        ("de", "„Wir werden es bauen“, sagte [Quandels] Sprecherin.", False),
        ("ru", "«Мы его скоро построим», — заявил мэр Тарна [Олег Ветлугин].", True),
        ("ru", "«Мы его скоро построим», — заявил представитель [Ветлугина].", False),
        ("ru", "Администрация [Ветлугина] заявила: «Мы его скоро построим».", False),
    ],
)
def test_quotations_in_other_languages(language, text, is_speaker):
    assert len(found(text, "quotation", language=language)) == is_speaker


def test_a_verb_or_a_noun_can_show_a_gender():
    assert values("Tak powiedziała [Wierzboł].", "verb", language="pl") == [("Wierzboł", "woman")]
    assert values("Das sagt Sprecherin [Kim Quandel].", "description", language="de") == [("Kim Quandel", "woman")]


def test_a_pronoun_tells_more_where_its_sex_is_the_rarer():
    among_women, among_men = (
        found(f"{others} [Vennick] left the town, and the sun set. Then she came.", "pronoun")[0][1].weight
        for others in ("She ran. " * 9, "He ran. " * 9)
    )
    assert among_women < among_men < math.log(SURE / (1 - SURE))


def test_ids_run_on_across_documents_and_past_those_without_names():
    mentions = [Mention("a", 0, 7, "Vennick"), Mention("a", 0, 11, "Mr. Ostwick", origin="title")]
    mentions += [Mention("c", 6, 18, "Orla Vennick")]
    evidence = describe(mentions, [("a", "Vennick ran."), ("b", "Mayor Nobody"), ("c", "Mayor Orla Vennick ran.")])
    assert [each[:3] for each in evidence if each.kind != "given name"] == [(1, "title", "man"), (2, "role", "Mayor")]


def test_the_next_person_in_a_list_is_no_appositive():
    assert values("[Vennick], Secretary of State [Corin Ostwick], and others came.", "role") == [
        ("Corin Ostwick", "Secretary of State")
    ]


def test_a_deputy_has_another_role():
    nouns = [each.noun for _, each in found("[Vice President Vennick] met [Pres. Ostwick].", "role")]
    assert nouns == ["vice president", "president"]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("“We will build it,” [Vennick] said.", "We will build it,"),
        ('"We will build it," said [Vennick], the mayor. "It is late."', "We will build it, … It is late."),
        ('"We will build it," [Vennick], an aide to [Ostwick], told reporters.', "We will build it,"),
        ('"We will build it," said [Ostwick] spokesman [Orla Vennick].', "We will build it,"),
        ('[Vennick] told [Ostwick], "We will build it."', "We will build it."),
        ('[Vennick] said: "We will build it.\n\n"It is late."', "We will build it. … It is late."),
        ('[Vennick] met [Ostwick] today.\n\n"We will build it," she said.', "We will build it,"),
        ('"We will build it," [Vennick] said on "Meet the Mayor."', "We will build it,"),
        ('[Sen. Vennick] today issued the following statement:\n\n"We will build it."', "We will build it."),
        ("'We can't build it,' said [Vennick].", "We can't build it,"),
    ],
)
def test_a_quotation_goes_to_its_speaker(text, words):
    [(name, spoken)] = values(text, "quotation")
    assert (name.split()[-1], spoken) == ("Vennick", words)


@pytest.mark.parametrize(
    "text",
    [
        '"We will build it," a spokesman for [Vennick] said.',
        '"We will build it," said [Vennick]\'s spokesman.',
        '"We will build it," the [Vennick] campaign said.',
        '[Vennick] said so on "Meet the Mayor" today.',
        '[Vennick] said little. A sign read "we will build it".',
        '"[Vennick] said we would build it," a critic wrote.',
    ],
)
def test_the_words_of_others_are_left_alone(text):
    assert not found(text, "quotation")


@pytest.mark.parametrize(
    ("text", "cues"),
    [
        ("[Ms. Vennick] spoke.", {("title", "woman")}),
        ("[Vennick] said that he would stay.", {("pronoun", "man")}),
        ("[Vennick], a spokeswoman, spoke.", {("description", "woman")}),
        ("[Vennick], who uses they/them pronouns, spoke.", {("description", "other")}),
        ("[Margaret Vennick] and [Mitsuko Ostwick] spoke.", {("given name", "woman")}),
        ("[Mrs. Horace Vennick] spoke.", {("title", "woman")}),
        ('"We know that he lied," [Vennick] said.', set()),
        ('[Vennick] said, "We know that he lied."', set()),
    ],
)
def test_cues_to_gender(text, cues):
    kinds = ("title", "pronoun", "description", "given name", "lone name")
    assert {(each.kind, each.value) for _, each in found(text, *kinds)} == cues


@pytest.mark.parametrize(
    ("name", "language", "gender"),
    [
        ("Kay Miller", "en", "woman"),
        ("Ed Vennick", "en", "man"),
        ("Kay Miller", "de", None),
        ("Andrea Miller", "en", "woman"),
        ("Andrea Vennick", "en", None),
        ("Andrea Vennick", "it", "man"),
        ("Jean-Marie Miller", "en", None),
        ("Jean-Pierre Miller", "en", "man"),
        ("Kim Tal-ho", "en", None),
        ("Daniela Vennicka", "pl", None),
        ("Daniela Vennick", "de", "woman"),
        ("Chris Vennick", "en", None),
    ],
)
def test_a_given_name_suffices_only_where_it_is_near_certain(name, language, gender):
    cues = [each for _, each in found(f"[{name}]", "given name", language=language)]
    assert next((each.value for each in cues if each.weight >= math.log(SURE / (1 - SURE))), None) == gender


def test_a_language_without_a_file_has_only_what_its_names_say():
    text = 'Sagde borgmester [Margaret Vennick], a mayor, "we will build it," she said.'
    assert values(text, "role", "quotation", "pronoun", "given name", language="da") == [("Margaret Vennick", "woman")]


def test_names_without_texts_still_give_cues():
    assert [each.value for each in describe([Mention("d", 0, 11, "Mr. Vennick")], [])] == ["man"]


@pytest.mark.parametrize("language", ["en", "de", "fr", "pl", "zh"])
def test_any_jumble_of_words_and_marks_can_be_read(language):
    pieces = "[Orla_Vennick] [Sen._Ostwick] [J.] said she mayor of the and is who Chef maire de l' szefa 说"
    pieces += " , . : ( ) ' '' \" - 's Of _ \n \n\n"
    pieces = [piece.replace("_", " ") for piece in pieces.split(" ")]
    draw, kinds = random.Random(0), set()
    for _ in range(1000):
        text = "".join(piece + draw.choice(["", " ", " "]) for piece in draw.choices(pieces, k=draw.randint(1, 14)))
        kinds |= {each.kind for _, each in found(text, "role", "quotation", "pronoun", language=language) if each.value}
    assert kinds or language != "en"
