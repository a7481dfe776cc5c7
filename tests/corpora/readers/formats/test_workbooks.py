from datetime import date, datetime
from zipfile import ZipFile

import pytest

from corpora.document import Document
from corpora.errors import InputError


def test_every_sheet_of_documents_is_read_and_the_others_are_named(workbook, read, notes):
    path = workbook(
        About=[["Source"], ["The archive"]],
        Spring=[["Articles"], [], [None, "ID", "Date", "Text"], [None, 1, date(2008, 1, 2), "Zoë\nwon"]],
        Autumn=[["Text", "ID", "Date"], [], ["Hal left", 2.0, datetime(2008, 10, 3, 9)]],
        Blank=[],
    )
    assert read(path) == [Document("1", "Zoë\nwon", "2008-01-02"), Document("2", "Hal left", "2008-10-03")]
    assert [note[:22] for note in notes if "sheet" in note] == ["Left out sheet 'About'"]


def test_an_error_names_the_sheet_and_row(workbook, read):
    path = workbook(One=[["date", "text"], ["2008", "x"]], Two=[[], ["date", "text"], ["soon", "y"]])
    with pytest.raises(InputError, match="sheet 'Two', row 3"):
        read(path)


def test_a_merged_date_belongs_to_each_of_its_rows(workbook, read):
    from openpyxl import load_workbook

    path = workbook(One=[["date", "text"], ["2008-01-02", "x"], [None, "y"], [], [None, "z"]])
    book = load_workbook(path)
    book.active.merge_cells("A2:A4")
    book.save(path)
    assert [document.date for document in read(path)] == ["2008-01-02", "2008-01-02", None]


def test_opendocument(tmp_path, read):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = "".join(f"<table:table-row>{cell.format(text)}</table:table-row>" for text in ("text", "Zoë won"))
    with ZipFile(tmp_path / "a.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="One">{rows}</table:table>')
    assert read(tmp_path / "a.ods") == [Document("1", "Zoë won")]


def test_a_far_cell_that_is_only_formatted_does_no_harm(tmp_path, read):
    from openpyxl import Workbook

    book = Workbook()
    book.active["A1"], book.active["A2"] = "text", "x"
    book.active["XFD1048576"].number_format = "0.00"
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx") == [Document("1", "x")]


def test_a_cell_that_excel_filled_to_its_limit_is_named(workbook, read, notes):
    read(workbook(One=[["text"], ["x"], ["y" * 32_767]]))
    assert any("row '3': a cell is at Excel's limit" in note for note in notes)


def test_a_hidden_sheet_is_left_out_and_named(workbook, read, notes):
    from openpyxl import load_workbook

    path = workbook(New=[["text"], ["x"]], Old=[["text"], ["y"]])
    book = load_workbook(path)
    book["Old"].sheet_state = "hidden"
    book.save(path)
    assert read(path) == [Document("1", "x")]
    assert any("'Old'" in note and "hidden" in note for note in notes)
