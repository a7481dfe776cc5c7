"""The workbench on a million mentions, beside a blank page, and decisions, beside reading the whole table."""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

import requests

from corpora.document import Document
from entitydb.corrections import correct
from entitydb.database import save
from entitydb.database.texts import FILE_NAME, save_texts
from entitydb.mention import Mention
from entitydb.table import Entity, Link, Table
from pipeline.app.answers import Answers
from pipeline.app.report import write_report
from pipeline.corrections_file import correction_record
from pipeline.publish.files import layout, write_exports
from tasks.output_folder import OutputFolder
from tests.benchmarks.harness import entitydb, print_table, shared, timed

SYLLABLES = ("ba", "del", "fi", "gor", "hu", "kan", "lo", "mer", "ni", "tav")
FILLER = " said that the bill would come to a vote, and then thanked "
# Each step is an action in the page, and a selector that shows its result.
STEPS = [
    ("Sort by name", "click('#sort-name')", "th.name[aria-sort]"),
    ("Sort by mentions", "click('#sort-mentions')", "th.figure[aria-sort]"),
    ("Next page of people", "click('.pager a')", ".pager a + span"),
    ("Filter by source", "location.hash = 'people?source=Source+3'", ".in-force"),
    ("Clear the filter", "click('.in-force a')", "#filter:not(:has(.in-force))"),
    ("Open the leading person", "click('td.name a')", "main:has(.profile):not(:has([aria-busy]))"),
    ("Their passages", "click('.profile p a')", ".pager"),
    ("The last page of them", "click('.pager a:last-child')", ".pager a + span"),
    ("A document", "click('blockquote a')", ".text"),
    ("Ways to correct a name", "click('mark.target')", "dialog .choices button"),
    ("Back to the people", "location.hash = 'people'", "td.name"),
    ("Search, misspelt", "type('Fihulogr')", "main:not(:has(.plot)) td.name"),
    ("Search the texts", "location.hash = 'texts?q=vote'", "blockquote"),
    ("Review", "click('#section-review')", ".question"),
    ("About this run", "click('#section-run')", ".sentences"),
]
DECISIONS = {
    "Join two minor people": {"action": "join", "row": 300, "other": 400},
    "Join one to the leading person": {"action": "join", "row": 1, "other": 900},
    "Rename a leading person": {"action": "rename", "row": 2, "name": "Orla Vennick"},
}
STOPWATCH = """async (selector) => {
    const click = (selector) => document.querySelector(selector).click();
    const box = document.getElementById("search");
    const type = (value) => Object.assign(box, { value }).dispatchEvent(new Event("input"));
    const started = ACTION;
    while (!document.querySelector(selector)) {
        if (performance.now() - started > 60000) throw new Error(`${selector} never appeared`);
        await new Promise((resolve) => setTimeout(resolve, 2));
    }
    document.body.offsetHeight;
    return (performance.now() - started) / 1000;
}"""


def invented_word(number):
    return "".join(SYLLABLES[int(digit)] for digit in f"{number:03}").capitalize()


