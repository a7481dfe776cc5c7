"""What a user can say about a file where the readers cannot tell."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

DATE_ORDERS = ("day-first", "month-first")


Note = Callable[[str], object]
"""Takes each line that a reader has to tell the user."""
Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]]
"""`map`, or a stand-in that uses more cores and keeps its results."""


def unheard(line: str) -> None:
    """The `Note` of a caller who does not listen."""


class ReadOptions(NamedTuple):
    """None is found from the file. `date_order` is one of `DATE_ORDERS`, and `language` an ISO 639-1 code."""

    text_column: str | None = None
    date_column: str | None = None
    id_column: str | None = None
    source_column: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    language: str | None = None


AUTOMATIC = ReadOptions()
