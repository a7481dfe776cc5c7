"""Gives a fitted table's names to the people of a roster.

A row is somebody listed, or a stranger. Its odds for a listed person are the product of three things: how often rows
of its kind are listed, how often people with such traits are named, and how much likelier its names are from that
person than by chance.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from entitydb.names.language import language
from entitydb.names.parts import Name
from entitydb.roster.index import Index, Listed
from entitydb.roster.priors import learn_priors, traits_of
from entitydb.table import Entity, Link, PossibleMatch, Table

_OFTEN = 5  # mentions, from which a row is of the prominent kind
_OWN_ROW = 5  # how much the fit's own choice of a row raises a name's odds for that row's person
_STRAYS, _SELDOM = 2, 10  # an unlisted full name in so few documents, and in one of so many, is a stray
_UNIQUE = 1e8  # a name that one in so many bear
_KEPT_NAMES = 25  # of each person, by which their row is found again after corrections


class Row(NamedTuple):
    """A fitted row, or the uses of one name that has none. `anchors` counts the names that it is judged by."""

    entity_id: int | None
    names: dict[Name, list[int]]
    anchors: dict[Name, int]

    @property
    def size(self) -> int:
        return sum(map(len, self.names.values()))

    @property
    def main_name(self) -> Name:
        return max(self.anchors, key=self.anchors.__getitem__)

    @property
    def kind(self) -> tuple[bool, bool, str]:
        offices = [(len(places), name.title.word) for name, places in self.names.items() if name.title.office]
        return len(self.main_name.words) > 1, self.size >= _OFTEN, max(offices, default=(0, ""))[1]


class Match(NamedTuple):
    person: int
    probability: float


class Matcher:
    """`matches` has the person of each row, or None."""

    def __init__(self, rows: list[Row], roster: Sequence[Listed], index: Index) -> None:
        self.rows, self._index = rows, index
        self._odds = list(map(self._row_odds, rows))
        kinds, sizes = [row.kind for row in rows], [row.size for row in rows]
        self._priors, self._rates = learn_priors(self._odds, kinds, sizes, traits_of(roster, index.sexes))
        self.matches = [self._best(odds, at) for at, odds in enumerate(self._odds)]
        self._part_namesakes()

    def of_name(self, name: Name, at: int) -> Match | None:
        """A name stays with its row, unless it fits somebody else far better."""
        row, match, odds = self.rows[at], self.matches[at], dict(self._index.candidates(name))
        if match is None:
            is_own = name in row.anchors or any(name.words[-1].key in anchor.key for anchor in row.anchors)
            return None if is_own else self._best(odds, at)
        if match.person in odds:
            odds[match.person] *= _OWN_ROW
        other = self._best(odds, at)
        return other if other and other.person != match.person else match

    def _row_odds(self, row: Row) -> dict[int, float]:
        """The geometric mean of the odds of a row's anchors, for each person whom at least half of them could mean."""
        total = sum(row.anchors.values())
        logs: dict[int, float] = defaultdict(float)
        fitting: Counter[int] = Counter()
        for name, count in row.anchors.items():
            for person, odds in self._index.candidates(name).items():
                logs[person] += count * math.log(odds)
                fitting[person] += count
        return {person: math.exp(logs[person] / n) * n / total for person, n in fitting.items() if 2 * n >= total}

    def _best(self, odds: dict[int, float], at: int) -> Match | None:
        weights = {person: float(value * self._priors[person] * self._rates[at]) for person, value in odds.items()}
        total = 1 + sum(weights.values())
        return next((Match(person, weight / total) for person, weight in weights.items() if 2 * weight > total), None)

    def _part_namesakes(self) -> None:
        """Of rows that the fit parted in spite of one given name and surname, only the best can be the person.

        So can any other that has the very same name, if that is too rare for a coincidence.
        """
        rivals = defaultdict(list)
        for at, (row, match) in enumerate(zip(self.rows, self.matches, strict=True)):
            if match and row.entity_id is not None and len(words := row.main_name.words) > 1:
                rivals[match.person, words[0].key, words[-1].key].append((self._odds[at][match.person], row.size, at))
        for ranked in rivals.values():
            best = self.rows[max(ranked)[-1]].main_name.key
            for odds, _, at in sorted(ranked)[:-1]:
                if odds < _UNIQUE or self.rows[at].main_name.key != best:
                    self.matches[at] = None


