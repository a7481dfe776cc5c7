import io
import zipfile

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
def read_whole(notes):
    def read_whole(path, *, exclude=(), cached_map=map, **options):
        options = ReadOptions(language="en", **options)
        return list(read_documents(path, options=options, note=notes.append, exclude=exclude, cached_map=cached_map))

    return read_whole


@pytest.fixture
def read(read_whole):
    """Without the language and the other columns, which few tests are about."""
    return lambda path, **options: [one._replace(language=None, columns={}) for one in read_whole(path, **options)]


@pytest.fixture
def zipped():
    def zipped(members):
        with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, member in members.items():
                archive.writestr(name, member)
        return content.getvalue()

    return zipped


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
