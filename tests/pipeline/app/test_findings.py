"""Roles, gender and shares in a real browser."""

import json
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.pipeline.app.browser import open_person, press, saved_rows
from tests.tasks.command import rows, run

TEXTS = [
    ("Herald", "Orla Vennick", '"We will <b>build</b> it," said Utah senator Orla Vennick. She left early.'),
    ("Herald", "Horace Pellory", "The mayor of Tarn, Horace Pellory, opened the fair."),
    ("Post", "Horace Pellory", "Rain fell on Horace Pellory."),
    ("Post", "Margaret Brannock", "Nobody saw Margaret Brannock."),
]


@pytest.fixture
def out(tmp_path):
    with (tmp_path / "news.jsonl").open("w", encoding="utf-8") as file:
        for at, (source, name, text) in enumerate(TEXTS):
            span = {"start": text.find(name), "end": text.find(name) + len(name), "type": "PER", "level": "NAM"}
            print(json.dumps({"id": f"d{at}", "source": source, "text": text, "mentions": [span]}), file=file)
    (tmp_path / "roster.csv").write_text("name,gender,party\nOrla Vennick,F,secret party\n")
    assert run(tmp_path / "news.jsonl", tmp_path / "out", "--roster", tmp_path / "roster.csv").ran
    return tmp_path / "out"


def shares(page):
    return [(row["source"], row["gender"], row["count"]) for row in saved_rows(page, "Save shares as CSV")]


def test_a_quotation_says_when_its_speaker_is_in_doubt(out, start, visit):
    with closing(sqlite3.connect(out / "entities.sqlite")) as database, database:
        database.execute("UPDATE mentions SET probability = 0.42")
    page = visit(start(out)[1])
    open_person(page, "Vennick")
    expect(page.locator(".quotations")).to_contain_text("42% sure")
    assert saved_rows(page, "Save quotations")[0]["probability"] == "0.42"


def test_a_corrected_gender_reaches_the_files_and_the_filtered_shares(out, start, visit):
    page = visit(start(out)[1])
    open_person(page, "Vennick")
    for words in ("Utah senator", "“We will build it,”", "secret party"):
        expect(page.locator("main")).to_contain_text(words)
    open_person(page, "Pellory")
    press(page, "Gender…")
    press(page.locator("dialog"), "Other")
    expect(page.locator("#status.done")).to_contain_text("The gender of Horace Pellory is other")
    assert [row["gender"] for row in rows(out / "entities.csv")] == ["other", "woman", "woman"]

    page.locator("#section-shares").click()
    page.get_by_label("Within each").select_option("source")
    expect(page.locator("tbody tr")).to_have_count(4)
    page.get_by_label("Source", exact=True).select_option("Post")
    expect(page.locator("tbody tr")).to_have_count(2)
    assert shares(page)[:2] == [("Post", "other", "1"), ("Post", "woman", "1")]


def test_a_count_of_the_shares_leads_to_its_passages(out, start, visit):
    page = visit(start(out)[1] + "#shares?within=source")
    page.locator("tbody tr", has_text="Post · woman").get_by_role("link").click()
    expect(page.locator("main h2")).to_have_text("People named: gender woman, source Post")
    expect(page.locator("main mark")).to_have_text(["Margaret Brannock"])
    page.go_back()
    page.locator("#shares-measure").select_option("quoted")
    page.locator("tbody tr", has_text="Herald · woman").get_by_role("link").click()
    expect(page.locator("main mark")).to_have_text(["Orla Vennick"])


def test_a_wrong_roster_id_is_corrected(out, start, visit):
    page = visit(start(out)[1])
    open_person(page, "Vennick")
    press(page, "Roster…")
    expect(page.locator("dialog")).to_contain_text("secret party")
    press(page.locator("dialog"), "Not in the roster")
    expect(page.locator("#status.done")).to_contain_text("Orla Vennick is not in the roster")
    open_person(page, "Brannock")
    press(page, "Roster…")
    page.get_by_label("Another id").fill("Orla Vennick")
    press(page.locator("dialog"), "Give this id")
    expect(page.locator("#status.done")).to_contain_text("Margaret Brannock is Orla Vennick in the roster")
    assert [row["name"] for row in rows(out / "entities.csv") if row["party"]] == ["Margaret Brannock"]


def test_the_report_has_the_shares_and_nothing_of_the_roster(out, visit):
    page = visit((out / "report.html").as_uri() + "#shares?within=source&measure=quoted")
    assert shares(page)[:2] == [("Herald", "man", "0"), ("Herald", "woman", "1")]
    assert "secret party" not in (out / "report.html").read_text(encoding="utf-8")
