"""The default decoder: a mention joins the chain that holds most of its probability, unless the two clash."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from pipeline.track.lexicon import given_names
from pipeline.track.linking.links import Links
from pipeline.track.linking.profiles import NAME, Profiles

TRAIT_CLASH = 0.01
UNLIKE_NAME = 0.2
_NEGLIGIBLE = 1e-3

Name = tuple[str, ...]


@dataclass
class _Chain:
    traits: Counter[int] = field(default_factory=Counter)
    names: set[Name] = field(default_factory=set)

    def fit(self, trait: int, name: Name) -> float:
        """The factor by which the whole chain tempers its mentions' pairwise links."""
        factor = 1.0
        if trait and self.traits:
            factor *= TRAIT_CLASH ** (1 - self.traits[trait] / self.traits.total())
        if name and self.names and name not in self.names:
            if any(_two_people(name, other) for other in self.names):
                return 0.0
            if not any(_alike(word, theirs) for other in self.names for theirs in other for word in name):
                factor *= UNLIKE_NAME
        return factor


def _alike(word: str, other: str) -> bool:
    formal = given_names()
    return word.startswith(other) or other.startswith(word) or bool(formal.get(word, set()) & formal.get(other, set()))


def _two_people(name: Name, other: Name) -> bool:
    """Two full names, each with a word that the other lacks at the same end: Bill Clinton and Hillary Clinton."""
    return min(len(name), len(other)) > 1 and any(
        not any(_alike(name[end], word) for word in other) and not any(_alike(other[end], word) for word in name)
        for end in (0, -1)
    )


def best_chain(profiles: Profiles, links: Links) -> list[int]:
    """Each mention's chain, named by its first mention."""
    is_personal_name = (profiles["form"] == NAME) & (profiles["kind"] == 0)
    names = [tuple(core.split()) for core in profiles["strings"][profiles["core"] * is_personal_name]]
    new = (1 - links.chosen.sum(axis=1)).clip(min=_NEGLIGIBLE).tolist()
    chains: dict[int, _Chain] = defaultdict(_Chain)
    chain_of: list[int] = []
    for current, (trait, name) in enumerate(zip(profiles["trait"].tolist(), names, strict=True)):
        likely = links.chosen[current] > _NEGLIGIBLE
        weights: dict[int, float] = defaultdict(float)
        for mention, weight in zip(
            links.candidates[current, likely].tolist(), links.chosen[current, likely].tolist(), strict=True
        ):
            weights[chain_of[mention]] += weight
        options = [(weight * chains[chain].fit(trait, name), chain) for chain, weight in weights.items()]
        _, best = max([(new[current], current), *options])
        chain_of.append(best)
        if trait:
            chains[best].traits[trait] += 1
        if name:
            chains[best].names.add(name)
    return chain_of
