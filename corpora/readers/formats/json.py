"""JSON and JSON Lines. A nested object's fields get dotted names, such as `source.name`."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain
from typing import IO, Any

from corpora import limits
from corpora.errors import InputError, Notes, some
from corpora.readers.columns import chosen_columns, find_columns, find_producer, layout, plain_name
from corpora.readers.files import File
from corpora.readers.records import TOP_ROWS, Record

_BLOCK = 2**20
_SPACE = re.compile(r"\s*")
_OBJECTS = re.compile(r"\[\s*\{")
_ASSIGNMENT = re.compile(r"\s*window\.[\w.]+ = ")  # Twitter's archive is a script that assigns the list
_DECODER = json.JSONDecoder(strict=False)
# Usual names of a document's text that a wrapper also uses, for a word about itself.
_BLURBS = ("description", "summary", "abstract", "message", "comment")


class _Stream:
    """JSON text, from which one value at a time is decoded."""

    def __init__(self, file: File, text: str, rest: IO[str] | None = None, *, line: int = 1) -> None:
        self.file, self.text, self.at = file, text, 0
        self._rest, self._line = rest, line

    def peek(self) -> str:
        """The next character that is no space. Enough is read beyond it to see where a number ends."""
        while True:
            self.at = _SPACE.match(self.text, self.at).end()  # type: ignore[union-attr]
            if not (self._rest and self.at > len(self.text) - 100 and self._read_on()):
                return self.text[self.at : self.at + 1]

    def take(self, *marks: str) -> str:
        if (mark := self.peek()) not in marks:
            raise self._invalid(f"Expecting {marks[0]!r}", self.at)
        self.at += 1
        return mark

    def value(self) -> Any:
        while True:
            self.peek()
            try:
                value, self.at = _DECODER.raw_decode(self.text, self.at)
            except RecursionError:
                raise limits.too_deep(f"{self.file}, line {self._line}") from None
            except ValueError as error:
                at, cause = getattr(error, "pos", self.at), getattr(error, "msg", "a number is too long")
                if not ((at > len(self.text) - 100 or "Unterminated" in cause) and self._read_on()):
                    raise self._invalid(cause.removesuffix(" at").removesuffix(" starting"), at) from error
            else:
                return value

    def steps(self, brackets: str) -> Iterator[None]:
        """Stops before each member of a list or an object, for the caller to take it."""
        self.take(brackets[0])
        mark = self.take(brackets[1]) if self.peek() == brackets[1] else ","
        while mark == ",":
            yield
            mark = self.take(",", brackets[1])

    def _read_on(self) -> bool:
        limits.check_whole_file(self.file, len(self.text) - self.at)
        if more := self._rest.read(max(_BLOCK, len(self.text) - self.at)) if self._rest else "":
            self._line += self.text.count("\n", 0, self.at)
            self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)

    def _invalid(self, cause: str, at: int) -> InputError:
        line = self._line + self.text.count("\n", 0, min(at, len(self.text) - 1))
        return InputError(f"{self.file}, line {line} is not valid JSON ({cause}). Mend it, or export it again.")


def read_json_lines(file: File, notes: Notes) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), 1):
        if number == 1 and (line.startswith("[") or line.strip() == "{"):  # plain JSON under the wrong ending
            yield from read_json(file, notes)
            return
        stream = _Stream(file, line, line=number)
        while stream.peek():
            yield from _records(stream.value(), {}, Record({}, file, "line", number))


def read_json(file: File, notes: Notes) -> Iterator[Record]:
    number = 0
    with file.open_text() as text:
        stream = _Stream(file, text.read(_BLOCK), text)
        stream.at = assignment.end() if (assignment := _ASSIGNMENT.match(stream.text)) else 0
        for value, wrapper in _values(stream, notes):
            for record in _records(value, wrapper, Record({}, file, "item", number + 1)):
                yield record._replace(number=(number := number + 1))


def as_record(value: Any, file: File, unit: str, number: int) -> Record:
    record = Record(fields := dict[str, Any](), file, unit, number)
    if isinstance(value, str):
        fields["text"] = value
    elif isinstance(value, dict):
        fields.update(_flatten(value, record) if dict in map(type, value.values()) else value)
    else:
        raise InputError(f'{record} is not an object. Write each document as {{"text": "..."}}.')
    return record


def _values(stream: _Stream, notes: Notes) -> Iterator[tuple[Any, dict[str, Any]]]:
    """Each document with the object around it. A list is streamed, and so is a wrapper's where the file is long."""
    if stream.peek() == "{":
        wrapper: dict[str, Any] = {}
        streamed = False
        for _ in stream.steps("{}"):
            name = str(stream.value())
            stream.take(":")
            is_list = stream.peek() and _OBJECTS.match(stream.text, stream.at) and name in layout("producers")["lists"]
            if is_list and len(stream.text) >= _BLOCK and not _has_own_text(wrapper, stream.file):
                streamed = True
                yield from ((stream.value(), wrapper) for _ in stream.steps("[]"))
            else:
                wrapper[name] = stream.value()
        if streamed:
            _name_other_lists(_lists(wrapper, stream.file), stream.file, notes)
        elif stream.peek():  # JSON Lines is often saved as .json
            yield wrapper, {}
        else:
            yield from _unwrap(wrapper, stream.file, notes)
    while mark := stream.peek():
        yield from ((stream.value(), {}) for _ in (stream.steps("[]") if mark == "[" else [None]))


