"""The ways in which a name's words can fall into the columns given, middle and surname."""

from collections.abc import Iterator
from typing import NamedTuple

from entitydb.model.default.corpus import OFFERS, REFERS, Form
from entitydb.names.parts import Word

Words = tuple[Word, ...]


class Reading(NamedTuple):
    """`cells` has the words of each column, and `junk` those that the tagger took in by mistake."""

    form: Form
    role: int
    cells: tuple[Words, Words, Words]
    junk: Words = ()


def key_of(words: Words) -> str:
    """A cell's value. "Anne-Lise" and "Anne Lise" have the same."""
    return words[0].key if len(words) == 1 else "".join(word.key for word in words)


def plain_reading(given: Words, middle: Words, surname: Words) -> Reading:
    if given and surname:
        form = Form.GIVEN_MIDDLE_SURNAME if middle else Form.GIVEN_SURNAME
    else:
        form = Form.SURNAME if surname else Form.GIVEN if given else Form.MIDDLE
    return Reading(form, OFFERS, (given, middle, surname))


def readings_of(words: Words) -> Iterator[Reading]:
    """The plainest reading comes first."""
    first, inner, last = words[:1], words[1:-1], words[-1:]
    if len(words) == 1:
        yield plain_reading((), (), words)
        yield plain_reading(words, (), ())
        yield Reading(Form.MIDDLE, REFERS, ((), words, ()))
        if len(words[0].key) <= 6:
            yield Reading(Form.ACRONYM, REFERS, ((), (), words))
        return
    yield plain_reading(first, inner, last)
    yield Reading(Form.MIDDLE_SURNAME, REFERS, ((), words[:-1], last))
    yield Reading(Form.GIVEN_MIDDLE, REFERS, (first, words[1:], ()))
    if len(words) > 2:
        yield from _long_readings(words)
    elif _spelled_out(words):
        yield Reading(Form.SURNAME_GIVEN, OFFERS, (last, (), first))
        yield Reading(Form.LONG_SURNAME, REFERS, ((), (), words))
        yield Reading(Form.LONG_GIVEN, REFERS, (words, (), ()))


def _long_readings(words: Words) -> Iterator[Reading]:
    if _spelled_out(words[-2:]):
        yield Reading(Form.GIVEN_LONG_SURNAME, OFFERS, (words[:1], words[1:-2], words[-2:]))
    if _spelled_out(words[:2]):
        yield Reading(Form.LONG_GIVEN_SURNAME, OFFERS, (words[:2], words[2:-1], words[-1:]))
        yield Reading(Form.GIVEN_SURNAME_JUNK, REFERS, (words[:1], (), words[1:2]), words[2:])
    if len(words) == 3 and _spelled_out(words):
        yield Reading(Form.SURNAME_GIVEN, OFFERS, (words[1:], (), words[:1]))
    for start in range(max(len(words) - 3, 1), len(words) - 1):
        if _spelled_out(words[start : start + 1]) and (start == 1 or _spelled_out(words[:start])):
            cells = (words[start : start + 1], words[start + 1 : -1], words[-1:])
            yield Reading(Form.JUNK_GIVEN_SURNAME, REFERS, cells, words[:start])


def _spelled_out(words: Words) -> bool:
    return not any(word.is_initial for word in words)
