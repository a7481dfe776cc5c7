import sqlite3

import pytest

from entitydb.database import listings
from entitydb.database.documents import Copy
from entitydb.database.saving import fill
from entitydb.mention import Mention
from entitydb.table import Entity, Link, Table
from tests.small_table import small_table


def filled(table, documents=(), **options):
    database = sqlite3.connect(":memory:")
    fill(database, table, documents=documents, **options)
    return database


@pytest.fixture(scope="module")
def query():
    database = filled(*small_table())
    return lambda sql: database.execute(sql).fetchall()


def test_every_key_points_to_a_row(query):
    assert query("PRAGMA foreign_key_check") == []


def test_names_are_counted_apart_from_pronouns(query):
    columns = "mentions, documents, pronouns, first_date, last_date"
    assert query(f"SELECT {columns} FROM entities WHERE entity_id = 1") == [(5, 3, 1, "2008-01-05", "2008-03-09")]


def test_a_line_break_makes_no_new_alias(query):
    aliases = dict(query("SELECT alias, mentions FROM aliases WHERE entity_id = 1"))
    assert aliases == {"Orla Vennick": 3, "Vennick": 1, "Sen. Vennick": 1}


def test_shares_count_the_documents_that_name_nobody(query):
    by_month = query("SELECT period, mentions, share FROM prominence WHERE entity_id = 1")
    assert by_month == [("2008-01", 2, 0.5), ("2008-02", 2, 1), ("2008-03", 1, 1)]
    assert query("SELECT epoch, share FROM epoch_counts WHERE entity_id = 1") == [(0, 2 / 3), (1, 0.5)]


def test_sources_and_co_mentions_count_documents(query):
    assert query("SELECT source, documents FROM source_counts WHERE entity_id = 1") == [("Herald", 2), ("Post", 1)]
    assert query("SELECT * FROM co_mentions ORDER BY 1, 2") == [(1, 2, 2), (1, 3, 1), (1, 4, 1), (2, 3, 1)]


def test_each_snippet_marks_its_mention(query):
    rows = query("SELECT text, snippet, mark_start, mark_end FROM mentions JOIN snippets USING (mention_id)")
    assert [snippet[start:end] for _, snippet, start, end in rows] == [text.replace("\n", " ") for text, *_ in rows]
    assert len(rows) == 14


def test_documents_are_known_from_their_mentions_when_there_are_no_texts():
    database = filled(small_table()[0], period="quarter")
    assert database.execute("SELECT period, documents FROM periods").fetchall() == [("2008-Q1", 3), ("2008-Q2", 1)]


def test_a_directory_of_people_pairs_only_neighbours():
    links = [Link(Mention("book", n, n + 1, f"P{n}"), n, 1.0) for n in range(500)]
    database = filled(Table((), [Entity(n, f"P{n}", {}) for n in range(500)], links, 500))
    pairs = {(first, second) for first, second, _ in listings.list_co_mentions(database)}
    assert pairs == {(n, m) for n in range(500) for m in range(n + 1, min(n + 11, 500))}


def test_no_field_name_disturbs_a_view_or_a_listing():
    table, documents = small_table()
    plain = filled(table, documents)
    schema = "SELECT DISTINCT c.name FROM sqlite_master AS t, pragma_table_info(t.name) AS c WHERE t.type != 'index'"
    table.columns = tuple(name for (name,) in plain.execute(schema))
    table.entities = [entity._replace(fields=dict.fromkeys(table.columns, "x")) for entity in table.entities]
    crowded = filled(table, documents)
    for listing in (listings.list_mentions, listings.list_aliases, listings.list_counts):
        assert listing(crowded).fetchall() == listing(plain).fetchall()
    for sql in ("SELECT * FROM concordance", "SELECT name, mentions, documents, first_date FROM entities"):
        assert crowded.execute(sql).fetchall() == plain.execute(sql).fetchall()


