"""The model's nodes, the links that each may take, and the features of those links.

The nodes are the aliases, then the groups, then each mention that two names of its document could claim.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log
from typing import Any

import numpy as np

from entitydb.features.candidates import find_candidates, join
from entitydb.features.groups import BARE, FULL, LETTERS, TITLED, WITH_INITIALS, Corpus, commonest, numbered
from entitydb.features.matching import Lexicon
from entitydb.mention import Mention
from entitydb.model.default.model import Candidates, Features
from entitydb.model.similarity import Sets, compare_sets
from entitydb.names.language import Title, language
from entitydb.names.parts import Name

_LOOSE_MATCHES = ("slip", "clipping", "one word shared", "changes first", "changes last", "part of acronym")
_DIFFERENCES = (
    "adds first",
    "adds last",
    "drops first",
    "drops last",
    "changes middle",
    "initial",
    "reordered",
    "own generation",
    "no generation",
)
# A name with no introduction is tried against this many of the best-known bearers.
_MOST_RIVALS = 5
_MOST_STORIES = 10
_CLEAR = 0.6
# Added to a mean cosine, closeness in days and share of one epoch, so that none has a log of minus infinity.
_FLOORS = np.array([0.005, 0.01, 0.2], np.float32)
# A higher mean is that of a few documents on one story, and no measure of chance.
_CEILINGS = np.array([0.015, 1, 1], np.float32)
_SIGN = {"f": 1, "m": -1, "": 0}


class Links:
    """`candidates` and `traits` make the model. `node` has each mention's node."""

    def __init__(
        self,
        corpus: Corpus,
        names: Sequence[Name],
        *,
        person: bool,
        prototypes: int = 0,
        learned: Mapping[str, Any] = {},
    ) -> None:
        self.corpus, self.aliases, self.groups = corpus, corpus.aliases, corpus.groups
        self.lexicon = Lexicon(corpus, person=person, learned=learned)
        self.pairs, self.near = find_candidates(corpus, self.lexicon)
        self._size = len(self.aliases.names)
        self._prototypes = self.groups.alias[corpus.group[:prototypes]]
        self._close = sum(map(self.pairs.column, _LOOSE_MATCHES)) == 0
        self._count_introductions(learned)
        self.learned = {
            "aliases": learned.get("aliases", self._size),
            "introductions": self.habit,
            "first_words": self._first_word_habit,
            "slips": self.lexicon.slip_rate,
            "inflected": self.lexicon.inflected_share,
            "endings": self.lexicon.inflection.endings(),
        }
        self._family = self._families()
        self._read_aliases(names)
        contested = self._contested()
        first_mention = self._size + len(self.groups.alias)
        self.node = self._size + corpus.group
        self.node[contested] = first_mention + np.arange(len(contested))
        traits = self._traits()
        self.traits = np.concatenate([traits, traits[self.groups.alias] * self.groups.fresh[:, None],
                                      np.zeros((len(contested), traits.shape[1]), np.int32)])  # fmt: skip
        self.candidates = self._with_handles(
            [
                self._new_people(),
                self._alias_links(),
                self._story_links(),
                Candidates(np.arange(self._size, first_mention), self.groups.alias, tuple),
                self._local_links(),
                *self._orphan_links(),
                Candidates(self.node[contested], self._size + corpus.group[contested], tuple),
                self._mention_links(contested),
            ]
        )

    def _count_introductions(self, learned: Mapping[str, Any]) -> None:
        """A short name is introduced by a fuller one in its document. Writers differ in how often they do that."""
        groups, near, kind = self.groups, self.near, self.aliases.kind
        source, target = kind[groups.alias[near.sources]], kind[groups.alias[near.targets]]
        introduces = self._close[near.pair] & (target < source) & (target <= WITH_INITIALS)
        self.introduced = np.bincount(near.sources[introduces], minlength=len(groups.alias)) > 0
        self.orphans = np.bincount(groups.alias, groups.fresh & ~self.introduced)
        self._shared = np.bincount(near.pair, groups.fresh[near.sources], len(self.pairs.sources))
        lone = groups.fresh & (kind[groups.alias] >= TITLED)
        self.habit = learned.get(
            "introductions", log((np.sum(lone & self.introduced) + 5) / (np.sum(lone & ~self.introduced) + 5))
        )
        first, last = (self.pairs.column(f"lone for {end}") @ self._shared for end in ("first", "last"))
        self._first_word_habit = learned.get("first_words", log((first + 2) / (last + 8)))

    def _families(self) -> np.ndarray:
        """For each alias, the first that plainly has the same two names. They pool their fame, titles and sex."""
        pairs, family = self.pairs, np.arange(self._size)
        has_middle = np.array([len(name.words) > 2 for name in self.aliases.names])
        plain = (pairs.column("full") > 0) & (sum(map(pairs.column, _DIFFERENCES)) == 0) & self._close
        plain &= ~(
            has_middle[pairs.sources]
            & has_middle[pairs.targets]
            & (pairs.column("adds middle") + pairs.column("drops middle") > 0)
        )
        for source, target in zip(pairs.sources[plain].tolist(), pairs.targets[plain].tolist(), strict=True):
            family[source] = min(family[source], family[target])
        return family

    def _read_aliases(self, names: Sequence[Name]) -> None:
        """Each alias's titles, and the evidence of its sex, from -1 for a man to +1 for a woman."""
        aliases, corpus, family = self.aliases, self.corpus, self._family
        titles: dict[int, set[Title]] = defaultdict(set)
        for number, name in zip(family[self.groups.alias[corpus.group]].tolist(), names, strict=True):
            if name.title.word and not name.title.sex:
                titles[number].add(name.title._replace(plural=False))
        self._titles = {alias: titles[head] for alias, head in enumerate(family.tolist()) if head in titles}
        self._fame = np.bincount(family, np.diff(aliases.sets.starts))[family].clip(aliases.documents)
        # A bare surname mostly means its best-known bearer, so a title that does not fit them does not fit it.
        pairs = self.pairs
        exact = np.flatnonzero(
            (pairs.column("lone for last") > pairs.column("lone variant")) & (aliases.kind[pairs.sources] == BARE)
        )
        bearer = commonest(pairs.sources[exact], pairs.targets[exact], self._size, self._fame[pairs.targets[exact]])
        self._titles |= {bare: self._titles[full] for bare, full in enumerate(bearer.tolist()) if full in self._titles}
        self._titled_sex = np.array([_SIGN[name.sex] for name in aliases.names])
        self._kin = np.array([name.title.kin for name in aliases.names])
        self._marital = np.array(
            ["mrs" if name.title.spouse else "miss" * name.title.unmarried for name in aliases.names]
        )
        self._group_pronouns = np.tanh(np.bincount(corpus.group, corpus.surroundings.pronouns))
        pronouns = np.bincount(family[self.groups.alias], self._group_pronouns * self.groups.fresh)[family]
        shares = np.array([self._female_share(*each) for each in zip(aliases.names, aliases.firsts, strict=True)])
        titled = 2 * self._titled_sex + np.sign(np.bincount(family, self._titled_sex))[family]
        self._sex = np.tanh(2 * titled + 2 * (2 * shares[family] - 1) + np.clip(pronouns / 2, -1.5, 1.5))
        words = [[word.key for word in name.words if not word.is_initial] for name in aliases.names]
        self.bearers = np.array([sum(map(self.lexicon.bearers, own[:1] + own[1:][-1:])) for own in words])
        self._given = np.array([log(1 + 1e4 * self.lexicon.census(name.words[0].key).given) for name in aliases.names])

    def _female_share(self, name: Name, mention: Mention) -> float:
        """A lone word may be a surname, even if it is also a given name."""
        is_given = self.lexicon.person and len(name.words) > 1 and not name.spouse
        return language(mention.language).female_share(name.words[0].key) if is_given else 0.5

    def _traits(self) -> np.ndarray:
        """Sex, marriage, generation and middle initial. A name beside its own "Jr." is of another generation."""
        names, pairs = self.aliases.names, self.pairs
        generations = [name.generation for name in names]
        differ = pairs.column("own generation") + pairs.column("no generation") > 0
        often = 2 * self._shared >= np.minimum(*(self.aliases.documents[each] for each in pairs[:2]))
        for pair in np.flatnonzero(differ & often & (pairs.column("full") > 0)).tolist():
            for alias in (pairs.sources[pair], pairs.targets[pair]):
                generations[alias] = generations[alias] or "-"
        # Only a middle name that tells two namesakes apart counts, since another may be a stray word.
        middles = [
            (name.words[0].key, name.words[-1].key, name.words[1].key[0]) if len(name.words) > 2 else ("", "", "")
            for name in names
        ]
        variety = Counter(each[:2] for each in set(middles))
        telling = [each[2] if variety[each[:2]] > 1 else "" for each in middles]
        columns = [name.sex for name in names], self._marital.tolist(), generations, telling
        prototype = np.isin(np.arange(self._size), self._prototypes) * (1 + np.arange(self._size))
        return np.stack([*(numbered(["", *column])[1:] for column in columns), prototype], axis=1).astype(np.int32)

    def _with_handles(self, candidates: list[Candidates]) -> list[Candidates]:
        """A node with a handle has no choice: it follows the handle's first alias, whose traits speak for all."""
        leaders: dict[str, int] = {}
        handles = (first.handle for first in self.aliases.firsts)
        leader = np.array([leaders.setdefault(handle, at) if handle else -1 for at, handle in enumerate(handles)])
        bound = np.flatnonzero(np.r_[leader, leader[self.groups.alias]] >= 0)
        leader = np.r_[leader, leader[self.groups.alias]][bound]
        bound, leader = bound[bound != leader], leader[bound != leader]
        self.traits[bound] = 0
        return [*(without(each, bound) for each in candidates), Candidates(bound, leader, tuple)]

    def _new_people(self) -> Candidates:
        aliases, nodes = self.aliases, np.arange(self._size)
        is_main, lone = aliases.main == nodes, aliases.kind >= TITLED
        documents = np.log(aliases.documents)

        def features() -> Features:
            yield "new: with initials", (aliases.kind == WITH_INITIALS) & is_main
            yield "new: titled", aliases.kind == TITLED
            yield "new: letters", aliases.kind == LETTERS
            yield "new: full's documents", ~lone * is_main * documents
            yield "new: lone's orphans", lone * np.log1p(self.orphans)
            yield "new: lone's given name", lone * self._given
            yield "new: lone and habit", lone * self.habit
            yield "new: size of corpus", is_main * log(self.learned["aliases"] / 1000)
            yield "new: story", ~is_main
            yield "new: story's bearers", ~is_main * self.bearers
            yield "new: story's documents", ~is_main * documents
            yield "new: story among many", ~is_main * np.log(np.bincount(aliases.main)[aliases.main])
            yield "new: story and roaming", ~is_main * self._roaming()

        return Candidates(nodes, nodes, features)

    def _roaming(self) -> np.ndarray:
        """The log of how readily the corpus's other full names turn up in a new story."""
        aliases = self.aliases
        further = np.bincount(aliases.main, minlength=self._size) - 1
        counted = (aliases.kind == FULL) & (further >= 0) & (aliases.documents > 1)
        shares = counted * further / np.maximum(aliases.documents - 1, 1)
        return np.log((shares.sum() - shares + 1) / (counted.sum() - counted + 3))[aliases.main]

    def _alias_links(self) -> Candidates:
        aliases, near, (sources, targets, _) = self.aliases, self.near, self.pairs
        likeness, pairs = self._likeness(aliases.sets, sources, targets), np.arange(len(sources))
        # The forms of one name are one rival, however many they are.
        _, rival, forms = np.unique(sources << 32 | self._family[targets], return_inverse=True, return_counts=True)
        own, fame, lone = aliases.documents[sources], self._fame[targets], aliases.kind[sources] >= TITLED
        shared = np.minimum(np.bincount(rival, self._shared)[rival], np.minimum(own, fame))
        follows = self.groups.fresh[near.sources] & (self.groups.start[near.targets] < self.groups.start[near.sources])
        after = np.minimum(np.bincount(rival[near.pair], follows, len(sources))[rival], shared)
        rivals = np.bincount(sources, self._close * fame / forms[rival] * (aliases.kind[targets] < TITLED), self._size)
        earlier, slip = (
            self._used_before(),
            self.pairs.column("slip") + self.pairs.column("clipping changes letter") > 0,
        )

        def features() -> Features:
            yield from self._fit(pairs)
            yield from ((f"alias: {name}", values) for name, values in likeness.items())
            yield "alias: prototype", np.isin(targets, self._prototypes)
            yield "alias: forms", np.log(forms[rival])
            yield "alias: fame", ~lone * np.log(fame)
            yield "alias: lone and fame", lone * np.log(fame)
            yield "alias: share of rivals' fame", self._close * np.log(fame / rivals.clip(1)[sources]).clip(None, 0)
            yield "alias: slip as common as the name", slip * (own > 1) * np.minimum(own, fame) / np.maximum(own, fame)
            yield "alias: variant and fame", self.pairs.column("lone variant") * np.log(fame)
            yield "alias: shares a document", ~lone * (shared > 0)
            yield "alias: lone shares a document", lone * (shared > 0)
            yield "alias: share of own documents", lone * shared / (own + 0.5)
            yield "alias: share of its documents", lone * shared / (fame + 0.5)
            yield "alias: lone comes after", lone * after / (shared + 0.5)
            yield "alias: used before", lone * np.log1p(earlier)
            yield "alias: capture", self._capture(pairs)
            yield "alias: capture of letters", self._capture(pairs) * (aliases.kind[sources] == LETTERS)

        return Candidates(sources, targets, features)

    def _used_before(self) -> np.ndarray:
        """For each pair, the source's documents that come before the target's first, by date or else by order."""
        groups, (sources, targets, _) = self.groups, self.pairs
        order = np.argsort(np.argsort(self.corpus.documents.days, kind="stable"))[groups.document]
        first = np.full(self._size, order.max())
        np.minimum.at(first, self._family[groups.alias], order)
        uses = np.sort((groups.alias << 32 | order)[groups.fresh])
        return np.searchsorted(uses, sources << 32 | first[self._family[targets]]) - np.searchsorted(
            uses, sources << 32
        )

    def _capture(self, pair: np.ndarray) -> np.ndarray:
        """By how much a short name's unintroduced uses outnumber the uses of the name that would take them."""
        sources, targets = self.pairs.sources[pair], self.pairs.targets[pair]
        return np.maximum(np.log((self.orphans[sources] + 1) / (self._fame[targets] + 1)), 0)

    def _fit(self, pair: np.ndarray) -> Features:
        """How two aliases agree in their words, sex and titles, wherever they stand."""
        sources, targets = self.pairs.sources[pair], self.pairs.targets[pair]
        yield from self.pairs.features(pair)
        yield "first word and habit", self.pairs.column("lone for first")[pair] * self._first_word_habit
        agreement, titled = self._sex[sources] * self._sex[targets], self._titled_sex[sources] != 0
        yield "sexes agree", np.maximum(agreement, 0)
        yield "sexes differ", ~titled * np.maximum(-agreement, 0)
        yield "sex differs from title's", titled * np.maximum(-agreement, 0)
        woman, surname = np.maximum(self._sex[targets], 0), self.pairs.column("lone for first")[pair] == 0
        bare = (self.aliases.kind[sources] == BARE) & surname
        yield "bare surname for woman", bare * woman
        yield "bare surname for woman and habit", bare * woman * self.habit
        yield "bare surname for titled woman", bare * (self._titled_sex[targets] > 0)
        marital, lone = self._marital[sources] != "", self.aliases.kind[targets] >= TITLED
        yield "Mrs. for unknown sex", marital * ~lone * (1 - np.abs(self._sex[targets]))
        yield "woman's title for lone", (self._titled_sex[sources] > 0) * lone * (1 - self._sex[targets].clip(0))
        yield (
            "bare surname for unlisted name",
            bare * (1 - np.abs(self._sex[targets])) * ~(self.aliases.kind[targets] >= TITLED),
        )
        yield "bare surname for woman and capture", bare * woman * self._capture(pair)
        yield "kin for other", self._kin[sources] != self._kin[targets]
        has_title = np.isin(np.arange(self._size), list(self._titles))
        titled = has_title[sources] & (self.aliases.kind[sources] != BARE)
        both = np.flatnonzero(titled & has_title[targets])
        held = np.zeros(len(pair))
        ends = zip(sources[both].tolist(), targets[both].tolist(), strict=True)
        held[both] = [-1 if self._titles[one].isdisjoint(self._titles[other]) else 1 for one, other in ends]
        yield "same title", held > 0
        has_office = np.isin(
            np.arange(self._size), [at for at, own in self._titles.items() if any(each.office for each in own)]
        )
        yield "other office", (held < 0) & has_office[sources] & has_office[targets]
        yield "title unseen", titled * (held <= 0) * np.log(self._fame[targets])

    def _likeness(self, these: Sets, ones: np.ndarray, aliases: np.ndarray) -> dict[str, np.ndarray]:
        """How much closer than usual two sets of documents are, on a log scale. With nothing to compare, it is 0."""
        documents, sets = self.corpus.documents, self.aliases.sets
        some = np.linspace(0, len(documents.days) - 1, 24).astype(np.int64)
        everything = Sets(np.array([0, len(some)]), some, sets.words[:1, :0].copy())
        usual = compare_sets(documents, everything, everything, *np.zeros((2, 1)))[0]
        sums = compare_sets(documents, these, sets, ones, aliases)
        pairs, means, mean = sums[:, ::2], sums[:, 1::2] / sums[:, ::2].clip(1), usual[1::2] / usual[::2].clip(1)
        topic, days, epoch = ((pairs > 0) * np.log((means + _FLOORS) / (mean.clip(0, _CEILINGS) + _FLOORS))).T
        return {"topic": topic, "time": (days + epoch) / (pairs[:, 1:] > 0).sum(axis=1).clip(1)}

    def _story_links(self) -> Candidates:
        aliases = self.aliases
        sources, targets = join(aliases.main, aliases.main, _MOST_STORIES)
        sources, targets = sources[sources > targets], targets[sources > targets]
        likeness = self._likeness(aliases.sets, sources, targets)

        def features() -> Features:
            yield "story: topic", likeness["topic"].clip(-0.8, None)
            yield "story: fame", np.log(np.maximum(np.diff(aliases.sets.starts)[targets], 1))
            yield "story: not the largest", targets != aliases.main[sources]

        return Candidates(sources, targets, features)

    def _local_links(self) -> Candidates:
        groups, (sources, targets, pair) = self.groups, self.near

        def features() -> Features:
            alias = groups.alias[sources]
            lone = self.aliases.kind[alias] >= TITLED
            yield from self._fit(pair)
            yield from self._order("local", sources, groups.start[sources], targets)
            yield "local", np.ones(len(sources))
            yield "local: lone", lone
            yield "local: lone and habit", lone * self.habit
            yield "local: uses", np.log(groups.size[targets])
            yield "local: fame", np.log(self._fame[groups.alias[targets]])
            yield "local: share of own documents", self._shared[pair] / (self.aliases.documents[alias] + 0.5)
            yield "local: capture", self._capture(pair)
            yield "pronoun differs", np.maximum(-self._group_pronouns[sources] * self._sex[groups.alias[targets]], 0)

        return Candidates(self._size + sources, self._size + targets, features)

    def _order(self, level: str, sources: np.ndarray, starts: np.ndarray, targets: np.ndarray) -> Features:
        """Whether a use of the target comes before the place, how far, and whether any rival's is nearer."""
        uses = np.sort(self.corpus.group << 32 | self.corpus.start + 1)
        latest = uses[np.searchsorted(uses, targets << 32 | starts + 1, "right") - 1]
        before = (latest >> 32 == targets) & (latest <= targets << 32 | starts + 1)
        distance = np.where(before, starts + 2 - (latest & 0xFFFFFFFF), np.inf)
        _, source = np.unique(sources, return_inverse=True)
        least = np.full(len(sources), np.inf)
        np.minimum.at(least, source, distance)
        yield f"{level}: before", before
        yield f"{level}: nearest", before & (distance == least[source])
        yield f"{level}: distance", np.log(np.where(before, distance, 500) / 500).clip(-2, None)
        yield f"{level}: beside", distance < 25

    def _orphan_links(self) -> tuple[Candidates, Candidates]:
        """A short name that nothing introduces may mean a stranger, or somebody other than it mostly does."""
        aliases, groups, pairs = self.aliases, self.groups, self.pairs
        short = (aliases.kind != FULL) & (aliases.documents > 1)
        orphans = np.flatnonzero(short[groups.alias] & ~self.introduced)
        singly = Sets(np.arange(len(groups.alias) + 1), groups.document, aliases.sets.words[groups.alias])
        usual = self._likeness(singly, orphans, groups.alias[orphans])
        by_fame = np.flatnonzero(self._close)[np.argsort(-aliases.documents[pairs.targets[self._close]], kind="stable")]
        orphan, pair = join(groups.alias[orphans], pairs.sources[by_fame], _MOST_RIVALS)
        sources, pair = orphans[orphan], by_fame[pair]
        likeness = self._likeness(singly, sources, pairs.targets[pair])

        def stranger() -> Features:
            alias = groups.alias[orphans]
            yield "stranger", np.ones(len(orphans))
            yield "stranger: letters", aliases.kind[alias] == LETTERS
            yield "stranger: documents", np.log(aliases.documents[alias])
            yield "stranger: bearers", self.bearers[alias]
            yield "stranger: habit", np.full(len(orphans), self.habit)
            yield from ((f"stranger: {name}", values) for name, values in usual.items())

        def rival() -> Features:
            yield from self._fit(pair)
            yield "rival", np.ones(len(pair))
            yield "rival: fame", np.log(self._fame[pairs.targets[pair]])
            yield "rival: own documents", np.log(aliases.documents[pairs.sources[pair]])
            yield "rival: shared documents", np.log1p(self._shared[pair])
            agreement = self._group_pronouns[sources] * self._sex[pairs.targets[pair]]
            yield "pronoun differs", np.maximum(-agreement, 0)
            yield "rival: pronoun decides", _decides(sources, agreement)
            yield from ((f"rival: {name}", values) for name, values in likeness.items())
            yield from ((f"rival: own {name}", values[orphan]) for name, values in usual.items())

        nodes = self._size + orphans
        return Candidates(nodes, nodes, stranger), Candidates(self._size + sources, pairs.targets[pair], rival)

    def _contested(self) -> np.ndarray:
        """The mentions of each lone word that is used again in a document where two fuller names hold it."""
        near, pairs = self.near, self.pairs
        lone = (self.aliases.kind[pairs.sources] >= TITLED) & (self.aliases.kind[pairs.targets] <= WITH_INITIALS)
        self._holds = (lone & (pairs.column("lone variant") == 0) & self._close)[near.pair]
        claims = np.bincount(near.sources[self._holds], minlength=len(self.groups.alias))
        free = np.array([not first.handle for first in self.aliases.firsts])[self.groups.alias]
        return np.flatnonzero(((claims > 1) & (self.groups.size > 1) & free)[self.corpus.group])

    def _mention_links(self, contested: np.ndarray) -> Candidates:
        corpus, (sources, targets, pair) = self.corpus, (column[self._holds] for column in self.near)
        mention, link = join(corpus.group[contested], sources, _MOST_RIVALS)
        mention, targets, pair = contested[mention], targets[link], pair[link]

        def features() -> Features:
            agreement = corpus.surroundings.pronouns[mention] * self._sex[self.groups.alias[targets]]
            yield from self._fit(pair)
            yield from self._order("mention", mention, corpus.start[mention], targets)
            yield "mention: pronoun decides", _decides(mention, agreement)
            yield "mention", np.ones(len(mention))
            yield "pronoun differs", np.maximum(-agreement, 0)

        return Candidates(self.node[mention], self._size + targets, features)


def _decides(sources: np.ndarray, agreement: np.ndarray) -> np.ndarray:
    """Whether a pronoun clearly fits a link, and clearly does not fit another of the same source."""
    return (agreement > _CLEAR) & np.isin(sources, sources[agreement < -_CLEAR])


def without(candidates: Candidates, nodes: np.ndarray) -> Candidates:
    """The links of all other nodes."""
    if (kept := ~np.isin(candidates.sources, nodes)).all():
        return candidates
    return Candidates(
        candidates.sources[kept],
        candidates.targets[kept],
        lambda: ((name, values[kept]) for name, values in candidates.features()),
    )
