"""Reads each settled row's fields and printed name off its mentions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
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
# A title or middle name must be seen this often, beside the commonest title or name, to be believed.
_BELIEVED_SHARE = 0.1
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
        by_row[row].append(
            _Spelling(names[name], reading_of[row, alias], count, 2 * in_row[row, alias] > totals[alias])
        )
    for row, spellings in by_row.items():
        yield row, _describe(spellings, columns, person=person)


def _describe(spellings: list[_Spelling], columns: Columns, *, person: bool) -> Person:
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    for spelling in spellings:
        for word in spelling.name.words:
            texts[word.key][word.text] += spelling.uses

    def printed(words: Words) -> str:
        capitals = not person or (len(texts) == 1 and len(words[0].key) <= 3)
        return " ".join(
            best_spelling(texts[word.key], capitals_allowed=capitals and len(word.key) <= 5) for word in words
        )

    chosen = _fullest(spellings)
    fields: dict[str, list[str]] = defaultdict(list)
    for column, part in _PART_OF_COLUMN.items():
        if words := _cell(spellings, chosen, column):
            fields[columns.heading_for(part, printed(words))].append(printed(words))
    titles = _commonest([(" ".join(spelling.name.titles[-2:]), spelling.uses) for spelling in spellings], _title_key)
    suffixes = _commonest(
        [(suffix, spelling.uses) for spelling in spellings for suffix in spelling.name.suffixes], fold
    )
    for part, found in (("title", titles), ("suffix", suffixes)):
        for text in found:
            fields[columns.heading_for(part, text)].append(text)

    words = tuple(
        word
        for word in chosen.name.words
        if word.key not in {junk.key for junk in chosen.reading.junk if not junk.is_initial}
    )
    generation = [suffix for suffix in suffixes if fold(suffix) == chosen.name.generation]
    name = " ".join([printed(words or chosen.name.words), *generation])
    polite = [title for title in titles if fold(title) in MALE_TITLES | FEMALE_TITLES and len(words) == 1]
    return Person(name, " ".join([*polite[:1], name]), {heading: " ".join(found) for heading, found in fields.items()})


def _fullest(spellings: list[_Spelling]) -> _Spelling:
    """The commonest alias that has a spelled-out given name and surname, and is not mainly somebody else's."""
    uses: Counter[tuple[str, ...]] = Counter()
    for spelling in spellings:
        uses[spelling.name.key] += spelling.uses

    def merit(spelling: _Spelling) -> tuple:
        given, middle, surname = spelling.reading.cells
        whole = bool(surname and (given or middle))
        by_initials = all(word.is_initial for word in (*given, *middle)) and len(given + middle) < 2
        plain = spelling.reading.form != Form.ACRONYM
        return (
            whole,
            whole and not by_initials,
            plain,
            spelling.is_mainly_this_rows,
            uses[spelling.name.key],
            not spelling.reading.junk,
        )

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


def _title_key(titles: str) -> str:
    return " ".join(map(plain_title, titles.split()))


def _commonest(texts: list[tuple[str, int]], key: Callable[[str], str]) -> list[str]:
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for text, uses in texts:
        if text:
            spellings[key(text)][text] += uses
    ranked = sorted(spellings.items(), key=lambda item: -item[1].total())[:_MOST_TITLES]
    return [
        " ".join(
            best_spelling(Counter([word]), capitals_allowed=key is fold and kind not in {"jr", "sr"})
            for word in found.most_common(1)[0][0].split()
        )
        for kind, found in ranked
        if found.total() >= _BELIEVED_SHARE * ranked[0][1].total()
    ]
