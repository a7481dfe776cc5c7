"""The default model from end to end: mentions in, table out."""

import gc
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import compress
from typing import Any

import numpy as np

from entitydb.features.calibration import calibrated
from entitydb.features.groups import gather
from entitydb.features.links import Links, known_handle
from entitydb.features.rows import Describer
from entitydb.mention import Mention
from entitydb.model.default.model import fitted_weights, weigh
from entitydb.model.default.posterior import Verdicts, judge, sample_posterior
from entitydb.names.columns import discover_columns, prototype_names
from entitydb.names.language import language
from entitydb.names.parts import Name, split_name
from entitydb.prototypes import Prototypes
from entitydb.table import Entity, Link, PossibleMatch, Table

_POSSIBLE_FROM = 0.01
_PRINTED_FROM, _STANDING_SHARE = 0.75, 0.7


@contextmanager
def _without_collection() -> Iterator[None]:
    """The collector would walk a large corpus's millions of tuples again and again, and find no garbage."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@_without_collection()
def fit_default(
    mentions: Sequence[Mention],
    prototypes: Prototypes,
    *,
    entity_type: str,
    texts: Iterable[tuple[str, str]],
    known: Sequence[Sequence[str]] = (),
    weights: Mapping[str, float] | None = None,
    **sampling: Any,
) -> Table:
    """Ids run from 1, the most mentioned first. `sampling` goes to `sample_posterior`."""
    person, weights = entity_type == "PER", weights or fitted_weights()
    original, parsed = _originals(mentions), names_of(mentions, person=person)
    named = [
        bool(name.words) and mention.level == "NAM" and is_own
        for mention, name, is_own in zip(mentions, parsed, (original == np.arange(len(mentions))).tolist(), strict=True)
    ]
    main = language(Counter(mention.language for mention in mentions).most_common(1)[0][0] if mentions else "")
    columns = discover_columns(prototypes, {id(name): name for name in parsed}.values(), main, person=person)
    table = Table(columns.headings, [], [], next_id=1)
    table.diagnostics, table.parameters = {"model": "default"}, {"known": [None] * len(known)} if known else {}
    if not any(named):
        table.links = [Link(mention, None, 1.0) for mention in mentions]
        return table

    lent = dict(prototype_names(prototypes, columns, person=person))
    leading = [(Mention(f"\0{at}", 0, 0, "", language=main.code), name) for at, name in enumerate(lent)]
    leading += _known_names(known, main.code)
    used = [*(mention for mention, _ in leading), *compress(mentions, named)]
    names, first = [*(name for _, name in leading), *compress(parsed, named)], len(leading)
    links = Links(
        gather(used, names, texts, leading=first), names, person=person, prototypes=len(lent), known=len(known)
    )
    graph = weigh(links.candidates, links.node_traits, weights)
    links.candidates.clear()  # their features hold much memory, and refer back to `links`
    posterior = sample_posterior(graph, **sampling)
    rows, nodes = posterior.rows, links.node[first:]
    verdicts, ids = judge(rows, posterior.samples, nodes), _number_rows(rows, nodes)
    probabilities = calibrated(links, rows, verdicts.right, weights)[first:]
    table.possible_matches = _possible_matches(verdicts, ids.tolist())
    table.parameters, table.diagnostics = links.learned, table.diagnostics | posterior.diagnostics
    if known:
        found = dict(zip(links.known.tolist(), ids[rows[: links.size]].tolist(), strict=True))
        table.parameters["known"] = [found.get(at) or None for at in range(len(known))]
    describer = Describer(columns, {name.key: layout for name, layout in lent.items()}, links.lexicon)
    sure, own = np.r_[np.ones(first, bool), probabilities >= _PRINTED_FROM], ids[rows[links.node]]
    del links, graph, posterior

    table.entities = _entities(used, names, own.tolist(), sure, describer)
    table.next_id = len(table.entities) + 1
    del describer, used, names, parsed
    gc.collect(0)  # so that the table's links can have the memory of all those
    answers, places = _answers(nodes, own[first:], probabilities, verdicts, ids), (np.cumsum(named) * named)[original]
    table.links = list(map(Link, mentions, *(column[places] for column in answers)))
    return table


def _known_names(known: Sequence[Sequence[str]], code: str) -> list[tuple[Mention, Name]]:
    """Each person's names make a document, and share a handle."""
    mentions = (
        Mention(known_handle(at), 0, 0, text, language=code, handle=known_handle(at))
        for at, names in enumerate(known)
        for text in names
    )
    return [(mention, mention.name) for mention in mentions if mention.name.words]


