"""JSON and JSON Lines. A nested object's fields get dotted names, such as `source.name`."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from corpora import limits
from corpora.errors import InputError, NoDocumentsError, some
from corpora.readers.columns import find_columns
from corpora.readers.decoding import open_text, read_lines, unpacked_size
from corpora.readers.record import Record

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def read_json_lines(path: Path, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        for value in _values(line, path, first_line=number):
            yield as_record(value, path, "line", number)


def read_json(path: Path, encoding: str | None) -> Iterator[Record]:
    limits.check_whole_file(path, unpacked_size(path))
    with open_text(path, encoding) as file:
        values = list(_values(file.read(), path, first_line=1))
    for number, value in enumerate(_items(values[0], path) if len(values) == 1 else values, 1):
        yield as_record(value, path, "item", number)


def as_record(value: Any, path: Path, unit: str, number: int) -> Record:
    fields: dict[str, Any] = {}
    record = Record(fields, path, unit, number)
    if isinstance(value, str):
        fields["text"] = value
    elif isinstance(value, dict):
        fields.update(_flatten(value, record))
    else:
        raise InputError(f'{record.place} is not an object. Write each document as {{"text": "..."}}.')
    return record


def _values(text: str, path: Path, *, first_line: int) -> Iterator[Any]:
    """Every JSON value in `text`: JSON Lines is often saved as .json."""
    end = 0
    try:
        while (space := _SPACE.match(text, end)) and space.end() < len(text):
            value, end = _DECODER.raw_decode(text, space.end())
            yield value
    except RecursionError:
        raise limits.too_deep(f"{path}, line {first_line}") from None
    except ValueError as error:
        line = first_line + text.count("\n", 0, min(getattr(error, "pos", end), len(text) - 1))
        cause = getattr(error, "msg", "a number is too long").removesuffix(" at").removesuffix(" starting")
        raise InputError(f"{path}, line {line} is not valid JSON ({cause}). Mend it, or export it again.") from error


def _flatten(fields: Mapping[str, Any], record: Record, prefix: str = "", depth: int = 1) -> Iterator[tuple[str, Any]]:
    if depth > limits.NESTING:
        raise limits.too_deep(record.place)
    for name, value in fields.items():
        if isinstance(value, dict):
            yield from _flatten(value, record, f"{prefix}{name}.", depth + 1)
        else:
            yield prefix + name, value


def _items(value: Any, path: Path) -> list[Any]:
    """The records of a list, of a data frame saved by pandas, of an object keyed by id, or inside a wrapper."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and _is_list_of(list, value.get("data")):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    text = value.get(find_columns(list(value), {}).get("text"))
    if _is_list_of(dict, list(value.values())):
        if text is not None:
            return [{name: column.get(row) for name, column in value.items()} for row in text]
        if not any(_lists_of_objects(inner) for inner in value.values()) or _all_have_text(list(value.values())):
            return [{"id": key} | fields for key, fields in value.items()]
    lists = _lists_of_objects(value)
    with_text = {name: items for name, items in lists.items() if _all_have_text(items[:1])}
    if isinstance(text, str) and (not with_text or {"mentions", "comments", "replies"} & with_text.keys()):
        return [value]
    if len(with_text or lists) > 1:
        raise NoDocumentsError(f"{path} holds several lists, {some(list(lists))}. Save the documents' list alone.")
    return next(iter((with_text or lists).values()), [value])


def _lists_of_objects(wrapper: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Those in `wrapper` or one level below it."""
    inner = {f"{name}.{key}": value[key] for name, value in wrapper.items() if isinstance(value, dict) for key in value}
    return {name: value for name, value in {**wrapper, **inner}.items() if _is_list_of(dict, value)}


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _all_have_text(objects: list[dict[str, Any]]) -> bool:
    return all(isinstance(fields.get(find_columns(list(fields), {}).get("text", "")), str) for fields in objects)
