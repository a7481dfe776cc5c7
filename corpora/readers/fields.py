"""A document's date, source, participants and other columns, taken from a table's record or a file's own fields."""

import html
import re
from collections.abc import Collection, Iterator, Mapping
from datetime import date, timedelta
from functools import lru_cache
from typing import Any, NamedTuple

from corpora.document import Document, Participant
from corpora.errors import Notes, quoted
from corpora.readers.columns import chosen_columns, column_named, find_columns, plain_name, roles_of
from corpora.readers.dates import date_in_path, is_date
from corpora.readers.files import File, storable
from corpora.readers.participants import addressees
from corpora.readers.records import as_text

Fields = Mapping[str, Any]

_PEOPLE = ("sender", "recipient", "byline", "speaker")
_MAYBE_FLAGS = ("published", "posted", "updated")
_FLAGS = ("true", "false", "yes", "no", "1", "0")
_CMU_COLUMNS = {"documents", "docname", "day", "blog"}
_ORDER_IN_NAME = re.compile(
    r"(?i)(?:\b|_)(?:s(\d\d?)e|(?:chapter|chap|ch|episode|ep|part|kapitel)[ _.-]*)(\d{1,4})(?!\d)"
)
_MARKUP = re.compile(r"&#?\w+;|</?(?:a|b|i|em|strong|span)(?: \w+=[^<>]*)?>")
_ROMAN = {"I": 1, "V": 5, "X": 10, "L": 50, "C": 100}


class Choice(NamedTuple):
    """The columns of each role, for the records that have one set of names. A date may be spread over three."""

    roles: dict[str, str]
    dates: list[str]
    counts_days_of_2008: bool
    people: list[tuple[str, str]]
    others: list[str]

    def __str__(self) -> str:
        shown = {"id": "position"} | {role: repr(name) for role, name in self.roles.items()}
        shown["date"] = " + ".join(map(repr, self.dates)) + " (days of 2008)" * self.counts_days_of_2008
        roles = ["text", "date", "id", "source", *(["order"] if "order" in shown and not self.dates else [])]
        return ", ".join(f"{role} from {shown[role]}" if shown.get(role) else f"no {role}" for role in roles)

    def date(self, fields: Fields) -> str:
        day = "/".join([part for name in self.dates if (part := as_text(fields[name]).strip())])
        if self.counts_days_of_2008 and re.fullmatch(r"\d{1,3}", day) and 1 <= int(day) <= 366:
            return (date(2007, 12, 31) + timedelta(days=int(day))).isoformat()
        return day


def described(document: Document, file: File, notes: Notes) -> Document:
    """For a document that is a file or a part of one. Its date is left as written, to be settled with the others'."""
    fields, chosen = document.columns, chosen_columns(file.options)
    chosen.pop("text", None)
    for role, name in list(chosen.items()):
        if name and not column_named(name, list(fields)):
            notes.name(f"Files with no field {quoted(name)} for --{role}-column", document.id)
            del chosen[role]
    # A blog engine's `post_id` or `guid` is unique only within that blog.
    choice = choose_columns(candidates_of(fields), (("id", "id"), ("text", ""), *chosen.items()))
    document = filled(document, fields, choice)
    if document.date and not is_date(document.date):
        document = document._replace(date=None, columns={**document.columns, "date as written": document.date})
    folders = [name for name in file.name.split("/")[:-1] if not re.match(r"\d|.*\.(?:zip|tar|tgz)\b", name)]
    is_mail = file.is_attached or any(one.role == "sender" for one in document.participants)  # filed by who kept it
    number = _ORDER_IN_NAME.search(file.name.rpartition("/")[2])
    return document._replace(
        date=document.date or date_in_path(file.name),
        source=document.source or (folders[0] if folders and not is_mail else None),
        order=100 * int(number[1] or 0) + int(number[2]) if number and document.order is None else document.order,
    )


