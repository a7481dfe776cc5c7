"""Reading a twentieth of news2012 in each format, and ten times as much, beside the format's bare library."""

import csv
import gzip
import json
import os
import re
import sys
import tempfile
import textwrap
import zipfile
from email.message import EmailMessage
from html import escape
from pathlib import Path

from tests.benchmarks.harness import print_table, shared, timed
from tests.drawn_pdf import pdf

READ = (
    "from corpora.readers import read_documents; from corpora.options import ReadOptions\n"
    "from pipeline.parallel import Workers\n"
    "print(sum(1 for _ in read_documents(path, options=ReadOptions(language={}), cached_map=Workers({}).map)))"
)
BARE = {
    "jsonl": "import json; [json.loads(line) for line in path.open('rb')]",
    "csv": "import csv; csv.field_size_limit(2**30); list(csv.reader(path.open(encoding='utf-8', newline='')))",
    "json": "import json; json.loads(path.read_bytes())",
    "parquet": "import pyarrow.parquet as parquet; parquet.ParquetFile(path).read().to_pylist()",
    "xlsx": "import python_calamine as c; c.CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()",
    "rss": "from lxml import etree; [''.join(item.itertext()) for item in etree.parse(path).iter('item')]",
    "mbox": "import mailbox; [message.get_payload(decode=True) for message in mailbox.mbox(path)]",
    "zip": "import zipfile; archive = zipfile.ZipFile(path); [archive.read(name) for name in archive.namelist()]",
    "txt": "[file.read_bytes().decode() for file in path.iterdir()]",
    "html": "from lxml import html; [html.parse(file).getroot().text_content() for file in path.iterdir()]",
    "md": "from markdown_it import MarkdownIt\n"
    "parser = MarkdownIt(); [parser.render(file.read_bytes().decode()) for file in path.iterdir()]",
    "docx": "from zipfile import ZipFile; from lxml import etree\n"
    "[''.join(etree.fromstring(ZipFile(file).read('word/document.xml')).itertext()) for file in path.iterdir()]",
    "rtf": "from striprtf.striprtf import rtf_to_text; [rtf_to_text(file.read_text()) for file in path.iterdir()]",
    "pdf": "from pypdfium2 import PdfDocument\n"
    "[[page.get_textpage().get_text_range() for page in PdfDocument(file)] for file in path.iterdir()]",
}


def write_json_lines(posts, path):
    path.write_text("".join(json.dumps(post, ensure_ascii=False) + "\n" for post in posts), encoding="utf-8")


def write_csv(posts, path):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([posts[0], *(post.values() for post in posts)])


def write_parquet(posts, path):
    from pyarrow import Table, parquet

    parquet.write_table(Table.from_pylist(posts), path)


def write_excel(posts, path):
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [posts[0], *(post.values() for post in posts)]:
        sheet.append(list(row))
    book.save(path)


def write_feed(posts, path):
    item = "<item><guid>{id}</guid><pubDate>{date}</pubDate><description><![CDATA[{text}]]></description></item>"
    items = "".join(item.format(**post | {"text": escape(post["text"])}) for post in posts)
    path.write_text(f'<rss version="2.0"><channel>{items}</channel></rss>', encoding="utf-8")


def write_zip(posts, path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for post in posts:
            archive.writestr(f"{post['id']}.txt", post["text"])


def as_message(text):
    message = EmailMessage()
    message["From"], message["To"] = "Orla Vennick <orla@example.org>", "Tavish Pellory <tavish@example.org>"
    message.set_content(text, cte="base64")
    return b"From x Mon May  7 23:30:00 2001\n" + bytes(message) + b"\n"


def as_word(text):
    import io

    import docx

    document = docx.Document()
    for paragraph in text.split("\n"):
        document.add_paragraph(paragraph)
    document.save(content := io.BytesIO())
    return content.getvalue()


def as_pdf(text):
    lines = [re.sub(r"[()\\]", r"\\\g<0>", line) for line in textwrap.wrap(text, 90)]
    return pdf(
        *([(72, 100 + 12 * at, line) for at, line in enumerate(lines[n : n + 50])] for n in range(0, len(lines), 50))
    )


def as_rtf(text):
    return rb"{\rtf1 %s}" % re.sub(r"[{}\\]", "", text).replace("\n", "\\par ").encode("ascii", "replace")


TABLES = {
    "jsonl": write_json_lines,
    "csv": write_csv,
    "json": lambda posts, path: path.write_text(json.dumps(posts)),
    "parquet": write_parquet,
    "xlsx": write_excel,
    "rss": write_feed,
    "mbox": lambda posts, path: path.write_bytes(b"".join(as_message(post["text"]) for post in posts)),
    "zip": write_zip,
}
FILES = {
    "txt": str.encode,
    "html": lambda text: ("<body><p>" + escape(text).replace("\n", "<p>")).encode(),
    "md": str.encode,
    "docx": as_word,
    "rtf": as_rtf,
    "pdf": as_pdf,
}


def write_inputs(folder):
    with gzip.open(shared("corpora", "news2012", "posts.jsonl.gz")) as file:
        posts = [json.loads(line) for line in file][::20]
    posts = [post | {"text": re.sub(r"[\x00-\x09\x0b-\x1f]", " ", post["text"])} for post in posts]
    for name, copies in (("once", 1), ("tenfold", 10)):
        copied = [post | {"id": f"{post['id']}-{copy}"} for copy in range(copies) for post in posts]
        for ending, write in TABLES.items():
            write(copied, folder / f"{name}.{ending}")
    for ending, convert in FILES.items():
        contents = [convert(post["text"]) for post in posts]
        for name, copies in (("once", 1), ("tenfold", 10)):
            (files := folder / f"{name}.{ending}").mkdir()
            for number, content in enumerate(contents * copies):
                (files / f"{number}.{ending}").write_bytes(content)


def run(code, path):
    return timed([sys.executable, "-c", f"import pathlib, sys; path = pathlib.Path(sys.argv[1])\n{code}", path])


def main():
    english = READ.format("'en'", 1)
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts from its parent's, so the inputs are written by a process of their own.
        timed([sys.executable, "-m", "tests.benchmarks.speed_readers", scratch])
        rows, tenfolds = [], {}
        for ending, code in BARE.items():
            once, tenfold = (run(english, Path(scratch, f"{name}.{ending}")) for name in ("once", "tenfold"))
            bare, tenfolds[ending] = run(code, Path(scratch, f"tenfold.{ending}")), tenfold
            seconds = [tenfold.cpu_seconds, bare.cpu_seconds, tenfold.cpu_seconds / bare.cpu_seconds]
            rows.append([ending, int(tenfold.output), *seconds, once.peak_mb, tenfold.peak_mb])
        header = ["Format", "Documents", "CPU seconds", "Bare library", "Ratio", "Peak MB, a tenth", "Peak MB"]
        print_table("Reading a million words", header, rows)
        cores = run(READ.format("'en'", os.cpu_count()), Path(scratch, "tenfold.pdf"))
        languages = run(READ.format(None, 1), Path(scratch, "tenfold.jsonl"))
    rows = [
        [f"PDF on {os.cpu_count()} cores", cores.seconds, tenfolds["pdf"].seconds],
        ["JSON Lines, telling each text's language", languages.seconds, tenfolds["jsonl"].seconds],
    ]
    print_table("Cores and languages", ["Input", "Seconds", "Seconds without"], rows)


if __name__ == "__main__":
    write_inputs(Path(sys.argv[1])) if sys.argv[1:] else main()
