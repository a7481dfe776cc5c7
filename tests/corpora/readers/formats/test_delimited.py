import pytest

from corpora.document import Document
from corpora.errors import InputError

EXPECTED = [Document("a", 'Zoë, "our" rower;\nwon', "2008-01-02"), Document("b", "Hal left", "2008-01-13")]
CLEAN = 'id~date~text\na~2008-01-02~"Zoë, ""our"" rower;\nwon"\nb~2008-01-13~Hal left\n'


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("above", ["", "\n\n", "Articles, all of them, as of today, by me\n~~\n", "Source~Courier\n"])
def test_separators_and_titles(write, read, separator, above):
    assert read(write("a.csv", (above + CLEAN + "~~\n\n").replace("~", separator))) == EXPECTED


def test_a_table_saved_as_txt(write, read):
    assert read(write("a.txt", CLEAN.replace("~", "\t"), "utf-16")) == EXPECTED


def test_joined_files_repeat_their_header(write, read):
    assert len(read(write("a.csv", "id,text\na,x\nid,text\nb,y\n"))) == 2


def test_one_column_needs_no_quotes(write, read):
    assert [document.text for document in read(write("a.csv", "text\nYes, Hal\nNo\n"))] == ["Yes, Hal", "No"]


def test_tsv_without_quoting_keeps_its_quotes(write, read):
    documents = read(write("a.tsv", 'id\ttext\na\t"No," said Hal\nb\t"Open\n'))
    assert [document.text for document in documents] == ['"No," said Hal', '"Open']


def test_a_stray_quote_in_tsv_swallows_no_rows(write, read):
    documents = read(write("a.tsv", 'id\ttext\na\t"Open\nb\tHal\nc\tshut"\n'))
    assert [document.id for document in documents] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('id,text\na,"never closed\nb,y\n', "line 2 has a quoted cell"),
        ("id,text\na,x\nb,Yes, Hal\n", "line 3 has 3 cells"),
        ("id,text,text\na,x,y\n", "two columns called 'text'"),
    ],
)
def test_tables_that_would_lose_text_are_refused(write, read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.csv", content))
