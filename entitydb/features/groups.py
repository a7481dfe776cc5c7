"""Gathers mentions into aliases, and into groups: the uses of one alias in one document."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from entitydb.features.context import Surroundings, read_surroundings
from entitydb.features.stories import find_stories, may_have_namesakes
from entitydb.features.topics import describe_documents, terms_of
from entitydb.mention import Mention
from entitydb.model.default.model import constant
from entitydb.model.similarity import Documents, Sets
from entitydb.names.language import language
from entitydb.names.parts import Name
from entitydb.names.words import is_latin

FULL, WITH_INITIALS, TITLED, BARE, LETTERS = range(5)


class Aliases(NamedTuple):
    """In order: full names, those with initials, lone words and letters, each kind the most used first.
    Pruned names come last of their kind, so that they follow the others and do not lead them.

    The documents of a name that may have namesakes fall into stories, each an alias of its own. `main` is the alias
    of the largest, whose `documents` are those of the whole name. Copied text is not counted. `writing` numbers
    the script and the commonest language of each.
    """

    names: list[Name]
    firsts: list[Mention]
    kind: np.ndarray
    main: np.ndarray
    documents: np.ndarray
    writing: np.ndarray
    sets: Sets


class Groups(NamedTuple):
    """In order of alias. `start` is that of the first use, and `fresh` says whether any is outside copied text."""

    alias: np.ndarray
    document: np.ndarray
    start: np.ndarray
    size: np.ndarray
    fresh: np.ndarray


class Corpus(NamedTuple):
    """`group` and `start` have each mention's. A name outside the text, such as a sender's, starts before it.

    `vocabulary` has the terms outside names, in order.
    """

    aliases: Aliases
    groups: Groups
    group: np.ndarray
    start: np.ndarray
    surroundings: Surroundings
    documents: Documents
    vocabulary: np.ndarray

    def is_ordinary(self, word: str) -> bool:
        """Whether the texts also have the word in lower case."""
        if not len(self.vocabulary) or word.lower() == word.upper() or not len(terms := terms_of(word.lower())):
            return False
        return bool(self.vocabulary.take(self.vocabulary.searchsorted(terms[0]), mode="clip") == terms[0])


def numbered(items: Iterable[Hashable]) -> np.ndarray:
    """Each item's number, in order of first appearance."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    return np.fromiter(map(numbers.__getitem__, items), np.int64)


def distinct(values: np.ndarray) -> np.ndarray:
    """In order. Asked for nothing more, NumPy would hash them, which is many times slower than its sort."""
    return np.unique(values, return_counts=True)[0]


def commonest(owners: np.ndarray, values: np.ndarray, size: int, weights: np.ndarray | None = None) -> np.ndarray:
    """For each owner below `size`, the value that weighs most among its own, or -1 if it has none."""
    pairs, places = np.unique(owners.astype(np.int64) << 32 | values + 1, return_inverse=True)
    owner, value = np.divmod(pairs[np.argsort(np.bincount(places, weights), kind="stable")], 1 << 32)
    found = np.full(size, -1)
    found[owner] = value - 1
    return found


def kind_of(name: Name) -> int:
    if len(name.words) > 1:
        return FULL if sum(not word.is_initial for word in name.words) > 1 else WITH_INITIALS
    return LETTERS if is_acronym(name) else TITLED if name.title.word else BARE


def is_acronym(name: Name) -> bool:
    word = name.words[0]
    return len(name.words) == 1 and word.text.isupper() and len(word.key) <= 3 + word.text.count(".")


def _alias_key(name: Name, handle: str) -> Hashable:
    """A full name is one alias under any office, but "Sen. Vennick" is not "Gov. Vennick"."""
    title = name.title.word if len(name.words) == 1 or name.sex == "f" else ""
    return name.key, name.sex, name.spouse, title, handle


