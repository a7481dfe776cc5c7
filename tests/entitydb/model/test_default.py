"""The default model's sampler against its joint probability, written plainly and enumerated."""

from collections import Counter
from itertools import product
from math import exp, log

import numpy as np
import pytest

from entitydb.features.groups import gather
from entitydb.features.links import Links
from entitydb.model.default.model import Tally, fitted_weights, graph_of, recount, weigh
from entitydb.model.default.posterior import NOBODY, judge, sample_posterior
from entitydb.model.default.sampler import Sampler, settle, sweep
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


def joint(graph, antecedents):
    shown = {
        (row, trait, value)
        for row, traits in zip(rows_of(antecedents), graph.traits.tolist(), strict=True)
        for trait, value in enumerate(traits)
        if value
    }
    agree = len(shown) == len({each[:2] for each in shown})
    return agree * exp(sum(log(options(graph, node)[target]) for node, target in enumerate(antecedents)))


def enumerated(graph):
    states = product(*(options(graph, node) for node in range(len(graph.traits))))
    weights = {state: weight for state in states if (weight := joint(graph, state))}
    return {state: weight / sum(weights.values()) for state, weight in weights.items()}


@pytest.fixture(params=[0, 1, 2, "text"])
def graph(request):
    return graph_of_text() if request.param == "text" else random_graph(request.param)


def test_each_conditional_is_the_joints(graph):
    rng, size = np.random.default_rng(0), len(graph.traits)
    for before in enumerated(graph):
        after, rows, conditionals = np.array(before, np.int32), np.zeros(size, np.int32), np.zeros(len(graph.targets))
        recount(graph, after, tally := Tally(graph.traits.copy(), graph.traits.copy()))
        log_joint = sweep(graph, after, rows, tally, conditionals, rng.random(size))
        assert (log_joint, rows.tolist()) == (pytest.approx(log(joint(graph, after))), rows_of(after))
        for node in range(size):
            weights = [joint(graph, (*after[:node], target, *before[node + 1 :])) for target in options(graph, node)]
            found = conditionals[graph.starts[node] : graph.starts[node + 1]]
            assert found == pytest.approx(np.array(weights) / sum(weights))


def test_the_chain_finds_the_enumerated_posterior(graph):
    sampler, rng, found, draws = Sampler(graph), np.random.default_rng(0), Counter(), 6000
    for done in range(draws):
        sampler.advance(rng, done, done + 1)
        found[tuple(sampler.antecedents.tolist())] += 1
    exact = enumerated(graph)
    assert found.keys() <= exact.keys()
    assert max(abs(found[state] / draws - share) for state, share in exact.items()) < 0.02
    links = zip(graph.sources, graph.targets, strict=True)
    marginals = [sum(share for state, share in exact.items() if state[node] == target) for node, target in links]
    assert sampler.totals / draws == pytest.approx(marginals, abs=0.03)


def test_the_table_pools_links_to_one_row_and_never_breaks_a_trait():
    sources, targets = np.array([0, 1, 2, 2, 2, 3, 3]), np.array([0, 0, 0, 1, 2, 0, 3])
    graph = graph_of(sources, targets, np.log([1, 1, 0.3, 0.3, 0.4, 0.9, 0.1]), np.array([[0], [1], [0], [2]]))
    assert settle(graph, graph.priors).tolist() == [0, 0, 0, 3]


def test_chains_that_are_stuck_apart_are_reported():
    """Five women and five men each all but insist on the one row, so whoever loses the first draw stays out."""
    nodes = np.arange(1, 11)
    scores = np.r_[0, 0, np.full(9, 30), np.zeros(10)]
    graph = graph_of(np.r_[0, nodes, nodes], np.r_[0, 0 * nodes, nodes], scores, np.r_[0, 2 - nodes % 2][:, None])
    assert not sample_posterior(graph, chains=12).diagnostics["converged"]
    assert sample_posterior(graph._replace(traits=0 * graph.traits), chains=12).diagnostics["converged"]


def test_the_smaller_part_of_a_split_or_a_merge_is_the_wrong_one():
    table, mentions = np.array([0, 0, 2]), np.array([0, 0, 0, 1, 2, 2])
    verdicts = judge(table, [table, table, np.array([0, 1, 2]), np.array([0, 0, 0])], mentions)
    assert verdicts.right.tolist() == [1, 0.75, 0.75]
    assert verdicts.runner_up.tolist() == [NOBODY, NOBODY, 0]
    assert verdicts.runner_up_right.tolist() == [0, 0.25, 0.25]
    assert verdicts.matches == [(0, 2, 0.25)]
