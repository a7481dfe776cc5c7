"""How well one name fits another, as features of their words."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, permutations
from math import log
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from entitydb.features.groups import Corpus, is_acronym
from entitydb.names import variants
from entitydb.names.census import UNLISTED, Commonness, commonness
from entitydb.names.inflection import SHORTEST_STEM, Inflection
from entitydb.names.language import Language, language
from entitydb.names.parts import Name, Word
from entitydb.names.words import fold

Values = dict[str, float]
# The census counts as this many more of the corpus's people.
_CENSUS_WEIGHT = 3000
_LEAST_ALIKE = 0.5
_SAME: tuple[float, Values] = (1.0, {})


class Lexicon:
    """The words of a corpus's names: how many people bear each, and which can stand for which."""

    def __init__(self, corpus: Corpus, *, person: bool, learned: Mapping[str, Any]) -> None:
        self.person = person
        aliases, groups = corpus.aliases, corpus.groups
        keys = [[word.key for word in name.words if not word.is_initial] for name in aliases.names]
        counts: Counter[str] = Counter()
        self._partners: dict[str, set[str]] = defaultdict(set)
        beside, in_document = defaultdict(set), defaultdict(set)
        for words, documents in zip(keys, np.diff(aliases.sets.starts).tolist(), strict=True):
            for word in words:
                counts[word] += documents
            for word, other in permutations(words[:1] + words[1:][-1:], 2):
                self._partners[word].add(other[:SHORTEST_STEM])
                beside[other[: SHORTEST_STEM + 1]].add(word)
        for alias, document in zip(groups.alias.tolist(), groups.document.tolist(), strict=True):
            in_document[document].update(keys[alias])
        self.documents = dict(counts.most_common())
        together = {pair for words in in_document.values() for pair in variants.alike_among(words)}
        few = (words for words in beside.values() if 1 < len(words) < 12)
        self.inflection = Inflection(
            chain(together, *map(variants.alike_among, few)), self.documents, learned.get("endings", ())
        )
        codes = sorted({mention.language for mention in aliases.firsts}) if person else []
        self._nicknames = {pair for code in codes for pair in variants.nicknames(self.documents, language(code))}
        self.variants: dict[str, set[str]] = defaultdict(set)
        for one, other in chain(
            together,
            self._nicknames,
            variants.misspellings(self.documents | dict.fromkeys(joined(name.words) for name in aliases.names)),
            variants.clippings(self.documents),
            variants.inflections(self.documents, self.inflection),
        ):
            self.variants[one].add(other)
            self.variants[other].add(one)
        slips = [pair for pair in together if self._is_slip(*pair)]
        self.slip_rate = learned.get("slips", log((len(slips) + 1) / (len(counts) + 100) / 0.01))
        self.inflected_share = learned.get("inflected", len(self.inflection.inflected) / (len(counts) + 20))
        self.relate = cache(self._relate)

    def census(self, key: str) -> Commonness:
        return commonness(key) if self.person else UNLISTED

    def bearers(self, key: str) -> float:
        """The log of how many other people are likely to have the word in their names."""
        census = self.census(key)
        return log(max(len(self._partners.get(key, ())), 1) + _CENSUS_WEIGHT * (census.given + census.surname))

    def _is_slip(self, one: str, other: str) -> bool:
        rarer = min(one, other, key=self.documents.__getitem__)
        near = len(rarer) > 5 and OSA.distance(one, other) <= 2 and one[-1] == other[-1]
        return near and self.documents[rarer] == 1 and self.census(rarer) == UNLISTED

    def _relate(self, word: Word, other: Word) -> tuple[float, Values] | None:
        """How close two words with different keys are, and in what way, or None if they are not."""
        one, two = word.key, other.key
        if word.is_initial or other.is_initial:
            return (0.3, {"initial": 1}) if one[0] == two[0] else None
        if one in other.pieces or two in word.pieces:
            return 0.9, {"piece": 1}
        if (min(one, two), max(one, two)) in self._nicknames:
            return 0.8, {"nickname": 1}
        edits, longest = OSA.distance(one, two), max(len(one), len(two))
        if 1 - edits / longest < _LEAST_ALIKE and not variants.shares_stem(one, two):
            return (0.35, {"shared piece": 1}) if set(word.pieces) & set(other.pieces) else None
        stem = Prefix.similarity(one, two)
        listed = all(self.census(key) != UNLISTED for key in (one, two))
        rarer = log(max(min(self.documents[one], self.documents[two]), 1))
        values = {"variant of listed words": listed, "variant's bearers": min(self.bearers(one), self.bearers(two))}
        values["variant of other sex"] = abs(self.census(one).female - self.census(two).female) > 0.8
        if support := self.inflection.support(one, two):
            values |= {"ending": 1, "ending's stems": log(support), "ending's stem": log(stem)}
            return 0.85, values | {"ending in inflected corpus": self.inflected_share}
        if stem >= SHORTEST_STEM and min(len(one), len(two)) - stem <= 1:
            values |= {"clipping": 1, "clipping's share": stem / longest, "clipping's documents": rarer}
            values |= {"clipping changes letter": stem < min(len(one), len(two))}
            return 0.7, values | {"ending in inflected corpus": self.inflected_share}
        values |= {"slip": 1, "slip's edits": log(edits), "slip's length": log(longest / 6), "slip's documents": rarer}
        values |= {"slip in first letter": not stem, "slip in noisy corpus": self.slip_rate}
        values |= {"slip doubles letter": set(one) == set(two), "slip in inflected corpus": self.inflected_share}
        return 0.8 * (1 - edits / longest), values

    def match(self, name: Name, other: Name, known: Language) -> Values | None:
        """The features of `name` standing for `other`, which comes earlier, or None if it cannot."""
        words, others = name.words, other.words
        if name.spouse != other.spouse and len(words) > 1:
            return None
        values: Values = defaultdict(float)
        if name.generation != other.generation:
            values["own generation" if name.generation else "no generation"] = 1
        if len(words) != len(others) and joined(words) == joined(others):
            return values | {"full" if len(words) > 1 else "lone for lone": 1}
        respaced = len(words) != len(others) and not any(word.is_initial for word in (*words, *others))
        if respaced and (edits := OSA.distance(joined(words), joined(others))) <= len(joined(words)) // 6:
            return values | {"respaced": 1, "slip's edits": log(edits)}
        if not (pairs := self._align(words, others, values)) or (len(words) == 1 and words[0].is_initial):
            return _match_letters(words[0], others, self.person) if is_acronym(name) or not self.person else None
        places = [_place(at, others, known) for at in range(len(others))]
        if len(words) == 1:
            values["lone variant"] = words[0].key != others[pairs[0]].key
            values |= {f"lone {kind}": values.get(kind, 0) for kind in ("clipping", "ending", "piece", "nickname")}
            return values | self._match_lone(name, others[pairs[0]], places[pairs[0]] if len(others) > 1 else "lone")
        matched = [words[at].key for at in pairs if not words[at].is_initial and not others[pairs[at]].is_initial]
        if not matched:
            return None
        values["full"], values["full's bearers"] = 1, min(map(self.bearers, matched))
        values["one word shared"] = len(pairs) == 1
        values["reordered"] = [pairs[at] for at in sorted(pairs)] != sorted(pairs.values())
        added = {_place(at, words, known): word for at, word in enumerate(words) if at not in pairs}
        dropped = {places[at]: word for at, word in enumerate(others) if at not in pairs.values()}
        for place in added.keys() | dropped.keys():
            change = "drops" if place not in added else "changes" if place in dropped else "adds"
            values[f"{change} {place}"] = 1
        values["other type's words differ"] = (not self.person) * (len(added) + len(dropped))
        return values

    def _align(self, words: Sequence[Word], others: Sequence[Word], values: Values) -> dict[int, int]:
        """Pairs words off, the closest first and then the last, and adds their features to `values`."""
        found = [
            (related[0], at, place, related[1])
            for at, word in enumerate(words)
            for place, other in enumerate(others)
            if (related := _SAME if word.key == other.key else self.relate(word, other))
        ]
        pairs: dict[int, int] = {}
        for _, at, place, features in sorted(found, key=lambda each: (-each[0], -each[1] - each[2])):
            if at not in pairs and place not in pairs.values() and (len(words) > 1 or not others[place].is_initial):
                pairs[at] = place
                for feature, value in features.items():
                    values[feature] += value
        return pairs

    def _match_lone(self, name: Name, word: Word, place: str) -> Values:
        census = self.census(word.key)
        lean = log((census.given + 1e-5) / (census.surname + 1e-5)) / 5
        values = {f"lone for {place}": 1, "lone's bearers": self.bearers(word.key) * (place != "lone")}
        if place == "first":
            values |= {"given name for first": lean, "titled for first": bool(name.titles) and not name.title.given}
        return values | {"other type's lone": not self.person and place != "lone"}


