"""Gives each listed person who is named one row, and records which is whose."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from entitydb.names.parts import Name, split_name
from entitydb.roster.index import Listed
from entitydb.table import Entity, Link, PossibleMatch, Table

_KEPT_NAMES = 25  # of each person, by which their row is found again after corrections


class Match(NamedTuple):
    """The places of some names of one row, and who they probably are."""

    places: list[int]
    person: int
    probability: float


def regrouped(table: Table, roster: Sequence[Listed], matches: Sequence[Match], known: Mapping[int, int]) -> Table:
    """`known` has the person with whom the fit began each row. A name with no match goes where its row goes."""
    owners = _owners(table.links, matches)
    found: dict[int, dict[int, float]] = defaultdict(dict)
    for places, person, probability in matches:
        found[person].update(dict.fromkeys(places, probability))
    entities = {entity.entity_id: entity for entity in table.entities}
    links, homes, next_id = list(table.links), {}, table.next_id
    for person, own in found.items():
        rows = Counter(row for at in own if (row := links[at].entity_id) is not None and owners.get(row) == person)
        home = homes[person] = max(rows, key=rows.__getitem__, default=next_id)
        next_id += home == next_id
        entity = entities.get(home, Entity(home, "", {}))
        is_whole = any(_is_whole(links[at].mention.name) for at in own if links[at].entity_id == home)
        entities[home] = entity if is_whole else entity._replace(name=roster[person].name)
        for at, probability in own.items():
            if links[at].entity_id != home:
                links[at] = Link(links[at].mention, home, round(probability, 3))
    became = {row: homes[owners[row]] if row in owners else row for row in entities}
    links = [_followed(link, became) for link in links]
    filled = {link.entity_id for link in links}
    entities |= _renamed([entities[row] for row in known.keys() - owners.keys()], links)
    pairs = [(became[first], became[second], probability) for first, second, probability in table.possible_matches]
    listed = set(homes.values())
    return replace(
        table,
        entities=[entity for row, entity in entities.items() if row in filled],
        links=[link if link.runner_up is None or link.runner_up in filled else Link(*link[:3]) for link in links],
        next_id=next_id,
        possible_matches=[PossibleMatch(a, b, p) for a, b, p in pairs if {a, b} <= filled and not {a, b} <= listed],
        parameters={key: value for key, value in table.parameters.items() if key != "known"}
        | {"roster": _stored(roster, found)},
    )


def _owners(links: Sequence[Link], matches: Sequence[Match]) -> dict[int, int]:
    """Each row goes to the person of most of its full names, or of most of its names if none is full."""
    people = {at: match.person for match in matches for at in match.places}
    rows = {links[at].entity_id for at in people} - {None}
    votes: dict[int, dict[bool, Counter[int | None]]] = defaultdict(lambda: defaultdict(Counter))
    for at, link in enumerate(links):
        if link.entity_id and link.entity_id in rows:
            votes[link.entity_id][len(link.mention.name.words) > 1][people.get(at)] += 1
    leaders = {row: own[max(own)].most_common(1)[0][0] for row, own in votes.items()}
    return {row: person for row, person in leaders.items() if person is not None}


def _renamed(strangers: Sequence[Entity], links: Sequence[Link]) -> dict[int, Entity]:
    """A row that began with a listed person may bear their name, though it is not theirs and no text calls it so."""
    names: dict[int | None, Counter[Name]] = {entity.entity_id: Counter() for entity in strangers}
    for link in links:
        if link.entity_id in names and link.mention.name.words:
            names[link.entity_id][link.mention.name] += 1
    renamed = {}
    for entity in strangers:
        own = names[entity.entity_id]
        if own and all(name.key != split_name(entity.name).key for name in own):
            name = max(own, key=lambda each: (_is_whole(each), own[each]))
            renamed[entity.entity_id] = entity._replace(
                name=name.written([word.text for word in name.words]), fields={}
            )
    return renamed


def _is_whole(name: Name) -> bool:
    return len(name.words) > 1 and not name.words[0].is_initial


def _followed(link: Link, became: Mapping[int, int]) -> Link:
    """A runner-up that became the link's own row adds its probability to the link's."""
    row, runner_up = became.get(link.entity_id or 0), became.get(link.runner_up or 0)
    if runner_up == row and row:
        return Link(link.mention, row, min(link.probability + link.runner_up_probability, 1))
    return link if (row, runner_up) == link[1::2] else link._replace(entity_id=row, runner_up=runner_up)


def _stored(roster: Sequence[Listed], found: dict[int, dict[int, float]]) -> dict[str, Any]:
    """For each person who is named: their place, their surest name's probability, their number of names, and some."""
    columns = list(roster[0].columns)
    return {
        "columns": columns,
        "people": [[each.id, each.name, each.gender, *map(each.columns.get, columns)] for each in roster],
        "named": [
            [person, max(places.values()), len(places), sorted(places)[:: 1 + len(places) // _KEPT_NAMES]]
            for person, places in found.items()
        ],
    }
