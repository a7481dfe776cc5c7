import sqlite3
from contextlib import closing

from entitydb.database import browsing, opened, save
from entitydb.database.texts import save_texts
from tests.small_table import small_table


def test_a_document_is_shown_without_its_markup_and_with_its_pages_and_names_in_place(tmp_path):
    table, (document,) = small_table([("a", None, None, "😀 <b>[Orla Vennick|1]</b> won. Then [Vennick|1] left.")])
    document = document._replace(pages=(0, document.text.index("Then")))
    save(table, tmp_path / "table.sqlite", documents=[document])
    with opened(tmp_path / "table.sqlite") as database:
        pieces = browsing.whole_document(database, "a", document.text)["pieces"]
    shown = [(piece.mention, piece.page) if isinstance(piece, tuple) else piece for piece in pieces if piece != ""]
    assert shown == [1, "😀 ", ("Orla Vennick", 1), " won. ", 2, "Then ", ("Vennick", 2), " left."]


def test_a_script_without_spaces_is_searched_inside_its_clauses(tmp_path):
    _, documents = small_table([("a", None, None, "昨天李明华去了市场。"), ("b", None, None, "今天下雨。")])
    save_texts(documents, tmp_path / "texts.sqlite")
    with closing(sqlite3.connect(tmp_path / "texts.sqlite")) as texts:
        assert browsing.search_texts(texts, "明华") == [1]
        assert browsing.hits(texts, "a", "明华")[0][:3] == ("昨天李", "明华", "去了市场。")