def names_of(mentions: Iterable[Mention], *, person: bool) -> list[Name]:
    parse = cache(lambda text, code: split_name(text, person=person, language=code))
    return [parse(mention.text, mention.language) for mention in mentions]


def _originals(mentions: Sequence[Mention]) -> np.ndarray:
    """The mention whose link each takes: its own or, in a document that only repeats another's names, the other's."""
    originals = np.arange(len(mentions))
    if not any(mention.repeated for mention in mentions):
        return originals
    by_document = defaultdict(list)
    for at, mention in enumerate(mentions):
        by_document[mention.doc_id].append(at)
    firsts: dict[tuple, deque[list[int]]] = defaultdict(deque)
    for own in sorted(by_document.values(), key=lambda own: sum(mentions[at].repeated for at in own)):
        alike = firsts[tuple((mentions[at].text, mentions[at].handle, mentions[at].level) for at in own)]
        if alike and {mentions[at].repeated for at in own if mentions[at].origin == "text"} == {True}:
            originals[own] = alike[0]
            alike.rotate(-1)
        else:
            alike.append(own)
    return originals


def _number_rows(rows: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """Each row's id, or 0 for a row with no mention and for NOBODY."""
    found, first, counts = np.unique(rows[nodes], return_index=True, return_counts=True)
    ids = np.zeros(len(rows) + 1, np.int64)
    ids[found[np.lexsort((first, -counts))]] = np.arange(1, len(found) + 1)
    return ids


def _answers(
    nodes: np.ndarray, own: np.ndarray, probabilities: np.ndarray, verdicts: Verdicts, ids: np.ndarray
) -> list[np.ndarray]:
    """The fields of a link, as columns that open with those of a link to nobody.

    The runner-up keeps its part of the doubt that the samples show, as far as the calibration leaves room.
    """
    doubt = 1 - verdicts.right[nodes]
    second = verdicts.runner_up_right[nodes] * np.minimum((1 - probabilities) / np.maximum(doubt, 1e-9), 1)
    # Equal values are one object, of which a large corpus would otherwise have millions.
    people, shares = np.array([None, *range(1, ids.max() + 1)]), (np.arange(1001) / 1000).astype(object)
    return [
        people[np.r_[0, own]],
        shares[np.r_[1000, np.rint(probabilities * 1000)].astype(int)],
        people[np.r_[0, ids[verdicts.runner_up[nodes]]]],
        shares[np.r_[0, second * 1000].astype(int)],
    ]


def _possible_matches(verdicts: Verdicts, ids: list[int]) -> list[PossibleMatch]:
    return sorted(
        PossibleMatch(min(ids[one], ids[other]), max(ids[one], ids[other]), round(share, 3))
        for one, other, share in verdicts.matches
        if share >= _POSSIBLE_FROM
    )


def _entities(
    mentions: list[Mention], names: list[Name], ids: list[int], sure: np.ndarray, describer: Describer
) -> list[Entity]:
    """A row is a person with the mean confidence of its mentions, whose errors are far from independent."""
    spellings: dict[int, Counter[Name]] = defaultdict(Counter)
    by_identity = {id(name): name for name in names}
    # A name that may well be somebody else's is not printed over a row that stands without it.
    printed = sure | (np.bincount(ids, sure) < _STANDING_SHARE * np.bincount(ids))[ids]
    for (entity_id, name), count in Counter(compress(zip(ids, map(id, names), strict=True), printed.tolist())).items():
        spellings[entity_id][by_identity[name]] += count
    confidence = np.bincount(ids, [mention.confidence for mention in mentions]) / np.bincount(ids).clip(1)
    languages = dict(zip(ids, (mention.language for mention in mentions), strict=True))
    rows = {at: describer.describe(spellings[at], language(languages[at])) for at in sorted(spellings) if at}
    bearers = Counter(row.name.rpartition(" ")[2] for row in rows.values())
    return [
        Entity(at, row.polite_name if bearers[row.name] > 1 else row.name, row.fields, round(float(confidence[at]), 3))
        for at, row in rows.items()
    ]
