"""A table while it is being corrected. Every correction comes down to moving, joining or parting here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import chain, islice, product
from operator import attrgetter

from entitydb.corrections.lines import Place
from entitydb.database.text import readable
from entitydb.mention import Mention
from entitydb.names.language import language
from entitydb.names.parts import Name, Word, split_name
from entitydb.names.words import fold
from entitydb.table import Entity, Link, PossibleMatch, Table

Key = tuple[str, ...]
ROW = attrgetter("entity_id")
_ALIKE_FROM = 0.8  # the share of letters that two spellings of a word have in common


class Draft:
    """Mentions are known by their place in `links`. Those in `settled` were placed by a line, and follow no other."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self.links = list(table.links)
        self.members: dict[int | None, set[int]] = defaultdict(set)
        self.by_document: dict[str, list[int]] = defaultdict(list)
        self.by_text: dict[str, list[int]] = defaultdict(list)
        self._by_runner_up: dict[int | None, list[int]] = defaultdict(list)
        for at, (mention, row, _, runner_up, _) in enumerate(self.links):
            self.members[row].add(at)
            if runner_up is not None:
                self._by_runner_up[None if runner_up == row else runner_up].append(at)
            if mention.level == "NAM":
                self.by_document[mention.doc_id].append(at)
                self.by_text[mention.text].append(at)
        self._matches = sorted(table.possible_matches, key=lambda match: (-match.probability, match))
        self._edited: set[int] = set()
        self.reset()

    def reset(self) -> None:
        """Back to the fitted table, at the cost of only what was changed."""
        fitted = self._table.links
        for at in self._edited:
            self.members[self.links[at].entity_id].remove(at)
            if at < len(fitted):
                self.links[at] = fitted[at]
                self.members[fitted[at].entity_id].add(at)
        while len(self.links) > len(fitted):
            for found in self._listings(self.links.pop().mention):
                found.pop()
        self.entities = {entity.entity_id: entity for entity in self._table.entities}
        self.settled: set[int] = set()
        self.moved: set[int] = set()
        self.touched: set[int] = set()
        self._edited, self._next_id = set(), self._table.next_id
        self._joined: dict[int, int] = {}
        self._identified: set[int] = set()  # the smaller row of each join, whose other candidates lapse
        self._former_keys: dict[int, set[Key]] = defaultdict(set)
        self._apart: list[tuple[set[int], set[int]]] = []

    @cached_property
    def by_alias(self) -> dict[str, list[int]]:
        """By the spelling that `aliases.csv` shows."""
        index: dict[str, list[int]] = defaultdict(list)
        for text, found in self.by_text.items():
            index[readable(text)] += found
        return index

    def mention(self, at: int) -> Mention:
        return self.links[at].mention

    def name(self, at: int) -> Name:
        return self.parse(self.mention(at).text, self.mention(at).language)

    def roster_ids(self) -> set[str]:
        return {person[0] for person in self._table.parameters.get("roster", {}).get("people", ())}

    def parse(self, text: str, code: str | None = None) -> Name:
        """By default in the table's main language."""
        return split_name(text, person=self._table.entity_type == "PER", language=self._code if code is None else code)

    def rows(self, mentions: Iterable[int]) -> list[int]:
        """Their rows, the one with most of them first."""
        counts = Counter(map(ROW, map(self.links.__getitem__, mentions)))
        return sorted(counts.keys() - {None}, key=lambda row: (-counts[row], row))

    def bearers(self, name: Name) -> set[int]:
        """The mentions with these words. A title narrows a lone word, as in "Mrs. Halvorne"."""
        found = self._by_key.get(name.key, ())
        if name.titles and len(name.words) == 1:
            return {at for at in found if self.name(at).title.word == name.title.word}
        return {at for at in found if self.name(at).spouse == name.spouse}

    def shown_as(self, text: str) -> list[int]:
        """The rows with this printed name, the largest first."""
        wanted = text.casefold()
        rows = [row for row, entity in self.entities.items() if entity.name.casefold() == wanted]
        return sorted(rows, key=lambda row: -len(self.members[row]))

    def at(self, place: Place) -> list[int]:
        """The mention at a place, or after an edit the like ones in its document."""
        alike = [at for at in self.by_document.get(place.doc_id, ()) if self.mention(at).text == place.text]
        key = self.parse(place.text).key
        alike = alike or [at for at in self.by_document.get(place.doc_id, ()) if self.name(at).key == key]
        return [at for at in alike if self.mention(at).start == place.start] or alike

    def is_called(self, row: int, name: Name) -> bool:
        """Whether this is the row's own name, and not a stray or a bare word that the model put in it."""
        names = self._names(self.members[row])
        own = self.parse(self.entities[row].name)
        full = Counter({each: count for each, count in names.items() if len(each.words) > 1})
        if len(name.words) < 2:
            is_narrowed = name.titles and any(each.titles and each.title.word != name.title.word for each in names)
            return not (is_narrowed or full) and self._is_among(name.words, own.words)
        if name.key in self._former_keys[row] or (name.key == own.key and name.spouse == own.spouse):
            return True
        if 2 * sum(n for each, n in full.items() if (each.key, each.spouse) == (name.key, name.spouse)) > full.total():
            return True
        fields = [word for text in self.entities[row].fields.values() for word in self.parse(text).words]
        is_kin = (name.generation, name.spouse) != (own.generation, own.spouse)
        return not is_kin and self._is_among((name.words[0], name.words[-1]), (*own.words, *fields))

    def new_row(self, text: str) -> int:
        row, self._next_id = self._next_id, self._next_id + 1
        self.entities[row] = Entity(row, text, self._fields(self.parse(text)))
        return row

    def add(self, mention: Mention) -> int:
        at = len(self.links)
        for found in self._listings(mention):
            found.append(at)
        self.links.append(Link(mention, None, 1.0))
        self.members[None].add(at)
        self._edited.add(at)
        return at

    def move(self, mentions: Collection[int], row: int | None) -> None:
        """Put the mentions in a row, or with nobody, for certain. Their documents' short names follow."""
        leaving = {at for at in mentions if self.links[at].entity_id != row}
        leaving |= self._short_names(leaving)
        self.moved |= leaving
        self._edited.update(leaving, mentions)
        left: dict[int, list[int]] = defaultdict(list)
        for at in leaving:
            link = self.links[at]
            if link.entity_id is not None:
                left[link.entity_id].append(at)
            self.members[link.entity_id].remove(at)
            self.members[row].add(at)
            self.links[at] = link._replace(entity_id=row)
        for at in mentions:
            self.links[at] = Link(self.mention(at), row, 1.0)
        self.settled.update(mentions)
        for old, gone in left.items():
            self._describe_rest(old, gone)
        if row is not None:
            self.update(row, probability=1.0)

    def join(self, row: int, other: int) -> None:
        """`row` takes in `other`, and keeps its own name."""
        if row == other:
            return
        gone = self.entities.pop(other)
        self._joined[other] = row
        self._identified.add(min(other, row, key=lambda each: len(self.members[each])))
        self._former_keys[row] |= {self.parse(gone.name).key, *self._former_keys[other]}
        for at in self.members[other]:
            self.links[at] = self.links[at]._replace(entity_id=row)
        self._edited |= self.members[other]
        self.members[row] |= self.members.pop(other)
        self.update(row, fields=gone.fields | self.entities[row].fields, probability=1.0)

    def part(self, one: set[int], other: set[int]) -> None:
        """No row is to hold mentions of both sets. Where one does, the side that it is not named for leaves."""
        one, other = (one, other - one) if one <= other else (one - other, other)
        for row in sorted(set(self.rows(one)) & set(self.rows(other))):
            sides = [(side & self.members[row], side) for side in (one, other)]
            (leaving, side), (staying, _) = sorted(sides, key=lambda each: self._claim(row, each[0]))
            name = self._fullest(leaving)
            leaving |= self._nearer(row, name, self._fullest(staying)) - staying
            homes = (home for home in self.rows(side) if home != row and self.is_called(home, name))
            home = next((home for home in homes if self._may_enter(leaving, home)), None)
            self.move(leaving, self.new_row(self.printed(leaving)) if home is None else home)
        self._apart.append((one, other))

    def rename(self, row: int, text: str, *, with_fields: bool = False) -> None:
        entity = self.entities[row]
        self._former_keys[row].add(self.parse(entity.name).key)
        fields = self._fields(self.parse(text)) if with_fields else {}
        self.update(row, name=text, fields=entity.fields | fields, probability=1.0)

    def update(self, row: int, **changes: object) -> None:
        self.entities[row] = self.entities[row]._replace(**changes)  # type: ignore[arg-type]
        self.touched.add(row)

    def printed(self, mentions: Iterable[int]) -> str:
        name = self._fullest(mentions)
        return " ".join([name.written([word.text for word in name.words]), *name.suffixes[: bool(name.generation)]])

    def survivor(self, row: int | None) -> int | None:
        """The row that this one has become, if any is left."""
        while row in self._joined:
            row = self._joined[row]
        return row if row in self.entities else None

    def finished(self) -> Table:
        """The table as it now stands, without the doubts that the corrections have answered."""
        entities = {row: entity for row, entity in self.entities.items() if self.members[row]}
        now = {row: self.survivor(row) for row in self._joined} | dict(zip(entities, entities, strict=True))
        apart = {frozenset(pair) for one, other in self._apart for pair in product(self.rows(one), self.rows(other))}
        parted, links = set().union(*chain(*self._apart)), list(self.links)
        stale = (self._by_runner_up[row] for row in self._by_runner_up.keys() - entities.keys())
        for at in parted.union(self._edited, *stale):
            mention, row, probability, runner_up, chance = links[at]
            if runner_up is None:
                continue
            second = now.get(runner_up)
            if second == row:
                links[at] = Link(mention, row, round(min(probability + chance, 1.0), 3))
            elif second is None or (at in parted and frozenset((row, second)) in apart):
                links[at] = Link(mention, row, round(min(probability / max(1 - chance, 1e-3), 1.0), 3))
            elif second != runner_up:
                links[at] = Link(mention, row, probability, second, chance)
        matches: dict[frozenset[int], PossibleMatch] = {}
        for match in self._matches:
            one, other = now.get(match.first), now.get(match.second)
            if one is not None and other is not None and one != other and self._identified.isdisjoint(match[:2]):
                matches.setdefault(frozenset((one, other)), PossibleMatch(one, other, match.probability))
        possible = [match for pair, match in matches.items() if pair not in apart]
        table = replace(self._table, links=links, next_id=self._next_id, possible_matches=possible)
        return replace(table, entities=list(entities.values()))

    def _listings(self, mention: Mention) -> list[list[int]]:
        """Where the indexes hold a name."""
        text, key = mention.text, self.parse(mention.text, mention.language).key
        return [self._by_key[key], self.by_alias[readable(text)], self.by_text[text], self.by_document[mention.doc_id]]

    @cached_property
    def _code(self) -> str:
        codes = Counter(self.mention(found[0]).language for found in self.by_text.values() if found)
        return codes.most_common(1)[0][0] if codes else ""

    @cached_property
    def _by_key(self) -> dict[Key, list[int]]:
        index: dict[Key, list[int]] = defaultdict(list)
        for found in self.by_text.values():
            index[self.name(found[0]).key] += found
        return index

    @cached_property
    def _headings(self) -> dict[int, str]:
        """The columns of a name's first, middle and last words. Prototypes may call them anything."""
        votes: Counter[tuple[int, str]] = Counter()
        for entity in islice(self._table.entities, 200):
            for part, text in _parts(self.parse(entity.name)).items():
                votes.update((part, heading) for heading, cell in entity.fields.items() if cell == text)
        return {part: heading for (part, heading), _ in reversed(votes.most_common())}

    def _fields(self, name: Name) -> dict[str, str]:
        return {self._headings[part]: text for part, text in _parts(name).items() if part in self._headings}

    def _names(self, mentions: Iterable[int]) -> Counter[Name]:
        first: dict[str, int] = {}
        names: Counter[Name] = Counter()
        for at, count in Counter(first.setdefault(self.links[at].mention.text, at) for at in mentions).items():
            names[self.name(at)] += count
        return names

    def _fullest(self, mentions: Iterable[int]) -> Name:
        """The commonest of their full names, or of their words."""
        names = self._names(sorted(mentions))
        return max(names, key=lambda name: (len(name.words) > 1, names[name]))

    def _claim(self, row: int, mentions: set[int]) -> tuple[bool, bool, int]:
        name = self._fullest(mentions)
        return name.key == self.parse(self.entities[row].name).key, self.is_called(row, name), len(mentions)

    def _is_among(self, words: Iterable[Word], others: Sequence[Word]) -> bool:
        familiar = language(self._code).nicknames

        def alike(one: str, other: str) -> bool:
            is_short = len(one) > 2 and other.startswith(one)
            is_initial = one.endswith(".") and one[0] == other[0]
            is_near = SequenceMatcher(None, one, other).ratio() >= _ALIKE_FROM
            return is_short or is_initial or is_near or one in familiar.get(other, ())

        return all(any(alike(word.key, each.key) or alike(each.key, word.key) for each in others) for word in words)

    def _short_names(self, leaving: set[int]) -> set[int]:
        """The lone words and initials that go back, in their document and row, to a longer name that is leaving."""
        homes, found = {(self.mention(at).doc_id, self.links[at].entity_id) for at in leaving}, set()
        for doc_id, row in homes:
            here = [at for at in self.by_document[doc_id] if row is not None and self.links[at].entity_id == row]
            here.sort(key=lambda at: (self.mention(at).origin == "text", self.mention(at).start))
            short = {at: _short_forms(self.name(at)) for at in here}
            latest = {key: at for at in reversed(here) for key in short[at]}
            for at in here:
                words = self.name(at).words
                if len(words) == 1 and at not in self.settled:
                    source = latest.get(words[0].key)
                    found |= {at} if source in leaving or source in found else set()
                latest |= dict.fromkeys(short[at], at)
        return found

    def _nearer(self, row: int, name: Name, rival: Name) -> set[int]:
        """The row's mentions that share more words with one name than with its rival and the row's own."""
        own, rivals = _keys(name), [_keys(rival), _keys(self.parse(self.entities[row].name))]
        keys = {at: _keys(self.name(at)) for at in self.members[row] - self.settled}
        return {at for at, words in keys.items() if all(len(words & own) > len(words & each) for each in rivals)}

    def _may_enter(self, mentions: set[int], row: int) -> bool:
        pairs = [pair for sides in self._apart for pair in (sides, sides[::-1])]
        return all(mentions.isdisjoint(one) or other.isdisjoint(self.members[row]) for one, other in pairs)

    def _describe_rest(self, row: int, gone: list[int]) -> None:
        """A row keeps no name and no field that only the departed mentions wrote."""
        if not self.members[row]:
            del self.entities[row]
            return
        names = [self._names(side) for side in (gone, self.members[row])]
        words = [{fold(text) for name in side for text in _texts(name)} for side in names]
        entity, lost = self.entities[row], words[0] - words[1]
        cells = {
            key: [each for each in cell.split("; ") if fold(each) not in lost] for key, cell in entity.fields.items()
        }
        self.update(row, fields={heading: "; ".join(cell) for heading, cell in cells.items() if cell})
        if not self._former_keys[row] and any(fold(word.text) in lost for word in self.parse(entity.name).words):
            name = self.printed(self.members[row])
            self.update(row, name=name, fields=self._fields(self.parse(name)) | self.entities[row].fields)


def _keys(name: Name) -> set[str]:
    return {key for word in name.words for key in (word.key, *word.pieces)}


def _short_forms(name: Name) -> set[str]:
    initials = {f"{word.key[:1]}." for word in name.words if not word.is_initial}
    return initials | _keys(name) if len(name.words) > 1 else initials


def _texts(name: Name) -> tuple[str, ...]:
    return (*name.titles, *(word.text for word in name.words), *name.suffixes)


def _parts(name: Name) -> dict[int, str]:
    texts = [word.text for word in name.words]
    parts = enumerate((texts[:-1][:1], texts[1:-1], texts[-1:]))
    return {part: " ".join(words) for part, words in parts if words}
