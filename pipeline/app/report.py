"""`report.html`: the page with its counts and a sample of passages, for sending on. It holds no mail address."""

import re
import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from entitydb.database import browsing, opened
from entitydb.database.amending import Changes
from entitydb.database.browsing import Passage
from entitydb.database.findings import report_shares, report_strata
from entitydb.database.held import Columns, pack_names
from entitydb.database.overview import Overview, describe_column, leaders
from entitydb.database.text import folded
from entitydb.errors import EntityDBError
from entitydb.ranges import runs
from pipeline.app.page import describe_run, encodable, encode, page

LEADING = 100  # people, whose passages cover each of their periods, and their main sources and aliases
_MOST_ALIASES, _MOST_SOURCES, _QUOTED_AT_ONCE = 12, 10, 10_000
_QUOTAS = {LEADING: 20, 500: 10, 10_000: 3, 30_000: 1}  # passages of each person, up to these ranks
# The controls stand for the edges of a passage's mention, which may lie inside an address.
_LOCAL = r"[\w.+'%=\x02\x03-]"
_ADDRESS = re.compile(rf"(?<!{_LOCAL}){_LOCAL}+ ?@ ?[\w\x02\x03-]+(?:\.[\w\x02\x03-]+)+|(?<!{_LOCAL}){_LOCAL}+@[\w-]+")
_EDGE = re.compile("[\x02\x03]")


