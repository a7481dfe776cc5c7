"""Looking at a table, in a real browser. What the report shares with the workbench is tried on both."""

from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.pipeline.app.browser import open_person, press, saved, saved_rows
from tests.pipeline.app.town import ADDRESS, CROWD, HOSTILE
from tests.tasks.command import rows


@pytest.fixture(params=["workbench", "report"])
def page(request, visit, town, address):
    return visit(address if request.param == "workbench" else (town / "report.html").as_uri())


def names(page):
    return page.locator("td.name a")


def test_every_page_of_people_agrees_with_the_files(page, town):
    press(page, "Last", "link")
    expect(page.locator(".pager")).to_contain_text(f"301–{len(CROWD) + 6} of")
    counts = [
        {row["entity_id"]: (row["mentions"], row["documents"]) for row in table}
        for table in (saved_rows(page, "Save people"), rows(town / "entities.csv"))
    ]
    assert counts[0] == counts[1]


def test_search_is_forgiving_and_puts_exact_names_first(page):
    for query, first in [
        ("venick", "Orla Vennick"),
        ("zoe bronnak", HOSTILE),
        ("halvorne", "Corin Halvorne"),
        ("ilse halv", "Ilse Halvorne"),
    ]:
        page.get_by_role("searchbox").fill(query)
        expect(names(page).first).to_have_text(first)
    page.get_by_role("searchbox").fill("white")
    expect(page.locator("td.name")).to_have_text(["Ilse White as White"])


def test_the_filter_follows_survives_and_is_printed(page):
    page.get_by_label("Source", exact=True).select_option("Post")
    page.get_by_label("Up to").select_option(label="Feb 2008")
    expect(page.locator(".in-force")).to_contain_text("(10 documents)")
    page.get_by_label("Filter by a column").select_option("section")
    page.get_by_label("section", exact=True).select_option("Arts")
    expect(page.locator(".in-force")).to_contain_text("(2 documents)")
    names(page).first.click()
    page.reload()
    expect(page.locator(".profile")).to_contain_text("4 mentions in 2 documents")
    page.go_back()
    page.emulate_media(media="print")
    expect(page.get_by_text("Filter: up to Feb 2008; source is Post; section is Arts")).to_be_visible()
    expect(names(page)).to_have_count(9)


def test_a_source_without_dates_still_has_its_table(page):
    page.get_by_label("Source", exact=True).select_option("Gazette")
    expect(names(page)).to_have_text(["Orla Vennick"])


def test_compared_people_keep_their_colours_and_the_chart_is_saved(page):
    for name in ("Orla Vennick", "Ilse White", "Corin Halvorne"):
        page.get_by_label(f"Compare {name}").check()
        expect(page.locator(".card h3").first).not_to_have_text("Prominence over time")
    expect(page.locator(".legend li")).to_have_count(3)
    colours = [key.get_attribute("style") for key in page.locator(".legend i").all()]
    page.get_by_label("Compare Orla Vennick").uncheck()
    expect(page.locator(".legend li")).to_have_text(["Ilse White", "Corin Halvorne"])
    assert [key.get_attribute("style") for key in page.locator(".legend i").all()] == colours[1:]
    assert "Corin Halvorne" in ElementTree.parse(saved(page, "compared as SVG")).getroot().itertext()
    assert len(Image.open(saved(page, "compared as PNG")).getcolors(1 << 20)) > 10


def test_a_thin_period_is_marked_and_users_text_stays_text(page):
    open_person(page, "zoe")
    expect(page.locator("h2")).to_have_text(HOSTILE)
    expect(page.locator(".plot rect.thin")).to_have_count(1)
    expect(page.locator("blockquote")).to_contain_text("<textarea> <!--")
    expect(page.locator("main img, a[href^=javascript]")).to_have_count(0)
    assert saved_rows(page, "over time as CSV")[0]["name"] == "'" + HOSTILE


