"""What the workbench and the report show. A document is known to them by its number, the rowid of `documents`."""

import json
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from entitydb.database.schema import quoted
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


def user_columns(database: sqlite3.Connection) -> dict[str, str]:
    """Each column by which the documents can be narrowed, and its heading in `documents`."""
    columns = dict(database.execute("SELECT name, heading FROM document_columns ORDER BY position"))
    (languages,) = database.execute("SELECT count(DISTINCT language) FROM documents").fetchone()
    return ({"language": "language"} if languages > 1 else {}) | columns


def spellings(database: sqlite3.Connection, entity_id: int) -> list[tuple[str, int]]:
    return database.execute("SELECT alias, mentions FROM aliases WHERE entity_id = ?", [entity_id]).fetchall()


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
