"""`report.html`: the page with its counts and a sample of passages, for sending on. It holds no mail address."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from entitydb.database import browsing, opened
from entitydb.database.amending import Changes
from entitydb.database.browsing import Passage
from entitydb.database.findings import report_shares
from entitydb.database.shares import in_order, read_names
from entitydb.database.text import folded
from entitydb.errors import EntityDBError
from pipeline.app.page import describe_run, encodable, encode, page

LEADING = 100  # people, whose passages cover each of their periods, and their main sources and aliases
_MOST_ALIASES, _MOST_SOURCES = 12, 10
_QUOTAS = {LEADING: 20, 500: 10, 10_000: 3, 30_000: 1}  # passages of each person, up to these ranks
# The controls stand for the edges of a passage's mention, which may lie inside an address.
_LOCAL = r"[\w.+'%=\x02\x03-]"
_ADDRESS = re.compile(rf"(?<!{_LOCAL}){_LOCAL}+ ?@ ?[\w\x02\x03-]+(?:\.[\w\x02\x03-]+)+|(?<!{_LOCAL}){_LOCAL}+@[\w-]+")
_EDGE = re.compile("[\x02\x03]")


class Report:
    """It keeps what it has read of a database, and after `Changes` reads only those."""

    def __init__(self) -> None:
        self._aliases: dict[int, list[int]] = {}  # a mention of each alias of a leading person
        self._quoted: dict[int, tuple[list[int], dict[str, Any], bytes]] = {}  # by document: mentions, record, its JSON

    def write(
        self,
        database_path: Path,
        path: Path,
        changes: Changes | None = None,
        *,
        run: dict[str, Any],
        metrics: dict[str, Any] | None = None,
        figure: Path | None = None,
    ) -> None:
        """`run` and `metrics` are the contents of run.json and metrics.json, and `figure` is Figure 2 as a PNG."""
        (opening, closing), mask = page("report"), _Mask()
        with opened(database_path) as database, path.open("wb") as file:
            columns = _own_columns(database, run)
            self._read(database, changes)
            corpus = browsing.describe_corpus(database) | {"columns": columns, "name": encodable(run.get("name", ""))}
            blocks = {
                "aliases": _aliases(database, mask),
                "corpus": mask.encode(corpus),
                "columns": mask.encode({name: browsing.describe_column(database, name) for name in columns}),
                "shares": mask.encode(report_shares(database, self._names)),
                "run": mask.encode(describe_run(database, run, metrics, figure)),
                "passages": b"[%s]" % b",".join(self._passages(database, mask)),
            }
            file.write(opening.encode())
            for name, block in blocks.items():
                # With no `<` left, nothing in the data can end its block.
                inert = block.replace(b"<", b"\\u003c")
                file.write(b'<script type="application/json" id="%s-data">%s</script>\n' % (name.encode(), inert))
            file.write(closing.encode())

    def _read(self, database: sqlite3.Connection, changes: Changes | None) -> None:
        if changes is None:
            self._names, self._aliases, self._quoted = read_names(database), {}, {}
            return
        names = self._names[~np.isin(self._names["id"], list(changes.mentions))]
        self._names = in_order(np.concatenate([names, read_names(database, changes.mentions)]))
        for row in changes.rows:
            self._aliases.pop(row, None)
        self._quoted = {number: each for number, each in self._quoted.items() if each[1]["id"] not in changes.documents}

    def _passages(self, database: sqlite3.Connection, mask: "_Mask") -> Iterator[bytes]:
        """Each document that is quoted, with its chosen passages."""
        chosen: dict[int, list[int]] = defaultdict(list)
        for number, mention_id in sorted(self._sample(database)[["document", "id"]].tolist()):
            chosen[number].append(mention_id)
        unread = [number for number, ids in chosen.items() if self._quoted.get(number, [None])[0] != ids]
        quoted = browsing.quote(database, [mention_id for number in unread for mention_id in chosen[number]])
        for heading in browsing.describe_documents(database, unread):
            record = heading | {"passages": quoted[heading["id"]]}
            self._quoted[heading["number"]] = chosen[heading["number"]], record, encode(record)
        for _, record, text in map(self._quoted.__getitem__, chosen):
            yield mask.encode(record) if b"@" in text else text

    def _sample(self, database: sqlite3.Connection) -> np.ndarray:
        """Some of each person's names, from first to last. The long tail gets fewer, to keep the file small."""
        order = f"""SELECT documents.rowid, dense_rank() OVER (ORDER BY period), coalesce(place, 0) FROM documents
            LEFT JOIN (
                SELECT source, row_number() OVER (ORDER BY count(*) DESC, source) AS place FROM documents
                GROUP BY source ORDER BY place LIMIT {_MOST_SOURCES}
            ) USING (source) ORDER BY date, sequence, documents.rowid"""
        numbers, *strata = np.array(database.execute(order).fetchall(), np.int64).reshape(-1, 3).T
        places = np.zeros(numbers.max(initial=0) + 1, np.int64)
        places[numbers] = np.arange(len(numbers))
        names = self._names[np.lexsort((self._names["id"], places[self._names["document"]], self._names["row"]))]
        rows, sizes = np.unique(names["row"], return_counts=True)
        ranks = np.argsort(np.argsort(-sizes, kind="stable"))
        chosen = [names["id"][_spread(sizes, np.select([ranks < end for end in _QUOTAS], [*_QUOTAS.values()]))]]
        leading = names[np.repeat(ranks < LEADING, sizes)]
        for stratum in strata:
            groups = leading["row"] * (len(numbers) + 1) + stratum[places[leading["document"]]]
            in_groups = leading["id"][np.argsort(groups, kind="stable")]
            chosen.append(in_groups[_spread(np.unique(groups, return_counts=True)[1], 1)])
        chosen += [np.array(self._aliases_of(database, row)) for row in rows[ranks < LEADING].tolist()]
        return names[np.isin(names["id"], np.concatenate(chosen))]

    def _aliases_of(self, database: sqlite3.Connection, row: int) -> list[int]:
        if row not in self._aliases:
            query = """SELECT min(mention_id) FROM all_mentions
                WHERE entity_id = ? AND level = 'NAM' AND counted AND origin IN ('text', 'title')
                GROUP BY text ORDER BY count(*) DESC, text LIMIT ?"""
            self._aliases[row] = [each for (each,) in database.execute(query, [row, _MOST_ALIASES])]
        return self._aliases[row]


