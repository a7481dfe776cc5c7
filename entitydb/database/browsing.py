"""What the workbench and the report show. A document is known to them by its number, the rowid of `documents`."""

import json
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from entitydb.database.findings import described_fields
from entitydb.database.listings import PROMINENT_FIRST, is_tracked
from entitydb.database.loading import read_fields
from entitydb.database.schema import quoted, read_metadata
from entitydb.database.text import cut_snippet, readable
from entitydb.mending import View, mend

Record = dict[str, Any]
Span = tuple[int, int]

# The part that a mention plays in its document. Only those that are "named" count towards prominence.
_ROLE = """CASE WHEN NOT counted THEN 'repeated' WHEN origin IN ('text', 'title') THEN 'named'
    WHEN origin = 'recipient' THEN 'received' ELSE 'authored' END"""
_CHOSEN = "IN (SELECT value FROM json_each(?))"
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")
_TERM = re.compile(r'["“”]([^"“”]+)["“”]|(\S+)')


class Passage(NamedTuple):
    """A mention, or a search's hit, with the words around it."""

    before: str
    mention: str
    after: str
    person: int | None = None
    probability: float = 1.0
    start: int = 0
    origin: str = "text"
    page: int | None = None
    role: str = "named"


def describe_corpus(database: sqlite3.Connection) -> Record:
    """All that is needed to count anybody in any set of documents, as a list for each column.

    People come most mentioned first, which spares the page most of its sorting. Their dates are places in `days`.
    """
    periods = database.execute("SELECT period, first_date, last_date FROM periods ORDER BY period").fetchall()
    fields = described_fields(database) | read_fields(database)
    tracked = ["descriptions", "pronouns"] * is_tracked(database)
    columns = ["entity_id", "name", "first_date", "last_date", *tracked, *fields]
    ranked = f"(SELECT {', '.join(columns)} FROM entities ORDER BY {PROMINENT_FIRST})"
    ids, names, firsts, lasts, *values = _columns(database, columns, ranked)
    day_places = {day: at for at, day in enumerate(dict.fromkeys([None, *firsts, *lasts]))}
    namesakes = "SELECT json_group_array(entity_id) FROM entities GROUP BY name HAVING count(*) > 1"
    days = "SELECT min(date), max(date) FROM documents WHERE NOT stray_date"
    order = "SELECT rowid FROM documents ORDER BY date IS NULL OR stray_date, date, sequence, rowid"
    place = {label: at for at, (label, *_) in enumerate(periods)}
    numbers, labels, counted = _columns(database, ["rowid", "period", "counted"], "documents NOT INDEXED")
    participants = """(SELECT entity_id, documents.rowid AS number, count(*) AS uses
        FROM header_mentions AS own JOIN documents USING (doc_id)
        WHERE entity_id IS NOT NULL AND own.counted AND origin {} GROUP BY 1, 2 ORDER BY 1)"""
    parts = {
        "named": "(SELECT entity_id, documents.rowid AS number, mentions AS uses "
        "FROM appearances CROSS JOIN documents USING (doc_id) ORDER BY entity_id)",
        "authored": participants.format("NOT IN ('title', 'recipient')"),
        "received": participants.format("= 'recipient'"),
    }
    return {
        "unit": read_metadata(database, "period"),
        "entityType": read_metadata(database, "entity_type"),
        "dates": database.execute(days).fetchone(),
        "periods": periods,
        "fields": list(fields.values()),
        "tracked": bool(tracked),
        "hasTexts": bool(database.execute("SELECT EXISTS (SELECT * FROM snippets)").fetchone()[0]),
        "columns": list(user_columns(database)),
        "documents": {
            "numbers": numbers,
            "order": [number for (number,) in database.execute(order)],
            "periods": [place.get(label, -1) for label in labels],
            "counted": counted,
            "sources": _coded(database, "source"),
        },
        "days": list(day_places),
        "people": {
            "ids": ids,
            "names": names,
            "firsts": list(map(day_places.get, firsts)),
            "lasts": list(map(day_places.get, lasts)),
            "values": values[len(tracked) :],
            "namesakes": [sorted(json.loads(rows)) for (rows,) in database.execute(namesakes)],
            **dict(zip(tracked, values, strict=False)),
        },
        "roles": {role: _grouped(database, rows) for role, rows in parts.items()},
    }


def user_columns(database: sqlite3.Connection) -> dict[str, str]:
    """Each column by which the documents can be narrowed, and its heading in `documents`."""
    columns = dict(database.execute("SELECT name, heading FROM document_columns ORDER BY position"))
    (languages,) = database.execute("SELECT count(DISTINCT language) FROM documents").fetchone()
    return ({"language": "language"} if languages > 1 else {}) | columns


