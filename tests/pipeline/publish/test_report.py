"""The report in a real browser."""

import shutil

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from corpora.gold import GoldList, GoldPerson
from corpora.readers import read_records
from entitydb.fitting import fit
from entitydb.table import Entity, Table
from pipeline.corrections_file import read_corrections
from pipeline.evaluate import evaluate
from pipeline.publish import publish, write_report
from tests.small_table import small_table

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium on PATH")


@pytest.fixture(scope="module")
def context():
    with sync_playwright() as playwright:
        context = playwright.chromium.launch(executable_path=CHROMIUM).new_context(offline=True)
        context.set_default_timeout(20_000)
        yield context


@pytest.fixture
def open_report(context, tmp_path):
    """Opens a report. The test fails if the page throws or asks for anything outside itself."""
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: "report.html" in request.url or faults.append(request.url))

    def open_report(table, documents, *, run=None, **options):
        publish(table, lambda: documents, tmp_path)
        write_report(tmp_path / "entities.sqlite", tmp_path / "report.html", run=run or {}, **options)
        page.goto((tmp_path / "report.html").as_uri())
        return page

    yield open_report
    page.close()
    assert not faults


def names(page):
    return page.locator("td.name").all_inner_texts()


def press(scope, name):
    scope.get_by_role("button", name=name).click()


def download(page):
    with page.expect_download() as event:
        press(page, "Download corrections")
    path = event.value.path().with_suffix(".csv")
    event.value.save_as(path)
    return path


def corrections(page):
    records = read_records(download(page), required=("action", "name", "other", "doc_id", "start"))
    return [tuple(record.values()) for _, record in records]


def test_search_finds_aliases_without_accents(open_report):
    page = open_report(*small_table())
    for query, found in [("sen. ven", ["Orla Vennick"]), ("zoe bronnak", ["Zoë Brønnak"]), ("nobody", [])]:
        page.get_by_role("searchbox").fill(query)
        assert names(page) == found


def test_the_table_sorts_and_counts_within_a_month_or_a_source(open_report):
    page = open_report(*small_table())
    assert names(page)[:2] == ["Orla Vennick", "Corin Halvorne"]
    press(page, "Surname")
    assert names(page)[0] == "Zoë Brønnak"
    press(page, "Surname")
    assert names(page)[:2] == ["Orla Vennick", "Ilse Varnelle"]
    page.get_by_label("Month", exact=True).select_option(label="Jan 2008")
    assert page.locator("tbody tr").first.locator(".figure").all_inner_texts() == ["2", "1", "1", "50%"]
    page.get_by_label("Source").select_option(label="Herald")
    assert page.locator("tbody tr").first.locator(".figure").all_inner_texts() == ["2", "1", "1", "100%"]
    assert page.locator(".x-axis span").all_inner_texts() == ["Jan\n2008", "Mar"]
    page.get_by_label("Month", exact=True).select_option(label="All months")
    page.get_by_label("Source").select_option(label="Post")
    assert names(page) == ["Orla Vennick", "Corin Halvorne", "Zoë Brønnak"]


def test_a_change_in_the_mix_of_sources_is_named_until_one_source_is_chosen(open_report):
    def months(*later_sources):
        issues = [("01", "Herald"), ("01", "Post"), *(("02", source) for source in later_sources)] * 25
        return [(str(at), f"2008-{month}-05", name, "[Orla Vennick|1]") for at, (month, name) in enumerate(issues)]

    assert "mix of sources" not in open_report(*small_table(months("Herald", "Post"))).inner_text("main")
    page = open_report(*small_table(months("Post", "Post")))
    assert "Post has 100% of the documents in 5 Feb 2008, and 50% in 5 Jan 2008" in page.inner_text("main")
    page.get_by_label("Source").select_option(label="Post")
    assert "mix of sources" not in page.inner_text("main")