def _records(value: Any, wrapper: dict[str, Any], place: Record) -> Iterator[Record]:
    """A value that has no text may hold documents itself, as a page of results or a chat does."""
    record = as_record(value, place.file, place.unit, place.number)
    named = [] if _is_document(record) else [record.fields.get(name) for name in layout("producers")["lists"]]
    if lists := [items for items in named if isinstance(items, list) and all(isinstance(one, dict) for one in items)]:
        for item in chain.from_iterable(lists):
            yield from _records(item, value, place)
    elif "name" in wrapper and "type" in wrapper:
        yield record._replace(fields={**record.fields, "parent.name": wrapper["name"], "parent.type": wrapper["type"]})
    else:
        yield record


def _flatten(fields: Mapping[str, Any], place: object, prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    if depth > limits.NESTING:
        raise limits.too_deep(place)
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flatten(value, place, f"{prefix}{name}.", depth + 1)
        else:
            yield prefix + name, value


def _unwrap(wrapper: dict[str, Any], file: File, notes: Notes) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The rows of a saved data frame, the values of an object keyed by id, the list in a wrapper, or one document."""
    rows = _frame_rows(wrapper, file)
    if rows is None and _has_own_text(wrapper, file):
        rows = [wrapper]
    if rows is None and _is_list_of(dict, values := list(wrapper.values())) and _hold_text(values, file, test=all):
        rows = [{"id": key} | fields for key, fields in wrapper.items()]
    if rows is not None:
        yield from ((row, {}) for row in rows)
        return
    lists = _lists(wrapper, file)
    known = [name for name in lists if name in layout("producers")["lists"]]
    if not lists and not _text_name(tuple(wrapper), file):  # a side file, or a text under a name that we do not know
        lists = _lists(wrapper, file, any_objects=True)
        if not lists and _is_list_of(dict, list(wrapper.values())):
            lists = {"": [{"id": key} | fields for key, fields in wrapper.items()]}
    if len(lists) > 1 and not known:
        raise InputError(f"{file} holds several lists, {some(list(lists))}. Save each as a file of its own.")
    if not lists:
        yield wrapper, {}
    for name in known or list(lists):
        yield from ((item, wrapper) for item in lists.pop(name))
    _name_other_lists(lists, file, notes)


def _name_other_lists(lists: dict[str, list[Any]], file: File, notes: Notes) -> None:
    if lists:
        notes.say(f"Left out the other lists of {file.name}: {some(list(lists))}.")


def _frame_rows(frame: dict[str, Any], file: File) -> list[dict[str, Any]] | None:
    """The layouts in which pandas and R save a table."""
    if isinstance(frame.get("columns"), list) and _is_list_of(list, frame.get("data")):
        return [dict(zip(map(str, frame["columns"]), row, strict=False)) for row in frame["data"]]
    columns, text = list(frame.values()), frame.get(_text_name(tuple(frame), file))
    if isinstance(text, dict) and _is_list_of(dict, columns) and not _is_list_of(dict, list(text.values())):
        return None if _hold_text([text], file) else [{name: frame[name].get(row) for name in frame} for row in text]
    if _is_list_of(list, columns) and len(set(map(len, columns))) == 1 and not _lists(frame, file, any_objects=True):
        return [dict(zip(frame, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def _lists(wrapper: dict[str, Any], file: File, *, any_objects: bool = False) -> dict[str, list[Any]]:
    """The lists of documents in `wrapper` or below it."""
    lists = {name: value for name, value in _flatten(wrapper, file) if _is_list_of(dict, value)}
    return {name: items for name, items in lists.items() if any_objects or _hold_text(items, file, nested=True)}


def _hold_text(items: list[Any], file: File, *, test: Any = any, nested: bool = False) -> bool:
    records = (as_record(item, file, "item", number) for number, item in enumerate(items[:TOP_ROWS], 1))
    lists = layout("producers")["lists"] if nested else ()
    return bool(test(_is_document(record) or any(name in record.fields for name in lists) for record in records))


def _has_own_text(wrapper: dict[str, Any], file: File) -> bool:
    record = as_record(wrapper, file, "item", 1)
    name = _text_name(tuple(wrapper), file)
    return bool(name) and plain_name(name) not in _BLURBS and _is_document(record)


def _is_document(record: Record) -> bool:
    names = tuple(record.fields)
    text = record.fields.get(_text_name(names, record.file))
    return isinstance(text, str) or _is_list_of(str, text) or find_producer(names) is not None


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _text_name(names: tuple[str, ...], file: File) -> str:
    return _text_among(names, chosen_columns(file.options).get("text"))


@lru_cache(maxsize=256)
def _text_among(names: tuple[str, ...], chosen: str | None) -> str:
    return find_columns(names, {"text": chosen} if chosen else {}).get("text", "")
