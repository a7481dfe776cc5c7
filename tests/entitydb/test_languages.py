import pytest

from entitydb import Mention, fit, link
from entitydb.names.parts import split_name
from entitydb.names.transcription import transcription
from tests.entitydb.marked import ids_of


def uses(name, language, count=4):
    return [Mention(f"{language} {name} {at}", 0, len(name), name, language=language) for at in range(count)]


def flaws(one, other):
    values = transcription(*(split_name(text).words[0] for text in (one, other)))
    kinds = ("changed consonant", "ending", "voicing", "vowels", "dropped vowels", "last vowel")
    return values and {kind for kind in kinds if values[f"transcription's {kind}"]}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Jayne", "Джейн", set()),
        ("Šabrič", "Шабрич", set()),
        ("Tyden", "Тайден", set()),
        ("Wołczew", "Volchev", set()),
        ("Ostwick", "Оствиком", {"ending"}),
        ("Pellory", "Беллори", {"voicing"}),
        ("Vennick", "Вонник", {"vowels"}),
        ("Ostwick", "Осмвик", {"changed consonant"}),
        ("Vennick", "Пеллори", None),
        ("Berg", "Burg", None),
        ("Vennick", "文尼克", None),
    ],
)
def test_what_differs_between_two_spellings(one, other, expected):
    assert flaws(one, other) == flaws(other, one) == expected


@pytest.mark.parametrize(
    ("name", "language", "written"),
    [
        ("Joyce Whitcombe", "ru", "Джойс Уиткомб"),
        ("Theresa Jaye", "ru", "Тереза Джей"),
        ("Vladislav Shchurov", "pl", "Władisław Szczurow"),
        ("Orla Barnell", "el", "Όρλα Μπαρνέλ"),
    ],
)
def test_a_name_joins_across_languages_however_often_each_uses_it(name, language, written):
    others = uses("Tavish Pellory", "en") + uses("Corin Halvorne", language)
    for count in (1, 30):
        table = fit(uses(name, "en", count) + uses(written, language, count) + others)
        assert len(set(ids_of(table)[: 2 * count])) == 1
        assert len(table.entities) == 3


@pytest.mark.parametrize(
    ("name", "language", "written"),
    [("Anna Berg", "de", "Anna Burg"), ("Luo Yang", "fr", "Luo Yong"), ("John Kettle", "ru", "Джон Керри")],
)
def test_strangers_in_two_languages_stay_apart(name, language, written):
    assert len(fit(uses(name, "en") + uses(written, language)).entities) == 2


def test_a_name_in_another_script_is_linked_to_a_finished_table():
    table = fit(uses("Joyce Whitcombe", "en") + uses("Tavish Pellory", "en", 3))
    assert [each.entity_id for each in link(table, uses("Джойс Уиткомб", "ru", 1))] == [1]
