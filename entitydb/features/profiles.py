"""What the corpus as a whole shows of each alias, and of how its writers name people."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log
from typing import Any

import numpy as np

from entitydb.features.candidates import bounds, find_candidates, spread
from entitydb.features.groups import BARE, TITLED, WITH_INITIALS, Corpus, commonest, numbered
from entitydb.features.lexicon import Lexicon
from entitydb.names.language import Language, language
from entitydb.names.parts import Name

_LOOSE_MATCHES = (
    "slip",
    "clipping",
    "rough transcription",
    "one word shared",
    "changes first",
    "changes last",
    "part of acronym",
)
_OTHER_ENDS = ("adds first", "adds last", "drops first", "drops last", "initial", "abbreviation", "reordered")
_GENERATIONS = ("own generation", "no generation")
_SIGN = {"f": 1, "m": -1, "": 0}
_AT_ONCE = 1_000_000


class Profiles:
    """Arrays with a place for each alias, unless they say otherwise. `learned` is what an earlier fit found.

    A pair of aliases is `close` if no word of it is in doubt, and `shared` counts its documents. A group is
    `introduced` if its document has a close full name, and is otherwise an orphan. `habit` is the log odds of that.
    The first mentions may be `prototypes`. `uses` has each mention's group and start, packed and in order.
    """

    def __init__(
        self, corpus: Corpus, names: Sequence[Name], *, person: bool, prototypes: int, learned: Mapping[str, Any]
    ) -> None:
        self.corpus, self.aliases, self.groups = corpus, corpus.aliases, corpus.groups
        self.size, self.lone = len(self.aliases.names), self.aliases.kind >= TITLED
        self.is_prototype = np.isin(np.arange(self.size), self.groups.alias[corpus.group[:prototypes]])
        self.uses = np.sort(corpus.group << 32 | corpus.start + 1)
        self.stories = np.bincount(self.aliases.main)[self.aliases.main]
        self.lexicon = Lexicon(corpus, person=person, learned=learned)
        self.pairs, self.near = find_candidates(corpus, self.lexicon)
        self.close = ~self.pairs.has(*_LOOSE_MATCHES)
        self.shared = np.bincount(self.near.pair, self.groups.fresh[self.near.sources], len(self.pairs.sources))
        self.introduced = self._introduced()
        self.orphans = np.bincount(self.groups.alias, self.groups.fresh & ~self.introduced)
        habits = self._habits()
        self.learned = {key: learned.get(key, value) for key, value in habits.items()} | self.lexicon.learned()
        self.habit = self.learned["introductions"]

        self._middles = self._telling_middles()
        self.family = self._families()
        self.fame = np.bincount(self.family, np.diff(self.aliases.sets.starts))[self.family].clip(
            self.aliases.documents
        )
        self.titles = self._titles(names)
        self.titled_sex = np.array([_SIGN[name.sex] for name in self.aliases.names])
        self.marital = [
            "married" if name.title.spouse else "single" * name.title.unmarried for name in self.aliases.names
        ]
        # Among many uses, some are followed by a pronoun for somebody else.
        pronouns = corpus.surroundings.pronouns
        balance, total = np.bincount(corpus.group, pronouns), np.bincount(corpus.group, abs(pronouns))
        self.group_pronouns = np.tanh(balance) * abs(balance) / total.clip(0.5)
        self.sex = self._sex()
        words = [[word.key for word in name.words if not word.is_initial] for name in self.aliases.names]
        self.bearers = np.array([sum(map(self.lexicon.bearers, own[:1] + own[1:][-1:])) for own in words])
        self.given = np.array(
            [log(1 + 1e4 * self.lexicon.census(name.words[0].key).given) for name in self.aliases.names]
        )

    def _introduced(self) -> np.ndarray:
        source, target = (self.aliases.kind[self.groups.alias[ends]] for ends in self.near[:2])
        introduces = self.close[self.near.pair] & (target < source) & (target <= WITH_INITIALS)
        return np.bincount(self.near.sources[introduces], minlength=len(self.groups.alias)) > 0

    def _habits(self) -> dict[str, float]:
        lone = self.groups.fresh & self.lone[self.groups.alias]
        first, last = (self.pairs.column(f"lone for {end}") @ self.shared for end in ("first", "last"))
        return {
            "introductions": log((np.sum(lone & self.introduced) + 5) / (np.sum(lone & ~self.introduced) + 5)),
            "first_words": log((first + 2) / (last + 8)),
        }

    def _telling_middles(self) -> list[str]:
        """The initial of a middle name that tells two namesakes apart. Another may be a stray word."""
        keys = (name.key for name in self.aliases.names)
        middles = [(key[0], key[-2], key[1][0]) if len(key) > 3 else ("", "", "") for key in keys]
        variety = Counter(each[:2] for each in set(middles))
        return [each[2] if variety[each[:2]] > 1 else "" for each in middles]

    def _families(self) -> np.ndarray:
        """For each alias, the first that plainly has the same two names. They pool their fame, titles and sex."""
        pairs, family = self.pairs, np.arange(self.size)
        lengths = np.array([len(name.words) for name in self.aliases.names])
        one, other = lengths[pairs.sources], lengths[pairs.targets]
        plain = pairs.has("full") & self.close & ~pairs.has(*_OTHER_ENDS, *_GENERATIONS, "changes middle")
        plain &= (one == other) | (np.minimum(one, other) == 2)
        middles = list(self._middles)
        for source, target in zip(pairs.sources[plain].tolist(), pairs.targets[plain].tolist(), strict=True):
            own, theirs = middles[source], middles[family[target]]
            if family[source] == source and (not own or not theirs or own == theirs):
                family[source], middles[family[target]] = family[target], own or theirs
        return family

    def _titles(self, names: Sequence[Name]) -> dict[int, set[str]]:
        """Those that tell no sex. A bare surname has its best-known bearer's, since that is whom it mostly means."""
        pairs, found = self.pairs, defaultdict(set)
        for family, name in zip(self.family[self.groups.alias[self.corpus.group]].tolist(), names, strict=True):
            if name.title.word and not name.title.sex:
                found[family].add(name.title.word)
        exact = pairs.has("lone for last") & ~pairs.has("lone variant") & (self.aliases.kind[pairs.sources] == BARE)
        bearer = commonest(pairs.sources[exact], pairs.targets[exact], self.size, self.fame[pairs.targets[exact]])
        families = self.family[np.where(bearer < 0, np.arange(self.size), bearer)].tolist()
        return {alias: found[family] for alias, family in enumerate(families) if family in found}

    def _sex(self) -> np.ndarray:
        """From -1 for a man to +1 for a woman, by titles, pronouns and the given name."""
        shares = [
            _female_share(name, language(first.language)) if self.lexicon.person else 0.5
            for name, first in zip(self.aliases.names, self.aliases.firsts, strict=True)
        ]
        pronouns = np.bincount(self.family[self.groups.alias], self.group_pronouns * self.groups.fresh) / 2
        pooled = 2 * np.sign(np.bincount(self.family, self.titled_sex)) + pronouns.clip(-1.5, 1.5)
        return np.tanh(4 * self.titled_sex + pooled[self.family] + 4 * np.array(shares)[self.family] - 2)

    def traits(self) -> list[np.ndarray]:
        """Sex, marriage, generation and middle name, each numbered from 1."""
        names, pairs = self.aliases.names, self.pairs
        # A name that stands beside its own "Jr." is of another generation.
        generations = [name.generation for name in names]
        often = 2 * self.shared >= np.minimum(self.fame[pairs.sources], self.fame[pairs.targets])
        beside = pairs.has(*_GENERATIONS) & pairs.has("full") & often & self.close
        for alias in (*pairs.sources[beside].tolist(), *pairs.targets[beside].tolist()):
            generations[alias] = generations[alias] or "-"
        columns = [name.sex for name in names], self.marital, generations, self._middles
        return [numbered(["", *column])[1:] for column in columns]

    def used_before(self) -> np.ndarray:
        """For each pair, the source's documents that come before the target's first, by date or else by order."""
        groups, (sources, targets, _) = self.groups, self.pairs
        order = np.argsort(np.argsort(self.corpus.documents.days, kind="stable"))[groups.document]
        first = np.full(self.size, order.max())
        np.minimum.at(first, self.family[groups.alias], order)
        uses = np.sort((groups.alias << 32 | order)[groups.fresh])
        return np.searchsorted(uses, sources << 32 | first[self.family[targets]]) - np.searchsorted(uses, sources << 32)

    @cached_property
    def listed(self) -> np.ndarray:
        return self._joined("listed")

    @cached_property
    def bracketed(self) -> np.ndarray:
        return self._joined("bracketed")

    def _joined(self, joint: str) -> np.ndarray:
        """For each pair, how often the text joins the two families in this way, for each of the source's documents."""
        ends = self.family[self.groups.alias[self.corpus.group[self.corpus.surroundings.pairs(joint)]]]
        seen = np.sort((ends.max(axis=1) << 32 | ends.min(axis=1))[ends[:, 0] != ends[:, 1]])
        one, other = self.family[self.pairs.sources], self.family[self.pairs.targets]
        times = _times_in(seen, np.maximum(one, other) << 32 | np.minimum(one, other))
        return np.minimum(times / self.aliases.documents[self.pairs.sources], 1)

    def beside_other_word(self) -> np.ndarray:
        """For a lone word and a full name, the word's documents in which the name's other end stands alone too."""
        groups, pairs, ends = self.groups, self.pairs, self.aliases.sets.words
        other = np.where(pairs.has("lone for first"), ends[pairs.targets, 1], ends[pairs.targets, 0])
        pair = np.flatnonzero(pairs.has("lone for first", "lone for last") & np.isin(other, ends[self.lone, 0]))
        alone = [self.lone[groups.alias] & (self.titled_sex[groups.alias] != -sex) for sex in (-1, 1)]
        present = [np.sort((ends[groups.alias, 0] << 32 | groups.document)[each]) for each in alone]
        starts, counts = np.searchsorted(groups.alias, np.arange(self.size + 1)), np.zeros(len(pairs.sources))
        sizes = np.diff(starts)[pairs.sources]
        # A frequent word has many bearers and many documents, and all their pairs at once would fill memory.
        for some in np.split(pair, np.flatnonzero(np.diff(np.cumsum(sizes[pair]) // _AT_ONCE)) + 1):
            owner, group = spread(starts[pairs.sources[some]], sizes[some])
            wanted, found = other[some[owner]] << 32 | groups.document[group], np.zeros(len(owner), bool)
            for sex, offered in zip((-1, 1), present, strict=True):
                found |= (_times_in(offered, wanted) > 0) & (sex * self.sex[pairs.targets[some[owner]]] >= 0)
            counts[some] = np.bincount(owner, found & groups.fresh[group], len(some))
        return counts

    @cached_property
    def capture(self) -> np.ndarray:
        """By how much a short name's orphans outnumber the documents of its best-known bearer, as a log.

        It is the same for all its bearers, since it must never favour the rarest of them.
        """
        best = self.best_fame
        return (best > 0) * np.log((self.orphans + 1) / (best + 1)).clip(0)

    @cached_property
    def best_fame(self) -> np.ndarray:
        """That of the best-known full name that each alias is close to."""
        (sources, targets, _), best = self.pairs, np.zeros(self.size)
        np.maximum.at(best, sources, self.fame[targets] * (self.close & ~self.lone[targets]))
        return best


def _female_share(name: Name, known: Language) -> float:
    key = name.words[0].key
    is_given = len(name.words) > 1 or (not name.titles and known.is_given_name(key))
    return known.female_share(key) if is_given and not name.spouse else 0.5


def _times_in(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    starts, ends = bounds(ordered, wanted)
    return ends - starts
