"""JSON and JSON Lines. A nested object's fields get dotted names, such as `source.name`."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from corpora import limits
from corpora.errors import InputError, NoDocumentsError
from corpora.readers.decoding import open_text, read_lines, unpacked_size
from corpora.readers.formats.wrappers import unwrap
from corpora.readers.record import Record

_SPACE = re.compile(r"\s*")
_DECODER = json.JSONDecoder(strict=False)


def read_json_lines(path: Path, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if number == 1 and (line.startswith("[") or line.strip() == "{"):  # plain JSON under the wrong ending
            yield from read_json(path, encoding)
            return
        for value in _values(line, path, first_line=number):
            yield as_record(value, path, "line", number)


def read_json(path: Path, encoding: str | None) -> Iterator[Record]:
    limits.check_whole_file(path, unpacked_size(path))
    with open_text(path, encoding) as file:
        values = list(_values(file.read(), path, first_line=1))
    for number, value in enumerate(unwrap(values[0], path) if len(values) == 1 else values, 1):
        yield as_record(value, path, "item", number)


def as_record(value: Any, path: Path, unit: str, number: int) -> Record:
    fields: dict[str, Any] = {}
    record = Record(fields, path, unit, number)
    if isinstance(value, str):
        fields["text"] = value
    elif isinstance(value, dict):
        fields.update(_flatten(value, record))
    else:
        raise NoDocumentsError(f'{record.place} is not an object. Write each document as {{"text": "..."}}.')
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
