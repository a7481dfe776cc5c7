import os
import shutil
import sqlite3
from contextlib import closing

import pytest

from tasks.cache import folder_lock
from tasks.settings import CACHE
from tests.tasks.command import TABLES, contents, entitydb, ids, record, rows, run
from tests.tasks.people import PEOPLE, articles, write, write_mentions

KILL_WHILE_REPLACING = """
import os, pathlib, signal
original = pathlib.Path.replace
def replace(self, target):
    if pathlib.Path(target).parent.name == "people" and pathlib.Path(target).name == {name!r} and self != target:
        os.kill(os.getpid(), signal.SIGKILL)
    return original(self, target)
pathlib.Path.replace = replace
"""


def test_an_input_is_never_replaced(tmp_path):
    mentions = write_mentions(tmp_path / "mentions.csv", articles())
    before = contents(tmp_path)
    assert "is an input" in entitydb("fit", mentions.name, "--out", ".", cwd=tmp_path).message
    assert contents(tmp_path) == before


def test_our_own_result_is_not_replaced_while_it_is_the_input(finished):
    assert "is an input" in entitydb("fit", finished / "mentions.csv", "--out", finished).message


@pytest.mark.parametrize("name", ["report.html", "run.json", "entities.sqlite", "counts.csv"])
def test_a_file_of_the_users_is_never_replaced(corpus, out, name):
    out.mkdir()
    (out / name).write_text('{"mine": 1}')
    assert name in run(corpus, out).message
    assert contents(out) == {name: b'{"mine": 1}'}


def test_the_users_other_files_stay(corpus, out):
    out.mkdir()
    (out / "metrics.json").write_text("{}")
    for _ in range(2):
        assert run(corpus, out).code == 0
    assert (out / "metrics.json").read_text() == "{}"


@pytest.mark.parametrize("inside", [".", "results"])
def test_results_in_the_input_folder_are_not_read_as_input(corpus, inside):
    folder = corpus.parent
    assert run(folder, folder / inside).ran
    assert run(folder, folder / inside).ran == []
    assert [file["path"] for file in record(folder / inside)["inputs"]] == [os.path.relpath(corpus, folder / inside)]


def test_the_results_of_other_runs_are_not_read_as_input(corpus, finished, tmp_path):
    assert run(tmp_path, tmp_path / "second").ran
    assert [file["path"] for file in record(tmp_path / "second")["inputs"]] == ["../articles.jsonl"]


def test_an_edited_result_is_kept_and_a_deleted_one_comes_back(corpus, finished):
    results = contents(finished)
    (finished / "entities.csv").write_text("my notes")
    (finished / "entities.sqlite").unlink()
    again = run(corpus, finished)
    assert again.ran == []
    assert contents(finished) == results
    (kept,) = (finished / "edited-results").iterdir()
    assert kept.read_text() == "my notes"
    assert kept.name in again.stdout


def test_a_damaged_table_is_not_silently_given_new_ids(corpus, finished):
    (finished / "entities.sqlite").write_bytes(b"damaged")
    assert "move it away" in run(corpus, finished, "--seed", 1).message


@pytest.mark.parametrize("name", ["mentions.csv", "run.json"])
@pytest.mark.parametrize("is_first_run", [True, False])
def test_a_kill_while_publishing_is_noticed_and_completed(corpus, out, tmp_path, name, is_first_run):
    undisturbed = tmp_path / "undisturbed"
    if not is_first_run:
        run(corpus, out)
        shutil.copytree(out, undisturbed)
    write(corpus, articles(25))
    run(corpus, undisturbed)
    assert run(corpus, out, before=KILL_WHILE_REPLACING.format(name=name)).code == -9
    assert "not all from one finished run" in entitydb("show", out, "Vennick").message
    assert run(corpus, out).ran == []
    assert contents(out, TABLES) == contents(undisturbed, TABLES)
    assert not (out / "edited-results").exists()
    assert "Orla Vennick" in entitydb("show", out, "Vennick").stdout


def test_a_second_run_into_one_folder_is_refused_but_another_folder_is_free(corpus, out, tmp_path):
    with folder_lock(out / CACHE, wait=False):
        second = run(corpus, out)
        assert "Another run is using" in second.message
        assert "Another run is using" in entitydb("cache", "clean", out).message
        assert run(corpus, tmp_path / "other").ran
    assert run(corpus, out).ran
    assert len(rows(out / "entities.csv")) == 5


