"""Where the records lie in a JSON file that is not a plain list of them."""

from pathlib import Path
from typing import Any

from corpora.errors import NoDocumentsError, some
from corpora.readers.columns import find_columns, plain_name

# Usual names of a document's text that a wrapper also uses, for a word about itself.
_BLURBS = ("description", "summary", "abstract", "message", "comment")


def unwrap(value: Any, path: Path) -> list[Any]:
    """The rows of a saved data frame, the values of an object keyed by id, the list in a wrapper, or one document."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if (rows := _frame_rows(value)) is not None:
        return rows
    if _has_text(value) and plain_name(_text_name(value)) not in _BLURBS:
        return [value]
    lists = _lists_of_objects(value)
    if _is_list_of(dict, list(value.values())) and (not lists or all(map(_has_text, value.values()))):
        return [{"id": key} | fields for key, fields in value.items()]
    candidates = {name: items for name, items in lists.items() if _has_text(items[0])}
    if not candidates and not _has_text(value):
        candidates = lists
    if len(candidates) > 1:
        raise NoDocumentsError(f"{path} holds several lists, {some(list(candidates))}. Save each as a file of its own.")
    return next(iter(candidates.values()), [value])


def _frame_rows(frame: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The layouts in which pandas and R save a table."""
    if isinstance(frame.get("columns"), list) and _is_list_of(list, frame.get("data")):
        return [dict(zip(map(str, frame["columns"]), row, strict=False)) for row in frame["data"]]
    columns, text = list(frame.values()), frame.get(_text_name(frame))
    if isinstance(text, dict) and _is_list_of(dict, columns) and not _is_list_of(dict, list(text.values())):
        return None if _has_text(text) else [{name: frame[name].get(row) for name in frame} for row in text]
    if _is_list_of(list, columns) and len(set(map(len, columns))) == 1 and not any(_lists_of_objects(frame)):
        return [dict(zip(frame, row, strict=True)) for row in zip(*columns, strict=True)]
    return None


def _lists_of_objects(wrapper: dict[str, Any]) -> dict[str, list[Any]]:
    """Those in `wrapper` or one level below it."""
    inner = {f"{name}.{key}": value[key] for name, value in wrapper.items() if isinstance(value, dict) for key in value}
    return {name: value for name, value in (wrapper | inner).items() if _is_list_of(dict, value)}


def _is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _text_name(fields: dict[str, Any]) -> str:
    return find_columns(list(fields), {}).get("text", "")


def _has_text(fields: dict[str, Any]) -> bool:
    text = fields.get(_text_name(fields))
    return isinstance(text, str) or _is_list_of(str, text)
