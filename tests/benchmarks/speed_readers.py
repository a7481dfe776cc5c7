"""Reading news2012 in each format, over parsing its JSON Lines with the standard library alone."""

import csv
import gzip
import json
import sys
import tempfile
from html import escape
from pathlib import Path

from tests.benchmarks.harness import print_table, shared, timed

BASELINE = "import json, sys; print(sum(bool(json.loads(line)) for line in open(sys.argv[1], 'rb')))"
READ = (
    "import pathlib, sys; from corpora.readers import read_documents; "
    "print(sum(1 for _ in read_documents(pathlib.Path(sys.argv[1]))))"
)


def write_json_lines(posts, path):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(post, ensure_ascii=False) + "\n" for post in posts)


def write_csv(posts, path):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, posts[0])
        writer.writeheader()
        writer.writerows(posts)


def write_json(posts, path):
    with path.open("w", encoding="utf-8") as file:
        json.dump(posts, file)


def write_parquet(posts, path):
    from pyarrow import Table, parquet

    parquet.write_table(Table.from_pylist(posts), path)


def write_excel(posts, path):
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [posts[0], *(post.values() for post in posts)]:
        sheet.append([ILLEGAL_CHARACTERS_RE.sub(" ", cell) for cell in row])
    book.save(path)


def write_feed(posts, path):
    item = "<item><guid>{id}</guid><pubDate>{date}</pubDate><description><![CDATA[{text}]]></description></item>"
    items = "".join(item.format(**post | {"text": escape(post["text"])}) for post in posts)
    path.write_text(f'<rss version="2.0"><channel>{items}</channel></rss>', encoding="utf-8")


def write_pages(posts, folder):
    folder.mkdir()
    for post in posts:
        page = f"---\ndate: {post['date']}\n---\n{post['text']}"
        (folder / post["id"]).with_suffix(folder.suffix).write_text(page, encoding="utf-8")


WRITERS = {
    "jsonl": write_json_lines,
    "csv": write_csv,
    "json": write_json,
    "parquet": write_parquet,
    "xlsx": write_excel,
    "rss": write_feed,
    "txt": write_pages,
    "html": write_pages,
    "md": write_pages,
}


def write_inputs(folder):
    with gzip.open(shared("corpora", "news2012", "posts.jsonl.gz")) as file:
        posts = list(map(json.loads, file))
    for ending, write in WRITERS.items():
        write(posts, folder / f"posts.{ending}")
    tenfold = [post | {"id": f"{post['id']}-{copy}"} for copy in range(10) for post in posts]
    for ending in ("jsonl", "csv"):
        WRITERS[ending](tenfold, folder / f"tenfold.{ending}")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        # A child's peak memory starts from its parent's, so the inputs are written by a process of their own.
        timed([sys.executable, "-m", "tests.benchmarks.speed_readers", scratch])
        baseline = timed([sys.executable, "-c", BASELINE, Path(scratch, "posts.jsonl")])
        rows = []
        for name in (*(f"posts.{ending}" for ending in WRITERS), "tenfold.jsonl", "tenfold.csv"):
            run = timed([sys.executable, "-c", READ, Path(scratch, name)])
            rows.append([name, int(run.output), run.cpu_seconds, run.cpu_seconds / baseline.cpu_seconds, run.peak_mb])
    print_table("Reading news2012", ["Input", "Documents", "CPU seconds", "Over json.loads", "Peak MB"], rows)


if __name__ == "__main__":
    write_inputs(Path(sys.argv[1])) if sys.argv[1:] else main()
