"""Greedy-Chain, as printed in section 3 of the paper."""

import numpy as np

from pipeline.track.linking.links import Links
from pipeline.track.linking.profiles import NOUN, Profiles

# For names, nominals and pronouns, in that order.
THRESHOLDS = (0.5, 0.5, 0.5)
ENTITIES_TO_THE_LEFT = (60, 40, 12)
MENTIONS_TO_THE_RIGHT = (1000, 400, 40)
SINGLE_MENTION_THRESHOLD = 0.95


def greedy_chain(profiles: Profiles, links: Links) -> list[int]:
    """Each mention's chain, named by its first mention. A mention declared single takes no later link."""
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
