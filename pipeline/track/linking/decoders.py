"""From the links between pairs of mentions to chains: our best-chain decoder, and the paper's Greedy-Chain."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pipeline.track.lexicon import formal_names
from pipeline.track.linking.model import Links
from pipeline.track.linking.profiles import FORMS, NAME, NOUN, Profiles

_TRAIT_CLASH = 0.01
_VOICE_CLASH = 0.01
_UNLIKE_NAME = 0.2
_NEGLIGIBLE = 1e-3
_SPEAKING, _SPOKEN_OF = 1, 2

Name = tuple[str, ...]


class _Evidence(NamedTuple):
    """What a mention states outright; 0 or empty where it does not.

    Outside quotations, "I" and "you" are the writer and the reader, whereas "he" and a name are someone spoken of.
    """

    trait: int
    voice: int
    name: Name


@dataclass
class _Chain:
    traits: Counter[int] = field(default_factory=Counter)
    voices: Counter[int] = field(default_factory=Counter)
    names: set[Name] = field(default_factory=set)

    def add(self, mention: _Evidence) -> None:
        self.traits[mention.trait] += bool(mention.trait)
        self.voices[mention.voice] += bool(mention.voice)
        if mention.name:
            self.names.add(mention.name)

    def fit(self, mention: _Evidence) -> float:
        """The factor by which the whole chain tempers its mentions' pairwise links."""
        trait, voice, name = mention
        factor = _TRAIT_CLASH ** _dissent(self.traits, trait) * _VOICE_CLASH ** _dissent(self.voices, voice)
        if name and self.names and name not in self.names:
            if any(_two_people(name, other) for other in self.names):
                return 0.0
            if not any(_alike(word, theirs) for other in self.names for theirs in other for word in name):
                factor *= _UNLIKE_NAME
        return factor


def _dissent(votes: Counter[int], value: int) -> float:
    total = votes.total()
    return 1 - votes[value] / total if value and total else 0.0


def _alike(word: str, other: str) -> bool:
    formal = formal_names()
    return word.startswith(other) or other.startswith(word) or bool(formal.get(word, set()) & formal.get(other, set()))


def _two_people(name: Name, other: Name) -> bool:
    """Two full names, each with a word at the same end that the other lacks: Ann Ode and Tom Ode."""
    return min(len(name), len(other)) > 1 and any(
        not any(_alike(name[end], word) for word in other) and not any(_alike(other[end], word) for word in name)
        for end in (0, -1)
    )


def _evidence(profiles: Profiles) -> list[_Evidence]:
    def is_any(*forms: str) -> np.ndarray:
        return np.isin(profiles["form"], [FORMS.index(form) for form in forms]) & (profiles["kind"] == 0)

    voices = (profiles["turn"] == 0) * (_SPEAKING * is_any("i", "you") + _SPOKEN_OF * is_any("name", "he", "she"))
    names = (tuple(core.split()) for core in profiles["strings"][profiles["core"] * is_any(FORMS[NAME])])
    return list(map(_Evidence, profiles["trait"].tolist(), voices.tolist(), names))


def best_chain(profiles: Profiles, links: Links) -> list[int]:
    """Each mention's chain, named by its first mention: that with most of its probability, unless the two clash."""
    new = (1 - links.chosen.sum(axis=1)).clip(min=_NEGLIGIBLE).tolist()
    likely = (links.chosen > _NEGLIGIBLE) & profiles["refers"][:, None] & profiles["refers"][links.candidates]
    chains: dict[int, _Chain] = defaultdict(_Chain)
    chain_of: list[int] = []
    for current, mention in enumerate(_evidence(profiles)):
        antecedents, chosen = (rows[current, likely[current]].tolist() for rows in (links.candidates, links.chosen))
        weights: dict[int, float] = defaultdict(float)
        for antecedent, probability in zip(antecedents, chosen, strict=True):
            weights[chain_of[antecedent]] += probability
        options = [(weight * chains[chain].fit(mention), chain) for chain, weight in weights.items()]
        _, best = max([(new[current], current), *options])
        chain_of.append(best)
        chains[best].add(mention)
    return chain_of


# For names, nominals and pronouns, in that order.
THRESHOLDS = (0.5, 0.5, 0.5)
ENTITIES_TO_THE_LEFT = (60, 40, 12)
MENTIONS_TO_THE_RIGHT = (1000, 400, 40)
SINGLE_MENTION_THRESHOLD = 0.95


def greedy_chain(profiles: Profiles, links: Links) -> list[int]:
    """As printed in section 3 of the paper. A mention declared single takes no later link."""
    levels = profiles["form"].clip(max=NOUN + 1).tolist()
    nearest_to_the_right = _nearest_to_the_right(links, np.take(THRESHOLDS, levels))
    is_open = (links.alone < SINGLE_MENTION_THRESHOLD).tolist()
    chains: list[int] = []
    for current, level in enumerate(levels):
        row = zip(links.candidates[current].tolist(), links.linked[current].tolist(), strict=True)
        left = [(mention, probability) for mention, probability in row if mention >= 0 and is_open[mention]]
        entities = list(dict.fromkeys(chains[mention] for mention, _ in left))[: ENTITIES_TO_THE_LEFT[level]]
        # Rank: mentions of the current one's level come first, and the likelier link first within a level.
        ranked = sorted(left, key=lambda link: (levels[link[0]] != level, -link[1]))
        merges = (chains[mention] for mention, linked in ranked if linked > THRESHOLDS[level])
        chains.append(next((chain for chain in merges if chain in entities), current))
        is_discourse_new = nearest_to_the_right[current] - current <= MENTIONS_TO_THE_RIGHT[level]
        if chains[current] == current and not is_discourse_new:
            is_open[current] = False
    return chains


def _nearest_to_the_right(links: Links, thresholds: np.ndarray) -> np.ndarray:
    """For each mention, the first later one whose link to it passes its threshold."""
    later, columns = np.nonzero(links.linked > thresholds[links.candidates])
    nearest = np.full(len(thresholds), np.inf)
    np.minimum.at(nearest, links.candidates[later, columns], later)
    return nearest
