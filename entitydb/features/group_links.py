"""The links by which a document's uses of an alias, or one of them, may mean somebody else than it mostly does."""

import numpy as np

from entitydb.features.agreement import agreement
from entitydb.features.candidates import join
from entitydb.features.groups import FULL
from entitydb.features.profiles import Profiles
from entitydb.model.default.model import Candidates, Features, constant
from entitydb.model.similarity import Sets, likeness

_MOST_RIVALS = 5  # the best-known bearers against which a name is tried


def local_links(profiles: Profiles) -> Candidates:
    """A group may follow another name of its document, and not its own alias. A lone word does not follow itself
    under another title to a full name, since it can judge that name for itself."""
    is_same = profiles.pairs.has("lone for lone") & ~profiles.pairs.has("lone variant")
    is_direct = ~(
        is_same[profiles.near.pair]
        & profiles.introduced[profiles.near.targets]
        & profiles.introduced[profiles.near.sources]
    )
    groups, (sources, targets, pair) = profiles.groups, (column[is_direct] for column in profiles.near)

    def features() -> Features:
        lone, alias = profiles.lone[groups.alias[sources]], groups.alias[targets]
        fit = {}
        for name, values in agreement(profiles, pair):
            yield name, values
            if "title" in name:
                fit[name] = values
        # The same word under a title that does not fit shows that the document has another bearer in mind.
        place = np.unique(targets << 32 | profiles.aliases.sets.words[groups.alias[sources], 0], return_inverse=True)[1]
        misfit = lone * (fit["sex differs from title's"] + (fit["title unseen"] > 0))
        rarity = np.log(profiles.best_fame.clip(1)[groups.alias[sources]] / profiles.fame[alias]).clip(0)
        rarity *= lone & ~profiles.lone[alias]
        yield from _order(profiles, sources, groups.start[sources], targets)
        yield "local: other title misfits", lone * (np.bincount(place, misfit)[place] > misfit)
        yield "local: less known than another bearer", rarity
        yield "local: less known, and title unseen", rarity * (fit["title unseen"] > 0)
        yield "local", np.ones(len(sources))
        yield "local: lone", lone
        yield "local: lone and habit", lone * profiles.habit
        yield "local: own uses", np.log(groups.size[sources]) / (1 + rarity)
        yield "local: uses before", np.log1p(_uses_before(profiles, sources, groups.start[targets]))
        yield (
            "local: orphans that come first",
            lone * np.log1p(profiles.orphans[groups.alias[sources]]) * (groups.start[sources] < groups.start[targets]),
        )
        yield "local: loose", ~profiles.close[pair]
        yield "local: uses", np.log(groups.size[targets])
        yield "local: fame", np.log(profiles.fame[alias])
        yield "pronoun differs", (-profiles.group_pronouns[sources] * profiles.sex[alias]).clip(0)

    return Candidates(profiles.size + sources, profiles.size + targets, features)


def orphan_links(profiles: Profiles) -> tuple[Candidates, Candidates]:
    """A short name that nothing introduces may mean a stranger, or somebody other than it mostly does."""
    aliases, groups, pairs, documents = profiles.aliases, profiles.groups, profiles.pairs, profiles.corpus.documents
    orphans = np.flatnonzero(((aliases.kind != FULL) & (aliases.documents > 1))[groups.alias] & ~profiles.introduced)
    singly = Sets(np.arange(len(groups.alias) + 1), groups.document, aliases.sets.words[groups.alias])
    own_topic, own_time = likeness(documents, singly, aliases.sets, orphans, groups.alias[orphans])
    by_fame = np.flatnonzero(profiles.close)[
        np.argsort(-aliases.documents[pairs.targets[profiles.close]], kind="stable")
    ]
    orphan, place = join(groups.alias[orphans], pairs.sources[by_fame], _MOST_RIVALS)
    sources, pair = orphans[orphan], by_fame[place]
    targets = pairs.targets[pair]
    topic, time = likeness(documents, singly, aliases.sets, sources, targets)

    def stranger() -> Features:
        yield "stranger", np.ones(len(orphans))
        yield "stranger: habit", np.full(len(orphans), profiles.habit)
        yield "stranger: time", own_time

    def rival() -> Features:
        yield from agreement(profiles, pair)
        yield from _pronoun("rival", sources, profiles.group_pronouns[sources] * profiles.sex[targets])
        yield "rival", np.ones(len(pair))
        yield "rival: fame", np.log(profiles.fame[targets])
        yield "rival: own documents", np.log(aliases.documents[groups.alias[sources]])
        yield "rival: shared documents", np.log1p(profiles.shared[pair])
        yield "rival: topic", topic
        yield "rival: own topic", own_topic[orphan]
        yield "rival: time", time - own_time[orphan]

    nodes = profiles.size + orphans
    return Candidates(nodes, nodes, stranger), Candidates(profiles.size + sources, targets, rival)


def mention_links(profiles: Profiles, contested: np.ndarray, node: np.ndarray, claims: np.ndarray) -> Candidates:
    """A lone word that two fuller names of its document hold may mean another from one use to the next."""
    corpus, (sources, targets, pair) = profiles.corpus, (column[claims] for column in profiles.near)
    place, link = join(corpus.group[contested], sources, _MOST_RIVALS)
    mention, targets, pair = contested[place], targets[link], pair[link]

    def features() -> Features:
        fitting = corpus.surroundings.pronouns[mention] * profiles.sex[profiles.groups.alias[targets]]
        yield from agreement(profiles, pair)
        yield from _order(profiles, mention, corpus.start[mention], targets)
        yield from _pronoun("mention", mention, fitting)
        yield "mention", np.ones(len(mention))

    return Candidates(node[mention], profiles.size + targets, features)


def _uses_before(profiles: Profiles, groups: np.ndarray, starts: np.ndarray) -> np.ndarray:
    return np.searchsorted(profiles.uses, groups << 32 | starts + 1) - np.searchsorted(profiles.uses, groups << 32)


def _order(profiles: Profiles, sources: np.ndarray, starts: np.ndarray, targets: np.ndarray) -> Features:
    """Whether a use of the target comes before the place, how far, and whether no rival's is nearer."""
    uses, places = profiles.uses, targets << 32 | starts + 1
    latest = uses[np.searchsorted(uses, places, "right") - 1]
    before = (latest >> 32 == targets) & (latest <= places)
    distance = np.where(before, places - latest + 1, np.inf)
    least = np.full(sources.max(initial=0) + 1, np.inf)
    np.minimum.at(least, sources, distance)
    yield "comes before", before
    yield "comes last before", before & (distance == least[sources])
    yield (
        "distance",
        np.log(np.where(before, distance, constant("far distance")) / constant("far distance")).clip(-2),
    )


def _pronoun(level: str, sources: np.ndarray, fitting: np.ndarray) -> Features:
    """A pronoun decides where it clearly fits one link of a source, and clearly does not fit another."""
    opposed = np.isin(sources, sources[fitting < -constant("clear pronoun")])
    yield "pronoun differs", (-fitting).clip(0)
    yield f"{level}: pronoun decides", opposed & (fitting > constant("clear pronoun"))
