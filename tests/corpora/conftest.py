import pytest

from corpora.options import ReadOptions
from corpora.readers import read_documents


@pytest.fixture
def write(tmp_path):
    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(notes):
    def read(path, *, exclude=(), **options):
        documents = read_documents(path, options=ReadOptions(**options), note=notes.append, exclude=exclude)
        return [document._replace(language=None) for document in documents]

    return read


@pytest.fixture
def workbook(tmp_path):
    def workbook(**sheets):
        from openpyxl import Workbook

        book = Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return workbook
