"""p(candidate | mention): a maximum-entropy choice among a document's named entities and nobody.

It is made three times over. Each round also sees what the last made of related mentions, such as the antecedent and the
speaker, so that evidence passes along a chain in both directions and across its breaks.
"""

from collections.abc import Iterator

import numpy as np

from pipeline.track.linking.model import Links
from pipeline.track.linking.profiles import FORMS, Profiles
from pipeline.track.network import Array, Network
from pipeline.track.referents.features import Stretch, stretches
from pipeline.track.tracked import Antecedents

_WIDTH, _ROUNDS = 32, 3
_NEGLIGIBLE = 0.02


def rounds(net: Network, stretch: Stretch) -> Iterator[Array]:
    """Each round's log probabilities. Column 0 is nobody."""
    xp = net.xp
    mentions, candidates, pairs, relations, members = map(xp.asarray, (*stretch[-4:], stretch.members))
    mentions = net.dropped(mentions, 0.1)
    fixed = (
        net.linear("pair", pairs, _WIDTH)
        + net.linear("mention", mentions, _WIDTH, bias=False)[:, None]
        + net.linear("candidate", net.dropped(candidates, 0.1), _WIDTH, bias=False)
    )
    nobody = net.linear("nobody.1", net.relu(net.linear("nobody.0", mentions, _WIDTH)), 1)
    unnamed, beliefs = 1 - members.sum(1)[:, None], pairs[..., 0]
    for number in range(_ROUNDS):
        heard = xp.moveaxis(relations @ beliefs, 0, 2)
        hidden = net.relu(fixed + net.linear(f"heard.{min(number, 1)}", heard, _WIDTH, bias=False))
        scores = net.linear("score", xp.concat([hidden, pairs, 3 * heard], axis=2), 1)[..., 0]
        log_beliefs = net.log_softmax(xp.concat([nobody, scores], axis=1))
        yield log_beliefs
        beliefs = members + unnamed * xp.exp(log_beliefs[:, 1:])


def find_referents(
    network: Network, profiles: Profiles, links: Links, chains: np.ndarray, kinds: np.ndarray
) -> list[Antecedents]:
    """For each mention, the nearest name of each candidate that it may stand for. A name stands for its own.

    "I" and "you" outside quotations get none: the model is often sure of the wrong narrator.
    """
    is_answered = (profiles["turn"] > 0) | ~np.isin(profiles["form"], (FORMS.index("i"), FORMS.index("you")))
    found: list[Antecedents] = [[] for _ in chains]
    for stretch in stretches(profiles, links, chains, kinds):
        *_, log_beliefs = rounds(network, stretch)
        beliefs = np.where(stretch.members.any(axis=1, keepdims=True), stretch.members, np.exp(log_beliefs[:, 1:]))
        answered = stretch.decided & is_answered[stretch.rows]
        for at, candidate in np.argwhere((beliefs > _NEGLIGIBLE) & answered[:, None]).tolist():
            found[stretch.rows[at]].append(
                (int(stretch.nearest[at, candidate]), round(float(beliefs[at, candidate]), 3))
            )
    return found
