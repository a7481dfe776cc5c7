"""Keeps each person's id from one table to the next, and says how the two tables differ."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import compress, count
from operator import attrgetter, countOf, itemgetter, ne
from typing import Any

from entitydb.corrections.draft import ROW
from entitydb.corrections.places import spread
from entitydb.mention import Mention
from entitydb.names.parts import split_name
from entitydb.table import Entity, Link, PossibleMatch, Table

_LISTED = 8
_BARE = 2
_GONE = -1  # the row of a mention that is no longer in the texts

_DOCUMENT, _TEXT, _LEVEL = (attrgetter(f"mention.{field}") for field in ("doc_id", "text", "level"))

Flows = dict[int | None, dict[tuple[int | None, str], int]]
Located = dict[tuple[str, str], dict[int, int]]


class Succession:
    """Pairs the rows of `table` with the ids of `previous`. Corrections `touched` some rows, and `moved` some links.

    An id can pass only to its heir: the row that now holds most of its printed name, or else of its fullest names.
    Mentions that a correction moved away count last.
    Of several ids with one heir, that of the larger row goes on. The others retire, and come back if a row is theirs
    alone again. For that, `history["places"]` keeps a few mentions of each id that has retired or taken others' in,
    and `history["parents"]` the id from whose row a correction made each new one.
    """

    def __init__(
        self, table: Table, previous: Table, touched: Collection[int] = (), moved: Collection[int] = ()
    ) -> None:
        self._table, self._previous, self._touched, self._moved = table, previous, touched, moved
        self._old = {entity.entity_id: entity for entity in previous.entities}
        self._names = {entity.entity_id: entity.name for entity in table.entities if entity.entity_id in touched}
        self._places: dict[int, list[Any]] = {int(old): at for old, at in previous.history.get("places", {}).items()}
        self._parents: dict[int, int | None] = dict(previous.history.get("parents", ()))
        located = _located(table, self._places)
        self._homes = {old: self._home(at, located) for old, at in self._places.items()}
        self._flows, sources = _flows(previous, table)
        self._arrivals = Counter((sources[at], table.links[at].entity_id) for at in moved)
        self._departures = Counter(
            (sources[at], table.links[at].entity_id, table.links[at].mention.text) for at in moved
        )
        self._shared: dict[tuple[int | None, int | None], int] = defaultdict(int)
        for old, flows in self._flows.items():
            for (row, _), size in flows.items():
                self._shared[old, row] += size
        self._heirs = {old: row for old in self._old if (row := self._heir(old)) is not None}
        self.next_id = previous.next_id
        self.ids = self._assign()

    def renumbered(self) -> Table:
        return replace(renumbered(self._table, self.ids), next_id=self.next_id, history=self.history())

    def changes(self) -> list[str]:
        """The largest changes, in words."""
        ranked = [text for _, text in sorted(self._changes(), key=lambda change: -change[0])]
        more = len(ranked) - _LISTED
        return [*ranked[:_LISTED], f"And {more:,} smaller changes."] if more > 1 else ranked

    def _heir(self, old: int) -> int | None:
        flows = self._flows.get(old, {})
        rows = {row for row, _ in flows}
        if len(rows) == 1 and rows.isdisjoint((None, _GONE)):
            return rows.pop()
        held = sorted(row for row in rows if row is not None and row != _GONE)
        if self._homes.get(old) in held:
            return self._homes[old]
        if not held:
            return None
        tiers = {text: self._tier(old, text) for _, text in flows}
        # In order: the printed name where it was, a corrected row that is still shown so, then each tier.
        votes = {row: [0, self._names.get(row) == self._old[old].name, 0, 0, 0] for row in held}
        for (row, text), size in flows.items():
            if row in votes:
                votes[row][0] += (tiers[text] == 0) * (size - self._departures[old, row, text])
                votes[row][2 + tiers[text]] += size
        heir = max(held, key=votes.__getitem__)
        # A bare surname takes no id with it to a relative.
        return heir if any(votes[heir][:-1]) or set(tiers.values()) == {_BARE} else None

    def _home(self, places: list[Any], located: Located) -> int | None:
        """The row that holds most of the mentions remembered of an id."""
        found = [(located[doc_id, text], start) for doc_id, start, text in places if (doc_id, text) in located]
        links = [alike.get(start, next(iter(alike.values()))) for alike, start in found]
        rows = Counter(self._table.links[at].entity_id for at in [at for at in links if at not in self._moved] or links)
        return next((row for row, _ in rows.most_common() if row is not None), None)

    def _tier(self, old: int, text: str) -> int:
        """How well a spelling stands for an earlier row: 0 as its printed name, 1 as another full name, or `_BARE`."""
        person = self._table.entity_type == "PER"
        name, shown = split_name(text, person=person), split_name(self._old[old].name, person=person)
        return 0 if name.key == shown.key else 1 if len(name.words) > 1 else _BARE

    def _assign(self) -> dict[int, int]:
        ids: dict[int, int] = {}
        retired = {old: row for old in reversed(self._places) if old not in self._old and (row := self._homes[old])}
        claims = self._heirs | retired

        def rank(claim: tuple[int, int]) -> tuple[bool, bool, int, int]:
            old, row = claim
            # When a correction that made a row is undone, the first id comes back, whatever the sizes.
            is_undone = old in self._parents and (
                row not in self._touched or claims.get(self._parents[old] or 0) == row
            )
            shared = self._shared.get(claim, 0)
            return is_undone, old in retired, self._arrivals.get(claim, 0) - shared, -shared

        for old, row in sorted(claims.items(), key=rank):
            ids.setdefault(row, old)
        if len(ids) < len(self._table.entities) and len(self._heirs) < len(self._old):
            ids = self._by_name(ids) | ids
        for entity in self._table.entities:
            if entity.entity_id not in ids:
                ids[entity.entity_id], self.next_id = self.next_id, self.next_id + 1
        return ids

    def _by_name(self, ids: dict[int, int]) -> dict[int, int]:
        """Where a person's documents have all been replaced, a name that one row bore before and one bears now."""
        bearers: dict[str, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
        for side, entities in enumerate((self._table.entities, self._previous.entities)):
            for entity in entities:
                bearers[entity.name][side].append(entity.entity_id)
        unique = ((rows[0], olds[0]) for rows, olds in bearers.values() if len(rows) == len(olds) == 1)
        return {row: old for row, old in unique if row not in ids and old not in self._heirs}

    def history(self) -> dict[str, Any]:
        touched = {self.ids[row] for row in self._touched if row in self.ids}
        shared = Counter({pair: size for pair, size in self._shared.items() if pair[1] in self._touched})
        gains = [(old, self.ids[row]) for (old, row), _ in shared.most_common() if row]
        places = self._places_to_keep({new for old, new in gains if old != new and new in self._old})
        parents = {new: old for old, new in reversed(gains) if new >= self._previous.next_id} | self._parents
        history = {
            "places": places,
            "mentions": self._previous.history.get("mentions"),
            "parents": [[new, old] for new, old in sorted(parents.items()) if new in touched or str(new) in places],
        }
        return {topic: found for topic, found in history.items() if found}

    def _places_to_keep(self, gainers: set[int]) -> dict[str, list[Any]]:
        """Those of a retired id while its mentions are in the table, and of a live one while its row holds others'."""
        live = set(self.ids.values())
        retiring = [old for old in self._old if old not in live]
        hosts = gainers | {self.ids[self._heirs[old]] for old in retiring if old in self._heirs}
        known = self._places | self._sample({*retiring, *hosts} - self._places.keys())
        # The latest to retire comes last, and is the first to return.
        places = {old: known[old] for old in dict.fromkeys([*reversed(retiring), *reversed(known)])}
        located = _located(self._table, places)
        homes = {old: self._home(at, located) for old, at in places.items()}
        retired = {old for old, at in places.items() if old not in live and any((d, t) in located for d, _, t in at)}
        kept = retired | {
            self.ids[row] for row in (*self._touched, *map(homes.get, retired)) if row and row in self.ids
        }
        # After a refit, what a live id once held may be elsewhere, and must not draw the id after it.
        kept -= {old for old, row in homes.items() if old in live and self.ids.get(row or 0) != old}
        return {str(old): at for old, at in reversed(places.items()) if old in kept}

    def _sample(self, olds: set[int]) -> dict[int, list[Any]]:
        mentions: dict[int, list[Mention]] = {old: [] for old in sorted(olds)}
        links = self._previous.links if olds else []
        for mention, old, *_ in compress(links, map(olds.__contains__, map(ROW, links))):
            if old is not None and mention.level == "NAM":
                mentions[old].append(mention)
        places = {}
        for old, found in mentions.items():
            tiers = {text: self._tier(old, text) for text in {mention.text for mention in found}}
            best = min(tiers.values(), default=0)
            places[old] = list(map(list, spread(mention for mention in found if tiers[mention.text] == best)))
        return places

    def _changes(self) -> Iterator[tuple[int, str]]:
        ids, live = self.ids, set(self.ids.values())
        now = {ids[entity.entity_id]: entity.name for entity in self._table.entities}
        names = {old: entity.name for old, entity in self._old.items()} | now
        sizes = Counter(map(ROW, self._table.links))

        def shown(entity_id: int | None) -> str:
            return "nobody" if entity_id is None else f"{names[entity_id]} (#{entity_id})"

        for row, new in ids.items():
            if new not in self._old:
                state = "back" if new < self._previous.next_id else "new"
                yield sizes[row], f"{shown(new)} is {state}, with {_mentions(sizes[row])}."
            elif self._old[new].name != now[new]:
                yield sizes[row], f"{self._old[new].name} (#{new}) is now shown as {now[new]}."
        paired = sum(size for (_, row), size in self._shared.items() if row != _GONE)
        if (growth := countOf(map(_LEVEL, self._table.links), "NAM") - paired) > 0:
            yield growth, f"{_mentions(growth)} {'is' if growth == 1 else 'are'} new."
        for old in sorted(self._old.keys() - live):
            size, heir = sum(self._flows.get(old, {}).values()), self._heirs.get(old)
            fate = "is no longer in the table" if heir is None else f"is now part of {shown(ids[heir])}"
            yield size, f"{shown(old)}, with {_mentions(size)}, {fate}."
        for (source, target), size in self._shared.items():
            to = ids.get(target)  # type: ignore[arg-type]
            is_told = source not in live and source is not None and target == self._heirs.get(source)
            if source != to and not is_told and target != _GONE and (to is None or to in self._old):
                yield size, f"{_mentions(size)} moved from {shown(source)} to {shown(to)}."


def renumbered(table: Table, ids: dict[int, int]) -> Table:
    changed: dict[int | None, int] = {row: new for row, new in ids.items() if row != new}
    if not changed:
        return table
    get = changed.get
    links = [
        Link._make((link[0], get(link[1], link[1]), link[2], get(link[3], link[3]), link[4]))
        if link[1] in changed or link[3] in changed
        else link
        for link in table.links
    ]
    return replace(
        table,
        entities=[Entity(ids[each[0]], *each[1:]) if each[0] in changed else each for each in table.entities],
        links=links,
        possible_matches=[PossibleMatch(ids[one], ids[other], p) for one, other, p in table.possible_matches],
    )


def _flows(previous: Table, table: Table) -> tuple[Flows, list[int | None]]:
    """For each earlier row, how many mentions of each spelling are in each row now. Then each link's earlier row.

    Mentions are paired by document, spelling and order, since an edit to a document moves their offsets.
    As far as both tables have the very same mentions, that is by their places.
    """
    olds, news = previous.links, table.links
    differences = map(ne, map(itemgetter(0), olds), map(itemgetter(0), news))
    same = next(compress(count(), differences), min(len(olds), len(news)))
    unpaired: dict[tuple[str, str], list[int]] = defaultdict(list)
    for at in reversed(range(same, len(news))):
        if (mention := news[at].mention).level == "NAM":
            unpaired[mention.doc_id, mention.text].append(at)
    rows, sources = list(map(ROW, news[:same])), [*map(ROW, olds[:same]), *[None] * (len(news) - same)]
    for mention, old, _, _, _ in olds[same:]:
        if mention.level == "NAM" and (alike := unpaired.get((mention.doc_id, mention.text))):
            sources[at := alike.pop()] = old
            rows.append(news[at].entity_id)
        else:
            rows.append(_GONE)
    flows: Flows = defaultdict(dict)
    ways = Counter(zip(map(ROW, olds), rows, map(_TEXT, olds), map(_LEVEL, olds), strict=True))
    for (old, row, text, level), size in ways.items():
        if level == "NAM":
            flows[old][row, text] = size
    return flows, sources


def _located(table: Table, places: dict[int, list[Any]]) -> Located:
    """The link at each offset of each spelling, in the documents of these places."""
    documents = {doc_id for found in places.values() for doc_id, _, _ in found}
    located: Located = {}
    for at in compress(count(), map(documents.__contains__, map(_DOCUMENT, table.links if documents else ()))):
        mention = table.links[at].mention
        located.setdefault((mention.doc_id, mention.text), {})[mention.start] = at
    return located


def _mentions(size: int) -> str:
    return f"{size:,} mention" + "s" * (size != 1)
