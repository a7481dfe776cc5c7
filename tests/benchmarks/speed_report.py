"""Publishing a table at three sizes, beside a plain dump of its mentions, and opening a report of 20,000 people."""

import csv
import json
import random
import shutil
import sys
import tempfile
import time
from itertools import accumulate, pairwise
from pathlib import Path

from corpora.document import Document
from entitydb.mention import Mention
from entitydb.table import Entity, Link, Table
from pipeline.publish import publish, write_report
from tests.benchmarks.harness import print_table, timed

SIZES = [(16_000, 1_000), (100_000, 10_000), (1_000_000, 100_000)]
FILLER = " said on the floor that the bill would come to a vote before the recess, and then thanked "


def invented_table(mentions, people):
    """Zipf's law over people, everyone named at least once, and 20 mentions of 8 people to a document."""
    rng = random.Random(0)
    entities = [
        Entity(n, f"Given{n % 900} Family{n}", {"given": f"Given{n % 900}", "surname": f"Family{n}"})
        for n in range(people)
    ]
    weights, count = list(accumulate(1 / rank for rank in range(1, people + 1))), mentions // 20
    links, documents = [], []
    for number in range(count):
        cast = entities[number::count]
        cast += rng.choices(entities, cum_weights=weights, k=8 - len(cast))
        doc_id, date, text = f"d{number}", f"2008-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}", ""
        for place, entity in enumerate(cast + rng.choices(cast, k=12)):
            name = entity.name if place < 8 else entity.fields["surname"]
            mention = Mention(doc_id, len(text), len(text) + len(name), name, date, number % 5)
            links.append(Link(mention, entity.entity_id, rng.random() ** 0.05, cast[0].entity_id))
            text += name + FILLER
        documents.append(Document(doc_id, text, date, f"Source {number % 20}"))
    return Table(("given", "surname"), entities, links, people), documents


def publish_one(mentions, people, folder):
    table, documents = invented_table(mentions, people)
    marks = [time.process_time()]
    with (folder / "dump.csv").open("w", newline="") as file:
        csv.writer(file).writerows((*link.mention, *link[1:]) for link in table.links)
    marks.append(time.process_time())
    publish(table, lambda: documents, folder)
    marks.append(time.process_time())
    write_report(folder, folder / "report.html", run={})
    marks.append(time.process_time())
    print(json.dumps([later - earlier for earlier, later in pairwise(marks)]))


def publish_in_child(mentions, people, folder):
    child = timed([sys.executable, "-m", __spec__.name, mentions, people, folder])
    dump, files, report = json.loads(child.output)
    return [mentions, people, files, report, (files + report) / dump, child.peak_mb]


def time_browser(folder):
    from playwright.sync_api import sync_playwright

    publish_in_child(200_000, 20_000, folder)
    (folder / "blank.html").write_text("<table><td class=name>")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto("about:blank")
        steps = [
            ("Open a blank page", lambda: page.goto((folder / "blank.html").as_uri()), "td.name"),
            ("Open the report", lambda: page.goto((folder / "report.html").as_uri()), "td.name"),
            ("Sort by name", lambda: page.click("th.name button"), "th[aria-sort=ascending]"),
            ("First search", lambda: page.fill("#search", "Family19999"), "td.name >> text=Family19999"),
            ("Open a person", lambda: page.keyboard.press("Enter"), "mark"),
        ]
        rows = []
        for name, act, result in steps:
            started = time.perf_counter()
            act()
            page.wait_for_selector(result, state="attached")
            rows.append([name, time.perf_counter() - started])
    size = (folder / "report.html").stat().st_size / 1e6
    print_table(f"A report of 20,000 people ({size:.0f} MB) in Chromium", ["Step", "Seconds"], rows)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        header = [
            "Mentions",
            "People",
            "Files, CPU s",
            "Report, CPU s",
            "Over a plain CSV dump",
            "Peak MB, with the table",
        ]
        print_table("Publishing", header, [publish_in_child(*size, Path(scratch)) for size in SIZES])
        if shutil.which("chromium"):
            time_browser(Path(scratch))


if __name__ == "__main__":
    if sys.argv[1:]:
        publish_one(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
    else:
        main()