def write_report(database_path: Path, path: Path, **account: Any) -> None:
    Report().write(database_path, path, **account)


def _own_columns(database: sqlite3.Connection, run: dict[str, Any]) -> Sequence[str]:
    """Of the user's own columns, the report holds only those that the run names."""
    columns, known = run.get("settings", {}).get("report_columns") or (), browsing.user_columns(database)
    if unknown := [name for name in columns if name not in known]:
        raise EntityDBError(
            f"The documents have no column {unknown[0]!r} for the report. They have: {', '.join(known) or 'none'}."
        )
    return columns


def _aliases(database: sqlite3.Connection, mask: "_Mask") -> bytes:
    found = browsing.describe_aliases(database)
    for at in [at for at, alias in enumerate(found["aliases"]) if "@" in alias]:
        found["aliases"][at] = mask(found["aliases"][at])
        found["folded"][at] = folded(found["aliases"][at])
    return encode(found)


def _spread(sizes: np.ndarray, quotas: np.ndarray | int) -> np.ndarray:
    """For groups that lie one after another, the places of up to a quota of each, evenly spaced."""
    counts = np.minimum(sizes, quotas)
    group = np.repeat(np.arange(len(sizes)), counts)
    step = np.arange(len(group)) - (np.cumsum(counts) - counts)[group]
    return (np.cumsum(sizes) - sizes)[group] + (2 * step + 1) * sizes[group] // (2 * counts[group])


class _Mask:
    """Gives each mail address a number, so that two senders stay two."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def encode(self, value: Any) -> bytes:
        return encode(self(value)) if b"@" in (text := encode(value)) else text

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
        return "\x02" * ("\x02" in address[0]) + f"[address {number}]" + "\x03" * ("\x03" in address[0])