def test_the_users_columns_and_pages_are_kept_and_make_no_join_ambiguous(monkeypatch):
    monkeypatch.setattr("entitydb.database.documents.MOST_COLUMNS", 3)
    table, documents = small_table()
    documents[0] = documents[0]._replace(columns={"url": "u", "Section": "s", "name": "n"}, pages=(0, 15, 15, 40))
    documents[1] = documents[1]._replace(columns={"section": "t", "extra": "e"})
    query = filled(table, documents).execute
    assert query(
        "SELECT url, Section, name_column, section_column, more_columns FROM documents LIMIT 2"
    ).fetchall() == [
        ("u", "s", "n", None, None),
        (None, None, None, "t", '{"extra": "e"}'),
    ]
    assert query("SELECT page FROM mentions LIMIT 5").fetchall() == [(1,), (3,), (3,), (4,), (None,)]
    assert query("SELECT name FROM concordance").fetchone() == ("Orla Vennick",)


def test_headlines_count_toward_prominence_but_participants_and_repeats_do_not():
    table, documents = small_table()
    headers = [("a", "sender", 4), ("a", "recipient", 5), ("d", "sender", 4), ("d", "recipient", 5), ("b", "title", 5)]
    table.links += [Link(Mention(doc_id, 0, 1, "X", origin=origin), row, 1.0) for doc_id, origin, row in headers]
    table.links.append(Link(Mention("e", 0, 1, "X", repeated=True, counted=False), 4, 1.0))
    database = filled(table, documents, copies={"c": Copy("a", False)})
    counts = database.execute("SELECT mentions, documents, authored, received FROM entities WHERE entity_id > 3")
    assert counts.fetchall() == [(0, 0, 2, 0), (2, 2, 0, 2)]
    assert listings.list_correspondence(database).fetchall() == [
        (4, "Zoë Brønnak", 5, "Ilse Varnelle", 2, "2008-01-05", "2008-03-09")
    ]
    assert len(listings.list_mentions(database).fetchall()) == 15
    assert database.execute("SELECT documents FROM periods WHERE period = '2008-02'").fetchone() is None


def test_neither_a_stray_date_nor_a_doubtful_link_is_a_first_appearance():
    marked = [("stray", "1979-12-31", None, "[Orla|1]"), ("doubtful", "2001-01-01", None, "[Orla|1|0.5]")]
    marked += [(str(day), f"2001-02-{day:02}", None, "[Orla|1]") for day in range(1, 25)]
    query = filled(*small_table(marked, [Entity(1, "Orla", {})])).execute
    assert query("SELECT mentions, first_date FROM entities").fetchone() == (26, "2001-02-01")
    assert query("SELECT doc_id, date, period FROM documents WHERE stray_date").fetchall() == [
        ("stray", "1979-12-31", None)
    ]


@pytest.mark.parametrize(("parts", "labels"), [(12, ["01", "02"]), (300, ["000-009", "010-019"])])
def test_numbered_parts_serve_as_periods(parts, labels):
    table, documents = small_table(
        [(str(n), None, None, "[Orla|1]") for n in range(1, parts + 1)], [Entity(1, "O", {})]
    )
    database = filled(table, [document._replace(order=int(document.id)) for document in documents])
    assert [row[2] for row in listings.list_counts(database)][:2] == labels


def test_a_snippet_and_an_alias_are_free_of_markup():
    marked = [("a", None, None, '<p>So <a href="x">[Ren&eacute;e <b>Dubois|1]</b></a> won &amp; left.</p>')]
    query = filled(*small_table(marked, [Entity(1, "Renée Dubois", {})])).execute
    snippet, start, end = query("SELECT snippet, mark_start, mark_end FROM snippets").fetchone()
    assert (snippet, snippet[start:end]) == ("So Renée Dubois won & left.", "Renée Dubois")
    assert query("SELECT alias FROM aliases").fetchall() == [("Renée Dubois",)]
