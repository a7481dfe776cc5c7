from corpora.document import Span
from pipeline.track.detection.model import LABELS
from pipeline.track.detection.training import schemes
from pipeline.track.mentions import Located


def corpus(*types):
    return [[(None, [Span(0, 1, mention_type, "NAM") for mention_type in types])]]


def possible_types(scheme, mention_type):
    """Those of a word labelled with the type, and those of a word with no label."""
    rows = scheme.possible(2, [Located(Span(0, 1, mention_type, "NAM"), 0, 0, 0)])
    return [{label[0] for label, allowed in zip(LABELS, row, strict=True) if allowed} for row in rows]


def test_loc_is_any_place_only_where_it_is_the_only_one():
    fine, coarse = schemes([corpus("GPE", "LOC", "FAC"), corpus("LOC")])
    assert possible_types(fine, "LOC") == [{"LOC"}, {None}]
    assert possible_types(coarse, "LOC") == [{"GPE", "LOC", "FAC"}, {None}]


def test_a_corpus_of_people_says_nothing_against_what_another_teaches():
    people, _ = schemes([corpus("PER"), corpus("PER", "ORG")])
    assert possible_types(people, "PER") == [{"PER"}, {None, "ORG"}]