def _match_letters(word: Word, others: Sequence[Word], person: bool) -> Values | None:
    letters, initials = word.key.rstrip("."), acronym(others)
    if not word.text.isupper():
        return None
    if len(letters) == 1:
        return (
            {"letter for last" if letters == initials[-1] else "letter for first": 1} if letters in initials else None
        )
    if letters in (initials, initials[0] + initials[-1]) or letters == acronym(others, particles=True):
        return {"acronym": 1, "acronym's length": len(letters) - 2, "other type's acronym": not person}
    if person and letters[-1] == initials[-1] and (len(initials) == 1 or letters[0] == initials[0]):
        return {"part of acronym": 1}
    return None


def _place(at: int, words: Sequence[Word], known: Language) -> str:
    """Of two surnames, the one that is used alone counts as the last word."""
    last = len(words) - 1 - (len(words) > 2 and known.surnames > 1 and known.main_surname == "first")
    return "last" if at == last else "middle" if at else "first"


def joined(words: Iterable[Word]) -> str:
    return "".join(word.key for word in words)


def acronym(words: Iterable[Word], *, particles: bool = False) -> str:
    """A word's particles give their own letters, or none."""

    def letters(word: Word) -> Iterator[str]:
        if " " not in word.text:
            yield word.key[0]
        else:
            yield from (fold(part)[:1] for part in word.text.split()[0 if particles else -1 :])

    return "".join(letter for word in words for letter in letters(word))
