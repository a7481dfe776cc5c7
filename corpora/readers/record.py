"""One row, object, item or page of a user's file."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class Record(NamedTuple):
    """`number` counts in `unit`s, as the user's editor does. A record that is a whole file has no unit."""

    fields: Mapping[str, Any]
    path: Path
    unit: str = ""
    number: int = 1
    caption: str = ""  # what stands above the table's header

    @property
    def place(self) -> str:
        return f"{self.path}, {self.unit} {self.number}" if self.unit else str(self.path)


def as_text(value: object) -> str:
    """A cell as its user sees it: nothing for a missing value, and 7 for a spreadsheet's 7.0."""
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if value is None or value != value:  # NaN
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def storable(text: str) -> str:
    """Half an emoji, as in a cut-off tweet, cannot be written as UTF-8. Its stand-in keeps the offsets."""
    return text if text.isascii() else _LONE_SURROGATE.sub("\ufffd", text)
