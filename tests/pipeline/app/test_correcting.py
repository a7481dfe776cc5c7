"""Mending a table in a real browser, with the results checked on disk."""

import pytest
from playwright.sync_api import expect

from entitydb import load
from tests.pipeline.app.browser import open_person, press, run_town
from tests.tasks.command import rows


@pytest.fixture
def page(visit, start, folder):
    process, address = start(folder)
    yield visit(address)
    process.kill()


def done(page, words="Done"):
    expect(page.locator("#status.done:visible")).to_contain_text(words)
    press(page.locator("#status"), "Close")


def pick(page, name, *, new=False):
    page.locator("dialog").get_by_role("searchbox").fill(name)
    press(page.locator(".choices"), f"{name} a new person" if new else name)


def people(folder):
    return {row["entity_id"]: (row["name"], row["mentions"]) for row in rows(folder / "entities.csv")}


def moved(town, folder):
    """The mentions whose row differs from the uncorrected one's, each with its name now."""
    before = {(row["doc_id"], row["start"]): row["entity_id"] for row in rows(town / "mentions.csv")}
    now = rows(folder / "mentions.csv")
    return [
        (row["doc_id"], row["text"], row["entity_name"])
        for row in now
        if before.get((row["doc_id"], row["start"])) != row["entity_id"]
    ]


def join_orlas(page):
    open_person(page, "Orla Pellory")
    press(page, "Join")
    pick(page, "Orla Vennick")
    expect(page.get_by_role("radio", name="Orla Vennick")).to_be_checked()
    press(page.locator("dialog"), "Join")
    done(page, "is now part of Orla Vennick (#1)")


def test_a_join_from_the_small_row_keeps_the_large_ones_name_and_is_undone_after_a_later_run(
    page, town, folder, tmp_path
):
    join_orlas(page)
    expect(page.locator(".profile")).to_contain_text("202 mentions")
    assert moved(town, folder) == [("married", "Orla Pellory", "Orla Vennick")]
    assert "Orla Pellory" not in (folder / "network.gexf").read_text(encoding="utf-8")

    corpus = folder.parent / "town.jsonl"
    elsewhere = run_town(corpus, tmp_path / "elsewhere", "--corrections", folder / "decisions.csv")
    assert people(run_town(corpus, folder, "--seed", "1")) == people(elsewhere) != people(town)
    press(page, "Decisions", "link")
    press(page, "Undo: Orla Pellory is Orla Vennick")
    done(page, "is back")
    assert (people(folder), moved(town, folder)) == (people(town), [])


def test_a_phrase_a_mention_and_a_missed_name_are_mended_in_the_document(page, town, folder):
    page.goto(page.url + "#document?id=white")
    page.locator(".text mark").nth(1).press("Enter")
    page.get_by_label("in “White House” (2)").check()
    press(page, "Not a person")
    done(page, "2 mentions moved")
    page.locator(".text mark").nth(3).click()
    pick(page, "Ada White", new=True)
    done(page)
    page.keyboard.press("a")
    page.keyboard.type("Tavish Pellory")
    page.get_by_label("In every document").check()
    press(page, "Next")
    press(page, "a new person")
    done(page)
    assert moved(town, folder) == [
        *[("white", "White", "")] * 2,
        ("white", "White", "Ada White"),
        ("white", "Tavish Pellory", "Tavish Pellory"),
        ("married", "Tavish Pellory", "Tavish Pellory"),
    ]
    expect(page.locator(".text mark").last).to_have_text("Tavish Pellory")


