"""The model's nodes, the links that each may take, and the features of those links.

The nodes are the aliases, then the groups, then each mention that two names of its document could claim.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from entitydb.features.candidates import join
from entitydb.features.groups import BARE, FULL, LETTERS, TITLED, WITH_INITIALS, Corpus, numbered
from entitydb.features.profiles import Profiles
from entitydb.model.default.model import Candidates, Features, constant
from entitydb.model.similarity import Sets, likeness
from entitydb.names.parts import Name
from entitydb.prototypes import Known

# A name is tried against this many of its best-known bearers, and a story against this many others.
_MOST_RIVALS, _MOST_STORIES = 5, 10


class Links(Profiles):
    """`candidates` and `node_traits` make the model, and `node` has each mention's node.

    The first mentions may be `prototypes`, no two of which are one person. `known` has the place of each alias
    among the known people, or -1.
    """

    def __init__(
        self,
        corpus: Corpus,
        names: Sequence[Name],
        *,
        person: bool,
        prototypes: int = 0,
        known: Sequence[Known] = (),
        learned: Mapping[str, Any] = {},
    ) -> None:
        super().__init__(corpus, names, person=person, learned=learned)
        groups, pairs, nodes = self.groups, self.pairs, np.arange(self.size + len(self.groups.alias))
        self._is_prototype = np.isin(nodes[: self.size], groups.alias[corpus.group[:prototypes]])
        places = {known_handle(at): at for at in range(len(known))}
        self.known = np.array([places.get(first.handle, -1) for first in self.aliases.firsts])
        self._known_odds = np.array([*(each.log_odds for each in known), 0])[self.known]
        self._uses = np.sort(corpus.group << 32 | corpus.start + 1)
        claims = (pairs.has("lone for first", "lone for last") & ~pairs.has("lone variant"))[self.near.pair]
        is_free = np.array([not first.handle for first in self.aliases.firsts])[groups.alias]
        is_contested = (
            (np.bincount(self.near.sources[claims], minlength=len(is_free)) > 1) & (groups.size > 1) & is_free
        )
        contested = np.flatnonzero(is_contested[corpus.group])
        self.node = self.size + corpus.group
        self.node[contested] = len(nodes) + np.arange(len(contested))

        given = self._is_prototype * (1 + nodes[: self.size]), 1 + self.known
        traits = np.stack([*self.traits(), *given], axis=1).astype(np.int32)
        unmarked = np.zeros((len(contested), traits.shape[1]), np.int32)
        self.node_traits = np.concatenate([traits, traits[groups.alias] * groups.fresh[:, None], unmarked])
        self.candidates = self._with_handles(
            self._new_people(),
            self._alias_links(),
            self._story_links(),
            Candidates(nodes[self.size :], groups.alias, tuple),
            self._local_links(),
            *self._orphan_links(),
            Candidates(self.node[contested], self.size + corpus.group[contested], tuple),
            self._mention_links(contested, claims),
        )

    def _with_handles(self, *candidates: Candidates) -> list[Candidates]:
        """A node with a handle has no choice: it follows the handle's first alias, whose traits speak for all."""
        leaders: dict[str, int] = {}
        handles = (first.handle for first in self.aliases.firsts)
        leader = np.array([leaders.setdefault(handle, at) if handle else -1 for at, handle in enumerate(handles)])
        leader = np.r_[leader, leader[self.groups.alias]]
        bound = np.flatnonzero((leader >= 0) & (leader != np.arange(len(leader))))
        self.node_traits[bound] = 0
        return [*(each.without(bound) for each in candidates), Candidates(bound, leader[bound], tuple)]

    def _new_people(self) -> Candidates:
        """An alias may be somebody whom no earlier alias names, and a story may be a namesake's."""
        aliases, nodes = self.aliases, np.arange(self.size)
        is_story = aliases.main != nodes

        def features() -> Features:
            yield "new: titled", aliases.kind == TITLED
            yield "new: letters", aliases.kind == LETTERS
            yield "new: lone's given name", self.lone * self.given
            yield "new: story", is_story
            yield "new: story's documents", is_story * np.log(aliases.documents.clip(1, 4))

        return Candidates(nodes, nodes, features)

    def _alias_links(self) -> Candidates:
        aliases, groups, near, (sources, targets, _) = self.aliases, self.groups, self.near, self.pairs
        topic, time = likeness(self.corpus.documents, aliases.sets, aliases.sets, sources, targets)

        def features() -> Features:
            # The forms of one name are one rival, however many they are.
            _, rival, forms = np.unique(sources << 32 | self.family[targets], return_inverse=True, return_counts=True)
            own, fame, full = aliases.documents[sources], self.fame[targets], ~self.lone[sources]
            shared = np.minimum(np.bincount(rival, self.shared)[rival], np.minimum(own, fame))
            follows = groups.fresh[near.sources] & (groups.start[near.targets] < groups.start[near.sources])
            after = np.minimum(np.bincount(rival[near.pair], follows, len(rival))[rival], shared) / (shared + 0.5)
            stories = full * np.log(np.maximum(self.stories[sources], self.stories[targets]))
            is_slip = self.pairs.has("slip", "clipping")
            is_changed = self.pairs.has("changes first", "changes last", "changes middle", "one word shared")
            evenness = (own > 1) * np.minimum(own, fame) / np.maximum(own, fame)
            yield from self._fit(np.arange(len(rival)))
            # The more often a name is used, the likelier that a cue stands beside it by chance.
            yield "alias: documents for each statement", self.pairs.has("stated") * np.log(own / shared.clip(1))
            yield "alias: prototype", self._is_prototype[targets]
            yield "alias: time", time
            yield (
                "alias: share of forms",
                np.log(aliases.documents[targets] / np.bincount(rival, aliases.documents[targets])[rival]),
            )
            yield "alias: stories", stories
            yield "alias: topic among stories", stories * _floored(topic)
            yield "alias: fame", full * np.log(fame)
            yield "alias: documents", full * np.log(own)
            yield "alias: documents of a changed name", is_changed * np.log(own)
            yield "alias: shares a document", full * (shared > 0)
            yield "alias: slip shares a document", full * is_slip * (shared > 0)
            yield "alias: slip as common as the name", is_slip * evenness
            rivals = np.bincount(sources, (self.close & ~self.lone[targets]) / forms[rival]).clip(1)[sources]
            for name, values in self._lone_features(shared, after, rivals, topic):
                yield f"lone: {name}", ~full * values

        return Candidates(sources, targets, features)

    def _lone_features(self, shared: np.ndarray, after: np.ndarray, rivals: np.ndarray, topic: np.ndarray) -> Features:
        """Whether a lone word is used as it would be if it stood for the target. It comes `after` it in a share of
        their `shared` documents."""
        aliases, groups, pairs, (sources, targets, _) = self.aliases, self.groups, self.pairs, self.pairs
        own, fame, capture = (
            aliases.documents[sources],
            self.fame[targets],
            self.capture()[sources] * ~self.lone[targets],
        )
        by_first, is_variant = pairs.has("lone for first"), pairs.has("lone variant")
        uses = np.bincount(groups.alias, groups.size * groups.fresh).clip(1)[sources]
        yield "topic", topic
        yield "fame", np.log(fame)
        yield "rivals", np.log(rivals)
        yield "share of own documents", shared / (own + 0.5)
        yield "share of name's documents", shared / (fame + 0.5)
        yield "comes after", after
        yield "used before", np.log1p(self.used_before())
        yield "uses in a document", np.log(uses / own).clip(0)
        yield "beside the other word", self.beside_other_word() / (own + 0.5)
        yield "capture", capture
        yield "capture by a name used apart", capture * np.log1p(fame - shared)
        yield "capture by a name with initials", capture * (aliases.kind[targets] == WITH_INITIALS)
        yield "first word's capture", by_first * capture
        yield "first word's share of name's documents", by_first * shared / (fame + 0.5)
        yield "titled surname for given name", self._as_surname() & (shared == 0)
        yield "letters share no document", (aliases.kind[sources] == LETTERS) * (shared == 0) * np.log(own)
        yield "variant's fame", is_variant * np.log(fame)
        yield "variant shares a document", is_variant & (shared > 0)
        yield "slip's documents", ~self.close * np.log(own)
        yield "slip's documents apart", ~self.close * np.log1p(own - shared)
        yield "slip comes after", ~self.close * after

    def _as_surname(self) -> np.ndarray:
        """For each pair, whether it reads a word as a given name, where a title makes it a surname: "Mr. Gordon"."""
        titled = np.array([bool(name.titles) and not name.title.given for name in self.aliases.names])
        return self.pairs.has("lone for first") & titled[self.pairs.sources] & (self.given[self.pairs.targets] > 0)

    def _fit(self, pair: np.ndarray) -> Features:
        """How two aliases agree in their words, sex and titles, wherever they stand."""
        sources, targets, names = self.pairs.sources[pair], self.pairs.targets[pair], self.aliases.names
        by_first, woman, unknown = (
            self.pairs.has("lone for first")[pair],
            self.sex[targets].clip(0),
            1 - abs(self.sex[targets]),
        )
        clash, titled_sex = (-self.sex[sources] * self.sex[targets]).clip(0), self.titled_sex[sources]
        bare, is_kin = (self.aliases.kind[sources] == BARE) & ~by_first, np.array([name.title.kin for name in names])
        titles = numbered(["", *(name.title.word for name in names)])[1:]
        yield from self.pairs.features(pair)
        yield "known", self.known[targets] >= 0
        yield "known's odds", self._known_odds[targets]
        yield "first word and habit", by_first * self.learned["first_words"]
        yield "sexes differ", (titled_sex == 0) * clash
        yield "sex differs from title's", (titled_sex != 0) * clash
        yield "bare surname for woman and habit", bare * woman * self.habit
        yield "bare surname for woman and capture", bare * woman * self.capture()[sources]
        yield "bare surname for unknown sex", bare * ~self.lone[targets] * unknown
        yield (
            "wife or daughter for unknown sex",
            (np.array(self.marital) != "")[sources] * ~self.lone[targets] * unknown,
        )
        yield "woman's title for lone", (titled_sex > 0) * self.lone[targets] * (1 - woman)
        yield "kin for other", is_kin[sources] != is_kin[targets]
        titled = (np.isin(np.arange(self.size), list(self.titles)) & (self.aliases.kind != BARE))[sources]
        held, ends = titled.copy(), zip(sources[titled].tolist(), targets[titled].tolist(), strict=True)
        held[titled] = [not self.titles[one].isdisjoint(self.titles.get(other, ())) for one, other in ends]
        yield "same title", held
        yield "same title word", (titles[sources] == titles[targets]) & (titles[sources] > 0)
        yield "listed together", np.sqrt(self.joined("listed")[pair])
        yield "bracketed", self.joined("bracketed")[pair]
        yield "title unseen", (titled & ~held) * np.log(self.fame[targets])

    def _story_links(self) -> Candidates:
        aliases = self.aliases
        sources, targets = join(aliases.main, aliases.main, _MOST_STORIES)
        sources, targets = sources[sources > targets], targets[sources > targets]
        topic, _ = likeness(self.corpus.documents, aliases.sets, aliases.sets, sources, targets)

        def features() -> Features:
            yield "story: topic", _floored(topic)
            yield "story: fame", np.log(np.diff(aliases.sets.starts).clip(1)[targets])

        return Candidates(sources, targets, features)

    def _local_links(self) -> Candidates:
        """A group may follow another name of its document, and not its own alias. A lone word does not follow itself
        under another title to a full name, since it can judge that name for itself."""
        is_same = self.pairs.has("lone for lone") & ~self.pairs.has("lone variant")
        is_direct = ~(is_same[self.near.pair] & self.introduced[self.near.targets] & self.introduced[self.near.sources])
        groups, (sources, targets, pair) = self.groups, (column[is_direct] for column in self.near)

        def features() -> Features:
            lone, alias = self.lone[groups.alias[sources]], groups.alias[targets]
            fit = dict(self._fit(pair))
            # The same word under a title that does not fit shows that the document has another bearer in mind.
            place = np.unique(targets << 32 | self.aliases.sets.words[groups.alias[sources], 0], return_inverse=True)[1]
            misfit = lone * (fit["sex differs from title's"] + (fit["title unseen"] > 0))
            rarity = np.log(self.best_fame().clip(1)[groups.alias[sources]] / self.fame[alias]).clip(0)
            rarity *= lone & ~self.lone[alias]
            yield from fit.items()
            yield from self._order(sources, groups.start[sources], targets)
            yield "local: other title misfits", lone * (np.bincount(place, misfit)[place] > misfit)
            yield "local: less known than another bearer", rarity
            yield "local: less known, and title unseen", rarity * (fit["title unseen"] > 0)
            yield "local", np.ones(len(sources))
            yield "local: lone", lone
            yield "local: lone and habit", lone * self.habit
            yield "local: own uses", np.log(groups.size[sources]) / (1 + rarity)
            yield "local: uses before", np.log1p(self._uses_before(sources, groups.start[targets]))
            yield (
                "local: orphans that come first",
                lone * np.log1p(self.orphans[groups.alias[sources]]) * (groups.start[sources] < groups.start[targets]),
            )
            yield "local: loose", ~self.close[pair]
            yield "local: uses", np.log(groups.size[targets])
            yield "local: fame", np.log(self.fame[alias])
            yield "pronoun differs", (-self.group_pronouns[sources] * self.sex[alias]).clip(0)

        return Candidates(self.size + sources, self.size + targets, features)

    def _uses_before(self, groups: np.ndarray, starts: np.ndarray) -> np.ndarray:
        return np.searchsorted(self._uses, groups << 32 | starts + 1) - np.searchsorted(self._uses, groups << 32)

    def _order(self, sources: np.ndarray, starts: np.ndarray, targets: np.ndarray) -> Features:
        """Whether a use of the target comes before the place, how far, and whether no rival's is nearer."""
        uses, places = self._uses, targets << 32 | starts + 1
        latest = uses[np.searchsorted(uses, places, "right") - 1]
        before = (latest >> 32 == targets) & (latest <= places)
        distance = np.where(before, places - latest + 1, np.inf)
        least = np.full(sources.max(initial=0) + 1, np.inf)
        np.minimum.at(least, sources, distance)
        yield "comes before", before
        yield "comes last before", before & (distance == least[sources])
        yield (
            "distance",
            np.log(np.where(before, distance, constant("far distance")) / constant("far distance")).clip(-2),
        )

    def _orphan_links(self) -> tuple[Candidates, Candidates]:
        """A short name that nothing introduces may mean a stranger, or somebody other than it mostly does."""
        aliases, groups, pairs, documents = self.aliases, self.groups, self.pairs, self.corpus.documents
        orphans = np.flatnonzero(((aliases.kind != FULL) & (aliases.documents > 1))[groups.alias] & ~self.introduced)
        singly = Sets(np.arange(len(groups.alias) + 1), groups.document, aliases.sets.words[groups.alias])
        own_topic, own_time = likeness(documents, singly, aliases.sets, orphans, groups.alias[orphans])
        by_fame = np.flatnonzero(self.close)[np.argsort(-aliases.documents[pairs.targets[self.close]], kind="stable")]
        orphan, place = join(groups.alias[orphans], pairs.sources[by_fame], _MOST_RIVALS)
        sources, pair = orphans[orphan], by_fame[place]
        targets = pairs.targets[pair]
        topic, time = likeness(documents, singly, aliases.sets, sources, targets)

        def stranger() -> Features:
            yield "stranger", np.ones(len(orphans))
            yield "stranger: habit", np.full(len(orphans), self.habit)
            yield "stranger: time", own_time

        def rival() -> Features:
            yield from self._fit(pair)
            yield from _pronoun("rival", sources, self.group_pronouns[sources] * self.sex[targets])
            yield "rival", np.ones(len(pair))
            yield "rival: fame", np.log(self.fame[targets])
            yield "rival: own documents", np.log(aliases.documents[groups.alias[sources]])
            yield "rival: shared documents", np.log1p(self.shared[pair])
            yield "rival: topic", topic
            yield "rival: own topic", own_topic[orphan]
            yield "rival: time", time - own_time[orphan]

        nodes = self.size + orphans
        return Candidates(nodes, nodes, stranger), Candidates(self.size + sources, targets, rival)

    def _mention_links(self, contested: np.ndarray, claims: np.ndarray) -> Candidates:
        """A lone word that two fuller names of its document hold may mean another from one use to the next."""
        corpus, (sources, targets, pair) = self.corpus, (column[claims] for column in self.near)
        place, link = join(corpus.group[contested], sources, _MOST_RIVALS)
        mention, targets, pair = contested[place], targets[link], pair[link]

        def features() -> Features:
            agreement = corpus.surroundings.pronouns[mention] * self.sex[self.groups.alias[targets]]
            yield from self._fit(pair)
            yield from self._order(mention, corpus.start[mention], targets)
            yield from _pronoun("mention", mention, agreement)
            yield "mention", np.ones(len(mention))

        return Candidates(self.node[mention], self.size + targets, features)


def known_handle(place: int) -> str:
    return f"\0known {place}"


def _floored(topic: np.ndarray) -> np.ndarray:
    """Short texts on one person can share no word at all."""
    return topic.clip(constant("least likeness"))


def _pronoun(level: str, sources: np.ndarray, agreement: np.ndarray) -> Features:
    """A pronoun decides where it clearly fits one link of a source, and clearly does not fit another."""
    opposed = np.isin(sources, sources[agreement < -constant("clear pronoun")])
    yield "pronoun differs", (-agreement).clip(0)
    yield f"{level}: pronoun decides", opposed & (agreement > constant("clear pronoun"))
