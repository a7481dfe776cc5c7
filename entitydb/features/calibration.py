"""Features that turn the posterior's share into a probability that holds on real text.

The posterior is blind to what shares no word, such as a pen name, and to errors of its own weights. How often those
strike depends on the kind of name and of row.
"""

from collections.abc import Mapping

import numpy as np

from entitydb.features.groups import FULL, TITLED
from entitydb.features.links import Links
from entitydb.model.default.model import Features, score

_LEAST_DOUBT = 0.004


def calibration_features(links: Links, rows: np.ndarray, right: np.ndarray) -> Features:
    """For each mention. `rows` has each node's row, and `right` the share of samples in which that is right."""
    corpus, aliases, pairs = links.corpus, links.aliases, links.pairs
    alias, row, share = links.groups.alias[corpus.group], rows[links.node].astype(np.int64), right[links.node]
    fresh, kind, word = links.groups.fresh[corpus.group], aliases.kind[alias], aliases.sets.words[alias, 1]

    def among(keys: np.ndarray, counted: np.ndarray = fresh) -> np.ndarray:
        """How many mentions have each one's key."""
        places = np.unique(keys, return_inverse=True)[1]
        return np.bincount(places, counted)[places]

    size, lasts = among(row).clip(1), [name.words[-1] for name in aliases.names]
    small, orphan = 1 / np.sqrt(size), (kind != FULL) & ~links.introduced[corpus.group]
    apart = np.tile(rows[pairs.sources] != rows[pairs.targets], 2)
    variants = np.array([len(links.lexicon.variants.get(last.key, ())) for last in lasts])
    alike = np.bincount(np.r_[pairs.sources, pairs.targets], apart, links.size)
    yield "right", np.ones(len(row))
    yield "right: posterior's odds", np.log((share + _LEAST_DOUBT) / (1 - share + _LEAST_DOUBT))
    yield "right: posterior's share", share
    yield "right: lone", kind >= TITLED
    yield "right: bearers", links.bearers[alias]
    yield "right: documents", np.log(aliases.documents[alias])
    yield "right: one of several stories", links.stories[alias] > 1
    yield "right: like names in other rows", np.log1p(alike)[alias]
    yield "right: share of row", np.log(among(alias).clip(1, size) / size)
    yield "right: row's share of word", among(word << 32 | row).clip(1) / among(word).clip(1)
    yield "right: row's share of orphans", among(row, fresh & orphan) / size
    yield "right: size of row", np.log(size)
    yield "right: small row of lone word", small * (kind >= TITLED)
    yield (
        "right: small row of ordinary word",
        small * np.array([corpus.is_ordinary(last.text) for last in lasts])[alias],
    )
    yield "right: small row's variants", small * np.log1p(variants)[alias]


def calibrated(links: Links, rows: np.ndarray, right: np.ndarray, weights: Mapping[str, float]) -> np.ndarray:
    """Each mention's probability of being in the right row."""
    return 1 / (1 + np.exp(-score(calibration_features(links, rows, right), weights, len(links.node))))
