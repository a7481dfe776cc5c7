"""Reads each settled row's fields and printed name off its mentions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from entitydb.evidence.encoding import Evidence
from entitydb.evidence.groups import Use
from entitydb.evidence.readings import Reading, Words, key_of
from entitydb.model.default.corpus import GIVEN, MIDDLE, SURNAME, Form
from entitydb.names.columns import Columns
from entitydb.names.display import best_spelling
from entitydb.names.parts import Name
from entitydb.names.words import FEMALE_TITLES, MALE_TITLES, fold, plain_title

_PART_OF_COLUMN = {GIVEN: "given", MIDDLE: "middle", SURNAME: "surname"}
# What is this much rarer than the row's commonest title, or than its full names, is taken for a stray.
_STRAY_SHARE = 0.08
_MOST_TITLES = 3


class Person(NamedTuple):
    """`polite_name` has a title, for where another row has the same name."""

    name: str
    polite_name: str
    fields: dict[str, str]


class _Spelling(NamedTuple):
    name: Name
    reading: Reading
    uses: int
    alias_uses: int
    is_mainly_this_rows: bool


def describe_rows(
    uses: Sequence[Use], evidence: Evidence, rows: np.ndarray, readings: np.ndarray, columns: Columns, *, person: bool
) -> Iterator[tuple[int, Person]]:
    """`rows` has each use's row, and `readings` the (row, alias, reading) of each alias of each row."""
    aliases, starts = evidence.grouping.aliases, evidence.lexicon.readings.starts.tolist()
    reading_of = {(row, alias): aliases[alias].readings[at - starts[alias]] for row, alias, at in readings.tolist()}
    alias_of_use = evidence.corpus.groups["alias"][evidence.grouping.group_of_use].tolist()
    names = {id(use.name): use.name for use in uses}
    counts = Counter(zip(rows.tolist(), alias_of_use, (id(use.name) for use in uses), strict=True))
    totals, in_row = Counter(alias_of_use), Counter(zip(rows.tolist(), alias_of_use, strict=True))
    by_row = defaultdict(list)
    for (row, alias, name), count in counts.items():
        here = in_row[row, alias]
        by_row[row].append(_Spelling(names[name], reading_of[row, alias], count, here, 2 * here > totals[alias]))
    for row, spellings in by_row.items():
        yield row, _describe(spellings, columns, person=person)


def _describe(spellings: list[_Spelling], columns: Columns, *, person: bool) -> Person:
    printed = _printed_words(spellings, person=person)
    chosen = _fullest(spellings)
    titles, suffixes = _titles(spellings), _suffixes(spellings, chosen)
    parts = [
        (part, " ".join(printed[word.key] for word in words))
        for column, part in _PART_OF_COLUMN.items()
        if (words := _cell(spellings, chosen, column))
    ]
    fields = defaultdict(list)
    for part, text in (*parts, *(("title", title) for title in titles), *(("suffix", text) for text in suffixes)):
        fields[columns.heading_for(part, text)].append(text)

    junk = {word.key for word in chosen.reading.junk if not word.is_initial}
    shown = [printed[word.key] for word in chosen.name.words if word.key not in junk] or list(printed.values())
    name = " ".join([*shown, *(suffix for suffix in suffixes if fold(suffix) == chosen.name.generation)])
    polite = [title for title in titles if fold(title) in MALE_TITLES | FEMALE_TITLES and len(shown) == 1]
    return Person(name, " ".join([*polite[:1], name]), {heading: "; ".join(found) for heading, found in fields.items()})


def _printed_words(spellings: list[_Spelling], *, person: bool) -> dict[str, str]:
    """Capitals stay where they may be an acronym: a short word of an organisation, or all of a person's name."""
    texts = _tally((word.key, word.text, spelling.uses) for spelling in spellings for word in spelling.name.words)
    longest_acronym = 5 if not person else 3 if len(texts) == 1 else 0
    return {key: best_spelling(found, capitals_allowed=len(key) <= longest_acronym) for key, found in texts.items()}


def _fullest(spellings: list[_Spelling]) -> _Spelling:
    """The commonest alias that has a spelled-out given name and surname, and is not mainly somebody else's."""
    total = sum(spelling.uses for spelling in spellings)

    def merit(spelling: _Spelling) -> tuple:
        given, middle, surname = spelling.reading.cells
        spelled_out = len(given + middle) > 1 or any(not word.is_initial for word in given + middle)
        whole = bool(surname and (spelled_out or (given and spelling.alias_uses >= _STRAY_SHARE * total)))
        plain = spelling.reading.form != Form.ACRONYM
        return whole and spelled_out, whole, plain, spelling.is_mainly_this_rows, spelling.alias_uses

    return max(spellings, key=merit)


def _cell(spellings: list[_Spelling], chosen: _Spelling, column: int) -> Words:
    """The column's words in the printed name, unless that has only initials or nothing there."""
    own = chosen.reading.cells[column]
    if own and not own[0].is_initial:
        return own
    found: dict[str, Words] = {}
    uses: Counter[str] = Counter()
    for spelling in spellings:
        if (words := spelling.reading.cells[column]) and spelling.reading.form != Form.ACRONYM:
            found[key_of(words)] = words
            uses[key_of(words)] += spelling.uses
    return found[max(found, key=lambda key: (not found[key][0].is_initial, uses[key]))] if found else ()


def _titles(spellings: list[_Spelling]) -> list[str]:
    titled = [(spelling.name.titles[-2:], spelling.uses) for spelling in spellings if spelling.name.titles]
    texts = _tally((" ".join(map(plain_title, titles)), " ".join(titles), uses) for titles, uses in titled)
    ranked = sorted(texts.values(), key=lambda found: -found.total())[:_MOST_TITLES]
    return [best_spelling(found) for found in ranked if found.total() >= _STRAY_SHARE * ranked[0].total()]


def _suffixes(spellings: list[_Spelling], chosen: _Spelling) -> list[str]:
    texts = _tally((fold(text), text, spelling.uses) for spelling in spellings for text in spelling.name.suffixes)
    return [
        best_spelling(found, capitals_allowed=key not in ("jr", "sr"))
        for key, found in texts.items()
        if found.total() >= _STRAY_SHARE * chosen.alias_uses
    ]


def _tally(uses: Iterable[tuple[str, str, int]]) -> dict[str, Counter[str]]:
    """For each key, the counts of its spellings."""
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    for key, text, count in uses:
        texts[key][text] += count
    return texts
