import gzip
import json

import pytest

from corpora.document import Document, Span
from corpora.errors import InputError
from corpora.options import ReadOptions
from corpora.readers import input_files, read_documents
from pipeline.parallel import Memo, Workers

AWKWARD = "\ufeff  '=Zoë\r\nKestner\x00 👩‍🎨 e\u0301\u2028won\r. "


def test_text_arrives_exactly_as_given(write, read):
    files = {"a.jsonl": json.dumps({"text": AWKWARD}, ensure_ascii=False), "a.csv": f'id,text\r\n1,"{AWKWARD}"\r\n'}
    for name, content in (files | {"a.txt": "\ufeff" + AWKWARD}).items():
        assert read(write(name, content))[0].text == AWKWARD, name


def test_half_an_emoji_is_replaced_in_place(write, read):
    assert read(write("a.jsonl", r'{"id": "\ud83d", "text": "a\ud83db"}'))[0][:2] == ("\ufffd", "a\ufffdb")


def test_the_choice_of_columns_is_told_and_can_be_overridden(write, read, notes):
    path = write("a.csv", "Article ID,Outlet,publishedAt,Summary,Full Text,Seen\n7,Courier,2008-01-02,s,t,2009-01-02\n")
    assert read(path) == [Document("7", "t", "2008-01-02", "Courier")]
    assert notes == [
        "Columns: text from 'Full Text', date from 'publishedAt', id from 'Article ID', source from 'Outlet'."
    ]
    chosen = read(path, text_column="summary", date_column="Seen", id_column="", source_column="Article ID")
    assert chosen == [Document("1", "s", "2009-01-02", "7")]


def test_a_published_flag_is_not_the_date(write, read):
    assert read(write("a.csv", "published,created_at,text\nTRUE,2008-01-02,x\n"))[0].date == "2008-01-02"


def test_a_missing_column_lists_those_there_are(write, read):
    path = write("a.csv", "nr,kind,blurb\n1,article,Nadia won.\n")
    with pytest.raises(InputError, match="--text-column one of 'nr', 'kind', 'blurb'"):
        read(path)
    with pytest.raises(InputError, match=r"no column 'when'.*--date-column one of 'nr'"):
        read(path, text_column="blurb", date_column="when")


def test_repeated_ids_are_named(write, read):
    with pytest.raises(InputError, match=r"repeated ids: 'a', 'b'\."):
        read(write("a.csv", "id,text\na,x\nb,x\nc,x\na,x\nb,x\n"))


def test_documents_without_text_or_id_are_kept(write, read, notes):
    assert [document.id for document in read(write("a.csv", "id,text\na,\n,x\n"))] == ["a", "row-2"]
    assert "Documents with no text: 'a'." in notes


def test_labelled_documents_keep_their_mentions(write, read):
    mention = {"start": 0, "end": 5, "type": "PER", "level": "NAM", "entity": 3, "head_start": 0}
    lines = [{"text": "Nadia", "mentions": mentions} for mentions in ([mention], [], ["@nadia"])]
    documents = read(write("a.jsonl.gz", gzip.compress("\n".join(map(json.dumps, lines)).encode())))
    assert [document.mentions for document in documents] == [(Span(0, 5, "PER", "NAM", "3"),), (), None]
    with pytest.raises(InputError, match=r"line 1.*ends at 5"):
        read(write("b.jsonl", json.dumps({"text": "Zoë", "mentions": [mention]})))


def test_a_folder_names_what_it_leaves_out(write, read, notes, tmp_path):
    write("in/courier/2008-01-02-wall.txt", "One")
    write("in/more.csv", "text\nTwo\n")
    write("in/photo\x1b.jpg", "")
    write("in/people.csv", "name,age\nNadia,34\n")
    write("in/spans.csv", "doc_id,start,end,text\na,0,3,Hal\n")
    for name in (".hidden.txt", "~$lock.xlsx", "out/report.html"):
        write(f"in/{name}", "x")
    (tmp_path / "in" / "loop").symlink_to(tmp_path / "in")
    exclude = [tmp_path / "in" / "out"]
    assert read(tmp_path / "in", exclude=exclude) == [
        Document("courier/2008-01-02-wall.txt", "One", "2008-01-02", "courier"),
        Document("more.csv#1", "Two"),
    ]
    assert all(name in " ".join(notes) for name in (r"photo\x1b.jpg", "people.csv", "spans.csv"))
    assert len(input_files(tmp_path / "in", exclude=exclude)) == 4


