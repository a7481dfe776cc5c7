from pathlib import Path

import pytest

from entitydb import Correction, EntityDBError
from pipeline.corrections_file import read_corrections, write_decisions


def test_a_stored_file_of_format_1_opens_whole():
    lines = read_corrections(Path(__file__).parent / "stored" / "corrections-1.csv")
    assert [line._replace(file="") for line in lines] == [
        Correction("same", "Ilse Varnelle", "Ilse Ostwick", line=3),
        Correction("different", "Bill Ostwick", "William Ostwick", line=4),
        Correction("link", "John Smith #12", "", "doc-7", 120, line=5),
        Correction("not-person", "Wexmoor", line=6),
        Correction("rename", "Orla Vennick", "Orla M. Vennick", line=7),
    ]


def test_a_file_as_a_spreadsheet_saves_it_reads_the_same(tmp_path):
    path = tmp_path / "fixes.csv"
    saved = "My fixes\r\n\r\nAction;Name;Doc ID;Start;Documents\r\nNot person;;7;1200.0;3\r\n"
    path.write_text(saved, encoding="utf-8-sig")
    assert read_corrections(path) == [Correction("not-person", "", "", "7", 1200, line=4, file="fixes.csv")]


@pytest.mark.parametrize(("row", "cause"), [("format,3,,,", "format is '3'"), ("link,Orla,,7,soon", "start is 'soon'")])
def test_what_cannot_be_read_is_named(tmp_path, row, cause):
    path = tmp_path / "fixes.csv"
    path.write_text(f"action,name,other,doc_id,start\n{row}\n")
    with pytest.raises(EntityDBError, match=f"line 2: .*{cause}"):
        read_corrections(path)


def test_decisions_read_back_as_written_and_no_spreadsheet_runs_them(tmp_path):
    line = Correction(
        "move", "=Zoë #new", "", "007", 4, 3, "O'Dunlevy", "- she said,", '"and', name_at='[["a;b", 1, "Zoë"]]'
    )
    write_decisions(path := tmp_path / "decisions.csv", [line])
    assert read_corrections(path) == [line._replace(file=path.name)]
    assert ",'=Zoë" in path.read_text(encoding="utf-8")
