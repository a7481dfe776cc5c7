"""The links that an alias may take: to a new row, to an earlier alias, or to another story of its name."""

import numpy as np

from entitydb.features.agreement import agreement
from entitydb.features.candidates import join
from entitydb.features.groups import LETTERS, TITLED, WITH_INITIALS
from entitydb.features.profiles import Profiles
from entitydb.model.default.model import Candidates, Features, constant
from entitydb.model.similarity import likeness

_MOST_STORIES = 10  # with which a story is compared


def new_people(profiles: Profiles) -> Candidates:
    """An alias may be somebody whom no earlier alias names, and a story may be a namesake's."""
    aliases, nodes = profiles.aliases, np.arange(profiles.size)
    is_story = aliases.main != nodes

    def features() -> Features:
        yield "new: titled", aliases.kind == TITLED
        yield "new: letters", aliases.kind == LETTERS
        yield "new: lone's given name", profiles.lone * profiles.given
        yield "new: story", is_story
        yield "new: story's documents", is_story * np.log(aliases.documents.clip(1, 4))

    return Candidates(nodes, nodes, features)


def alias_links(profiles: Profiles) -> Candidates:
    aliases, groups, near, (sources, targets, _) = profiles.aliases, profiles.groups, profiles.near, profiles.pairs
    topic, time = likeness(profiles.corpus.documents, aliases.sets, aliases.sets, sources, targets)

    def features() -> Features:
        # The forms of one name are one rival, however many they are.
        _, rival, forms = np.unique(sources << 32 | profiles.family[targets], return_inverse=True, return_counts=True)
        own, fame, full = aliases.documents[sources], profiles.fame[targets], ~profiles.lone[sources]
        shared = np.minimum(np.bincount(rival, profiles.shared)[rival], np.minimum(own, fame))
        follows = groups.fresh[near.sources] & (groups.start[near.targets] < groups.start[near.sources])
        after = np.minimum(np.bincount(rival[near.pair], follows, len(rival))[rival], shared) / (shared + 0.5)
        stories = full * np.log(np.maximum(profiles.stories[sources], profiles.stories[targets]))
        is_slip = profiles.pairs.has("slip", "clipping")
        is_changed = profiles.pairs.has("changes first", "changes last", "changes middle", "one word shared")
        evenness = (own > 1) * np.minimum(own, fame) / np.maximum(own, fame)
        yield from agreement(profiles, np.arange(len(rival)))
        # The more often a name is used, the likelier that a cue stands beside it by chance.
        yield "alias: documents for each statement", profiles.pairs.has("stated") * np.log(own / shared.clip(1))
        yield "alias: prototype", profiles.is_prototype[targets]
        yield "alias: time", time
        yield (
            "alias: share of forms",
            np.log(aliases.documents[targets] / np.bincount(rival, aliases.documents[targets])[rival]),
        )
        yield "alias: stories", stories
        yield "alias: topic among stories", stories * _floored(topic)
        yield "alias: fame", full * np.log(fame)
        yield "alias: documents", full * np.log(own)
        yield "alias: documents of a changed name", is_changed * np.log(own)
        yield "alias: documents of a rough transcription", profiles.pairs.has("rough transcription") * np.log(own)
        yield "alias: shares a document", full * (shared > 0)
        yield "alias: slip shares a document", full * is_slip * (shared > 0)
        yield "alias: slip as common as the name", is_slip * evenness
        rivals = np.bincount(sources, (profiles.close & ~profiles.lone[targets]) / forms[rival]).clip(1)[sources]
        for name, values in _lone_features(profiles, shared, after, rivals, topic):
            yield f"lone: {name}", ~full * values

    return Candidates(sources, targets, features)


def story_links(profiles: Profiles) -> Candidates:
    aliases = profiles.aliases
    sources, targets = join(aliases.main, aliases.main, _MOST_STORIES)
    sources, targets = sources[sources > targets], targets[sources > targets]
    topic, _ = likeness(profiles.corpus.documents, aliases.sets, aliases.sets, sources, targets)

    def features() -> Features:
        yield "story: topic", _floored(topic)
        yield "story: fame", np.log(np.diff(aliases.sets.starts).clip(1)[targets])

    return Candidates(sources, targets, features)


def _lone_features(
    profiles: Profiles, shared: np.ndarray, after: np.ndarray, rivals: np.ndarray, topic: np.ndarray
) -> Features:
    """Whether a lone word is used as it would be if it stood for the target. It comes `after` it in a share of
    their `shared` documents."""
    aliases, groups, pairs, (sources, targets, _) = profiles.aliases, profiles.groups, profiles.pairs, profiles.pairs
    own, fame, capture = (
        aliases.documents[sources],
        profiles.fame[targets],
        profiles.capture[sources] * ~profiles.lone[targets],
    )
    by_first, is_variant = pairs.has("lone for first"), pairs.has("lone variant")
    uses = np.bincount(groups.alias, groups.size * groups.fresh).clip(1)[sources]
    yield "topic", topic
    yield "fame", np.log(fame)
    yield "rivals", np.log(rivals)
    yield "share of own documents", shared / (own + 0.5)
    yield "share of name's documents", shared / (fame + 0.5)
    yield "comes after", after
    yield "used before", np.log1p(profiles.used_before())
    yield "uses in a document", np.log(uses / own).clip(0)
    yield "beside the other word", profiles.beside_other_word() / (own + 0.5)
    yield "capture", capture
    yield "capture by a name used apart", capture * np.log1p(fame - shared)
    yield "capture by a name with initials", capture * (aliases.kind[targets] == WITH_INITIALS)
    yield "first word's capture", by_first * capture
    yield "first word's share of name's documents", by_first * shared / (fame + 0.5)
    yield "titled surname for given name", _as_surname(profiles) & (shared == 0)
    yield "letters share no document", (aliases.kind[sources] == LETTERS) * (shared == 0) * np.log(own)
    yield "variant's fame", is_variant * np.log(fame)
    yield "variant shares a document", is_variant & (shared > 0)
    yield "slip's documents", ~profiles.close * np.log(own)
    yield "slip's documents apart", ~profiles.close * np.log1p(own - shared)
    yield "slip comes after", ~profiles.close * after


def _as_surname(profiles: Profiles) -> np.ndarray:
    """For each pair, whether it reads a word as a given name, where a title makes it a surname: "Mr. Gordon"."""
    titled = np.array([bool(name.titles) and not name.title.given for name in profiles.aliases.names])
    return (
        profiles.pairs.has("lone for first")
        & titled[profiles.pairs.sources]
        & (profiles.given[profiles.pairs.targets] > 0)
    )


def _floored(topic: np.ndarray) -> np.ndarray:
    """Short texts on one person can share no word at all."""
    return topic.clip(constant("least likeness"))
