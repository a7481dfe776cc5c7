from pathlib import Path

import pytest

from entitydb import Correction, EntityDBError
from pipeline.corrections_file import read_corrections


def test_a_stored_file_of_format_1_opens_whole():
    assert read_corrections(Path(__file__).parent / "stored" / "corrections-1.csv") == [
        Correction("same", "Ilse Varnelle", "Ilse Ostwick", line=3),
        Correction("different", "Bill Ostwick", "William Ostwick", line=4),
        Correction("link", "John Smith #12", "", "doc-7", 120, line=5),
        Correction("not-person", "Wexmoor", line=6),
        Correction("rename", "Orla Vennick", "Orla M. Vennick", line=7),
    ]


def test_a_file_as_a_spreadsheet_saves_it_reads_the_same(tmp_path):
    path = tmp_path / "fixes.csv"
    path.write_text("My fixes\r\n\r\nAction;Name;Doc ID;Start\r\nNot person;;7;1200.0\r\n", encoding="utf-8-sig")
    assert read_corrections(path) == [Correction("not-person", "", "", "7", 1200, line=4)]


@pytest.mark.parametrize(("row", "cause"), [("format,2,,,", "format is '2'"), ("link,Orla,,7,soon", "start is 'soon'")])
def test_what_cannot_be_read_is_named(tmp_path, row, cause):
    path = tmp_path / "fixes.csv"
    path.write_text(f"action,name,other,doc_id,start\n{row}\n")
    with pytest.raises(EntityDBError, match=f"line 2: .*{cause}"):
        read_corrections(path)
