"""The JSON Lines form in which stages hand mentions on: a line is one array, in `Mention`'s field order."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from entitydb.mention import Mention


def save_mentions(mentions: Iterable[Mention], path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(json.dumps(mention) + "\n" for mention in mentions)


def load_mentions(path: Path) -> Iterator[Mention]:
    """Stream what `save_mentions` wrote."""
    with path.open("rb") as file:
        # One call of the parser for many lines is four times as fast as a call for each.
        while lines := list(islice(file, 4096)):
            yield from map(Mention._make, json.loads(b"[" + b",".join(lines) + b"]"))