def describe_column(database: sqlite3.Connection, name: str) -> Record:
    return _coded(database, quoted(user_columns(database)[name]))


def describe_aliases(database: sqlite3.Connection) -> Record:
    """`unwritten` has the rows whose shown name is none of their aliases."""
    columns = ["entity_id", "alias", "mentions", "folded"]
    found = _columns(database, columns, "(SELECT * FROM aliases ORDER BY entity_id, alias)")
    others = "entities WHERE NOT EXISTS (SELECT * FROM aliases WHERE entity_id = entities.entity_id AND alias = name)"
    found += _columns(database, ["entity_id"], f"(SELECT entity_id FROM {others} ORDER BY entity_id)")
    return dict(zip(("ids", "aliases", "mentions", "folded", "unwritten"), found, strict=True))


def uses(database: sqlite3.Connection, entity_id: int) -> list[tuple[str, str, list[int]]]:
    """For each of a person's aliases in each role, the document of each of its mentions."""
    rows = database.execute(
        f"""SELECT text, role, json_group_array(documents.rowid) FROM (
            SELECT text, doc_id, {_ROLE} AS role FROM all_mentions WHERE entity_id = ? AND level = 'NAM'
        ) CROSS JOIN documents USING (doc_id) GROUP BY text, role""",
        [entity_id],
    )
    found: dict[tuple[str, str], list[int]] = defaultdict(list)
    for text, role, numbers in rows:
        found[readable(text), role] += json.loads(numbers)
    return [(*key, numbers) for key, numbers in found.items()]


def passages(database: sqlite3.Connection, numbers: Sequence[int], people: Sequence[int]) -> list[Record]:
    """These documents, each with all its mentions of these people."""
    headings = describe_documents(database, numbers)
    ids = json.dumps([heading["id"] for heading in headings])
    found = _quote(database, f"doc_id {_CHOSEN} AND level = 'NAM' AND +entity_id {_CHOSEN}", ids, json.dumps(people))
    return [heading | {"passages": found[heading["id"]]} for heading in headings]


def describe_documents(database: sqlite3.Connection, numbers: Sequence[int]) -> list[Record]:
    keys = ("number", "id", "date", "source", "title", "url", "period")
    query = f"SELECT rowid, doc_id, date, source, title, url, period FROM documents WHERE rowid {_CHOSEN}"
    found = {row[0]: dict(zip(keys, row, strict=True)) for row in database.execute(query, [json.dumps(numbers)])}
    return [found[number] for number in numbers if number in found]


def quote(database: sqlite3.Connection, mention_ids: Sequence[int]) -> dict[str, list[Passage]]:
    """The passages of these mentions by document, in reading order."""
    return _quote(database, f"mention_id {_CHOSEN}", json.dumps(mention_ids))


def _quote(database: sqlite3.Connection, condition: str, *values: str) -> dict[str, list[Passage]]:
    # SQLite would read all of the view `all_mentions` before it tried a list against it.
    rows = (
        row
        for table in ("header_mentions", "mentions")
        for row in database.execute(
            f"""SELECT doc_id, text, snippet, mark_start, mark_end, entity_id, round(probability, 3),
                start, origin, page, {_ROLE}
            FROM {table} LEFT JOIN snippets USING (mention_id) WHERE {condition} ORDER BY start, mention_id""",
            values,
        )
    )
    found = defaultdict(list)
    for doc_id, text, snippet, start, end, *details in rows:
        parts = (snippet[:start], snippet[start:end], snippet[end:]) if snippet else ("", readable(text), "")
        found[doc_id].append(Passage._make([*parts, *details]))
    return found


def whole_document(database: sqlite3.Connection, doc_id: str, text: str | None, found: Iterable[Span] = ()) -> Record:
    """Its `pieces` are plain strings, the numbers of the pages that begin there, mentions, and the hits `found`."""
    columns = user_columns(database)
    cells = ", ".join(["rowid", "copy_of", *map(quoted, columns.values())])
    row = database.execute(f"SELECT {cells} FROM documents WHERE doc_id = ?", [doc_id]).fetchone()
    if row is None:
        raise KeyError(doc_id)
    named = _quote(database, "doc_id = ? AND level = 'NAM'", doc_id)[doc_id]
    ends = dict(database.execute("""SELECT start, "end" FROM mentions WHERE doc_id = ? AND level = 'NAM'""", [doc_id]))
    marks: list[tuple[int, int, Any]] = [
        (each.start, ends[each.start], each) for each in named if each.origin == "text"
    ]
    # Of two names that overlap, as after a correction, the one that is somebody is shown.
    held = {at for start, end, each in marks if each.person is not None for at in (start, end)}
    marks = [mark for mark in marks if mark[2].person is not None or held.isdisjoint(mark[:2])]
    marks += [(start, end, Passage("", "", "", start=start, role="hit")) for start, end in found]
    marks += database.execute("SELECT start, start, page FROM pages WHERE doc_id = ?", [doc_id])
    return describe_documents(database, [row[0]])[0] | {
        "copyOf": row[1],
        "columns": [(name, value) for name, value in zip(columns, row[2:], strict=True) if value],
        "listed": [each for each in named if each.origin != "text" or text is None],
        "pieces": None if text is None else list(_pieces(mend(text), sorted(marks, key=lambda mark: mark[:2]))),
    }


