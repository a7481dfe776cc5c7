import numpy as np
import pytest

from pipeline.track.linking.decoders import best_chain, greedy_chain
from pipeline.track.linking.model import Links
from pipeline.track.linking.profiles import FORMS, TRAITS


def decode(decoder, words, probabilities, *, alone=(), quoted=()):
    """A capitalised word is a name. `probabilities` maps (mention, antecedent) to the model's belief."""
    size = len(words)
    profiles = {
        "form": np.array([FORMS.index(word if word.islower() else "name") for word in words]),
        "trait": np.array([TRAITS.index(word) if word in TRAITS else 0 for word in words]),
        "kind": np.zeros(size, dtype=int),
        "turn": np.isin(range(size), quoted),
        "refers": np.ones(size, dtype=bool),
        "core": np.arange(1, size + 1),
        "strings": np.array(["", *map(str.lower, words)], dtype=object),
    }
    candidates = (np.arange(size)[:, None] - np.arange(1, size + 1)).clip(min=-1)
    table = np.array([[probabilities.get((row, other), 0.0) for other in candidates[row]] for row in range(size)])
    return decoder(profiles, Links(candidates, table, table, np.isin(range(size), alone) * 1.0, traits=None))


def test_greedy_chain_merges_above_the_threshold_only():
    assert decode(greedy_chain, ["Ana", "she", "she"], {(1, 0): 0.9, (2, 1): 0.2}) == [0, 0, 2]


def test_greedy_chain_filters_single_mentions():
    assert decode(greedy_chain, ["Ana", "she"], {(1, 0): 0.9}, alone=[0]) == [0, 1]


def test_greedy_chain_ranks_by_level_before_probability():
    assert decode(greedy_chain, ["she", "Ana", "she"], {(2, 0): 0.6, (2, 1): 0.9}) == [0, 1, 0]


def test_greedy_chain_closes_a_mention_with_no_link_to_its_right():
    words = ["she", *["it"] * 60, "Ana"]
    assert decode(greedy_chain, words, {(61, 0): 0.9})[-1] == 61
    assert decode(greedy_chain, words, {(61, 0): 0.9, (1, 0): 0.9})[-1] == 0


def test_best_chain_sums_over_a_chain():
    beliefs = {(1, 0): 0.9, (3, 0): 0.3, (3, 1): 0.3, (3, 2): 0.4}
    assert decode(best_chain, ["Ana", "she", "Eva", "she"], beliefs) == [0, 0, 2, 0]


def test_best_chain_keeps_one_gender():
    assert decode(best_chain, ["Kim", "she", "he"], {(1, 0): 0.9, (2, 0): 0.9}) == [0, 0, 2]


@pytest.mark.parametrize(("later", "chain"), [("Eva Ruiz", 2), ("Robert Okafor", 2), ("Bob Ruiz", 0), ("R Ruiz", 0)])
def test_best_chain_keeps_two_full_names_apart(later, chain):
    assert decode(best_chain, ["Robert Ruiz", "Ruiz", later], {(1, 0): 0.99, (2, 1): 0.99})[2] == chain


def test_the_writer_is_not_the_person_written_about():
    assert decode(best_chain, ["Ruiz", "i"], {(1, 0): 0.8}) == [0, 1]
    assert decode(best_chain, ["Ruiz", "i"], {(1, 0): 0.8}, quoted=[1]) == [0, 0]