def test_a_thin_period_does_not_flatten_the_others(page):
    expect(page.locator(".plot .above")).to_have_count(0)
    for name in (CROWD[0], HOSTILE):
        page.get_by_role("searchbox").fill(name)
        page.get_by_label(f"Compare {name}").check()
        expect(page.locator(".plot")).to_contain_text(name)
    expect(page.locator(".plot .above")).to_have_count(1)
    expect(page.locator(".plot text").get_by_text("10%", exact=True)).to_be_visible()


def test_the_first_page_does_not_wait_for_everyone(visit, address, town):
    page, held = visit(address), []
    page.route("**/corpus", lambda route: held.append(route))
    with page.expect_request("**/corpus"):
        page.reload()
    expect(names(page)).to_have_text([row["name"].lstrip("'") for row in rows(town / "entities.csv")[:50]])
    press(page, "Last", "link")
    held[0].continue_()
    expect(names(page)).to_have_count(len(CROWD) + 6 - 300)


def test_a_count_leads_to_all_its_passages_and_a_passage_to_its_document(visit, address):
    page = visit(address)
    press(page, "201", "link")
    expect(page.locator("h3").first).to_have_text("201 mentions in 101 documents")
    assert len(saved_rows(page, "Save passages")) == 201
    press(page, "Next", "link")
    expect(page.locator("blockquote").first).to_contain_text("fair number 20 ")
    page.locator("blockquote a").nth(1).click()
    expect(page.locator("mark.target")).to_have_text("Vennick")
    expect(page.locator(".text mark")).to_have_count(5)
    expect(page.get_by_role("link", name="Original")).to_have_attribute("href", "https://example.org/d20")


def test_a_bar_an_alias_and_a_pair_lead_to_their_passages(visit, address):
    page = visit(address)
    open_person(page, "orla vennick")
    steps = [
        (page.locator(".plot a").first, "20 mentions in 10 documents"),
        (page.get_by_label("Passages of Vennick"), "100 mentions in 100 documents"),
        (page.get_by_label(f"Passages of {CROWD[0]}"), "1 document with both"),
    ]
    for source, title in steps:
        source.click()
        expect(page.locator("h3").first).to_have_text(title)
        page.keyboard.press("Escape")


def test_the_texts_are_searched_by_keyboard_whatever_is_typed(visit, address):
    page = visit(address + "#texts")
    for query, title in [
        ('NEAR( "open * -', "0 documents"),
        ("later fair", "100 documents"),
        ('"the cafe"', "1 document"),
    ]:
        page.get_by_role("searchbox").fill(query)
        page.keyboard.press("Enter")
        expect(page.locator("h3").first).to_have_text(title)
    page.locator("blockquote a").press("Enter")
    expect(page.locator("mark.target")).to_have_text("the café")


def test_the_report_is_read_only_and_says_that_it_quotes_a_sample_of_each_period(visit, town):
    page = visit((town / "report.html").as_uri())
    press(page, "201", "link")
    expect(page.locator("main")).to_contain_text("This is a sample")
    assert {row["date"][:7] for row in saved_rows(page, "Save passages")} >= {
        f"2008-{month:02}" for month in range(1, 11)
    }
    expect(page.get_by_role("button", name="Correct")).to_have_count(0)
    expect(page.locator("nav a")).to_have_text(["People", "Texts", "Shares", "About this run"])


def test_the_report_holds_no_address_and_no_column_that_was_not_asked_for(town):
    report = (town / "report.html").read_text(encoding="utf-8")
    assert "[address 1] on Monday" in report
    assert not [secret for secret in (ADDRESS.partition("@")[0], "secret desk", str(town.parent)) if secret in report]


def test_the_run_is_told_in_plain_words(page):
    press(page, "About this run", "link")
    expect(page.locator("main")).to_contain_text("108 documents")
    expect(page.locator("main")).to_contain_text("1 document without a date")
    expect(page.locator("main")).not_to_contain_text("Bucket")
