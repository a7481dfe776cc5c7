"""Gathers mentions into groups: all uses of one alias, under one title, in one document."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entitydb.evidence.aliases import Alias, alias_from
from entitydb.mention import Mention
from entitydb.model.default.corpus import GROUP, LEAN_UNIT, NONE, Lists
from entitydb.names.census import is_given_name
from entitydb.names.parts import Name
from entitydb.names.words import FEMALE_TITLES, GIVEN_NAME_TITLES, MALE_TITLES, fold, plain_title

AliasKey = tuple[tuple[str, ...], bool]

# Log odds of a woman. A pronoun may be about somebody else, and so may all of a group's.
TITLE_LEAN, _PRONOUN_LEAN, _MOST_PRONOUN_LEAN = 20.0, 0.8, 2.4


class Use(NamedTuple):
    """A mention as the model reads it. Groups differ by `tag` too, so a correction can move one mention."""

    mention: Mention
    name: Name
    tag: int = 0


class Grouping(NamedTuple):
    """Aliases are ranked: full before short, unpruned before pruned, and frequent first. Groups follow their aliases.

    In `groups`, titles and epochs are numbered from 0 and there are no stories yet.
    `offsets` lists where each group's mentions start, in order.
    """

    aliases: list[Alias]
    doc_ids: list[str]
    titles: list[str]
    groups: np.ndarray
    group_of_use: np.ndarray
    offsets: Lists

    @property
    def full_aliases(self) -> int:
        return sum(len(alias.name.words) > 1 for alias in self.aliases)


def gather(uses: Sequence[Use], pronouns: np.ndarray) -> Grouping:
    names: dict[int, Name] = {id(use.name): use.name for use in uses}
    keys = _alias_keys(names)
    aliases = _ranked_aliases(uses, keys)
    alias_numbers = {key: number for number, key in enumerate(aliases)}
    title_numbers = {"": NONE}
    traits = {
        identity: (
            alias_numbers[keys[identity]],
            title_numbers.setdefault(_title(name), len(title_numbers) - 1),
            _sex_of_titles(name),
        )
        for identity, name in names.items()
    }
    documents: dict[str, int] = {}
    lines = np.array(
        [
            (
                *traits[id(name)],
                documents.setdefault(mention.doc_id, len(documents)),
                tag,
                _epoch(mention),
                mention.start,
            )
            for mention, name, tag in uses
        ]
    )
    alias, title, sex, document, tag, epoch, start = lines.T
    order = np.lexsort((start, tag, sex, title, document, alias))
    opens = np.r_[True, (np.diff(lines[order, :5], axis=0) != 0).any(axis=1)]
    group_of_use = np.empty(len(uses), np.int64)
    group_of_use[order] = np.cumsum(opens) - 1
    first = order[opens]

    groups = np.zeros(len(first), GROUP)
    groups["alias"], groups["title"], groups["document"], groups["story"] = (
        alias[first],
        title[first],
        document[first],
        NONE,
    )
    groups["epoch"] = epoch[np.unique(document, return_index=True)[1]][groups["document"]]
    pronoun_lean = np.clip(np.bincount(group_of_use, pronouns) * _PRONOUN_LEAN, -_MOST_PRONOUN_LEAN, _MOST_PRONOUN_LEAN)
    groups["lean"] = np.round(np.where(sex[first], sex[first] * TITLE_LEAN, pronoun_lean) / LEAN_UNIT)
    return Grouping(
        list(aliases.values()),
        list(documents),
        list(title_numbers)[1:],
        groups,
        group_of_use,
        Lists(np.r_[np.flatnonzero(opens), len(uses)], start[order]),
    )


def _alias_keys(names: dict[int, Name]) -> dict[int, AliasKey]:
    """A word that can be a given name is another alias after a title, where it is a surname."""
    first_words = {name.words[0].key for name in names.values() if len(name.words) > 1}

    def titled_as_surname(name: Name) -> bool:
        titled = len(name.words) == 1 and name.titles and fold(name.titles[-1]) not in GIVEN_NAME_TITLES
        return bool(titled) and (name.words[0].key in first_words or is_given_name(name.words[0].key))

    return {identity: (name.key, titled_as_surname(name)) for identity, name in names.items()}


def _ranked_aliases(uses: Sequence[Use], keys: dict[int, AliasKey]) -> dict[AliasKey, Alias]:
    spellings: dict[AliasKey, dict[int, Name]] = defaultdict(dict)
    for use in uses:
        spellings[keys[id(use.name)]][id(use.name)] = use.name
    documents = Counter(key for key, _ in {(keys[id(use.name)], use.mention.doc_id) for use in uses})
    shaping = {keys[id(use.name)] for use in uses if not use.mention.pruned}

    def rank(key: AliasKey) -> tuple:
        *words, _ = key[0]
        return len(words) == 1, words[0].endswith("."), key not in shaping, -documents[key], key

    return {
        key: alias_from(list(spellings[key].values()), documents[key], titled_as_surname=key[1])
        for key in sorted(spellings, key=rank)
    }


def _title(name: Name) -> str:
    """The last title is the telling one, but a vice president is no president."""
    return ("vice " if "vice" in map(fold, name.titles) else "") + plain_title(name.titles[-1]) if name.titles else ""


def _sex_of_titles(name: Name) -> int:
    titles = set(map(fold, name.titles))
    return (not titles.isdisjoint(FEMALE_TITLES)) - (not titles.isdisjoint(MALE_TITLES))


def _epoch(mention: Mention) -> int:
    return NONE if mention.epoch is None else mention.epoch