def with_roster(table: Table, roster: Sequence[Listed]) -> Table:
    """The table with one row for each listed person who is named. `parameters["roster"]` says which is whose."""
    languages = Counter(link.mention.language for link in table.links)
    index = Index(roster, language(max(languages, key=languages.__getitem__, default="")))
    matcher = Matcher(_rows(table, index), roster, index)
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for at, row in enumerate(matcher.rows):
        for name, places in row.names.items():
            if match := matcher.of_name(name, at):
                found[match.person].update(dict.fromkeys(places, match.probability))
    pairs = zip(matcher.rows, matcher.matches, strict=True)
    owners = {row.entity_id: match.person for row, match in pairs if match and row.entity_id is not None}
    table = _regrouped(table, roster, found, owners)
    return replace(table, parameters=table.parameters | {"roster": _stored(roster, found)})


def _rows(table: Table, index: Index) -> list[Row]:
    groups: dict[object, dict[Name, list[int]]] = defaultdict(lambda: defaultdict(list))
    for at, link in enumerate(table.links):
        if link.mention.level == "NAM" and (name := link.mention.name).words:
            groups[name.key if link.entity_id is None else link.entity_id][name].append(at)
    rows = []
    for key, names in groups.items():
        counts = {name: len(places) for name, places in names.items()}
        full = {name: count for name, count in counts.items() if len(name.words) > 1}
        documents = [{table.links[at].mention.doc_id for name in each for at in names[name]} for each in (full, names)]
        is_stray = len(documents[0]) <= min(_STRAYS, len(documents[1]) // _SELDOM)
        anchors = counts if is_stray and not any(map(index.candidates, full)) else full
        rows.append(Row(key if isinstance(key, int) else None, dict(names), anchors))
    return rows


def _regrouped(
    table: Table, roster: Sequence[Listed], found: dict[int, dict[int, float]], owners: dict[int, int]
) -> Table:
    """Each person takes the largest row that is theirs, or a new one. It keeps its name if that is a whole one."""
    entities = {entity.entity_id: entity for entity in table.entities}
    links, homes, next_id = list(table.links), {}, table.next_id
    for person, places in found.items():
        own = Counter(row for at in places if (row := links[at].entity_id) is not None and owners.get(row) == person)
        home = homes[person] = max(own, key=own.__getitem__, default=next_id)
        next_id += home == next_id
        entity = entities.get(home, Entity(home, "", {}))
        is_whole = any(_is_whole(links[at].mention.name) for at in places if links[at].entity_id == home)
        entities[home] = entity if is_whole else entity._replace(name=roster[person].name)
        for at, probability in places.items():
            if links[at].entity_id != home:
                links[at] = Link(links[at].mention, home, probability)
    emptied = {link.entity_id for link in table.links} - {link.entity_id for link in links}
    became = {row: homes.get(owners.get(row, -1)) if row in emptied else row for row in entities}
    pairs = [(became[first], became[second], probability) for first, second, probability in table.possible_matches]
    listed = {None, *homes.values()}
    return replace(
        table,
        entities=[entity for row, entity in entities.items() if row not in emptied],
        links=[link if link.runner_up is None else _with_runner_up(link, became[link.runner_up]) for link in links],
        next_id=next_id,
        possible_matches=[PossibleMatch(a, b, p) for a, b, p in pairs if a and b and not {a, b} <= listed],
    )


def _is_whole(name: Name) -> bool:
    return len(name.words) > 1 and not name.words[0].is_initial


def _with_runner_up(link: Link, runner_up: int | None) -> Link:
    """A runner-up that became the link's own row adds its probability to the link's."""
    if runner_up == link.entity_id:
        return Link(link.mention, link.entity_id, min(link.probability + link.runner_up_probability, 1))
    return link if runner_up == link.runner_up else link._replace(runner_up=runner_up)


def _stored(roster: Sequence[Listed], found: dict[int, dict[int, float]]) -> dict[str, Any]:
    """For each person who is named: their place, their mean probability, how many names they have, and some of them."""
    columns = list(roster[0].columns)
    return {
        "columns": columns,
        "people": [[each.id, each.name, each.gender, *map(each.columns.get, columns)] for each in roster],
        "named": [
            [person, sum(places.values()) / len(places), len(places), sorted(places)[:: 1 + len(places) // _KEPT_NAMES]]
            for person, places in found.items()
        ],
    }