def gather(
    mentions: Sequence[Mention],
    names: Sequence[Name],
    texts: Iterable[tuple[str, str]],
    *,
    leading: int = 0,
    topics: bool = True,
) -> Corpus:
    """The aliases of the first `leading` mentions come before others of their kind.

    Without `topics`, documents are compared by their names alone.
    """
    spelling = numbered((id(name), mention.handle) for name, mention in zip(names, mentions, strict=True))
    examples = np.unique(spelling, return_index=True)[1].tolist()
    ends = numbered(names[at].words[end].key for at in examples for end in (0, -1)).reshape(-1, 2)[spelling]
    alias = numbered(_alias_key(names[at], mentions[at].handle) for at in examples)[spelling]
    kind = np.array([kind_of(names[at]) for at in examples])[spelling]
    document = numbered(mention.doc_id for mention in mentions)
    fresh = np.array([not mention.repeated for mention in mentions])

    surroundings = read_surroundings(mentions, names, texts)
    if not topics:
        surroundings.terms.clear()
    firsts = [mentions[at] for at in np.unique(document, return_index=True)[1].tolist()]
    owners, words = np.divmod(distinct(document[:, None] << 32 | ends), 1 << 32)
    named = np.split(words, np.flatnonzero(np.diff(owners)) + 1)
    documents, vocabulary = describe_documents(firsts, named, surroundings.terms)
    telling = np.array([len(surroundings.terms.get(each.doc_id, [()])[0]) for each in firsts])
    telling = telling >= constant("terms that tell a story")
    surroundings.terms.clear()

    # Whoever signs a document may write on any topic.
    place = np.unique(alias << 32 | document, return_inverse=True)[1]
    topical = (kind <= WITH_INITIALS) & telling[document] & (np.bincount(place, fresh)[place] > 0)
    topical &= (np.bincount(place, surroundings.signs)[place] == 0) & np.array([not each.handle for each in mentions])
    story = np.zeros(len(mentions), np.int64)
    story[topical] = find_stories(alias[topical], document[topical], ends[topical], documents)
    first = np.unique(alias, return_index=True)[1]
    stories, told = np.ones(len(first)), _documents_of(alias, document, topical)
    np.maximum.at(stories, alias, 1 + story)
    story *= may_have_namesakes([names[at] for at in first.tolist()], ends[first, 1], stories, told)[alias]

    _, first, alias_in_story = np.unique(alias * (story.max() + 1) + story, return_index=True, return_inverse=True)
    whole = _documents_of(alias, document, fresh)[alias[first]]
    own = np.where(story[first] == 0, whole, _documents_of(alias_in_story, document, fresh))
    pruned = np.bincount(alias, [not mention.pruned for mention in mentions])[alias[first]] == 0
    order = np.lexsort(
        (
            first,
            -np.bincount(alias_in_story, fresh),
            -own,
            pruned,
            first >= leading,
            np.where(kind == TITLED, BARE, kind)[first],
        )
    )
    rank, first = np.argsort(order), first[order]
    main = np.full(alias.max() + 1, -1)
    main[alias[first][story[first] == 0]] = np.flatnonzero(story[first] == 0)

    start = np.array([mention.start if mention.origin == "text" else -1 for mention in mentions])
    groups, group = _groups(rank[alias_in_story], document, start, fresh)
    members = np.searchsorted(groups.alias[groups.fresh], np.arange(len(first) + 1))
    codes = numbered(language(mention.language).code for mention in mentions)
    spoken = commonest(alias, codes, len(main))[alias[first]]
    aliases = Aliases(
        [names[at] for at in first.tolist()],
        [mentions[at] for at in first.tolist()],
        kind[first],
        main[alias[first]],
        np.maximum(own[order], 1),
        2 * spoken + [is_latin(names[at].words[-1].text) for at in first.tolist()],
        Sets(members, groups.document[groups.fresh], ends[first]),
    )
    return Corpus(aliases, groups, group, start, surroundings, documents, vocabulary)


def _documents_of(alias: np.ndarray, document: np.ndarray, fresh: np.ndarray) -> np.ndarray:
    return np.bincount(distinct((alias << 32 | document)[fresh]) >> 32, minlength=alias.max() + 1)


def _groups(alias: np.ndarray, document: np.ndarray, start: np.ndarray, fresh: np.ndarray) -> tuple[Groups, np.ndarray]:
    places, group = np.unique(alias << 32 | document, return_inverse=True)
    starts = np.full(len(places), start.max())
    np.minimum.at(starts, group, start)
    return Groups(*np.divmod(places, 1 << 32), starts, np.bincount(group), np.bincount(group, fresh) > 0), group