def filled(document: Document, fields: Fields, choice: Choice) -> Document:
    cells = {role: storable(as_text(fields[name])).strip() for role, name in choice.roles.items() if role != "text"}
    columns = {storable(name): text for name in choice.others if (text := storable(as_text(fields[name]))).strip()}
    if url := cells.get("url"):
        columns["url"] = url
    handle = cells.get("address", "")
    people = [one for role, name in choice.people for one in _participants(role, fields[name], handle=handle)]
    order = ordinal(cells["order"]) if "order" in cells else None
    return Document(
        id=cells.get("id") or document.id,
        text=document.text,
        date=storable(choice.date(fields)) or None,
        source=_mended(cells.get("source", "")) or None,
        title=_mended(cells.get("title", "")) or None,
        mentions=document.mentions,
        columns=columns,
        participants=document.participants or tuple(dict.fromkeys(people)),
        pages=document.pages,
        quoted=document.quoted,
        order=None if order is None else 100 * (ordinal(cells.get("series", "")) or 0) + order,
    )


def candidates_of(fields: Fields) -> tuple[tuple[str, bool], ...]:
    """Each name, and whether it may have a role: `published` is as often a yes or no as a date."""
    return tuple(
        (name, plain_name(name) not in _MAYBE_FLAGS or as_text(cell).lower() not in _FLAGS)
        for name, cell in fields.items()
    )


def choose_columns(
    candidates: tuple[tuple[str, bool], ...],
    wanted: tuple[tuple[str, str], ...],
    *,
    sizes: Mapping[str, int] = {},
    numbered: Collection[str] = (),
) -> Choice:
    """A `numbered` column that would be the date gives the order instead."""
    names, chosen = [name for name, may_have_role in candidates if may_have_role], dict(wanted)
    roles = find_columns(names, chosen, sizes=sizes)
    is_cmu = plain_name(roles.get("date", "")) == "day" and set(map(plain_name, names)) >= _CMU_COLUMNS
    dates = [roles["date"]] if "date" in roles else []
    spread = [name for part in ("year", "month", "day") if (name := column_named(part, names))]
    if "date" not in chosen and set(dates) & set(spread) and list(map(plain_name, spread[:2])) == ["year", "month"]:
        dates = spread
    elif dates and dates[0] in numbered and not is_cmu:
        roles["order"] = dates.pop()
    people = [(role, roles[role]) for role in _PEOPLE if role in roles]
    people += [(role, name) for role in _PEOPLE if role not in chosen for name in names if role in roles_of(name)]
    taken = {roles.get(role) for role in ("text", "id", "source", "title", "url")} | {
        *dates,
        "parent.name",
        "parent.type",
    }
    return Choice(roles, dates, is_cmu, people, [name for name, _ in candidates if name not in taken])


def ordinal(cell: str) -> int | None:
    """Reads 12, XII and "Chapter 12"."""
    number = re.fullmatch(r"(?:[^\W\d]+\.? ?)??(\d{1,6}|\b[IVXLC]+)\.?", cell)
    if not number or number[1].isdecimal():
        return int(number[1]) if number else None
    values = [_ROMAN[letter] for letter in number[1]]
    return sum(-value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True))


def _participants(role: str, cell: object, *, handle: str) -> Iterator[Participant]:
    items = cell if isinstance(cell, list) else [cell]
    for text in (_mended(storable(as_text(item.get("name") if isinstance(item, dict) else item))) for item in items):
        if role == "sender" and handle:
            yield Participant(role, text, f"@{handle.lower()}")
        elif role in ("sender", "recipient") or "@" in text:
            yield from (one for one in addressees(role, text) if one.address or not re.search(r"\d", one.name))
        else:
            names = (re.sub(r"(?i)^(?:by|von|par|por)\b:? ", "", name.strip()) for name in text.split(";"))
            yield from (Participant(role, name) for name in names if name)


@lru_cache(maxsize=256)
def _mended(text: str) -> str:
    """A title or a name has no offsets to keep."""
    text = _MARKUP.sub(lambda mark: html.unescape(mark[0]) if mark[0][0] == "&" else "", text)
    if not text.isascii():
        from ftfy import fix_encoding

        text = fix_encoding(text)
    return text.strip()
