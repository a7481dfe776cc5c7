"""Context as the model sees it: the stories that tell namesakes apart, and ties between alike documents."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from entitydb.evidence.discourse import Tie
from entitydb.evidence.groups import Grouping
from entitydb.evidence.rates import WordRates
from entitydb.evidence.similarity import blank_vector, document_vectors, nearest_introductions, stories
from entitydb.evidence.surroundings import Surroundings
from entitydb.model.concentration import likeliest_shared_concentration
from entitydb.model.default.corpus import Guide, Lists
from entitydb.names.census import commonness

_STORY_COSINE = 0.02
# A document with fewer distinct words says too little to set a namesake apart.
_FEWEST_STORY_TERMS = 30
# Below this share of people, a full name has no namesake worth looking for.
_COMMON_NAME = 1e-5
_COMMON_GIVEN_NAME = 5e-4
_MOST_DOCUMENTS_TO_LEARN_FROM, _NAMES_TO_LEARN_FROM = 30, 300
# Where rare names teach nothing, people are taken to stay in one story. This counts as that many names.
_ROAMING, _ROAMING_WEIGHT, _MOST_ROAMING = 0.01, 3, 10.0
_ALIKE_FROM, _ALIKE_LOG_WEIGHT, _MOST_ALIKE = 0.05, 5.0, 0.3


def vectors_of(grouping: Grouping, surroundings: Surroundings) -> Lists:
    """A document's terms are its words or, where the text is not at hand, the aliases in it."""
    groups = grouping.groups
    if surroundings.terms:
        nothing = np.zeros(0, np.int32), np.zeros(0, np.float32)
        return document_vectors([surroundings.terms.get(doc_id, nothing) for doc_id in grouping.doc_ids])
    documents, aliases = np.divmod(np.unique(groups["document"].astype(np.int64) << 32 | groups["alias"]), 1 << 32)
    by_document = np.split(aliases, np.flatnonzero(np.diff(documents)) + 1)
    return document_vectors([(terms, np.ones(len(terms))) for terms in by_document])


class Stories(NamedTuple):
    """For each common full name that occurs in unrelated documents, its groups and their stories.

    `roaming` is the concentration with which the bearers of rare names, who have no namesakes, take up new stories.
    """

    of_names: list[tuple[np.ndarray, np.ndarray]]
    roaming: float


def find_stories(
    grouping: Grouping, surroundings: Surroundings, vectors: Lists, uses: Lists, rates: WordRates
) -> Stories:
    common, rare = defaultdict(list), []
    for number, alias in enumerate(grouping.aliases[: grouping.full_aliases] if surroundings.terms else ()):
        given, surname = alias.name.words[0].key, alias.name.words[-1].key
        groups = uses.items[uses.starts[number] : uses.starts[number + 1]]
        if rates.at_large(given).given * rates.at_large(surname).surname >= _COMMON_NAME:
            common[given, surname].append(groups)
        elif 1 < alias.documents <= _MOST_DOCUMENTS_TO_LEARN_FROM:
            rare.append(groups)
    lengths = [len(surroundings.terms.get(doc_id, [()])[0]) for doc_id in grouping.doc_ids]
    telling = np.array(lengths) >= _FEWEST_STORY_TERMS
    dense = blank_vector(vectors)

    def label(groups: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        groups = groups[telling[grouping.groups["document"][groups]]]
        documents, places = np.unique(grouping.groups["document"][groups], return_inverse=True)
        return groups, places, stories(vectors, documents, _STORY_COSINE, dense)

    labelled = (label(np.concatenate(found)) for found in common.values())
    of_names = [(groups, story[places]) for groups, places, story in labelled if story.any()]
    examples = [story for _, _, story in map(label, rare[:: len(rare) // _NAMES_TO_LEARN_FROM + 1]) if len(story) > 1]
    repeats = np.array([len(story) - 1 for story in examples], np.int64)
    new_stories = sum(len(set(story.tolist())) - 1 for story in examples)
    likeliest = min(likeliest_shared_concentration(new_stories, repeats, np.ones_like(repeats)), _MOST_ROAMING)
    return Stories(
        of_names, (likeliest * len(examples) + _ROAMING * _ROAMING_WEIGHT) / (len(examples) + _ROAMING_WEIGHT)
    )


def likeness_ties(grouping: Grouping, vectors: Lists, guide: Guide, introduced: np.ndarray) -> list[Tie]:
    """Draws a short name that nothing in its document introduces toward the people of documents like it."""
    full_aliases = grouping.full_aliases
    # A common given name on its own is as likely a private person's, whatever the topic.
    private = [
        commonness(alias.name.key[0]).given >= _COMMON_GIVEN_NAME and not alias.titled_as_surname
        for alias in grouping.aliases
    ]
    bare = np.flatnonzero(~introduced & ~np.array(private)[grouping.groups["alias"]])
    nearest, cosines = nearest_introductions(vectors, grouping.groups, guide, bare, full_aliases, blank_vector(vectors))
    at, rank = np.nonzero(cosines > _ALIKE_FROM)
    log_weights = _ALIKE_LOG_WEIGHT * (np.minimum(cosines[at, rank], _MOST_ALIKE) - _ALIKE_FROM)
    return list(zip(bare[at].tolist(), nearest[at, rank].tolist(), log_weights.tolist(), strict=True))
