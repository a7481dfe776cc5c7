"""Keeps each person's id from one fit to the next."""

from collections import Counter, defaultdict
from dataclasses import replace

from entitydb.names.parts import split_name
from entitydb.table import Link, PossibleMatch, Table

Place = tuple[str, str]


def with_stable_ids(table: Table, previous: Table | None) -> Table:
    """Renumber the rows. A row takes the id of the earlier row that it continues, and otherwise one never used."""
    if previous is None:
        return table
    ids = _by_shared_mentions(table, previous)
    ids |= _by_name(table, previous, ids)
    next_id = previous.next_id
    for entity in table.entities:
        if entity.entity_id not in ids:
            ids[entity.entity_id], next_id = next_id, next_id + 1
    return replace(
        table,
        entities=[entity._replace(entity_id=ids[entity.entity_id]) for entity in table.entities],
        links=[
            Link(mention, row and ids[row], chance, second and ids[second], second_chance)
            for mention, row, chance, second, second_chance in table.links
        ],
        possible_matches=[PossibleMatch(ids[one], ids[other], chance) for one, other, chance in table.possible_matches],
        next_id=next_id,
    )


def _rows_by_place(table: Table) -> dict[Place, int]:
    """Mentions are matched by document and text, since an edit to a document moves their offsets."""
    return {
        (mention.doc_id, mention.text): row
        for mention, row, *_ in table.links
        if row is not None and mention.level == "NAM"
    }


def _by_shared_mentions(table: Table, previous: Table) -> dict[int, int]:
    """A row continues the earlier row with which it shares most, if it holds that row's fullest names.

    A bare surname that moves to a relative thus takes no id with it.
    """
    now, before = _rows_by_place(table), _rows_by_place(previous)
    is_full = {text: len(split_name(text, person=True).words) > 1 for text in {text for _, text in before}}
    had_full_name = {old for (_, text), old in before.items() if is_full[text]}
    shared = Counter(
        (now[place], old)
        for place, old in before.items()
        if place in now and (is_full[place[1]] or old not in had_full_name)
    )
    ids: dict[int, int] = {}
    taken = set()
    for (row, old), _ in sorted(
        shared.items(), key=lambda item: (item[0][1] not in had_full_name, -item[1], item[0][1])
    ):
        if row not in ids and old not in taken:
            ids[row] = old
            taken.add(old)
    return ids


def _by_name(table: Table, previous: Table, ids: dict[int, int]) -> dict[int, int]:
    """Where a person's documents have all been replaced, a name that one row bore before and one bears now."""
    bearers: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, entities in enumerate((table.entities, previous.entities)):
        for entity in entities:
            bearers[entity.name][side].append(entity.entity_id)
    taken = set(ids.values())
    unique = ((rows[0], olds[0]) for rows, olds in bearers.values() if len(rows) == len(olds) == 1)
    return {row: old for row, old in unique if row not in ids and old not in taken}
