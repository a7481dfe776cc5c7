import json
from dataclasses import replace

import pytest

from corpora.readers.lists import GoldList, GoldPerson
from entitydb.mention import Mention
from entitydb.table import Entity, Link, Table
from pipeline.evaluate.gold_list import absent_people, draw_figure
from pipeline.evaluate.metrics import evaluate, headlines


def person(name):
    return GoldPerson(name, tuple(name.split()))


GOLD = GoldList((person("Ann Lee"), person("Bo van Dam"), person("Ann Quill")))
TEXTS = ["Ann Lee met Bo van Dam, Ann Dam and Zed."]
TABLE = Table(
    columns=("given", "surname"),
    entities=[
        Entity(1, "Ann Lee", {"given": "Ann", "surname": "Lee"}),
        Entity(2, "Bo van Dam", {"given": "Bo", "surname": "van Dam"}),
        Entity(3, "Zed", {"given": "Zed"}),
    ],
    links=[
        *(Link(Mention("d", 0, 1, name), row, 1.0) for name, row in [("Ann", 1), ("Lee", 1), ("Bo van Dam", 2)]),
        Link(Mention("d", 0, 1, "Zed", pruned="rare"), 3, 1.0),
    ],
    next_id=4,
    diagnostics={"model": "paper", "by_chain": [{"rows": [["Ann"], ["Zed"]]}]},
)


def test_absent_people_and_rows_of_pruned_names_are_left_out():
    metrics = json.loads(json.dumps(evaluate(TABLE, gold_list=GOLD, texts=iter(TEXTS))))
    scores = metrics["gold_list"]
    assert [scores[key] for key in ("precision", "recall", "rows", "people", "absent")] == [1, 1, 2, 2, ["Ann Quill"]]
    assert scores["baseline"] == [{"precision": 0.6667, "recall": 0.75, "rows": 3, "distance": 0}]
    assert (scores["beyond_baseline"], scores["chains"][0]["beyond_baseline"]) == (True, False)
    assert "never reaches" in headlines(metrics)[0] and "Ann Quill" in headlines(metrics)[1]


def test_rows_with_no_agreed_word_are_counted_but_not_scored():
    table = replace(TABLE, entities=[TABLE.entities[0], Entity(2, "Bo van Dam", {})])
    metrics = evaluate(table, gold_list=GOLD)
    assert [metrics["gold_list"][key] for key in ("precision", "rows", "empty_rows")] == [1, 1, 1]
    assert "no agreed word" in headlines(metrics)[1]


def test_without_the_text_nobody_is_left_out():
    assert evaluate(TABLE, gold_list=GOLD)["gold_list"]["people"] == 3


@pytest.mark.parametrize(
    ("name", "text", "absent"),
    [
        ("Ann Peña", "said PENA's aide", False),
        ("Bo O'Hara", "in town.O’Hara left", False),
        ("Bo Lee Jr.", "Cy Fox Jr. and Bo", True),
        ("Ann Lee", "Ann Leeds", True),
    ],
)
def test_a_person_is_present_by_surname(name, text, absent):
    assert bool(absent_people([person(name)], [text])) == absent


def test_nothing_to_score_is_said_plainly():
    metrics = evaluate(Table((), [], [], 1), gold_list=GOLD, labelled=[], texts=[])
    assert [line.split(":")[0] for line in headlines(metrics)] == ["No score against the gold list", "No B-cubed"]


def test_figure_2_is_the_same_image_each_time(tmp_path):
    for name in ("first.png", "second.png"):
        draw_figure(evaluate(TABLE, gold_list=GOLD), tmp_path / name)
    assert (tmp_path / "first.png").read_bytes().startswith(b"\x89PNG")
    assert (tmp_path / "first.png").read_bytes() == (tmp_path / "second.png").read_bytes()