def test_the_keyboard_reaches_a_person_and_returns_to_the_same_row(open_report):
    page = open_report(*small_table())
    for key in ["/", *"halv", "ArrowDown", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    expect(page.get_by_role("heading", name="Ilse Halvorne")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("tbody").get_by_role("link", name="Ilse Halvorne")).to_be_focused()
    assert names(page) == ["Corin Halvorne", "Ilse Halvorne"]


def test_a_person_has_aliases_a_timeline_sources_companions_and_snippets(open_report):
    page = open_report(*small_table())
    page.locator("tbody").get_by_role("link", name="Orla Vennick").click()
    page.get_by_text("Figures", exact=True).click()
    text = " ".join(page.locator("main").inner_text().split())
    for part in [
        "Sen. Vennick 1",
        "Jan 2008 2 1 of 2 50%",
        "May 2008 0 0 of 1 0%",
        "Herald 2 of 2",
        "Corin Halvorne 2",
    ]:
        assert part in text
    assert page.locator("mark").all_inner_texts()[:3] == ["Orla Vennick", "Vennick", "Sen. Vennick"]


def test_answers_download_with_the_corrections_in_force_and_outlive_a_reload(open_report):
    in_force = [
        {"action": "rename", "name": "Orla Vennick", "other": '=Orla "O", Vennick', "doc_id": None, "start": None},
        {"action": "different", "name": "Ilse Varnelle", "other": "Ilse Halvorne", "doc_id": "", "start": ""},
    ]
    page = open_report(*small_table(), run={"corrections": in_force})
    page.get_by_role("link", name="Review").click()
    link, pair = page.locator(".questions > li").first, page.locator(".questions > li").last
    expect(link).to_contain_text("Named nearby: Tuesday")
    press(link, "Not a person")
    press(link, "Undo")
    press(link, "No, Ilse Halvorne")
    press(pair, "Yes, one person")
    page.reload()
    assert corrections(page) == [
        ("format", "1", "", "", ""),
        ("rename", "Orla Vennick", '=Orla "O", Vennick', "", ""),
        ("link", "Ilse Halvorne", "", "e", "0"),
        ("link", "Ilse Halvorne", "", "e", "21"),
        ("same", "Ilse Halvorne", "Ilse Varnelle", "", ""),
    ]


def test_a_link_can_be_rejected_for_somebody_with_no_row(open_report):
    table, documents = small_table()
    page = open_report(table, documents)
    page.get_by_role("link", name="Review").click()
    page.get_by_label("No, someone else").fill("Maud Halvorne")
    press(page, "a new person")
    names = [link.mention for link in table.links if link.mention.level == "NAM"]
    corrected = fit(names, corrections=read_corrections(download(page)), previous=table)
    maud = next(entity for entity in corrected.entities if entity.name == "Maud Halvorne")
    assert [link.mention[:2] for link in corrected.links if link.entity_id == maud.entity_id] == [("e", 0), ("e", 21)]


def test_a_persons_page_renames_and_joins_and_tells_namesakes_apart(open_report):
    marked = [("a", None, None, "[Jo Ostwick|1], [Jo Ostwick|1], [Jo Ostwick|2], [Ned|3]")]
    page = open_report(
        *small_table(marked, [Entity(1, "Jo Ostwick", {}), Entity(2, "Jo Ostwick", {}), Entity(3, "Ned", {})])
    )
    page.get_by_role("link", name="Ned").click()
    page.get_by_label("The name to show").fill("Edmund Ostwick")
    page.keyboard.press("Enter")
    page.get_by_label("The same person as").fill("jo")
    press(page, "Jo Ostwick 1 mention")
    assert corrections(page)[1:] == [
        ("rename", "Ned #3", "Edmund Ostwick", "", ""),
        ("same", "Ned #3", "Jo Ostwick #2", "", ""),
    ]


def test_users_text_stays_text_in_every_view(open_report):
    markup = "</script><!--<script><img src=x onerror=alert(1)>\u2028&amp;"
    marked = [(markup, "2008-01-01", markup, f"{markup} [{markup}|1|0.5] {markup}"), ("b", "2008-01-02", "x", "")]
    table, documents = small_table(marked, [Entity(1, markup, {markup: markup})])
    table.columns, table.diagnostics = (markup,), {markup: float("nan")}
    page = open_report(table, documents, run={"notes": [markup], "stages": {markup: {"summary": {markup: markup}}}})
    for view in ["people", "person/1", "review", "run"]:
        page.goto(f"{page.url.partition('#')[0]}#{view}")
        page.reload()
        assert markup in page.locator("main").text_content()
        assert page.locator("img").count() == 0


def test_no_view_overflows_a_phone(open_report):
    table, documents = small_table()
    table.entities[1] = table.entities[1]._replace(name="Vennick" * 20)
    page = open_report(table, documents)
    page.set_viewport_size({"width": 340, "height": 640})
    for view in ["people", "person/1", "review", "run"]:
        page.goto(f"{page.url.partition('#')[0]}#{view}")
        page.reload()
        assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_a_long_table_comes_a_page_at_a_time_but_is_searched_whole(open_report):
    marked = [(str(n), None, None, f"[Person {n}|{n}]") for n in range(1, 251)]
    page = open_report(*small_table(marked, [Entity(n, f"Person {n}", {}) for n in range(1, 251)]))
    press(page, "Show 100 more of 150")
    assert len(names(page)) == 200
    page.get_by_role("searchbox").fill("250")
    assert names(page) == ["Person 250"]


def test_an_empty_table_says_so(open_report):
    expect(open_report(Table((), [], [], 1), []).get_by_text("No names were found")).to_be_visible()


def test_the_run_shows_its_scores_figure_convergence_and_stages(open_report, tmp_path):
    table, documents = small_table()
    metrics = evaluate(table, gold_list=GoldList((GoldPerson("Orla Vennick", ("Orla", "Vennick", "Sen.")),)))
    Image.new("RGB", (30, 20)).save(tmp_path / "figure.png")
    run = {"stages": {"Prune": {"summary": {"dropped": {"rare": 1234}}, "notes": ["Two rows had no text."]}}}
    page = open_report(table, documents, run=run, metrics=metrics, figure=tmp_path / "figure.png")
    page.get_by_role("link", name="About this run").click()
    expect(page.locator("img")).to_have_js_property("naturalWidth", 30)
    text = " ".join(page.locator("main").inner_text().split())
    for part in ["gold list of 1 0.200 1.000", "Converged yes", "Prune Dropped Rare 1,234", "Two rows had no text."]:
        assert part in text
    assert page.locator(".trace path").count() == 2


def test_the_model_obeys_a_downloaded_file(open_report):
    names = ["Ilse Varnelle", "Ilse Ostwick", "Port Dareth", "Dareth", "Orla Vennick"] * 4
    table = fit(names)
    page = open_report(table, [])
    page.get_by_role("link", name="Ilse Varnelle").click()
    page.get_by_label("The same person as").fill("ostwick")
    press(page, "Ilse Ostwick")
    page.get_by_label("The name to show").fill("Ilse Varnelle-Ostwick")
    press(page, "Rename")
    page.go_back()
    page.get_by_role("link", name="Port Dareth").click()
    press(page, "Not a person")
    corrected = fit(names, corrections=read_corrections(download(page)), previous=table)
    assert sorted(entity.name for entity in corrected.entities) == ["Ilse Varnelle-Ostwick", "Orla Vennick"]
    assert not corrected.diagnostics.get("unmatched_corrections")
