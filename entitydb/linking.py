"""Links new mentions to a finished table, which stays as it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial

import numpy as np

from entitydb.evidence.constraints import Constraints
from entitydb.evidence.encoding import encode
from entitydb.evidence.groups import Use
from entitydb.evidence.rates import WordRates
from entitydb.evidence.surroundings import read_surroundings
from entitydb.mention import Mention, as_mentions
from entitydb.model.default.corpus import NONE
from entitydb.model.default.model import new_model
from entitydb.model.default.newcomers import sample_newcomers
from entitydb.model.default.parameters import constants_for, starting_parameters
from entitydb.names.parts import Name, split_name
from entitydb.table import Link, Table

# A call brings in this many of the best-known people for each word, with this many of each one's mentions.
_MOST_CANDIDATES, _MOST_USES = 20, 1000


class Linker:
    """Indexes a table once, so that each call to `link` looks only at the people who could be meant."""

    def __init__(self, table: Table) -> None:
        self._person = table.diagnostics.get("entity_type", "PER") == "PER"
        self._split = partial(split_name, person=self._person)
        self._uses: dict[int, list[Use]] = defaultdict(list)
        places = {
            (row, mention.doc_id, mention.text) for mention, row, *_ in table.links if row and mention.level == "NAM"
        }
        for row, doc_id, text in sorted(places):
            if (name := self._split(text)).words:
                self._uses[row].append(Use(Mention(f"\0{doc_id}", 0, 0, text), name, tag=row))
        self._visits = {row: len({use.mention.doc_id for use in uses}) for row, uses in self._uses.items()}
        self._all_visits = sum(self._visits.values())
        names = {(row, use.name) for row, uses in self._uses.items() for use in uses}
        self._bearers: dict[str, dict[int, None]] = defaultdict(dict)
        for row, name in sorted(names, key=lambda pair: (-self._visits[pair[0]], pair[0])):
            for clue in (*_clues(name), "".join(word.key[0] for word in name.words)):
                if len(self._bearers[clue]) < _MOST_CANDIDATES:
                    self._bearers[clue][row] = None
        surname_first = table.diagnostics.get("surname_first", False)
        self._rates = WordRates((name for _, name in names), person=self._person, surname_first=surname_first)
        self._parameters = starting_parameters(constants_for(person=self._person, surname_first=surname_first))
        if table.diagnostics.get("model") == "default":
            for parameter, value in table.diagnostics.get("parameters", {}).items():
                self._parameters[parameter] = value

    def link(self, mentions: Iterable[Mention | str], *, texts: Iterable[tuple[str, str]] = ()) -> list[Link]:
        """A link whose `entity_id` is None means nobody known. `texts` gives (doc_id, text) pairs."""
        links = [Link(mention, None, 1.0) for mention in as_mentions(mentions)]
        found = {
            at: Use(link.mention._replace(epoch=None), self._split(link.mention.text)) for at, link in enumerate(links)
        }
        new = {at: use for at, use in found.items() if use.name.words}
        rows = sorted({row for use in new.values() for clue in _clues(use.name) for row in self._bearers.get(clue, ())})
        if rows:
            for at, (first, *others) in zip(new, self._tallies(list(new.values()), rows, texts), strict=True):
                runner_up = next((row for row, _ in others if row), None)
                links[at] = Link(links[at].mention, *first, runner_up)
        return links

    def _tallies(
        self, new: list[Use], rows: list[int], texts: Iterable[tuple[str, str]]
    ) -> list[list[tuple[int | None, float]]]:
        """For each new use, the ids that it took in the samples with their shares, the commonest first."""
        known = [use for row in rows for use in _thinned(self._uses[row])]
        uses = new + known
        # The table keeps no words of its documents, so there is nothing to compare the new ones' words with.
        surroundings = read_surroundings([use.mention for use in uses], texts)._replace(terms={})
        evidence = encode(uses, surroundings, self._rates, Constraints())
        groups = evidence.grouping.group_of_use
        entities = np.full(len(evidence.corpus.groups), NONE)
        entities[groups[len(new) :]] = np.searchsorted(rows, [use.tag for use in known])

        parameters = self._parameters.copy()
        unseen_rows = parameters["row_discount"][0] * (len(self._uses) - len(rows))
        parameters["row_concentration"] += unseen_rows
        unseen_visits = self._all_visits - len({(use.tag, use.mention.doc_id) for use in known}) - unseen_rows
        model = new_model(evidence.lexicon, parameters)
        samples = sample_newcomers(evidence.corpus, evidence.guide, model, entities, unseen_visits)
        tallies = [
            [
                (None if entity == NONE else rows[entity], count / len(samples))
                for entity, count in Counter(drawn).most_common()
            ]
            for drawn in samples.T.tolist()
        ]
        return [tallies[place] for place in np.searchsorted(np.flatnonzero(entities == NONE), groups[: len(new)])]


def link(table: Table, mentions: Iterable[Mention | str], *, texts: Iterable[tuple[str, str]] = ()) -> list[Link]:
    """Link mentions to the people of a table. For many calls, make one `Linker`."""
    return Linker(table).link(mentions, texts=texts)


def _clues(name: Name) -> list[str]:
    """A name's words, each also by its start so that a misspelling finds it, and its two ends together."""
    keys = [key for word in name.words if not word.is_initial for key in (word.key, *word.pieces)]
    return [*keys, *(key[:4] + "-" for key in keys), f"{name.words[0].key[0]} {name.words[-1].key}", " ".join(name.key)]


def _thinned(uses: list[Use]) -> list[Use]:
    """The first uses, and one of each alias that those lack."""
    seen = {use.name.key for use in uses[:_MOST_USES]}
    rest = {use.name.key: use for use in uses[_MOST_USES:]}
    return uses[:_MOST_USES] + [use for key, use in rest.items() if key not in seen]
