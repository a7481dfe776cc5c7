"""The pipeline from Python. The names are given, so that no model is needed."""

import pandas as pd
import pytest

import entitydb

TEXTS = ["Orla Vennick met Tavish Pellory.", "😀 Vennick left.\r\n"]
SPANS = [[(0, 12), (17, 31)], [(2, 9)]]
MENTIONS = [[{"start": start, "end": end, "type": "PER", "level": "NAM"} for start, end in spans] for spans in SPANS]


def test_a_data_frame_gives_frames_whatever_modules_the_user_has(tmp_path, monkeypatch):
    for name in ("tasks", "pipeline", "corpora"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the module of the user ran')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    dates = [pd.Timestamp("2008-03-01 00:30", tz="Asia/Tokyo"), pd.NaT]
    articles = pd.DataFrame({"story": TEXTS, "mentions": MENTIONS, "date": dates}, index=["x", "y"])

    found = entitydb.run(articles, out="people", tagger="given", text_column="story", track=False)

    assert found.entities[["name", "mentions"]].values.tolist() == [["Orla Vennick", 2], ["Tavish Pellory", 1]]
    assert found.mentions[["doc_id", "start"]].values.tolist() == [["x", 0], ["x", 17], ["y", 2]]
    assert found.mentions.date[0] == pd.Timestamp("2008-03-01")
    assert entitydb.load("people") == found.table


def test_the_commands_message_becomes_the_error():
    with pytest.raises(entitydb.EntityDBError, match="body") as error:
        entitydb.run(TEXTS, text_column="body", tagger="given")
    assert "Traceback" not in str(error.value)


def test_one_bare_text_is_not_taken_for_a_corpus_of_letters():
    with pytest.raises(entitydb.EntityDBError, match="put it in a list"):
        entitydb.run(TEXTS[0] * 100)
