"""A decision reaches every result at once, and later runs keep it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from entitydb.errors import EntityDBError
from tasks.refresh import refresh
from tests.published import results
from tests.tasks.command import contents, entitydb, ids, record, run
from tests.tasks.test_output_folder import KILL_WHILE_REPLACING


def decide(out, *lines):
    (out / "decisions.csv").write_text("\n".join(["action,name,other", *lines]))


def test_a_decision_gives_what_a_run_gives_and_can_be_undone(corpus, finished, tmp_path):
    (fixes := tmp_path / "fixes.csv").write_text("action,name,other\nrename,Yara Quill,The Clerk\n")
    options = "--corrections", fixes, "--gold", corpus
    run(corpus, finished, *options)
    first, scores = ids(finished), contents(finished, ["metrics.json"])
    assert refresh(finished) is None
    decide(finished, "same,Orla Vennick,Tavish Pellory")
    by_run = shutil.copytree(finished, tmp_path / "by run")
    assert run(corpus, by_run, *options).ran[0] == "Correct"

    assert "Tavish Pellory" in " ".join(refresh(finished))
    assert results(finished) == results(by_run)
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


def test_a_moved_folder_without_its_cache_takes_and_undoes_decisions(finished, tmp_path):
    first = results(finished)
    decide(finished, "same,Orla Vennick,Tavish Pellory")
    refresh(finished)
    moved = shutil.copytree(finished, tmp_path / "moved", ignore=shutil.ignore_patterns(".*"))
    for out in (finished, moved):
        decide(out, "rename,Tavish Pellory,The Clerk")
        refresh(out)
    assert results(moved) == results(finished)
    assert ids(moved).keys() >= {"Orla Vennick", "The Clerk"}
    decide(moved)
    refresh(moved)
    assert results(moved) == first


def test_a_contradiction_leaves_the_results(finished):
    before = contents(finished)
    decide(finished, "same,Orla Vennick,Tavish Pellory", "different,Orla Vennick,Tavish Pellory")
    with pytest.raises(EntityDBError, match="contradict"):
        refresh(finished)
    assert contents(finished, before) == before


def test_what_the_user_added_to_the_database_outlives_decisions(finished):
    with closing(sqlite3.connect(finished / "entities.sqlite")) as user:
        user.executescript("CREATE TABLE notes AS SELECT 'mine'; UPDATE mentions SET entity_id = 1")
        for name in ("The Mayor", "The Clerk"):
            decide(finished, f"rename,Tavish Pellory,{name}")
            refresh(finished)
            assert user.execute("SELECT count(*) FROM entities, notes WHERE name = ?", [name]).fetchone() == (1,)
    assert len(ids(finished)) == 5


@pytest.mark.parametrize("name", ["entities.sqlite", "mentions.csv", "run.json"])
def test_a_kill_half_way_loses_nothing(finished, tmp_path, name):
    decide(finished, "same,Orla Vennick,Tavish Pellory")
    undisturbed = shutil.copytree(finished, tmp_path / "undisturbed")
    refresh(undisturbed)
    applying = f"import tasks.refresh; tasks.refresh.refresh(pathlib.Path({str(finished)!r}))"
    assert entitydb("--help", before=KILL_WHILE_REPLACING.format(name=name) + applying).code == -9
    refresh(finished)
    assert results(finished) == results(undisturbed)
    assert not (finished / "edited-results").exists()
