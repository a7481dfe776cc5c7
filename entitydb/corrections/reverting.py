"""The way back from a corrected table to the fitted one, so that a folder takes decisions without its cache.

Rows are given by their place in the fitted table, from 1, since their ids change from one result to the next.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress, count
from operator import is_not
from typing import Any

from entitydb.corrections.identity import renumbered
from entitydb.table import Entity, Link, PossibleMatch, Table


def overwritten(fitted: Table, corrected: Table) -> dict[str, Any]:
    """What the corrected table, which still has the fitted ids, no longer holds. It is plain JSON."""
    place: dict[int | None, int] = {entity.entity_id: at for at, entity in enumerate(fitted.entities, 1)}
    now = {entity.entity_id: entity for entity in corrected.entities}
    changed = ((at, fitted.links[at]) for at in compress(count(), map(is_not, fitted.links, corrected.links)))
    before, after = set(fitted.possible_matches), set(corrected.possible_matches)
    return {
        "rows": len(fitted.entities),
        "names": len(fitted.links),
        "gone": [at for row, at in place.items() if row not in now],
        "entities": [[place[each[0]], *each[1:]] for each in fitted.entities if now.get(each[0]) is not each],
        "links": [[at, place.get(link[1]), link[2], place.get(link[3]), link[4]] for at, link in changed],
        "matches": _placed(before - after, place),
        "new_matches": _placed(after - before, place),
    }


def uncorrected(table: Table) -> Table:
    """The fitted table behind a published one, with its rows numbered in order."""
    lost = table.history.get("fitted", {})
    rows, gone = lost.get("rows", len(table.entities)), set(lost.get("gone", ()))
    places = (at for at in count(1) if at not in gone)
    table = renumbered(table, {entity.entity_id: next(places) for entity in table.entities})
    entities = {each[0]: each for each in (*table.entities, *map(Entity._make, lost.get("entities", ())))}
    links = table.links[: lost.get("names")]
    while links and links[-1].mention.level != "NAM":  # the tracker's
        links.pop()
    for at, *answer in lost.get("links", ()):
        links[at] = Link(links[at].mention, *answer)
    matches = table.possible_matches
    if lost:
        kept = {match for match in matches if max(match[:2]) <= rows} - set(map(tuple, lost["new_matches"]))
        matches = sorted([*kept, *map(PossibleMatch._make, lost["matches"])])
    return replace(
        table,
        entities=[entities[at] for at in range(1, rows + 1)],
        links=links,
        next_id=rows + 1,
        possible_matches=matches,
        diagnostics={key: value for key, value in table.diagnostics.items() if key != "unmatched_corrections"},
        history={},
    )


def _placed(matches: Iterable[PossibleMatch], place: Mapping[int | None, int]) -> list[list[Any]]:
    """A row that a correction made may have taken a fitted one in, and is given no place."""
    return sorted([place.get(one, 0), place.get(other, 0), probability] for one, other, probability in matches)
