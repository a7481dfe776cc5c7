"""Links new mentions to a finished table, which stays as it is."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product

import numpy as np

from entitydb.default_fit import names_of
from entitydb.features.calibration import calibrated
from entitydb.features.groups import TITLED, commonest, gather
from entitydb.features.links import Links
from entitydb.features.matching import acronym
from entitydb.mention import Mention, as_mentions
from entitydb.model.default.model import Graph, fitted_weights, graph_of, weigh
from entitydb.model.default.posterior import NOBODY, sample_posterior
from entitydb.names.parts import Name
from entitydb.names.transcription import outlines
from entitydb.table import Link, Table

# A call brings in this many of the best-known people for each word, with this many of each one's mentions.
_MOST_CANDIDATES, _MOST_USES = 20, 500
_LAST_RESORT = 1e-9


class Linker:
    """Indexes a table once, so that each call to `link` looks only at the people who could be meant."""

    def __init__(self, table: Table) -> None:
        self._person, self._learned = table.entity_type == "PER", table.parameters
        places = {
            (row, mention.doc_id, mention.text, mention.handle): mention._replace(doc_id=f"\0{row} {mention.doc_id}")
            for mention, row, *_ in table.links
            if row and mention.level == "NAM"
        }
        self._uses: dict[int, list[tuple[Mention, Name]]] = defaultdict(list)
        for (place, mention), name in zip(places.items(), names_of(places.values(), person=self._person), strict=True):
            if name.words:
                self._uses[place[0]].append((mention, name))
        self._bearers: dict[str, dict[int, None]] = defaultdict(dict)
        for row, uses in sorted(self._uses.items(), key=lambda item: (-len(item[1]), item[0])):
            for handle, name in {(mention.handle, name) for mention, name in uses}:
                for clue in (*_clues(name, handle), acronym(name.words)):
                    if len(self._bearers[clue]) < _MOST_CANDIDATES:
                        self._bearers[clue][row] = None

    def link(self, mentions: Iterable[Mention | str], *, texts: Iterable[tuple[str, str]] = ()) -> list[Link]:
        """A link whose `entity_id` is None means nobody known. `texts` gives (doc_id, text) pairs."""
        given = as_mentions(mentions)
        links = [Link(mention, None, 1.0) for mention in given]
        new = {at: (given[at], name) for at, name in enumerate(names_of(given, person=self._person)) if name.words}
        clues = {clue for mention, name in new.values() for clue in _clues(name, mention.handle)}
        if rows := sorted({row for clue in clues for row in self._bearers.get(clue, ())}):
            for at, answer in zip(new, self._answers(list(new.values()), rows, texts), strict=True):
                links[at] = Link(given[at], *answer)
        return links

    def _answers(self, new: list[tuple[Mention, Name]], ids: list[int], texts: Iterable[tuple[str, str]]) -> Iterable:
        """Samples the model with the table's own mentions held in their rows."""
        known = [(use, row) for row, entity_id in enumerate(ids) for use in _thinned(self._uses[entity_id])]
        mentions, names = zip(*(use for use, _ in known), *new, strict=True)
        corpus = gather(mentions, names, texts, leading=len(known), topics=False)
        links, weights = Links(corpus, names, person=self._person, learned=self._learned), fitted_weights()
        rows = np.array([row for _, row in known])
        graph, unnamed = _held_in_rows(weigh(links.candidates, links.node_traits, weights), links, rows)
        posterior = sample_posterior(graph)

        def table_rows(sample: np.ndarray) -> np.ndarray:
            found = np.full(len(sample), NOBODY)
            found[sample[len(ids) + unnamed[0]]] = unnamed[1]
            found[: len(ids)] = np.arange(len(ids))
            return found[sample[len(ids) :]]

        own, samples = table_rows(posterior.rows), np.array(list(map(table_rows, posterior.samples)))
        nodes = links.node[len(known) :]
        probability = calibrated(links, posterior.rows[len(ids) :], np.mean(samples == own, axis=0), weights)[
            len(known) :
        ]
        own, samples = own[nodes], samples[:, nodes]
        draw, mention = np.nonzero((samples != own) & (samples != NOBODY))
        second = commonest(mention, samples[draw, mention], len(nodes))
        share = np.minimum(np.mean((samples == second) & (second != own), axis=0), 1 - probability)
        entity = np.array([*ids, None])
        return zip(entity[own], probability.round(3).tolist(), entity[second], share.round(3).tolist(), strict=True)


def link(table: Table, mentions: Iterable[Mention | str], *, texts: Iterable[tuple[str, str]] = ()) -> list[Link]:
    """Link mentions to the people of a table. For many calls, make one `Linker`."""
    return Linker(table).link(mentions, texts=texts)


def _held_in_rows(graph: Graph, links: Links, rows: np.ndarray) -> tuple[Graph, np.ndarray]:
    """Puts a node for each row first. A known alias follows its rows as often as the table has it there.

    An alias of a row with no full name may follow a new one instead. Those are returned too, above their rows.
    """
    count, size = rows.max() + 1, len(graph.traits)
    group, node = links.corpus.group[: len(rows)], links.node[: len(rows)]
    alias = links.groups.alias[group]
    is_known = np.isin(np.arange(size), np.r_[alias, len(links.aliases.names) + group, node])
    is_unnamed = np.bincount(rows, links.aliases.kind[alias] < TITLED)[rows] == 0
    sources = graph.sources
    free = ~is_known[sources] | (np.isin(sources, alias[is_unnamed]) & ~is_known[graph.targets])
    left = 1 - np.bincount(sources, graph.priors * free)
    unbound = np.setdiff1d(np.arange(count + size), count + alias)
    traits = [commonest(rows[shown > 0], shown[shown > 0], count).clip(0) for shown in graph.traits[alias].T]
    held = graph_of(
        np.r_[count + sources[free], count + alias, unbound],
        np.r_[count + graph.targets[free], rows, unbound],
        np.log(np.r_[graph.priors[free], left[alias] / np.bincount(alias)[alias], 0 * unbound] + _LAST_RESORT),
        np.r_[np.transpose(traits), graph.traits * ~is_known[:, None]],
    )
    return held, np.array([alias[is_unnamed], rows[is_unnamed]])


def _clues(name: Name, handle: str) -> list[str]:
    """A name's words, each also by its start so that a variant finds it, its two ends, and its handle."""
    keys = [key for word in name.words if not word.is_initial for key in (word.key, *word.pieces)]
    ends = f"{name.words[0].key[0]} {name.words[-1].key}"
    heard = (f"{first}~{last}" for first, last in product(*(outlines(name.words[end]) for end in (0, -1))))
    handles = [f"@{handle}"] if handle else []
    return [*keys, *(key[:4] + "-" for key in keys), ends, *heard, " ".join(name.key), *handles]


def _thinned(uses: list[tuple[Mention, Name]]) -> list[tuple[Mention, Name]]:
    """Evenly spaced uses, and one of each name that those lack."""
    some = uses[:: len(uses) // _MOST_USES + 1]
    seen = {(mention.handle, name.key) for mention, name in some}
    return some + [use for key, use in {(use[0].handle, use[1].key): use for use in uses}.items() if key not in seen]
