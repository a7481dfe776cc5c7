"""Carries the ids through one decision after another, at the cost of only the rows that each changes."""

from collections.abc import Collection
from dataclasses import replace
from itertools import compress, count
from operator import itemgetter

from entitydb.corrections.draft import ROW, Draft
from entitydb.corrections.identity import Succession, renumbered
from entitydb.database.amending import differing
from entitydb.table import Entity, Link, PossibleMatch, Table


class Lineage:
    """The draft as it was last `finished`, and the `result` that it gave: the same rows, under their lasting `ids`."""

    def __init__(self, finished: Table, result: Table, touched: Collection[int]) -> None:
        self._finished, self._result, self._touched = finished, result, set(touched)
        self.ids: dict[int, int] = dict(zip(map(ROW, finished.entities), map(ROW, result.entities), strict=False))

    @classmethod
    def between(cls, finished: Table, published: Table, touched: Collection[int]) -> "Lineage | None":
        """None if the draft does not give the published table. A tracker's links, which come last, are left aside."""
        lineage = cls(finished, result := replace(published, links=published.links[: len(finished.links)]), touched)
        if len(finished.entities) != len(published.entities):
            return None
        expected = renumbered(finished, lineage.ids)
        is_whole = all(link.mention.level != "NAM" for link in published.links[len(finished.links) :])
        return lineage if is_whole and (expected.entities, expected.links) == (result.entities, result.links) else None

    def ends_in(self, table: Table) -> bool:
        return table.entities is self._result.entities

    def advance(self, finished: Table, draft: Draft, previous: Table) -> tuple[Table, list[str]]:
        """The table and the changes that `Succession` would give, which is shown only the rows that matter."""
        olds, news = self._finished.links, finished.links
        altered = differing(olds, news)
        moved = [at for at in altered if at >= min(len(olds), len(news)) or olds[at][:2] != news[at][:2]]
        before, after = (_by_id(table.entities) for table in (self._finished, finished))
        rows = {row for row, entity in after.items() if before.get(row) is not entity and before.get(row) != entity}
        rows |= before.keys() - after.keys() | self._touched ^ draft.touched
        rows.update(filter(None, (links[at][1] for links in (olds, news) for at in moved if at < len(links))))
        while True:
            places = set(moved).union(*(draft.members.get(row, ()) for row in rows))
            names = {side[row].name for side in (before, after) for row in rows if row in side}
            shown, order = self._with_bystanders(rows, places, names, draft, previous)
            old_ids = {self.ids[row] for row in shown if row in self.ids}
            succession = Succession(
                _part(finished, shown, order),
                _part(replace(previous, links=self._result.links), old_ids, order),
                draft.touched,
                {at for at, place in enumerate(order) if place in draft.moved},
            )
            others = {row for row, new in succession.ids.items() if self.ids.get(row, new) != new}
            if others <= rows:
                break
            rows |= others  # a bystander that gets another id must be seen whole
        if others:
            for field in (1, 3):  # their own links, and those of which they are the runner-up
                altered += compress(count(), map(others.__contains__, map(itemgetter(field), news)))
        kept = dict(zip(before, self._result.entities, strict=True))
        for row in shown:
            self.ids.pop(row, None)
        self.ids |= succession.ids
        kept |= {row: after[row]._replace(entity_id=new) for row, new in succession.ids.items()}
        result = replace(
            finished,
            entities=list(map(kept.__getitem__, after)),
            links=self._links(news, altered),
            possible_matches=[PossibleMatch(self.ids[a], self.ids[b], p) for a, b, p in finished.possible_matches],
            next_id=succession.next_id,
            history=succession.history(),
        )
        self._finished, self._result, self._touched = finished, result, set(draft.touched)
        return result, succession.changes()

    def _with_bystanders(
        self, rows: set[int], places: set[int], names: set[str], draft: Draft, previous: Table
    ) -> tuple[set[int], list[int]]:
        """Adds the unchanged rows that have one of the names or a history, each with the few links that it needs."""
        remembered = previous.history.get("places", {})
        for doc_id, text in {(doc_id, text) for found in remembered.values() for doc_id, _, text in found}:
            places.update(at for at in draft.by_document.get(doc_id, ()) if draft.mention(at).text == text)
        homes = (draft.links[at].entity_id for at in places if at < len(draft.links))
        bystanders, ids = {*filter(None, homes), *draft.touched}, set(map(int, remembered))
        bystanders.update(compress(self.ids, map(ids.__contains__, self.ids.values())))
        bystanders.update(row for row, entity in draft.entities.items() if entity.name in names)
        for row in bystanders - rows:
            places.update(next(([at] for at in draft.members.get(row, ()) if draft.mention(at).level == "NAM"), ()))
        return rows | bystanders, sorted(places)

    def _links(self, news: list[Link], altered: list[int]) -> list[Link]:
        links, get = self._result.links[: len(news)], self.ids.get
        links += news[len(links) :]
        for at in altered:
            if at < len(news):
                mention, row, probability, runner_up, chance = news[at]
                links[at] = Link(mention, get(row), probability, get(runner_up), chance)  # type: ignore[arg-type]
        return links


def _by_id(entities: list[Entity]) -> dict[int, Entity]:
    return dict(zip(map(ROW, entities), entities, strict=True))


def _part(table: Table, rows: set[int], places: list[int]) -> Table:
    entities = list(compress(table.entities, map(rows.__contains__, map(ROW, table.entities))))
    return replace(table, entities=entities, links=[table.links[at] for at in places if at < len(table.links)])
