"""`report.html`: the page with its counts and a sample of passages, for sending on. It holds no mail address."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from entitydb.database import browsing, opened
from entitydb.database.browsing import Passage
from entitydb.database.findings import report_shares
from entitydb.database.text import folded
from entitydb.errors import EntityDBError
from pipeline.app.page import describe_run, encode, page

LEADING = 100  # people, whose passages cover each of their periods and aliases
_MOST_ALIASES = 12
_MOST_QUOTED = 30_000  # people
# The controls stand for the edges of a passage's mention, which may lie inside an address.
_LOCAL = r"[\w.+'%=\x02\x03-]"
_ADDRESS = re.compile(rf"(?<!{_LOCAL}){_LOCAL}+ ?@ ?[\w\x02\x03-]+(?:\.[\w\x02\x03-]+)+|(?<!{_LOCAL}){_LOCAL}+@[\w-]+")
_EDGE = re.compile("[\x02\x03]")


def write_report(
    database_path: Path,
    path: Path,
    *,
    run: dict[str, Any],
    metrics: dict[str, Any] | None = None,
    figure: Path | None = None,
    columns: Sequence[str] = (),
) -> None:
    """`run` and `metrics` are the contents of run.json and metrics.json, and `figure` is Figure 2 as a PNG.

    Of the user's own columns, the report holds only `columns`.
    """
    opening, closing = page("report")
    with opened(database_path) as database, path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        known, mask = browsing.user_columns(database), _Mask()
        if unknown := [name for name in columns if name not in known]:
            raise EntityDBError(
                f"The documents have no column {unknown[0]!r} for the report. They have: {', '.join(known) or 'none'}."
            )
        aliases = mask(browsing.describe_aliases(database))
        aliases["folded"] = [
            folded(new) if _Mask.PREFIX in new else key
            for new, key in zip(aliases["aliases"], aliases["folded"], strict=True)
        ]
        blocks = {
            "corpus": mask(browsing.describe_corpus(database) | {"columns": columns, "name": run.get("name", "")}),
            "aliases": aliases,
            "columns": mask({name: browsing.describe_column(database, name) for name in columns}),
            "shares": mask(report_shares(database)),
            "run": mask(describe_run(database, run, metrics, figure)),
            "passages": mask(list(_sample(database))),
        }
        file.write(opening)
        for name, block in blocks.items():
            # With no `<` left, nothing in the data can end its block.
            inert = encode(block).replace("<", "\\u003c")
            file.write(f'<script type="application/json" id="{name}-data">{inert}</script>\n')
        file.write(closing)


class _Mask:
    """Gives each mail address a number, so that two senders stay two."""

    PREFIX = "[address "

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def __call__(self, value: Any) -> Any:
        if isinstance(value, str):
            return _ADDRESS.sub(self._stand_in, value) if "@" in value else value
        if isinstance(value, Passage):
            if "@" not in value.before + value.mention + value.after:
                return value
            before, mention, after = (_EDGE.sub(" ", part) for part in value[:3])
            return [*_EDGE.split(self(f"{before}\x02{mention}\x03{after}")), *value[3:]]
        if isinstance(value, dict):
            return {self(key): self(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [item if item is None or type(item) is int else self(item) for item in value]
        return value

    def _stand_in(self, address: re.Match[str]) -> str:
        number = self._numbers.setdefault(_EDGE.sub("", address[0]).lower(), len(self._numbers) + 1)
        return "\x02" * ("\x02" in address[0]) + f"{self.PREFIX}{number}]" + "\x03" * ("\x03" in address[0])


def _sample(database: sqlite3.Connection) -> Iterator[dict[str, Any]]:
    """The documents that are quoted, with their chosen passages. The long tail gets fewer, to keep the file small."""
    order = "SELECT doc_id, rowid, period FROM documents ORDER BY date, sequence, rowid"
    documents = {doc_id: (at, number, period) for at, (doc_id, number, period) in enumerate(database.execute(order))}
    by_person = defaultdict(list)
    for mention_id, entity_id, doc_id, text in database.execute(
        """SELECT mention_id, entity_id, doc_id, text FROM all_mentions
        WHERE +entity_id IS NOT NULL AND level = 'NAM' AND counted AND origin IN ('text', 'title')"""
    ):
        place, _, period = documents[doc_id]
        by_person[entity_id].append((place, mention_id, period, text))
    chosen = set()
    for rank, mentions in enumerate(sorted(by_person.values(), key=lambda found: -len(found))[:_MOST_QUOTED]):
        mentions.sort()
        chosen |= _spread(mentions, 20 if rank < LEADING else 10 if rank < 500 else 3 if rank < 10_000 else 1)
        if rank < LEADING:
            periods, aliases = defaultdict(list), defaultdict(list)
            for mention in mentions:
                periods[mention[2]].append(mention)
                aliases[mention[3]].append(mention)
            for group in (*periods.values(), *sorted(aliases.values(), key=len, reverse=True)[:_MOST_ALIASES]):
                chosen |= _spread(group, 1)
    quoted = browsing.quote(database, sorted(chosen))
    for heading in browsing.describe_documents(database, sorted(documents[doc_id][1] for doc_id in quoted)):
        yield heading | {"passages": quoted[heading["id"]]}


def _spread(mentions: Sequence[tuple], count: int) -> set[int]:
    count = min(count, len(mentions))
    return {mentions[(2 * step + 1) * len(mentions) // (2 * count)][1] for step in range(count)}
