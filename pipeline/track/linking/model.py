"""The link model: p(antecedent | mention), the paper's p(linked | two mentions), and its p(linked | mention, null).

Each is a maximum-entropy model over the binary features and over a dense stream, which is learned from those features
and the transformer's states of the two heads.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from pipeline.track.linking.features import Binary, candidate_antecedents, mention_features, pair_features
from pipeline.track.linking.profiles import TRAITS, Profiles
from pipeline.track.network import Array, Network, standardised

_WIDTH, _STATE_SUMMARY, _MATCHES = 128, 64, 32
_ATTENTION_STEPS = np.float32(50)  # training holds every pair's attention, so that is kept in bytes
_BLOCK = 128  # mentions scored at once


class Block(NamedTuple):
    """Some mentions and their candidates. `rows` lists every mention involved, and the next three index that."""

    listed: np.ndarray  # mentions by candidates: false for padding
    features: Binary
    attention: np.ndarray
    rows: np.ndarray
    own: np.ndarray
    mentions: np.ndarray
    antecedents: np.ndarray


class Scores(NamedTuple):
    """Log weights. Column 0 of `choices` is to have no antecedent."""

    choices: Array
    links: Array
    alone: Array
    traits: Array


class Links(NamedTuple):
    """A row per mention, and a column per candidate antecedent. Padding has the candidate -1 and no probability."""

    candidates: np.ndarray
    chosen: np.ndarray  # p(this antecedent | mention); what a row lacks of 1 is the chance of having none
    linked: np.ndarray  # p(linked | mention, candidate)
    alone: np.ndarray  # p(linked | mention, null)
    traits: np.ndarray  # p(the pronoun that it would take | mention)


def score_links(network: Network, profiles: Profiles) -> Links:
    """The model's verdict on a whole document."""
    candidates, own_features = candidate_antecedents(profiles), mention_features(profiles)
    parts = []
    for start in range(0, len(candidates), _BLOCK):
        scores = score_block(network, profiles, own_features, pair_block(profiles, candidates, start, start + _BLOCK))
        chosen, traits = softmax(scores.choices, axis=1)[:, 1:], softmax(scores.traits, axis=1)
        parts.append((chosen, expit(scores.links), expit(scores.alone), traits))
    return Links(candidates, *map(np.concatenate, zip(*parts, strict=True)))


def pair_block(profiles: Profiles, candidates: np.ndarray, start: int, stop: int) -> Block:
    listed = candidates[start:stop] >= 0
    own = start + np.arange(len(listed))
    mentions, antecedents = own[listed.nonzero()[0]], candidates[start:stop][listed]
    rows = np.union1d(own, antecedents)
    features = pair_features(profiles, mentions, antecedents)
    own, mentions, antecedents = (rows.searchsorted(side) for side in (own, mentions, antecedents))
    return Block(listed, features, _attention(profiles, rows, mentions, antecedents), rows, own, mentions, antecedents)


def _attention(profiles: Profiles, rows: np.ndarray, mentions: np.ndarray, antecedents: np.ndarray) -> np.ndarray:
    """For each pair, how much each head of the encoder attends from one to the other, both ways.

    The last column says whether they share a window. If not, the rest is how much it would, by their content.
    """
    queries, keys, normalisers = (profiles[name][rows].astype(np.float32) for name in ("query", "key", "normaliser"))
    scores = queries.swapaxes(0, 1) @ keys.transpose(1, 2, 0)
    sides = (mentions, antecedents), (antecedents, mentions)
    logs = np.concatenate([scores[:, ours, theirs].T - normalisers[ours] for ours, theirs in sides], axis=1)
    windows = profiles["window"][rows]
    values = np.c_[logs.clip(-10, 1) / 3 + 2, windows[mentions] == windows[antecedents]]
    return np.rint(values * _ATTENTION_STEPS).astype(np.int8)


def score_block(net: Network, profiles: Profiles, own_features: Binary, block: Block) -> Scores:
    xp, standard = net.xp, standardised(profiles["state"][block.rows])
    states, stated = xp.asarray(standard), profiles["trait"][block.rows]
    hints = xp.asarray(profiles["hints"][block.rows] * 3)
    trait_scores = net.linear("trait", net.dropped(states, 0.3), len(TRAITS) - 1) + net.added("trait_hints", hints, 4)
    guessed = xp.exp(net.log_softmax(net.constant(trait_scores)))
    known = np.eye(len(TRAITS), dtype=np.float32)[stated, 1:]
    traits = xp.where(xp.asarray(stated[:, None] > 0), xp.asarray(known), guessed)
    summary = net.dropped(net.linear("summary", net.dropped(states, 0.3), _STATE_SUMMARY), 0.3)
    inputs = xp.concat([xp.asarray(own_features.matrix(block.rows)), summary, traits], axis=1)
    register = net.register("register", xp.asarray(standardised(profiles["mean_state"])), _WIDTH)
    hidden = net.dropped(
        net.relu(net.linear("mention", inputs, _WIDTH) + register + net.added("hints", hints, _WIDTH)), 0.2
    )

    directions = xp.asarray(standard / np.linalg.norm(standard, axis=1, keepdims=True))
    pairs = _pair_scores(net, block, hidden, (traits, directions))
    chosen, links = (net.scattered(pairs[:, column], block.listed) for column in range(2))
    own = net.relu(net.linear("mention_scores.0", net.rows(hidden, block.own), _WIDTH // 2))
    own = net.linear("mention_scores.2", own, 2)
    return Scores(xp.concat([own[:, :1], chosen], axis=1), links, own[:, 1], net.rows(trait_scores, block.own))


def _pair_scores(net: Network, block: Block, hidden: Array, compared: tuple[Array, ...]) -> Array:
    xp = net.xp
    roles = net.linear("roles", hidden, 2 * (_WIDTH + _MATCHES)).reshape(len(hidden), 2, -1)
    this, that = net.rows(roles[:, 0], block.mentions), net.rows(roles[:, 1], block.antecedents)
    alike = [(vectors @ vectors.T)[block.mentions, block.antecedents, None] * 3 for vectors in compared]
    matches = xp.concat([this[:, _WIDTH:] * that[:, _WIDTH:], *alike], axis=1)
    linear = net.linear("pair", xp.asarray(block.features.matrix()), _WIDTH + 2)
    linear = linear + net.added("attention", xp.asarray(block.attention / _ATTENTION_STEPS), _WIDTH + 2)
    dense = linear[:, :_WIDTH] + this[:, :_WIDTH] + that[:, :_WIDTH] + net.linear("match", matches, _WIDTH, bias=False)
    conjoined = net.relu(net.linear("conjoin", net.relu(dense), _WIDTH // 2))
    return linear[:, _WIDTH:] + net.linear("pair_scores", conjoined, 2)
