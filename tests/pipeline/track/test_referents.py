from itertools import product

import numpy as np
import pytest

from pipeline.track.referents.features import together


def referents(analyser, tracker, text):
    """Each description and pronoun, with the name that it more likely than not stands for."""
    spans, antecedents = tracker.find(analyser.passages(text))
    words = [text[span.start : span.end] for span in spans]
    return [
        (words[at], next((words[name] for name, probability in names if probability > 0.5), None))
        for at, names in enumerate(antecedents)
        if spans[at].type == "PER" and spans[at].level != "NAM"
    ]


def test_the_chance_of_sharing_a_chain_is_that_over_all_choices():
    choices = np.tril(np.random.default_rng(0).random((5, 5)))  # to choose oneself is to begin a chain
    choices /= choices.sum(axis=1, keepdims=True)
    expected = np.zeros((5, 5))
    for picks in product(*(range(row + 1) for row in range(5))):
        roots = np.array(picks)
        for _ in picks:
            roots = roots[roots]
        expected += choices[range(5), picks].prod() * (roots[:, None] == roots)
    assert together(np.tril(choices, -1)) == pytest.approx(expected, abs=1e-6)


def test_a_quotation_s_i_is_the_speaker_who_is_named_after_it(analyser, tracker):
    text = '"I will keep my word," said Maria Okafor.'
    assert referents(analyser, tracker, text) == [("I", "Maria Okafor"), ("my", "Maria Okafor")]


def test_someone_who_is_never_named_stays_nobody(analyser, tracker):
    text = "Maria Okafor thanked a man in the crowd, and he waved his hat."
    assert {name for _, name in referents(analyser, tracker, text)} == {None}


def test_a_narrator_is_not_taken_for_the_only_person_named(analyser, tracker):
    spans, antecedents = tracker.find(analyser.passages('"Come in, Tom," she said. I sat down and took my hat off.'))
    assert [names for span, names in zip(spans, antecedents, strict=True) if span.start > 25] == [[], []]


def test_a_long_document_is_decided_in_stretches(analyser, tracker, monkeypatch):
    monkeypatch.setattr("pipeline.track.referents.features._CORE", 8)
    monkeypatch.setattr("pipeline.track.referents.features._MARGIN", 10)
    text = "Maria Okafor said she would run. Tom Pellory said he would not. " * 8
    assert referents(analyser, tracker, text) == [("she", "Maria Okafor"), ("he", "Tom Pellory")] * 8
