import pytest

from corpora.errors import InputError
from corpora.readers import read_gold, read_mentions, read_prototypes, read_records, whole_number
from corpora.readers.lists import DRAFT_LINE, GoldList, GoldPerson

AS_SAVED = {
    "clean": lambda table: table.encode(),
    "european Excel": lambda table: ("sep=;\n" + table.replace(",", ";")).replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": lambda table: table.replace(",", "\t").encode("utf-16"),
    "titled": lambda table: ("My list,,\nExported,2024-01-02,\n,,\n" + table + ",,\n\n").encode("utf-8-sig"),
    "pasted": lambda table: f"```csv\n{table.replace(',', ', ')}```\n".encode(),
}


@pytest.fixture(params=AS_SAVED)
def saved(request, write):
    return lambda table: write("list.csv", AS_SAVED[request.param](table))


def test_prototypes(saved):
    path = saved("given,surname,title\nZoë,Kestner,\nAnika,Raghavel,Dr.\n")
    assert read_prototypes(path) == (
        ("given", "surname", "title"),
        (("Zoë", "Kestner", ""), ("Anika", "Raghavel", "Dr.")),
    )


def test_a_gold_list(saved):
    path = saved("Name,Tokens\nZoë Kestner,Zoë Zoe Kestner\nHal,\n")
    people = GoldPerson("Zoë Kestner", ("Zoë", "Zoe", "Kestner")), GoldPerson("Hal", ("Hal",))
    assert read_gold(path) == GoldList(people)


def test_a_draft_is_refused(saved):
    with pytest.raises(InputError, match="unconfirmed draft"):
        read_gold(saved(f"{DRAFT_LINE}\nname,tokens\nHal,Hal\n"))


def test_mentions(saved):
    path = saved("Doc ID,Start,End,Text,Date\na,0,3,Zoë,1/2/2008\n'=b,4.0,8,'@hal,1/13/2008\n")
    assert read_mentions(path) == [("a", 0, 3, "Zoë", "2008-01-02"), ("=b", 4, 8, "@hal", "2008-01-13")]


def test_pronouns_and_descriptions_are_no_names(write):
    path = write("a.csv", "doc_id,start,end,text,level\na,0,3,Hal,NAM\na,4,6,He,PRO\na,7,12,mayor,nom\n")
    assert read_mentions(path) == [("a", 0, 3, "Hal", None)]


def test_records(saved):
    rows = read_records(saved("name,ACTION\nZoë ,rename\n"), required=["action", "name"], optional=["other"])
    assert [cells for _, cells in rows] == [{"action": "rename", "name": "Zoë", "other": ""}]


def test_records_know_their_lines(write):
    path = write("a.csv", 'Title\naction,name\n\nsame,"two\nlines"\nlink,x\n')
    assert [line for line, _ in read_records(path, required=["action"])] == [4, 6]


@pytest.mark.parametrize("content", ["same,Hal,Harold\n", "same,Hal,Harold\nsame,Tom,Thomas\n"])
def test_a_list_without_its_header_is_refused(write, content):
    with pytest.raises(InputError, match="header"):
        read_records(write("a.csv", content), required=["action", "name"])


def test_lists_may_be_workbooks(workbook):
    path = workbook(people=[["Examples"], [], [None, "given", "surname"], [0, "Zoë", "Kestner"]])
    assert read_prototypes(path) == (("given", "surname"), (("Zoë", "Kestner"),))


def test_labelled_documents_are_gold(write):
    path = write("a.jsonl", '{"id": "a", "text": "Hal", "mentions": [{"start": 0, "end": 3, "entity": "h"}]}')
    assert read_gold(path)[0].mentions[0].entity == "h"
    with pytest.raises(InputError, match="no labels"):
        read_gold(write("b.jsonl", '{"text": "Hal"}'))


@pytest.mark.parametrize("row", ["a,3,3,x", "a,-1,3,x", "a,one,3,x", "a,0.5,3,x", ",0,1,x", "a,0,1,"])
def test_a_bad_mention_is_refused_by_line(write, row):
    with pytest.raises(InputError, match="line 2"):
        read_mentions(write("a.csv", f"doc_id,start,end,text\n{row}\n"))


@pytest.mark.parametrize("cell", ["1200", " 1200.0", "1200,0", "1.2E+03", "1,200", "1.200", "1\xa0200", 1200.0])
def test_offsets_as_spreadsheets_write_them(cell):
    assert whole_number(cell) == 1200
