"""The default model's sampler against its joint probability, written plainly and enumerated."""

from collections import Counter
from itertools import pairwise, product

import numpy as np
import pytest

from entitydb.features.groups import gather
from entitydb.features.links import Links
from entitydb.model.default.model import fitted_weights, graph_of, weigh
from entitydb.model.default.posterior import NOBODY, judge, sample_posterior
from entitydb.model.default.sampler import Sampler, settle
from tests.entitydb.marked import marked


def random_graph(seed):
    """Five nodes, each of which may follow any earlier one, with two traits."""
    rng = np.random.default_rng(seed)
    sources, targets = np.tril_indices(5)
    return graph_of(sources, targets, rng.normal(size=len(sources)), rng.choice(3, (5, 2), p=[0.6, 0.2, 0.2]))


def graph_of_text():
    mentions, texts = marked("[Orla Vennick] met [Mr. Vennick] and [Ms. Vennick].", "[Ms. Vennick] left.")
    names = [mention.name for mention in mentions]
    links = Links(gather(mentions, names, texts), names, person=True)
    # Flatter weights make more of the states likely enough to be seen.
    return weigh(links.candidates, links.node_traits, {name: weight / 4 for name, weight in fitted_weights().items()})


def rows_of(antecedents):
    rows = []
    for node, antecedent in enumerate(antecedents):
        rows.append(node if antecedent == node else rows[antecedent])
    return rows


def options(graph, node):
    links = range(graph.starts[node], graph.starts[node + 1])
    return {int(graph.targets[link]): graph.priors[link] for link in links}


def agree(graph, antecedents):
    shown = {
        (row, trait, value)
        for row, traits in zip(rows_of(antecedents), graph.traits.tolist(), strict=False)
        for trait, value in enumerate(traits)
        if value
    }
    return len(shown) == len({each[:2] for each in shown})


def joint(graph, antecedents):
    probability = 1
    for node, target in enumerate(antecedents):
        weights = {
            each: prior * agree(graph, (*antecedents[:node], each)) for each, prior in options(graph, node).items()
        }
        if not weights[target]:
            return 0
        probability *= weights[target] / sum(weights.values())
    return probability


def enumerated(graph):
    """The probability of each way to put the nodes in rows."""
    found = Counter()
    for state in product(*(options(graph, node) for node in range(len(graph.traits)))):
        found[tuple(rows_of(state))] += joint(graph, state)
    return +found


@pytest.fixture(params=[0, 1, 2, "text"])
def graph(request):
    return graph_of_text() if request.param == "text" else random_graph(request.param)


def test_the_joint_sums_to_one(graph):
    assert enumerated(graph).total() == pytest.approx(1)


def test_sweeps_are_independent_draws_from_the_joint(graph):
    sampler, rng, drawn = Sampler(graph), np.random.default_rng(0), []
    for done in range(6000):
        sampler.advance(rng, done, done + 1)
        drawn.append(tuple(sampler.rows.tolist()))
    exact, found = enumerated(graph), Counter(drawn)
    assert found.keys() <= exact.keys()
    assert max(abs(found[state] / len(drawn) - share) for state, share in exact.items()) < 0.02
    repeats = np.mean([one == other for one, other in pairwise(drawn)])
    assert repeats == pytest.approx(sum(share**2 for share in exact.values()), abs=0.02)


def test_the_table_pools_links_to_one_row_and_never_breaks_a_trait():
    sources, targets = np.array([0, 1, 2, 2, 2, 3, 3]), np.array([0, 0, 0, 1, 2, 0, 3])
    graph = graph_of(sources, targets, np.log([1, 1, 0.3, 0.3, 0.4, 0.9, 0.1]), np.array([[0], [1], [0], [2]]))
    assert settle(graph).tolist() == [0, 0, 0, 3]


def test_a_stray_follower_does_not_move_its_leader():
    """The third node likelier follows the first than the second, where the fourth, who insists on it, cannot go."""
    sources, targets = np.array([0, 1, 2, 2, 3, 3]), np.array([0, 1, 0, 1, 2, 3])
    graph = graph_of(sources, targets, np.array([0, 0, 3, 0, 20, 0.0]), np.array([[1], [0], [0], [2]]))
    posterior = sample_posterior(graph)
    assert posterior.rows.tolist() == [0, 1, 0, 3]
    assert np.mean([sample[2] == 0 for sample in posterior.samples]) > 0.9


def test_the_smaller_part_of_a_split_or_a_merge_is_the_wrong_one():
    table, mentions = np.array([0, 0, 2]), np.array([0, 0, 0, 1, 2, 2])
    verdicts = judge(table, [table, table, np.array([0, 1, 2]), np.array([0, 0, 0])], mentions)
    assert verdicts.right.tolist() == [1, 0.75, 0.75]
    assert verdicts.runner_up.tolist() == [NOBODY, NOBODY, 0]
    assert verdicts.runner_up_right.tolist() == [0, 0.25, 0.25]
    assert verdicts.matches == [(0, 2, 0.25)]
