"""The earlier mentions with which a mention is compared, and the link model's binary features in the paper's groups."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from pipeline.track.linking.profiles import DETERMINERS, FORMS, KINDS, NAME, NOUN, ROLES, TRAITS, Profiles
from pipeline.track.mentions import TYPES

Feature = tuple[np.ndarray, int]  # a value for each mention or pair, and the number of values
_APPOSITIVE, _PREDICATE = ROLES.index("appos"), ROLES.index("attr")


class Binary(NamedTuple):
    """The numbers of the features that fire, one row per item, and how many features there are."""

    firing: np.ndarray
    size: int

    def matrix(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        firing = self.firing[rows]
        matrix = np.zeros((len(firing), self.size), np.float32)
        np.put_along_axis(matrix, firing, 1, axis=1)
        return matrix


def _binned(values: np.ndarray, *edges: float) -> Feature:
    return np.searchsorted(edges, values, "right"), len(edges) + 1


def _flags(*flags: np.ndarray) -> Feature:
    return sum(flag.astype(np.int64) << bit for bit, flag in enumerate(flags)), 1 << len(flags)  # type: ignore[return-value]


def _columns(features: list[Feature]) -> Binary:
    offsets = np.cumsum([0] + [size for _, size in features])
    firing = np.stack([values for values, _ in features], axis=1) + offsets[:-1]
    return Binary(firing.astype(np.int16), int(offsets[-1]))


def mention_features(profiles: Profiles) -> Binary:
    """Location, length, frequency, syntax and semantics of each mention alone."""
    p = profiles
    features = [
        _binned(p["sentence"], 2, 3, 5, 10),
        _binned(p["last"] - p["first"], 1, 2, 3, 5, 9),
        _binned(p["last"] - p["head"], 1, 3),
        _binned((p["core_words"] > 0).sum(axis=1), 1, 2, 3),
        _flags(p["turn"] > 0, p["tagged"], p["speaks"] > 0),
        _flags(p["reflexive"], p["possessive"]),
        _flags(p["set_off"], p["in_main_clause"]),
        _flags(p["title"] > 0, np.maximum.accumulate(np.r_[-1, p["last"][:-1]]) >= p["last"]),
        (p["role"], len(ROLES) + 1),
        (p["form"], len(FORMS)),
        (p["kind"], len(KINDS) + 1),
        (p["trait"], len(TRAITS)),
        (p["determiner"], len(DETERMINERS) + 2),
    ]
    for name in ("head_word", "text"):
        _, firsts, inverse, counts = np.unique(p[name], return_index=True, return_inverse=True, return_counts=True)
        features += [_binned(counts[inverse], 2, 3, 5, 10), _flags(firsts[inverse] == np.arange(len(inverse)))]
    return _columns(features)


class _Side:
    """The profiles of one side of each pair."""

    def __init__(self, profiles: Profiles, rows: np.ndarray) -> None:
        self.profiles, self.rows = profiles, rows

    def __getitem__(self, name: str) -> np.ndarray:
        return self.profiles[name][self.rows]


def pair_features(profiles: Profiles, mentions: np.ndarray, antecedents: np.ndarray) -> Binary:
    """The features of each pair. A mention's pairs are adjacent, nearest antecedent first."""
    this, that = _Side(profiles, mentions), _Side(profiles, antecedents)
    groups = (_similarity, _distance, _syntax, _semantics, _speech)
    return _columns([feature for group in groups for feature in group(this, that)])


def _match(ours: np.ndarray, theirs: np.ndarray) -> Feature:
    """One is missing, they differ, or they are the same."""
    return ((ours > 0) & (theirs > 0)) * (1 + (ours == theirs)), 3


def _same(ours: np.ndarray, theirs: np.ndarray) -> np.ndarray:
    return (ours > 0) & (ours == theirs)


def _both_full(this: _Side, that: _Side) -> np.ndarray:
    return (this["form"] <= NOUN) & (that["form"] <= NOUN)


