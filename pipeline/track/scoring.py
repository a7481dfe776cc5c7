"""Scores of tracked documents against labelled ones. VEH is outside the paper's types, and so outside mention F1."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from corpora.document import Span
from pipeline.track.mentions import LEVELS, TYPES

Pair = tuple[Sequence[Span], Sequence[Span]]  # one document's labelled mentions, and those found
# In the manner of ACE, an entity is worth its type's weight times that of its best level.
TYPE_VALUES = {"PER": 1.0, "ORG": 0.5, "GPE": 0.25, "LOC": 0.1, "FAC": 0.05}
LEVEL_VALUES = {"NAM": 1.0, "NOM": 0.2, "PRO": 0.04}
FALSE_ALARM_COST = 0.75


def _f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def mention_f1(documents: Iterable[Pair]) -> float:
    """A mention is right if its span and type are."""
    right = total = 0
    for pair in documents:
        gold, found = ({span[:3] for span in spans if span.type in TYPES} for spans in pair)
        right += len(gold & found)
        total += len(gold) + len(found)
    return 2 * right / total if total else 0.0


def _chains(spans: Iterable[Span]) -> list[list[Span]]:
    chains = defaultdict(list)
    for span in {span[:2]: span for span in spans}.values():
        chains[span[:2] if span.entity is None else span.entity].append(span)
    return list(chains.values())


def _overlaps(gold: list[list[Span]], found: list[list[Span]]) -> np.ndarray:
    """The number of spans that each labelled chain shares with each chain found."""
    found_in = {span[:2]: column for column, chain in enumerate(found) for span in chain}
    shared = np.zeros((len(gold), len(found)))
    for row, chain in enumerate(gold):
        for span in chain:
            if span[:2] in found_in:
                shared[row, found_in[span[:2]]] += 1
    return shared


def _sizes(chains: list[list[Span]]) -> np.ndarray:
    return np.array([len(chain) for chain in chains], dtype=float)


def _best_matching(worth: np.ndarray) -> float:
    return float(worth[linear_sum_assignment(worth, maximize=True)].sum())


def coreference_scores(documents: Iterable[Pair]) -> dict[str, float]:
    """MUC, B-cubed and CEAF-e F1 over all documents, with singletons, and their mean, the CoNLL F1."""
    totals = np.zeros((3, 2, 2))  # metric; precision and recall; numerator and denominator
    for pair in documents:
        gold, found = map(_chains, pair)
        shared, keys, responses = _overlaps(gold, found), _sizes(gold), _sizes(found)
        links = (shared - 1).clip(min=0).sum()
        aligned = _best_matching(2 * shared / (keys[:, None] + responses))
        for side, (sizes, squares) in enumerate([(responses, (shared**2).sum(0)), (keys, (shared**2).sum(1))]):
            totals[:, side] += [
                (links, (sizes - 1).sum()),
                ((squares / sizes).sum(), sizes.sum()),
                (aligned, len(sizes)),
            ]
    ratios = totals[..., 0] / totals[..., 1].clip(min=1)
    scores = {name: _f1(*ratio) for name, ratio in zip(("muc", "b_cubed", "ceaf_e"), ratios.tolist(), strict=True)}
    return scores | {"conll": sum(scores.values()) / 3}


def entity_value(documents: Iterable[Pair]) -> float:
    """An ACE-style value: 1 less the cost of misses, false alarms and type errors, over the cost of no output.

    Entities are matched one to one. A match needs a third of each side's spans to be shared, and earns the labelled
    entity's value, or half of it if the types differ. An entity found and left unmatched is a false alarm.
    """
    earned = possible = 0.0
    for pair in documents:
        gold, found = (_chains(span for span in spans if span.type in TYPES) for spans in pair)
        (gold_types, values), (found_types, alarms) = _worth(gold), _worth(found)
        alarms *= FALSE_ALARM_COST
        matches = 3 * _overlaps(gold, found) >= np.maximum(_sizes(gold)[:, None], _sizes(found))
        credit = values[:, None] * np.where(gold_types[:, None] == found_types, 1.0, 0.5)
        earned += _best_matching(matches * (credit + alarms)) - alarms.sum()
        possible += values.sum()
    return earned / possible if possible else 0.0


def _worth(chains: list[list[Span]]) -> tuple[np.ndarray, np.ndarray]:
    """Each chain's commonest type, and its value."""
    types = [Counter(str(span.type) for span in chain).most_common(1)[0][0] for chain in chains]
    levels = [
        next((level for level in LEVELS if any(span.level == level for span in chain)), "PRO") for chain in chains
    ]
    values = [TYPE_VALUES[kind] * LEVEL_VALUES[level] for kind, level in zip(types, levels, strict=True)]
    return np.array(types, dtype=str), np.array(values, dtype=float)