def test_a_run_holds_its_folder_until_it_ends(corpus, out):
    intruder = f"""
import gc, subprocess, sys
from tasks.output_folder import OutputFolder
def deliver(*arguments):
    gc.collect()
    sys.exit(subprocess.run([sys.executable, "-m", "tasks.cli", "cache", "clean", {str(out)!r}]).returncode)
OutputFolder.deliver = deliver
"""
    assert "Another run is using" in run(corpus, out, before=intruder).stderr


NEWCOMERS = articles(people=[("Abel", "Ashgrove"), *PEOPLE[1:]])


@pytest.mark.parametrize("keeps_cache", [True, False])
def test_deleting_the_database_gives_no_id_to_another_person(corpus, finished, keeps_cache):
    first = ids(finished)
    (finished / "entities.sqlite").unlink()
    if not keeps_cache:
        shutil.rmtree(finished / CACHE)
    again = run(write(corpus, NEWCOMERS), finished)
    kept = {name: entity_id for name, entity_id in ids(finished).items() if entity_id in first.values()}
    assert kept == ({name: first[name] for name in first if name != "Orla Vennick"} if keeps_cache else {})
    assert ("everybody has a new id" in again.stderr) != keeps_cache


def test_a_database_that_is_open_in_wal_mode_keeps_the_users_tables(corpus, finished):
    with closing(sqlite3.connect(finished / "entities.sqlite")) as user:
        user.executescript("PRAGMA journal_mode = WAL; CREATE TABLE notes AS SELECT 'mine'")
        assert "Orla Vennick" in entitydb("show", finished, "Vennick").stdout
        assert run(write(corpus, NEWCOMERS), finished).ran
        assert user.execute("SELECT count(*) FROM entities, notes WHERE name = 'Abel Ashgrove'").fetchone() == (1,)
        assert user.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    results = contents(finished)
    assert run(corpus, finished).ran == []
    assert contents(finished) == results
    assert len(list((finished / "edited-results").iterdir())) == 1


def test_a_locked_database_stops_a_run_before_it_starts(corpus, finished):
    impatient = "import functools, sqlite3; sqlite3.connect = functools.partial(sqlite3.connect, timeout=0)"
    with closing(sqlite3.connect(finished / "entities.sqlite")) as user:
        user.executescript("BEGIN; CREATE TABLE unsaved (note)")
        assert "locked by another program" in run(corpus, finished, "--seed", 1, before=impatient).message
    assert len(list((finished / CACHE / "stages" / "Sample").iterdir())) == 1


def test_a_file_that_excel_holds_leaves_the_last_results_whole(corpus, finished):
    held = """
import pathlib
original = pathlib.Path.replace
def replace(self, target):
    if target.match("people/counts.csv"):
        raise PermissionError(13, "The process cannot access the file")
    return original(self, target)
pathlib.Path.replace = replace
"""
    earlier = contents(finished)
    assert "counts.csv is open in another program" in run(write(corpus, NEWCOMERS), finished, before=held).message
    assert contents(finished) == earlier
    assert entitydb("show", finished, "Vennick").code == 0
    assert run(corpus, finished).ran == []
    assert "Abel Ashgrove" in ids(finished)


def test_a_network_drive_without_locks(corpus, finished):
    lockless = """
import errno, fcntl
def flock(*arguments):
    raise OSError(errno.ENOLCK, "No locks available")
fcntl.flock = flock
"""
    for seed in (1, 0):
        assert run(corpus, finished, "--seed", seed, before=lockless).code == 0


def test_no_result_spells_out_a_folder(tmp_path):
    home = tmp_path / "home-of-orla"
    (home / "texts").mkdir(parents=True)
    write(home / "texts" / "articles.jsonl", articles())
    (home / "texts" / "other.csv").write_text("one,two\n1,2\n")
    (home / "fixes.csv").write_text("action,name,other\nrename,Nobody Known,Somebody\n")
    moves_home = f"import pathlib, tasks.settings; tasks.settings._HOME = pathlib.Path({str(home)!r})"
    assert run(home / "texts", tmp_path / "out", "--corrections", home / "fixes.csv", before=moves_home).ran
    assert "other.csv" in str(record(tmp_path / "out")["notes"])
    assert not [name for name, content in contents(tmp_path / "out").items() if home.name.encode() in content]
