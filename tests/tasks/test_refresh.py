"""A decision reaches every result at once, and later runs keep it."""

import shutil

import pytest

from entitydb.errors import EntityDBError
from tasks.cache import folder_lock
from tasks.refresh import refresh
from tasks.settings import CACHE
from tests.tasks.command import contents, ids, record, run

FILES = ["entities.csv", "mentions.csv", "aliases.csv", "counts.csv", "network.gexf", "entities.sqlite", "metrics.json"]


def decide(out, *lines):
    (out / "decisions.csv").write_text("\n".join(["action,name,other", *lines]))


def test_a_decision_gives_what_a_run_gives_and_can_be_undone(corpus, finished, tmp_path):
    (fixes := tmp_path / "fixes.csv").write_text("action,name,other\nrename,Yara Quill,The Clerk\n")
    options = "--corrections", fixes, "--gold", corpus
    run(corpus, finished, *options)
    first, scores = ids(finished), contents(finished, ["metrics.json"])
    assert refresh(finished) == []
    decide(finished, "same,Orla Vennick,Tavish Pellory")
    by_run = shutil.copytree(finished, tmp_path / "by run")
    assert run(corpus, by_run, *options).ran[0] == "Correct"

    assert "Tavish Pellory" in " ".join(refresh(finished))
    assert contents(finished, FILES) == contents(by_run, FILES)
    assert contents(finished, ["metrics.json"]) != scores
    assert "The Clerk" in ids(finished) and "Tavish Pellory" not in ids(finished)
    assert [line["action"] for line in record(finished)["decisions"]] == ["same"]
    assert not (finished / "edited-results").exists()

    decide(finished)
    refresh(finished)
    assert ids(finished) == first


def test_a_run_after_an_undone_decision_does_not_keep_it(corpus, finished):
    decide(finished, "rename,Orla Vennick,The Mayor")
    refresh(finished)
    (finished / "decisions.csv").unlink()
    assert run(corpus, finished).ran[0] == "Correct"
    assert "Orla Vennick" in ids(finished)


def test_a_refusal_leaves_the_results(finished):
    decide(finished, "rename,Orla Vennick,The Mayor")
    results = contents(finished)
    with folder_lock(finished / CACHE, wait=False), pytest.raises(EntityDBError, match="Another run"):
        refresh(finished)
    shutil.rmtree(finished / CACHE)
    with pytest.raises(EntityDBError, match="Repeat the run"):
        refresh(finished)
    assert contents(finished) == results