def search_texts(texts: sqlite3.Connection, query: str) -> list[int]:
    """The numbers of the documents with all the words, and with each "quoted phrase". Both files number them alike."""
    terms = _terms(query)
    if not terms:
        return []
    if _UNSPACED.search(query):  # the index takes a whole clause of such a script for one word
        rows = texts.execute(f"SELECT rowid FROM texts WHERE {' AND '.join(['instr(text, ?)'] * len(terms))}", terms)
    else:
        rows = texts.execute("SELECT rowid FROM search WHERE search MATCH ?", [_match(terms)])
    return [number for (number,) in rows]


def hit_spans(texts: sqlite3.Connection, doc_id: str, query: str) -> tuple[str, list[Span]]:
    """The document's text, and where the query's words stand in it."""
    number, text = texts.execute("SELECT rowid, text FROM texts WHERE doc_id = ?", [doc_id]).fetchone()
    if _UNSPACED.search(query):
        spans = [found.span() for found in re.finditer("|".join(map(re.escape, _terms(query))), text)]
    else:
        marking = "SELECT highlight(search, 0, '\ufdd0', '\ufdd1') FROM search WHERE rowid = ? AND search MATCH ?"
        marked = "".join(row[0] for row in texts.execute(marking, [number, _match(_terms(query))]))
        marks = re.finditer("\ufdd0[^\ufdd1]*\ufdd1", marked)
        spans = [(found.start() - 2 * at, found.end() - 2 * at - 2) for at, found in enumerate(marks)]
    return text, spans


def hits(texts: sqlite3.Connection, doc_id: str, query: str) -> list[Passage]:
    text, spans = hit_spans(texts, doc_id, query)
    view = mend(text)
    cuts = [(cut_snippet(view, *span), span[0]) for span in spans]
    return [Passage(cut[:a], cut[a:b], cut[b:], start=start) for (cut, a, b), start in cuts if a < b]


def _terms(query: str) -> list[str]:
    return [phrase or word for phrase, word in _TERM.findall(query.replace("\0", " "))]


def _match(terms: Iterable[str]) -> str:
    """Each term in quotes, so that none is read as an operator. A closing star still finds a word by its start."""
    return " ".join('"' + term.replace('"', '""') + '"' + "*" * term.endswith("*") for term in terms)


def _pieces(view: View, marks: Iterable[tuple[int, int, Any]]) -> Iterator[Any]:
    done = 0
    for start, end, mark in marks:
        first, last = view.position(start), view.position(end)
        is_page = isinstance(mark, int)
        if first >= done or is_page:
            yield view.text[done:first]
            yield mark if is_page else mark._replace(mention=view.text[first:last])
            done = max(done, last)
    yield view.text[done:]


def _columns(database: sqlite3.Connection, columns: Sequence[str], rows: str) -> list[list[Any]]:
    arrays = ", ".join(f"json_group_array({column})" for column in columns)
    return list(map(msgspec.json.decode, database.execute(f"SELECT {arrays} FROM {rows}").fetchone()))


def _grouped(database: sqlite3.Connection, rows: str) -> Record:
    """Each person's documents and mentions, one person after another, with `sizes` to say how many are whose."""
    ids, numbers, counts = _columns(database, ["entity_id", "number", "uses"], rows)
    sizes = Counter(ids)
    return {"ids": list(sizes), "sizes": list(sizes.values()), "documents": numbers, "mentions": counts}


def _coded(database: sqlite3.Connection, column: str) -> Record:
    """A column's values, the commonest first, and for each document the place of its value or -1."""
    (cells,) = _columns(database, [column], "documents NOT INDEXED")
    places = {value: at for at, (value, _) in enumerate(Counter(filter(None, cells)).most_common())}
    return {"values": list(places), "codes": [places.get(cell, -1) for cell in cells]}