def _similarity(this: _Side, that: _Side) -> Iterator[Feature]:
    full = _both_full(this, that)
    for name in ("text", "head_word", "core", "first_word", "formal_name", "title"):
        yield _match(this[name] * full, that[name])
    ours, theirs = this["core_words"], that["core_words"]
    shared = sum(_same(ours[:, a], theirs[:, b]).astype(np.int8) for a, b in np.ndindex(ours.shape[1], ours.shape[1]))
    overlap = (shared > 0) & full
    yield _flags(overlap, overlap & (shared >= (ours > 0).sum(axis=1)), overlap & (shared >= (theirs > 0).sum(axis=1)))
    yield _flags(_same(this["initials"], that["core"]) | _same(this["core"], that["initials"]))
    yield _flags(_same(this["title"], that["head_word"]) | _same(this["head_word"], that["title"]))


def _rank(this: _Side, flags: np.ndarray) -> np.ndarray:
    """How many nearer candidates of the same mention have the flag."""
    before = np.cumsum(flags) - flags
    return before - before[this.rows.searchsorted(this.rows)]


def _distance(this: _Side, that: _Side) -> Iterator[Feature]:
    yield _binned(this["first"] - that["last"], 1, 2, 3, 4, 6, 9, 14, 22, 35, 60, 120, 300)
    yield _binned(this["sentence"] - that["sentence"], 1, 2, 3, 4, 6, 10, 20)
    yield _binned(this["paragraph"] - that["paragraph"], 1, 2, 3)
    yield _binned(this.rows - that.rows, 2, 3, 4, 5, 7, 10, 15, 25, 50)
    ours, theirs = this["trait"], that["trait"]
    agrees = (ours == theirs) | ((theirs == 0) & (that["form"] <= NOUN) & (this["kind"] == that["kind"]))
    for flags in (agrees, agrees & (that["role"] == 0), this["form"] == that["form"], this["text"] == that["text"]):
        yield np.where(flags, 1 + _rank(this, flags).clip(max=3), 0), 5
    full = _both_full(this, that)
    strings = this.profiles["strings"]
    edits = np.full(len(full), 2.0)
    edits[full] = process.cpdist(
        strings[this["core"][full]], strings[that["core"][full]], scorer=Levenshtein.normalized_distance
    )
    yield _binned(edits, 0.01, 0.25, 0.45, 0.65, 1.5)


def _syntax(this: _Side, that: _Side) -> Iterator[Feature]:
    governed, siblings = this["governor"] == that["head"], this["governor"] == that["governor"]
    yield _flags(governed, governed & (this["role"] == _APPOSITIVE), that["governor"] == this["head"])
    yield _flags(siblings, siblings & (this["role"] == _PREDICATE))
    yield _flags(this["grand_governor"] == that["governor"], this["governor"] == that["grand_governor"])
    yield _flags(this["last"] <= that["last"], this["first"] == that["first"])
    yield _flags(this["role"] == that["role"], this["verb"] == that["verb"])


def _semantics(this: _Side, that: _Side) -> Iterator[Feature]:
    yield this["form"] * len(FORMS) + that["form"], len(FORMS) ** 2
    yield _match(this["trait"], that["trait"])
    yield _flags(this["kind"] == that["kind"], (this["type"] == that["type"]) & (this["type"] < len(TYPES)))
    related = _same(this["hypernym"], that["sense"]) | _same(this["sense"], that["hypernym"])
    yield _flags(_same(this["sense"], that["sense"]), related, _same(this["hypernym"], that["hypernym"]))


def _speech(this: _Side, that: _Side) -> Iterator[Feature]:
    ours, theirs = this["turn"], that["turn"]
    yield _flags(ours > 0, theirs > 0)
    yield np.where((ours > 0) & (theirs > 0), 1 + (ours - theirs).clip(0, 5), 0), 7
    yield _flags(this["speaker"] == that.rows, that["speaker"] == this.rows)
    yield np.where((ours > 0) & (that["speaks"] > 0), 2 + (ours - that["speaks"]).clip(-1, 3), 0), 6
    yield np.where((theirs > 0) & (this["speaks"] > 0), 2 + (this["speaks"] - theirs).clip(-1, 3), 0), 6
    for name in ("head_word", "trait"):
        values = np.r_[this.profiles[name], 0]  # the row -1 is no speaker
        our_speaker, their_speaker = values[this["speaker"]], values[that["speaker"]]
        yield _match(our_speaker, their_speaker)
        yield _match(our_speaker, that[name])
        yield _match(this[name], their_speaker)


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
    """One row per mention, nearest first and padded with -1: recent mentions, and older ones that resemble it.

    Their number is bounded, so time is linear.
    """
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
