"""The earlier mentions with which a mention is compared. Their number is bounded, so time is linear."""

import numpy as np

from pipeline.track.linking.profiles import FORMS, NAME, NOUN, Profiles


def _latest(wanted: np.ndarray, offered: np.ndarray, limit: int) -> np.ndarray:
    """For each mention, the last `limit` before it that offer the key it wants; -1 where there are fewer.

    `offered` may hold several keys per mention. The key 0 matches nothing.
    """
    size = len(wanted)
    rows = np.arange(size)
    index = np.unique(offered.reshape(size, -1).astype(np.int64) * size + rows[:, None])
    places = index.searchsorted(wanted.astype(np.int64) * size + rows)[:, None] - np.arange(1, limit + 1)
    keys, found = np.divmod(index[places.clip(min=0)], size)
    return np.where((places >= 0) & (keys == wanted[:, None]) & (keys > 0), found, -1)


def candidate_antecedents(profiles: Profiles) -> np.ndarray:
    """One row per mention, nearest first and padded with -1: recent mentions, and older ones that resemble it."""
    form, words = profiles["form"], profiles["core_words"]
    group = np.where(profiles["kind"] < 2, 1, profiles["kind"])  # people and organisations share "we" and "they"
    is_full = form <= NOUN
    voice = 1 + form + len(FORMS) * (profiles["turn"] > 0)
    narrator = np.where(np.isin(form, [FORMS.index("i"), FORMS.index("you")]), 1 + FORMS.index("i"), 0)
    found = [
        _latest(group, group, 30),
        _latest(group, group * is_full, 20),
        _latest(group, group * (form == NAME), 12),
        _latest(profiles["text"] * is_full, profiles["text"], 2),
        _latest(profiles["head_word"] * is_full, np.c_[profiles["head_word"], words, profiles["initials"]], 6),
        _latest(profiles["first_word"] * (form == NAME), words, 3),
        _latest(voice * ~is_full, voice, 4),
        _latest(narrator, voice, 1),
    ]
    nearest_first = -np.sort(-np.concatenate(found, axis=1), axis=1)
    nearest_first[:, 1:][nearest_first[:, 1:] == nearest_first[:, :-1]] = -1
    nearest_first = -np.sort(-nearest_first, axis=1)
    return nearest_first[:, : max(1, (nearest_first >= 0).sum(axis=1).max())]