def test_damaged_files_in_a_folder_are_named_and_the_rest_is_read(write, read, notes, tmp_path):
    damaged = ["a.docx", "b.pdf", "c.odt", "d.rtf", "e.zip", "f.tar", "g.xlsx", "h.json", "i.eml", "j.xml", "k.doc"]
    for name in damaged:
        write(f"in/{name}", "Not what it seems")
    write("in/l.jsonl", '{"text": "One"}\n{"text": "y')
    write("in/m.txt", "Two")
    (tmp_path / "in" / "n.txt").symlink_to(tmp_path / "gone")
    assert [document.text for document in read(tmp_path / "in")] == ["One", "Two"]
    unread = " ".join(note for note in notes if note.startswith("Could not read"))
    assert all(name in unread for name in (*damaged, "l.jsonl, line 2", "n.txt", "Save it as .docx"))
    assert str(tmp_path) not in " ".join(notes)


def test_a_folder_with_nothing_readable_says_why(write, read):
    with pytest.raises(InputError, match=r"holds no documents.*a\.pdf"):
        read(write("in/a.pdf", "x").parent)


def test_a_file_that_needs_an_option_stops_a_folder(write, read):
    write("in/a.txt", "One")
    with pytest.raises(InputError, match="--date-order"):
        read(write("in/b.csv", "date,text\n01/02/2008,x\n").parent)


def test_an_id_that_two_files_share_takes_its_files_name(write, read):
    write("in/a.csv", "id,text\n1,x\n")
    assert [document.id for document in read(write("in/b.csv", "id,text\n1,y\n").parent)] == ["1", "b.csv#1"]


def test_kept_readings_change_nothing(write, read_whole, notes, tmp_path, monkeypatch):
    for number in range(30):
        write(f"in/{number:02}.{'pdf' if number % 10 == 3 else 'txt'}", f"Caf\xe9 {number}", "cp1252")
    write("in/15.csv", "text\n" + "A long table\n" * 9)
    alone, alone_notes = read_whole(tmp_path / "in"), notes.copy()
    notes.clear()
    monkeypatch.setattr("corpora.readers.documents._STREAMED_BYTES", 99)
    memo = Memo(tmp_path / "memo", earlier=None, workers=Workers(1))
    assert read_whole(tmp_path / "in", cached_map=memo.map) == alone
    assert notes == alone_notes
    notes.clear()
    write("in/07.txt", "Caf\xe9 anew", "cp1252")
    again = read_whole(tmp_path / "in", cached_map=memo.map)
    assert [new.text for new, old in zip(again, alone, strict=True) if new != old] == ["Caf\xe9 anew"]
    assert notes == alone_notes


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "no documents"),
        ("a.csv", "id,text\n", "no documents"),
        ("a.pages", "x", "not in a format"),
        ("a.jsonl.gz", gzip.compress(b'{"text": "x"}\n' * 99)[:-9], "damaged or cut short"),
        ("a.xlsx", "x", "not a workbook"),
        ("a.parquet", "x", "not a whole Parquet"),
        ("a.txt", b"\x81\x8d\xff\x90\x00", "--encoding"),
    ],
)
def test_bad_files_name_their_cause(write, read, name, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(name, content))


def test_a_missing_path_is_named(read, tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "nothing.csv")


STREAMED = {
    "a.jsonl": ("", '{"text": "%s"}\n', ""),
    "a.csv": ("text\n", "%s\n", ""),
    "list.json": ("[", '{"text": "%s"},', '"Last"]'),
    "wrapped.json": ('{"name": "Desk", "messages": [', '{"text": "%s"},', '"Last"], "total": 1}'),
    "a.rss": ("<rss><channel>", "<item><description>%s</description></item>", "</channel></rss>"),
}


@pytest.mark.parametrize("name", STREAMED)
def test_long_files_are_streamed(write, name):
    import tracemalloc

    path = write(name, STREAMED[name][0] + STREAMED[name][1] % ("word" * 3000) * 2000 + STREAMED[name][2])
    tracemalloc.start()
    count = sum(1 for _ in read_documents(path, options=ReadOptions(language="en")))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000 + name.endswith(".json")
    assert peak < path.stat().st_size / 3
