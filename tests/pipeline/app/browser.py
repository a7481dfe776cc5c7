"""Steps that the tests of the workbench and the report share."""

import csv

from playwright.sync_api import expect

from tests.tasks.command import run


def run_town(corpus, out, *options):
    result = run(
        corpus, out, *options, before="import tasks.sample, tests.pipeline.app.town as t; tasks.sample.fit = t.fit"
    )
    assert result.code == 0, result.stderr
    return out


def press(scope, name, role="button"):
    scope.get_by_role(role, name=name).first.click()


def open_person(page, name):
    page.locator("#section-people").click()
    page.get_by_label("Search any name or alias").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".profile")).to_be_visible()


def saved(page, name):
    with page.expect_download() as event:
        press(page, name)
    return event.value.path()


def saved_rows(page, name):
    with saved(page, name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