def test_a_row_is_parted_by_documents_on_two_pages_then_renamed_and_removed(page, town, folder):
    press(page, "201", "link")
    page.get_by_label("Choose d3", exact=True).check()
    press(page, "Next", "link")
    page.get_by_label("Choose d25", exact=True).check()
    press(page, "Move the 2 ticked")
    pick(page, "Orla Vennick", new=True)
    done(page, "is new, with 4 mentions")
    press(page, "People", "link")
    page.get_by_role("searchbox").fill("Orla Vennick")
    expect(page.locator("td.name")).to_have_text(["Orla Vennick (#1)", f"Orla Vennick (#{len(people(folder))})"])
    open_person(page, f"#{len(people(folder))}")
    press(page, "Rename")
    page.keyboard.type("Orla Vennick Jr.\n")
    done(page)
    assert {(doc_id, name) for doc_id, _, name in moved(town, folder)} == {
        ("d3", "Orla Vennick Jr."),
        ("d25", "Orla Vennick Jr."),
    }
    press(page, "Remove")
    page.keyboard.press("Enter")
    done(page)
    assert people(folder) == people(town) | {"1": ("Orla Vennick", "197")}


def test_the_later_of_two_clashing_decisions_wins_unless_the_earlier_is_kept(page, folder):
    open_person(page, "Ilse White")
    for name in ("Ilse W.", "I. White"):
        press(page, "Rename")
        page.keyboard.type(name + "\n")
        expect(page.locator("#status.done:visible")).to_contain_text(f"is shown as {name}")
    expect(page.locator("#status")).to_contain_text("sets aside your earlier decision")
    press(page, "Keep the earlier one")
    done(page, "Undone")
    assert ("Ilse W.", "4") in people(folder).values()


def test_review_takes_one_key_for_each_answer_and_never_asks_again(page, town, folder):
    press(page, "Review", "link")
    expect(page.locator(".question h3")).to_have_text("Who is “Halvorne” here?")
    expect(page.locator(".question")).to_contain_text("where Ilse Halvorne sang")
    page.keyboard.press("2")
    expect(page.locator(".question h3")).to_have_text("Who is Orla Pellory?")
    page.keyboard.press("n")
    done(page, "and not Orla Vennick")
    assert moved(town, folder) == [(f"bare{number}", "Halvorne", "Ilse Halvorne") for number in range(3)]
    page.reload()
    expect(page.locator("main")).to_contain_text("No question is left")
    expect(page.locator("main")).to_contain_text("about 0 of")


def test_a_list_takes_a_key_for_its_wrong_entry_and_one_for_all_the_others(page, town, folder):
    row = {name: int(entity_id) for entity_id, (name, _) in people(town).items()}
    entries = [
        {"row": row["Ilse White"], "alias": "White", "others": []},
        {"row": row["Corin Halvorne"], "alias": "Halvorne", "others": [row["Ilse Halvorne"]]},
        {"row": row["Orla Vennick"], "alias": "Vennick", "others": []},
    ]
    lists = [[entry | {"documents": [], "mentions": 3} for entry in entries]]
    page.route("**/review", lambda route: route.fulfill(json={"links": 9, "wrong": 1, "left": 1, "lists": lists}))
    press(page, "Review", "link")
    for key, shown in [("1", "Are all these"), ("b", "Who is “White”"), ("2", "where Ilse Halvorne sang")]:
        expect(page.locator(".question")).to_contain_text(shown)
        page.keyboard.press(key)
    done(page, "3 mentions moved")
    expect(page.locator(".entries > li")).to_have_count(2)
    page.locator("main[aria-busy]").wait_for(state="detached")
    page.keyboard.press("y")
    done(page, "Right as it stands: “White” of Ilse White; “Vennick” of Orla Vennick")
    assert moved(town, folder) == [(f"bare{number}", "Halvorne", "Ilse Halvorne") for number in range(3)]
    assert [row["Orla Vennick"], "Vennick"] in load(folder).history["confirmed"]


def test_another_tab_sees_a_decision_and_adds_to_it(page, visit, town, folder):
    other = visit(page.url)
    open_person(other, "Ilse White")
    join_orlas(page)
    other.bring_to_front()
    press(other, "Move “White”")
    pick(other, "Ilse Halvorne")
    done(other)
    assert [name for *_, name in moved(town, folder)] == [*["Ilse Halvorne"] * 3, "Orla Vennick"]
    press(page, "Decisions", "link")
    expect(page.locator(".decisions li")).to_have_count(2)
