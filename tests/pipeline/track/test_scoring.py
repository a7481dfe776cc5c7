import pytest

from corpora.document import Span
from pipeline.track.scoring import coreference_scores, entity_value, mention_f1


def chains(*groups, mention_type="PER", level="NAM"):
    return [Span(ord(letter), ord(letter) + 1, mention_type, level, group) for group in groups for letter in group]


def test_the_worked_example_of_the_reference_scorer():
    """Pradhan et al. (2014), section 4."""
    scores = coreference_scores([(chains("abc", "defg"), chains("ab", "cd", "fghi"))])
    assert scores == pytest.approx({"muc": 0.4, "b_cubed": 5 / 11, "ceaf_e": 0.52, "conll": (0.92 + 5 / 11) / 3})


def test_singletons_count():
    scores = coreference_scores([(chains("ab", "c"), chains("ab"))])
    assert (scores["muc"], scores["ceaf_e"]) == pytest.approx((1, 2 / 3))


def test_a_mention_needs_its_type_and_vehicles_are_left_out():
    gold = chains("ab") + chains("c", mention_type="VEH")
    assert mention_f1([(gold, chains("a") + chains("b", mention_type="ORG"))]) == 0.5


@pytest.mark.parametrize(
    ("found", "value"),
    [
        (chains("ab", "c"), 1),
        ([], 0),
        (chains("ab"), 0.5),
        (chains("ab", "c", "z"), 1 - 0.75 / 2),
        (chains("ab", "c") + chains("z", level="PRO"), 1 - 0.75 * 0.04 / 2),
        (chains("ab") + chains("c", mention_type="ORG"), 0.75),
    ],
)
def test_entity_value_charges_misses_false_alarms_and_types(found, value):
    assert entity_value([(chains("ab", "c"), found)]) == pytest.approx(value)
