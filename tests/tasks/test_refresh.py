"""A decision reaches every result at once, and later runs keep it."""

import random
import shutil
import signal
import sqlite3
from contextlib import closing, suppress
from itertools import count

import pytest

from entitydb.database import load, opened
from entitydb.database.texts import Texts
from entitydb.digests import file_digest
from entitydb.errors import EntityDBError
from pipeline.app import decisions
from tasks.refresh import refresh
from tests.entitydb.database.test_amending import request
from tests.pipeline.app.browser import run_town
from tests.pipeline.app.town import write_corpus
from tests.published import results
from tests.tasks.command import contents, entitydb, ids, record, run

# Each kills the process during a decision. The first counts the files that it has put in place.
KILL_AT_STEP = """
import itertools, os, pathlib, signal
original, steps = pathlib.Path.replace, itertools.count()
def replace(self, target):
    if self != target and next(steps) == {step}:
        os.kill(os.getpid(), signal.SIGKILL)
    return original(self, target)
pathlib.Path.replace = replace
"""
KILL_WHILE_COMMITTING = """
import resource, signal, tasks.output_folder
original = tasks.output_folder.OutputFolder._announce
def announce(self, *arguments):
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, [(self.path / "entities.sqlite").stat().st_size - 8192] * 2)
    original(self, *arguments)
tasks.output_folder.OutputFolder._announce = announce
"""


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


def test_after_any_decisions_and_undos_every_file_is_what_a_run_writes(tmp_path):
    rng, keys, corpus = random.Random(0), [], write_corpus(tmp_path / "town.jsonl")
    out = run_town(corpus, tmp_path / "out")
    by_runs = shutil.copytree(out, tmp_path / "by runs")
    for step in range(12):
        refresh(out)  # which gets ready, as the workbench does
        if step % 3 == 2:
            decisions.undo(out, keys.pop(rng.randrange(len(keys))))
        while len(keys) <= step // 3 + step % 3 and step % 3 < 2:
            with opened(out) as database, suppress(EntityDBError):
                keys.append(decisions.record(out, database, Texts(out / "texts.sqlite"), request(rng, load(out))))
        assert refresh(out) is not None
        shutil.copy(out / "decisions.csv", by_runs)
        assert results(out) == results(run_town(corpus, by_runs))
        assert all(file_digest(out / name) == digest for name, digest in record(out)["outputs"].items())


@pytest.mark.parametrize("is_undone", [False, True])
def test_a_kill_at_any_step_leaves_whole_files_and_loses_nothing(finished, tmp_path, is_undone):
    before, done = results(finished), shutil.copytree(finished, tmp_path / "done")
    decide(done, "same,Orla Vennick,Tavish Pellory")
    refresh(done)
    after = results(done)
    for step in count(-1):
        out = shutil.copytree(finished, tmp_path / str(step), ignore=shutil.ignore_patterns("stages"))
        applying = f"""
import pathlib, shutil, tasks.refresh
tasks.refresh.refresh(out := pathlib.Path({str(out)!r}))
shutil.copy({str(done / "decisions.csv")!r}, out)
{KILL_WHILE_COMMITTING if step < 0 else KILL_AT_STEP.format(step=step)}
tasks.refresh.refresh(out)"""
        if not (code := entitydb("--help", before=applying).code):
            break
        assert code == -(signal.SIGXFSZ if step < 0 else signal.SIGKILL)
        left = results(shutil.copytree(out, tmp_path / f"{step} as left"))
        assert left.keys() == before.keys() and all(left[name] in (before[name], after[name]) for name in left)
        if is_undone:
            decide(out)
        refresh(out)
        assert ids(out) == ids(finished if is_undone else done)
        assert is_undone or results(out) == after
        assert not (out / "edited-results").exists()
    assert step > 8
