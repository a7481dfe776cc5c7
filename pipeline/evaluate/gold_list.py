"""The scores of Eisenstein et al. (2011), section 6: a table's rows, and a baseline, against a gold list.

The baseline is single-link clustering of name strings, by the Jaccard distance between their tokens.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array, triu
from scipy.sparse.csgraph import minimum_spanning_tree

from corpora.readers.lists import GoldList, GoldPerson
from entitydb.names.language import language
from entitydb.names.words import fold
from entitydb.table import Table

Point = dict[str, float]

_MOST_POINTS = 500
_LETTERS = re.compile(r"[^\W_][\w\u0300-\u036f]*")
_STYLES = (("#0072b2", "o"), ("#d55e00", "s"), ("#009e73", "D"))


def score_rows(table: Table, gold_list: GoldList, texts: Iterable[str] | None) -> dict[str, Any]:
    """People whom the `texts` never name are left out."""
    absent = [] if texts is None else absent_people(gold_list.people, texts)
    reference = [tokens(person.tokens) for person in gold_list.people if person not in absent]
    # The baseline sees only the names that were not pruned, so rows made of pruned names alone are set aside.
    kept = [link for link in table.links if not link.mention.pruned and link.mention.level == "NAM"]
    curve = single_link_curve((" ".join(link.mention.text.split()) for link in kept), reference)

    def scores(rows: Sequence[Set[str]]) -> dict[str, Any]:
        point = precision_and_recall([row for row in rows if row], reference)
        to_beat = precision_at(curve, point["recall"])
        return point | {"baseline_precision": to_beat, "beyond_baseline": point["precision"] > to_beat}

    linked = {link.entity_id for link in kept}
    rows = [tokens(entity.fields.values()) for entity in table.entities if entity.entity_id in linked]
    return scores(rows) | {
        "empty_rows": rows.count(frozenset()),
        "people": len(reference),
        "absent": [person.name for person in absent],
        "chains": [scores([tokens(row) for row in run["rows"]]) for run in table.diagnostics.get("by_chain", [])],
        "baseline": curve,
    }


def tokens(words: Iterable[str]) -> frozenset[str]:
    """A string may hold several tokens."""
    return frozenset(" ".join(words).replace(",", " ").replace(";", " ").split())


def precision_and_recall(response: Sequence[Set[str]], reference: Sequence[Set[str]]) -> Point:
    """Each is the mean share of an entity's tokens that its match has, under the matching that is best for it."""
    owners = defaultdict(list)
    for index, entity in enumerate(reference):
        for token in entity:
            owners[token].append(index)
    matchable = [entity for entity in response if not owners.keys().isdisjoint(entity)]
    shared = np.zeros((len(matchable), len(reference)))
    for row, entity in enumerate(matchable):
        for token in entity & owners.keys():
            shared[row, owners[token]] += 1
    return {
        "precision": _best_mean(shared / np.array([len(entity) for entity in matchable])[:, None], len(response)),
        "recall": _best_mean(shared / [len(entity) for entity in reference], len(reference)),
        "rows": len(response),
    }


def _best_mean(shares: np.ndarray, entities: int) -> float:
    """Kuhn-Munkres. An entity with no match adds nothing."""
    return round(float(shares[linear_sum_assignment(shares, maximize=True)].sum()) / max(entities, 1), 4)


def single_link_curve(strings: Iterable[str], reference: Sequence[Set[str]]) -> list[Point]:
    """The scores from one cluster a string, merge by merge, until no two clusters share a token.

    Past 500 merges, they are taken at even steps and wherever the distance changes.
    """
    names = [tokens([string]) for string in sorted(set(strings))]
    clusters, sets = dict(enumerate(names)), DisjointSet(range(len(names)))
    curve = [precision_and_recall(names, reference) | {"distance": 0.0}]
    merges = _merges(names) if names else []
    step = -(-len(merges) // _MOST_POINTS)
    for done, (distance, first, second) in enumerate(merges, 1):
        merged = clusters.pop(sets[first]) | clusters.pop(sets[second])
        sets.merge(first, second)
        clusters[sets[first]] = merged
        if done % step == 0 or done == len(merges) or merges[done][0] > distance:
            curve.append(precision_and_recall(list(clusters.values()), reference) | {"distance": round(distance, 4)})
    return curve


def precision_at(curve: Sequence[Point], recall: float) -> float:
    """The best precision with which the curve reaches this recall, or 0 if it never does."""
    return max((point["precision"] for point in curve if point["recall"] >= recall), default=0.0)


def _merges(names: Sequence[Set[str]]) -> list[tuple[float, int, int]]:
    """Single linkage follows the minimum spanning tree, shortest edge first."""
    numbers = {token: number for number, token in enumerate(sorted(frozenset().union(*names)))}
    sizes = np.array([len(name) for name in names])
    held = [numbers[token] for name in names for token in sorted(name)]
    has = csr_array((np.ones(len(held)), held, np.cumsum([0, *sizes])), shape=(len(names), len(numbers)))
    pairs = triu(has @ has.T, k=1, format="coo")
    # One more than the distance, since a sparse graph has no edge of length 0.
    pairs.data = 2 - pairs.data / (sizes[pairs.row] + sizes[pairs.col] - pairs.data)
    tree = minimum_spanning_tree(pairs).tocoo()
    return sorted(zip((tree.data - 1).tolist(), tree.row.tolist(), tree.col.tolist(), strict=True))


def absent_people(people: Sequence[GoldPerson], texts: Iterable[str]) -> list[GoldPerson]:
    """Those whose surname is in no text. Any other part of a name is too often somebody else's."""
    written = {word for text in texts for word in _LETTERS.findall(text)}
    folded = set(map(fold, written))
    return [person for person in people if not _occurs(_surname(person), folded)]


def _occurs(surname: str, folded: set[str]) -> bool:
    return fold(surname) in folded or folded.issuperset(map(fold, _LETTERS.findall(surname)))


def _surname(person: GoldPerson) -> str:
    """The last word of the name that the list has among the person's tokens, and that is no suffix."""
    suffixes = {*language("").generations, *language("").degrees}
    words = [word for word in person.name.replace(",", " ").split() if fold(word) not in suffixes] or [person.name]
    return ([word for word in words if word in person.tokens] or words)[-1]


def draw_figure(metrics: dict[str, Any], path: Path, *, beside: Sequence[dict[str, Any]] = ()) -> None:
    """Figure 2: tables as points, beside the baseline's curve. `beside` adds other models' metrics."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.plot(*_coordinates(metrics["gold_list"]["baseline"]), color="#555555", label="single-link baseline")
    for run, (colour, marker) in zip([metrics, *beside], cycle(_STYLES)):
        scores = run["gold_list"]
        style: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": "", "clip_on": False}
        axes.plot(*_coordinates([scores]), label=f"{run['model']}: the table", **style)
        if scores["chains"]:
            axes.plot(*_coordinates(scores["chains"]), label=f"{run['model']}: each chain", fillstyle="none", **style)
    axes.set(xlabel="Recall", ylabel="Precision", xlim=(0, 1), ylim=(0, 1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="#e6e6e6")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path, dpi=130, metadata={"Software": None})


def _coordinates(points: Sequence[dict[str, Any]]) -> tuple[list[float], list[float]]:
    return [point["recall"] for point in points], [point["precision"] for point in points]
