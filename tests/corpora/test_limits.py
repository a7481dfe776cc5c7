"""Input past a limit is read in a child process whose memory and processor time are capped."""

import gzip
import json
import subprocess
import sys
import zipfile

import pytest

from corpora import limits
from corpora.errors import InputError

CAPPED_READ = """
import resource, sys
from pathlib import Path
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (10, 10))
from corpora.errors import InputError
from corpora.readers import read_documents
try:
    list(read_documents(Path(sys.argv[1])))
except InputError as error:
    print(error)
"""
LONG = limits.DOCUMENT_CHARACTERS + 1
ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
PAST_A_LIMIT = {
    "long.txt": (lambda: "a" * LONG, "20,000,000 characters"),
    "long.csv": (lambda: "id,text\n1," + "a" * LONG, "20,000,000 characters"),
    "long.jsonl": (lambda: json.dumps({"text": "a" * LONG}), "20,000,000 characters"),
    "line.jsonl.gz": (lambda: gzip.compress(b"a" * 10**7, 1) * 20, "20,000,000 characters"),
    "packed.csv.gz": (lambda: gzip.compress(b"\n" * 10**7) * 1000, "unpacks past"),
    "lists.json": (lambda: "[" * 10**6, "100 levels"),
    "objects.jsonl": (lambda: '{"a":' * 200 + "1" + "}" * 200, "100 levels"),
    "tags.html": (lambda: "<div>" * 10**6 + "Nadia", "2,000 levels"),
    "quotes.md": (lambda: ">" * 10**4 + " Nadia", "100 levels"),
    "front.md": (lambda: "---\na: " + "[" * 10**4 + "\n---\nNadia", "100 levels"),
    "entities.xml": (lambda: f'<!DOCTYPE rss [<!ENTITY e0 "a">{ENTITIES}]><rss>&e12;</rss>', "XML entities"),
    "tags.xml": (lambda: '<rss version="2.0"><channel><item>' + "<a>" * 10**6 + "</rss>", "2,000 levels"),
}


def refusal(path):
    child = subprocess.run([sys.executable, "-c", CAPPED_READ, path], capture_output=True, text=True, check=False)
    assert child.returncode == 0, child.stderr
    return child.stdout


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(write, name):
    content, limit = PAST_A_LIMIT[name]
    assert limit in refusal(write(name, content()))


def test_a_workbook_that_unpacks_too_far_is_refused(workbook):
    path = workbook(posts=[["text"], ["Nadia"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive, archive.open("x", "w") as member:
        for _ in range(26):
            member.write(b" " * 10**7)
    assert "unpacks past" in refusal(path)


def test_a_stray_cell_in_the_far_corner_is_refused(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "x"
    book.save(tmp_path / "corner.xlsx")
    assert "row 1,048,576 and column 16,384" in refusal(tmp_path / "corner.xlsx")


def test_parquet_that_unpacks_too_far_is_refused(tmp_path):
    import pyarrow
    from pyarrow.parquet import write_table

    texts = pyarrow.DictionaryArray.from_arrays([0] * 10_000, ["a" * 10**6])
    write_table(pyarrow.table({"text": texts}), tmp_path / "packed.parquet", store_schema=False)
    assert "unpacks past" in refusal(tmp_path / "packed.parquet")


def test_a_file_parsed_in_one_piece_has_a_size_limit(write, read, monkeypatch):
    monkeypatch.setattr(limits, "WHOLE_FILE_BYTES", 10)
    with pytest.raises(InputError, match="save it as JSON Lines"):
        read(write("posts.json", '[{"text": "Nadia won."}]'))


@pytest.mark.parametrize(
    ("name", "form"),
    [("a.txt", "%s"), ("a.md", "%s"), ("a.html", "<p>%s"), ("a.csv", 'text\n"%s"'), ("a.jsonl", '{"text": "%s"}')],
)
def test_a_document_of_5_mb_is_read(write, read, name, form):
    text = "Zoë Kestner rowed out to the island and back before breakfast. " * 80_000 + "End"
    assert [document.text == text for document in read(write(name, form % text))] == [True]
