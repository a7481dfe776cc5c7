"""The words of a corpus's names: how many people bear each, and which can stand for which."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from itertools import chain, permutations
from math import log
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA, Prefix

from entitydb.features.groups import Corpus
from entitydb.model.default.model import constant
from entitydb.names import variants
from entitydb.names.census import UNLISTED, Commonness, commonness
from entitydb.names.inflection import SHORTEST_STEM, Inflection
from entitydb.names.language import language
from entitydb.names.parts import Word
from entitydb.names.transcription import transcription
from entitydb.names.words import is_latin

Values = dict[str, float]


class Lexicon:
    """`partners` has the stems of the words that each word makes a full name with, and `variants` those like it."""

    def __init__(self, corpus: Corpus, *, person: bool, learned: Mapping[str, Any]) -> None:
        self.person, self._corpus = person, corpus
        self.census: Callable[[str], Commonness] = cache(commonness) if person else lambda _: UNLISTED
        self.relate, self.bearers, self.is_label = (
            lru_cache(1 << 16)(self._relate),
            cache(self._bearers),
            cache(self._is_label),
        )
        self.relate_abroad = lru_cache(1 << 16)(self._relate_abroad)
        self.partners: dict[str, set[str]] = defaultdict(set)
        self.documents, together, beside = self._count(corpus)
        self.inflection = Inflection(chain(together, beside), self.documents, learned.get("endings", ()))
        codes = sorted({mention.language for mention in corpus.aliases.firsts}) if person else []
        self._nicknames = {pair for code in codes for pair in variants.nicknames(self.documents, language(code))}
        # A word that a line end broke in two is a slip of the whole.
        broken = (joined(name.words) for name in corpus.aliases.names if self.census(name.words[0].key) == UNLISTED)
        self.variants: dict[str, set[str]] = defaultdict(set)
        for one, other in chain(
            together,
            self._nicknames,
            variants.misspellings(self.documents | dict.fromkeys(broken)),
            variants.homophones(self.documents),
            variants.clippings(self.documents),
            variants.inflections(self.documents, self.inflection),
        ):
            self.variants[one].add(other)
            self.variants[other].add(one)
        slips, words = sum(self._is_slip(*pair) for pair in together), len(self.documents)
        self.slip_rate: float = learned.get("slips", log(100 * (slips + 1) / (words + 100)))
        self.inflected_share: float = learned.get("inflected", len(self.inflection.inflected) / (words + 20))

    def learned(self) -> dict[str, Any]:
        return {"slips": self.slip_rate, "inflected": self.inflected_share, "endings": self.inflection.endings()}

    def _count(self, corpus: Corpus) -> tuple[dict[str, int], set[variants.Pair], set[variants.Pair]]:
        """Each word's documents, the commonest first, and the alike words that share a document, or a partner."""
        keys = [[word.key for word in name.words if not word.is_initial] for name in corpus.aliases.names]
        counts: Counter[str] = Counter()
        beside, in_document = defaultdict(set), defaultdict(set)
        for words, documents in zip(keys, np.diff(corpus.aliases.sets.starts).tolist(), strict=True):
            for word in words:
                counts[word] += documents
            for word, other in permutations(words[:1] + words[1:][-1:], 2):
                self.partners[word].add(other[:SHORTEST_STEM])
                beside[other[: SHORTEST_STEM + 1]].add(word)
        for alias, document in zip(corpus.groups.alias.tolist(), corpus.groups.document.tolist(), strict=True):
            in_document[document].update(keys[alias])
        # Beside a word with many partners, two alike words are as likely two people's.
        few = (words for words in beside.values() if 1 < len(words) <= constant("partners of a shared word"))
        alike = (
            {pair for words in sets for pair in variants.alike_among(words)} for sets in (in_document.values(), few)
        )
        return dict(counts.most_common()), next(alike), next(alike)

    def overlap(self, one: str, other: str) -> tuple[float, float]:
        """The logs of how many partners two words share, and of how many more the one with fewer has.

        A word that makes full names of its own is somebody's name, and less likely another's variant.
        """
        if one == other:
            return 0, 0
        ones, others = self.partners.get(one, set()), self.partners.get(other, set())
        both = len(ones & others)
        return log(max(both, 1)), log(1 + min(len(ones), len(others)) - both)

    def _bearers(self, key: str) -> float:
        """The log of how many people are likely to have the word in their names."""
        census, people = self.census(key), constant("people that the census counts as")
        return log(max(len(self.partners.get(key, ())), 1) + people * (census.given + census.surname))

    def _is_label(self, word: Word) -> bool:
        """Whether a word may be a title or an epithet that the language's file lacks."""
        return self.person and not self.census(word.key).given and self._corpus.is_ordinary(word.text)

    def _is_slip(self, one: str, other: str) -> bool:
        rarer = min(one, other, key=self.documents.__getitem__)
        near = len(rarer) > 5 and OSA.distance(one, other) <= 2 and one[-1] == other[-1]
        return near and self.documents[rarer] == 1 and self.census(rarer) == UNLISTED

    def _relate_abroad(self, word: Word, other: Word) -> tuple[float, Values] | None:
        """For words of two languages or scripts, where another spelling is no slip."""
        related, values = self.relate(word, other), transcription(word, other)
        is_exact = values and not values["rough transcription"]
        if related and related[1].keys().isdisjoint(["slip", "clipping", "respelling", *["nickname"] * bool(is_exact)]):
            return related
        if not values:
            return related if is_latin(word.text) == is_latin(other.text) else None
        if variants.spelling(word.key) == variants.spelling(other.key):
            return 0.9, {"respelling abroad": 1}
        return 0.4 + 0.4 * OSA.normalized_similarity(word.key, other.key), values

    def _relate(self, word: Word, other: Word) -> tuple[float, Values] | None:
        """The order in which two different words are paired off and their features, or None if they are not alike."""
        one, two = word.key, other.key
        if word.is_initial or other.is_initial:
            return (0.3, {"initial": 1}) if one[0] == two[0] else None
        if one in other.pieces or two in word.pieces:
            return 0.9, {"piece": 1}
        if (min(one, two), max(one, two)) in self._nicknames:
            return 0.8, {"nickname": 1}
        edits, stem = OSA.distance(one, two), Prefix.similarity(one, two)
        shortest, longest = sorted((len(one), len(two)))
        if stem == shortest and (word if len(one) == stem else other).text.endswith("."):
            return 0.75, {"abbreviation": 1}
        is_homophone = shortest >= variants.SHORTEST_VARIANT and variants.sound(one) == variants.sound(two)
        if stem < SHORTEST_STEM and 2 * edits >= shortest and not is_homophone:
            return None
        # A pet form may end in a letter of its own, if enough of the name is left: "Maddi" for "Maddalena".
        is_clipping = longest > shortest and stem >= max(SHORTEST_STEM, shortest - (stem > 3 or 2 * stem > longest))
        if not ((support := self.inflection.support(one, two)) or is_clipping or is_homophone or 2 * edits < shortest):
            return None
        sounds = OSA.distance(variants.sound(one), variants.sound(two))
        inflected, rarer = self.inflected_share, log(max(min(self.documents[one], self.documents[two]), 1))
        if not sounds and longest > variants.SHORTEST_VARIANT and variants.spelling(one) == variants.spelling(two):
            return 0.9, {"respelling": 1}
        values: Values = {"variant of listed words": self.census(one) != UNLISTED != self.census(two)}
        values |= {"variant sounds alike": not sounds}
        if support:
            return 0.85, values | {"ending": 1, "ending's stems": log(support), "ending in inflected corpus": inflected}
        if is_clipping:
            values |= {"clipping": 1, "clipping's stem": log(stem / 4)}
            return 0.7, values | {"ending in inflected corpus": inflected}
        values |= {"slip": 1, "slip's edits": log(edits), "slip's length": log(longest / 6), "slip's documents": rarer}
        values |= {
            "slip's sounds": log(1 + sounds),
            "slip in first letter": not stem,
            "slip in last letter": stem == longest - 1,
        }
        values |= {"slip in noisy corpus": self.slip_rate, "slip in inflected corpus": inflected}
        return 0.8 * max(1 - edits / longest, 0.1), values


def joined(words: Iterable[Word]) -> str:
    return "".join([word.key for word in words])