class Report:
    """It keeps what it has read of a database, and after `Changes` reads only those."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._overview, self._strata, self._passages = Overview(), report_strata(database), _Passages(database)
        self.answers: dict[str, bytes] = {}
        """What the workbench needs too, of the database as it was last read."""

    def write(
        self,
        database: sqlite3.Connection,
        path: Path,
        changes: Changes | None = None,
        *,
        run: dict[str, Any],
        metrics: dict[str, Any] | None = None,
        figure: Path | None = None,
    ) -> None:
        """`run` and `metrics` are the contents of run.json and metrics.json, and `figure` is Figure 2 as a PNG."""
        (opening, closing), mask, columns = page("report"), _Mask(), _own_columns(database, run)
        names = self._overview.names(database, changes)
        with path.open("wb") as file:

            def write_block(name: str, block: bytes) -> None:
                # With no `<` left, nothing in the data can end its block.
                tag = b'<script type="application/json" id="%s-data">' % name.encode()
                file.writelines([tag, block.replace(b"<", b"\\u003c"), b"</script>\n"])

            file.write(opening.encode())
            write_block("aliases", self._aliases(database, changes, mask))
            write_block("corpus", self._corpus(database, changes, mask))
            write_block("heading", mask.encode({"columns": columns, "name": encodable(run.get("name", ""))}))
            write_block("columns", mask.encode({name: describe_column(database, name) for name in columns}))
            write_block("shares", mask.encode(report_shares(database, names, self._strata)))
            write_block("run", mask.encode(describe_run(database, names, run, metrics, figure)))
            write_block("passages", self._passages.encode(database, names, changes, mask))
            file.write(closing.encode())
        self.answers["names"] = pack_names(names)

    def _aliases(self, database: sqlite3.Connection, changes: Changes | None, mask: "_Mask") -> bytes:
        found = self._overview.aliases(database, changes)
        text = self.answers["aliases"] = encode(found)
        if b"@" not in text:
            return text
        for at in [at for at, alias in enumerate(found["aliases"]) if "@" in alias]:
            found["aliases"][at] = mask(found["aliases"][at])
            found["folded"][at] = folded(found["aliases"][at])
        return encode(found)

    def _corpus(self, database: sqlite3.Connection, changes: Changes | None, mask: "_Mask") -> bytes:
        corpus = self._overview.corpus(database, changes)
        self.answers["leaders"] = encode(leaders(corpus))
        text = self.answers["corpus"] = encode(corpus)
        return encode(mask(corpus | {"roles": None}) | {"roles": corpus["roles"]}) if b"@" in text else text


class _Passages:
    """Some of each person's names, from first to last. The long tail gets fewer, to keep the file small."""

    def __init__(self, database: sqlite3.Connection) -> None:
        order = f"""SELECT documents.rowid, dense_rank() OVER (ORDER BY period), coalesce(place, 0) FROM documents
            LEFT JOIN (
                SELECT source, row_number() OVER (ORDER BY count(*) DESC, source) AS place FROM documents
                GROUP BY source ORDER BY place LIMIT {_MOST_SOURCES}
            ) USING (source) ORDER BY date, sequence, documents.rowid"""
        numbers, *self._strata = np.array(database.execute(order).fetchall(), np.int64).reshape(-1, 3).T
        self._places = np.zeros(numbers.max(initial=0) + 1, np.int64)
        self._places[numbers] = np.arange(len(numbers))
        self._quotas = np.zeros(0, np.int64)  # by row
        self._chosen = np.zeros((3, 0), np.int64)  # the document, the mention and the row of each passage
        self._quoted: dict[int, bytes] = {}  # by document
        self._addressed: dict[int, dict[str, Any]] = {}  # the documents whose passages may hold an address

    def encode(self, database: sqlite3.Connection, names: Columns, changes: Changes | None, mask: "_Mask") -> bytes:
        earlier, self._chosen = self._chosen, self._choose(database, names, changes.rows if changes else ())
        before, after = ((each[0] << 32) + each[1] for each in (earlier, self._chosen))
        unlike = np.setxor1d(before, after, assume_unique=True)
        stale = sorted({*(unlike >> 32).tolist(), *(changes.documents if changes else ())})
        for number in stale:
            self._quoted.pop(number, None)
            self._addressed.pop(number, None)
        unread = self._chosen[:, np.isin(self._chosen[0], stale)]
        for some in np.array_split(np.unique(unread[0]), unread.shape[1] // _QUOTED_AT_ONCE + 1):
            quoted = browsing.quote(database, unread[1, np.isin(unread[0], some)].tolist())
            for heading in browsing.describe_documents(database, some.tolist()):
                record = heading | {"passages": quoted[heading["id"]]}
                self._quoted[heading["number"]] = text = encode(record)
                self._addressed |= {heading["number"]: record} if b"@" in text else {}
        texts = self._quoted | {number: mask.encode(self._addressed[number]) for number in sorted(self._addressed)}
        return b"[%s]" % b",".join(map(texts.__getitem__, sorted(texts)))

    def _choose(self, database: sqlite3.Connection, names: Columns, changed: Collection[int]) -> np.ndarray:
        """Afresh only for the rows that have changed, or have another quota."""
        sizes = np.bincount(names["row"] + 1, minlength=max(len(self._quotas), max(changed, default=0) + 1) + 1)[1:]
        ranks = np.empty_like(sizes)
        ranks[np.argsort(-sizes, kind="stable")] = np.arange(len(sizes))
        quotas = np.select([ranks < end for end in _QUOTAS], [*_QUOTAS.values()]) * (sizes > 0)
        is_stale = np.append(quotas != np.pad(self._quotas, (0, len(quotas) - len(self._quotas))), False)
        is_stale[list(changed)], self._quotas = True, quotas
        places = np.flatnonzero(is_stale.take(names["row"]))
        own = np.array([names[key][places] for key in ("document", "id", "row")], np.int64)
        own = own[:, np.lexsort((own[1], (own[2] << 32) + self._places[own[0]]))]
        rows = np.flatnonzero(is_stale[:-1] & (sizes > 0))
        chosen, leading = [own[1, _spread(sizes[rows], quotas[rows])]], own[:, ranks[own[2]] < LEADING]
        for stratum in self._strata:
            groups = (leading[2] << 32) + stratum[self._places[leading[0]]]
            in_groups = leading[1, np.argsort(groups, kind="stable")]
            chosen.append(in_groups[_spread(np.unique(groups, return_counts=True)[1], 1)])
        query = """SELECT min(mention_id) FROM all_mentions
            WHERE entity_id = ? AND level = 'NAM' AND counted AND origin IN ('text', 'title')
            GROUP BY text ORDER BY count(*) DESC, text LIMIT ?"""
        for row in rows[ranks[rows] < LEADING].tolist():
            chosen.append(np.ravel(database.execute(query, [row, _MOST_ALIASES]).fetchall()))
        kept = self._chosen[:, ~is_stale[self._chosen[2]]]
        return np.hstack([kept, own[:, np.isin(own[1], np.concatenate(chosen))]])


def write_report(database_path: Path, path: Path, **account: Any) -> dict[str, bytes]:
    """Returns what the workbench needs too."""
    with opened(database_path) as database:
        (report := Report(database)).write(database, path, **account)
    return report.answers


def _own_columns(database: sqlite3.Connection, run: dict[str, Any]) -> Sequence[str]:
    """Of the user's own columns, the report holds only those that the run names."""
    columns, known = run.get("settings", {}).get("report_columns") or (), browsing.user_columns(database)
    if unknown := [name for name in columns if name not in known]:
        raise EntityDBError(
            f"The documents have no column {unknown[0]!r} for the report. They have: {', '.join(known) or 'none'}."
        )
    return columns


def _spread(sizes: np.ndarray, quotas: np.ndarray | int) -> np.ndarray:
    """For groups that lie one after another, the places of up to a quota of each, evenly spaced."""
    counts = np.minimum(sizes, quotas)
    group, step = np.repeat(np.arange(len(sizes)), counts), runs(0, counts)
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