def invented_table(mentions, people):
    """Zipf's law over people, everyone named at least once, and 20 mentions of 8 people to a document."""
    rng = random.Random(0)
    names = [(invented_word(n % 900), invented_word(n + 1000)) for n in range(people)]
    entities = [
        Entity(row, f"{given} {surname}", {"given": given, "surname": surname})
        for row, (given, surname) in enumerate(names, 1)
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
            doubt, rival = 1 - rng.random() ** 0.05, cast[0].entity_id if entity is not cast[0] else None
            links.append(Link(mention, entity.entity_id, round(1 - doubt, 3), rival, round(doubt / 2, 3) * bool(rival)))
            text += name + FILLER
        documents.append(Document(doc_id, text, date, f"Source {number % 20}"))
    return Table(("given", "surname"), entities, links, people + 1), documents


def write_folder(folder, mentions):
    """A folder as a run would leave it, but for its cache."""
    table, documents = invented_table(mentions, mentions // 10)
    (made := folder / "made").mkdir(parents=True)
    save(table, made / "entities.sqlite", documents=documents)
    save_texts(documents, made / FILE_NAME)
    write_exports(made)
    record = {
        "inputs": [],
        "settings": {},
        "stages": {},
        "notes": [],
        "layout": layout(),
        **correction_record([], [], correct(table))[0],
    }
    write_report(made, made / "report.html", run=record)
    OutputFolder(folder).deliver({path.name: path for path in made.iterdir()}, record)
    shutil.rmtree(made)


@contextmanager
def serving(command):
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            server.kill()


def wait_until_applied(address, turn):
    while (status := requests.post(address + "status").json())["applied"] < turn:
        time.sleep(0.02)
    if status["error"]:
        sys.exit(status["error"])
    return time.perf_counter()


def time_clicks(folder, mentions):
    """The server has just started, on a folder with the answers that a run stores."""
    from playwright.sync_api import sync_playwright

    (results := OutputFolder(folder)).remember_digests(["entities.sqlite"])
    list(Answers(folder, results.shelf).prepare())

    def opening(address, selector="td.name"):
        page.goto("about:blank")
        page.goto(address, wait_until="commit")
        return page.evaluate(STOPWATCH.replace("ACTION", "0"), selector)

    def clicking(action, selector):
        time.sleep(0.5)
        return page.evaluate(STOPWATCH.replace("ACTION", f"performance.now(); {action}"), selector)

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(bypass_csp=True)
        rows = [["A blank page", min(opening("data:text/html,<table><td class=name>") for _ in range(2))]]
        with serving(entitydb("open", folder, "--no-browser")) as address:
            rows.append(["First page, as the server starts", opening(address)])
            rows += [[name, clicking(action, selector)] for name, action, selector in STEPS]
            rows.append(["First page, again", opening(address)])
        with serving(entitydb("open", folder, "--no-browser")) as address:
            opening(address)
            rows.append(["Review, as the first click", clicking("click('#section-review')", ".question")])
        size = (folder / "report.html").stat().st_size / 1e6
        rows.append([f"Open report.html ({size:.0f} MB)", opening((folder / "report.html").as_uri())])
    rows = [[name, seconds, seconds / rows[0][1]] for name, seconds in rows]
    print_table(f"The workbench on {mentions:,} mentions", ["Step", "Seconds", "Over a blank page"], rows)


def time_decisions(folder, title):
    """Each is undone, and the server rests between them as it does while a user reads."""
    rows = []
    with serving(entitydb("open", folder, "--no-browser")) as address:
        started = time.perf_counter()
        reading = wait_until_applied(address, 1) - started
        for name, request in DECISIONS.items():
            row = [name]
            for topic in ("decide", "undo"):
                time.sleep(reading / 4)
                started = time.perf_counter()
                request = requests.post(address + topic, json=request).json()
                row += [time.perf_counter() - started] * (topic == "decide") + [
                    wait_until_applied(address, request["turn"]) - started
                ]
            rows.append([*row, row[2] / reading])
    header = ["", "Saved, s", "In every file, s", "Undone, s", f"Over getting ready ({reading:.1f} s)"]
    print_table(f"Decisions on {title}", header, rows)


def main(kept=None, mentions=1_000_000):
    """`kept` is a folder in which the two tables are made once, and kept for the next time."""
    with tempfile.TemporaryDirectory() as scratch:
        news, large = (Path(kept or scratch, name) for name in ("news2012", str(mentions)))
        if not news.exists():
            timed(entitydb("run", shared("corpora", "news2012", "posts.jsonl.gz"), "--out", news))
        time_decisions(news, "news2012")
        if not large.exists():
            write_folder(large, int(mentions))
        if shutil.which("chromium"):
            time_clicks(large, int(mentions))
        time_decisions(large, f"{int(mentions):,} mentions")


if __name__ == "__main__":
    main(*sys.argv[1:])
