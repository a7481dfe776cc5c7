"""Features that turn the posterior's share into a probability that holds on real text.

The posterior is blind to what shares no word, such as a pen name, and to errors of its own weights. How often those
strike depends on the kind of name, of row and of corpus.
"""

from collections.abc import Mapping

import numpy as np

from entitydb.features.groups import FULL, LETTERS, TITLED
from entitydb.features.links import Links
from entitydb.model.default.model import Features, score

_LEAST_DOUBT = 0.004


def calibration_features(links: Links, rows: np.ndarray, right: np.ndarray) -> Features:
    """For each mention. `rows` has each node's row, and `right` the share of samples in which that is right."""
    corpus, aliases = links.corpus, links.aliases
    alias, row, share = links.groups.alias[corpus.group], rows[links.node], right[links.node]
    fresh, kind = links.groups.fresh[corpus.group], aliases.kind[alias]
    size = np.maximum(np.bincount(row, fresh)[row], 1)
    unnamed = np.bincount(row, kind == FULL)[row] == 0
    orphan = (kind != FULL) & ~links.introduced[corpus.group]
    odds, ones = np.log((share + _LEAST_DOUBT) / (1 - share + _LEAST_DOUBT)), np.ones(len(row))
    ordinary = np.array([corpus.surroundings.is_ordinary(name.words[-1].text) for name in aliases.names])[alias]
    listed = np.array([links.lexicon.census(name.words[0].key).given > 0 for name in aliases.names])[alias]
    ragged = np.array([not first.text.istitle() or "\n" in first.text for first in aliases.firsts])[alias]
    familiar = (
        (links.given[alias] > 0) | (kind == LETTERS) | np.array([name.title.kin for name in aliases.names])[alias]
    )
    small = 1 / np.sqrt(size)
    found = {
        ": small row of ordinary word": ordinary * small,
        ": small row with given name": listed * small * (kind == FULL),
        ": small row of ragged text": ragged * small,
        ": share of row": np.log(np.bincount(alias, fresh)[alias].clip(1, size) / size),
        ": bearers": links.bearers[alias],
        "": ones,
        ": posterior's odds": odds,
        ": posterior's share": share,
        ": size of row": np.log(size),
        ": size of row with no full name": unnamed * np.log(size),
        ": row has only a familiar name": unnamed & familiar,
        ": lone": kind >= TITLED,
        ": orphan": orphan,
        ": orphan's bearers": orphan * links.bearers[alias],
        ": documents": np.log(aliases.documents[alias]),
        ": one of several stories": links.stories[alias] > 1,
        ": habit": ones * links.habit,
        ": small row in noisy corpus": links.lexicon.slip_rate / np.sqrt(size),
    }
    return ((f"right{name}", values) for name, values in found.items())


def calibrated(links: Links, rows: np.ndarray, right: np.ndarray, weights: Mapping[str, float]) -> np.ndarray:
    """Each mention's probability of being in the right row."""
    return 1 / (1 + np.exp(-score(calibration_features(links, rows, right), weights, len(links.node))))
