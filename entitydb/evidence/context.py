"""Context as the model sees it: the stories that tell namesakes apart, and the ties between groups."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from entitydb.evidence.groups import Grouping
from entitydb.evidence.kin import MOST_KIN, Kinship
from entitydb.evidence.rates import WordRates
from entitydb.evidence.similarity import blank_vector, document_vectors, nearest_introductions, stories
from entitydb.evidence.surroundings import Surroundings
from entitydb.model.default.corpus import Guide, Lists

Tie = tuple[int, int, float]

_STORY_COSINE = 0.06
# A document with fewer distinct words says too little to set a namesake apart.
_FEWEST_STORY_TERMS = 30
# Below this share of people, a full name has no namesake worth looking for.
_COMMON_NAME = 1e-5
_ALIKE_FROM, _ALIKE_LOG_WEIGHT, _MOST_ALIKE = 0.05, 8.0, 0.3
# "Corin Halvorne" beside "Corin Halvorne Jr." is more often the father than the son again.
_GENERATION_LOG_WEIGHT = -3.0


def vectors_of(grouping: Grouping, surroundings: Surroundings) -> Lists:
    """A document's terms are its words or, where the text is not at hand, the aliases in it."""
    groups = grouping.groups
    if surroundings.terms:
        nothing = np.zeros(0, np.int32), np.zeros(0, np.float32)
        return document_vectors([surroundings.terms.get(doc_id, nothing) for doc_id in grouping.doc_ids])
    documents, aliases = np.divmod(np.unique(groups["document"].astype(np.int64) << 32 | groups["alias"]), 1 << 32)
    by_document = np.split(aliases, np.flatnonzero(np.diff(documents)) + 1)
    return document_vectors([(terms, np.ones(len(terms))) for terms in by_document])


def namesake_stories(
    grouping: Grouping, surroundings: Surroundings, vectors: Lists, uses: Lists, rates: WordRates
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each common full name that occurs in unrelated documents, its groups and their stories, numbered from 0."""
    bearers = defaultdict(list)
    for number, alias in enumerate(grouping.aliases[: grouping.full_aliases] if surroundings.terms else ()):
        given, surname = alias.name.words[0].key, alias.name.words[-1].key
        if rates.at_large(given).given * rates.at_large(surname).surname >= _COMMON_NAME:
            bearers[given, surname].append(uses.items[uses.starts[number] : uses.starts[number + 1]])
    lengths = [len(surroundings.terms.get(doc_id, [()])[0]) for doc_id in grouping.doc_ids]
    telling = np.array(lengths) >= _FEWEST_STORY_TERMS
    dense = blank_vector(vectors)
    for found in bearers.values():
        groups = np.concatenate(found)
        groups = groups[telling[grouping.groups["document"][groups]]]
        documents, places = np.unique(grouping.groups["document"][groups], return_inverse=True)
        labels, story = np.unique(stories(vectors, documents, _STORY_COSINE, dense), return_inverse=True)
        if len(labels) > 1:
            yield groups, story[places]


def document_ties(grouping: Grouping, kinship: Kinship) -> list[Tie]:
    """The pairs in a document that could be one person. Most weigh nothing, and only show the moves where to look."""
    order = np.argsort(grouping.groups["document"], kind="stable")
    alias_of = grouping.groups["alias"].tolist()
    keys = [alias.name.key for alias in grouping.aliases]
    ties = []
    for members in np.split(order, np.flatnonzero(np.diff(grouping.groups["document"][order])) + 1):
        groups = members.tolist()
        wanted = {key for group in groups for key in kinship.wants[alias_of[group]]}
        offering = defaultdict(list)
        for group in groups:
            for key in wanted.intersection(kinship.offers[alias_of[group]]):
                offering[key].append(group)
        pairs = {
            (min(group, other), max(group, other))
            for group in groups
            for key in kinship.wants[alias_of[group]]
            for other in offering.get(key, [])[: 2 * MOST_KIN]
            if other != group
        }
        for group, other in sorted(pairs):
            one, two = keys[alias_of[group]], keys[alias_of[other]]
            generations_differ = one[-1] != two[-1] and min(len(one), len(two)) > 2
            ties.append((group, other, _GENERATION_LOG_WEIGHT if generations_differ else 0.0))
    return ties


def likeness_ties(grouping: Grouping, vectors: Lists, guide: Guide, within_documents: list[Tie]) -> list[Tie]:
    """Draws a short name that nothing in its document introduces toward the people of documents like it."""
    full_aliases = grouping.full_aliases
    is_full = (grouping.groups["alias"] < full_aliases).tolist()
    unexplained = ~np.array(is_full)
    unexplained[[other for group, other, _ in within_documents if is_full[group]]] = False
    bare = np.flatnonzero(unexplained)
    nearest, cosines = nearest_introductions(vectors, grouping.groups, guide, bare, full_aliases, blank_vector(vectors))
    at, rank = np.nonzero(cosines > _ALIKE_FROM)
    log_weights = _ALIKE_LOG_WEIGHT * (np.minimum(cosines[at, rank], _MOST_ALIKE) - _ALIKE_FROM)
    return list(zip(bare[at].tolist(), nearest[at, rank].tolist(), log_weights.tolist(), strict=True))
