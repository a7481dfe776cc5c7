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
    def read_whole(path, *, exclude=(), workers=1, **options):
        options = ReadOptions(language="en", **options)
        return list(read_documents(path, options=options, note=notes.append, exclude=exclude, workers=workers))

    return read_whole


@pytest.fixture
def read(read_whole):
    """Without the language and the other columns, which few tests are about."""
    return lambda path, **options: [one._replace(language=None, columns={}) for one in read_whole(path, **options)]


@pytest.fixture
def pdf():
    def pdf(*pages, trailer=""):
        """A page is a list of (x, y, text), counted in points from the top left, or the operators that draw it."""
        objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
        for page in pages:
            lines = [] if isinstance(page, str) else page
            drawn = "".join(f"BT /F 10 Tf {x} {792 - y} Td ({text}) Tj ET\n" for x, y, text in lines) or page or ""
            objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
            box = "/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            objects.append(f"<</Type/Page/Parent 2 0 R{box}/Contents {len(objects)} 0 R>>")
        kids = " ".join(f"{number} 0 R" for number in range(5, len(objects) + 1, 2))
        objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
        body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
        return f"%PDF-1.4\n{body}trailer<</Root 1 0 R{trailer}>>\n%%EOF".encode()

    return pdf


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
