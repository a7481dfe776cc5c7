"""The stages under Luigi's own command, with and without a central scheduler."""

import json
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack

import pytest
import requests
from requests.adapters import HTTPAdapter, Retry

from tasks.cache import folder_lock
from tasks.settings import CACHE
from tests.tasks.command import SCRIPTS, TABLES, Result, contents, entitydb, record, run
from tests.tasks.people import articles, write

WORKER = """
import sys
from tasks import cli, extract
extract.SHARD_SIZE = 4
{fault}
sys.exit(cli.main())
"""
# Holds a shard until the other worker has finished one, which proves that they share the work, and then dies.
KILLED_MIDWAY = """
import os, pathlib, signal, time
def build(self, folder):
    print("holding a shard", flush=True)
    while not list(self.folder.parent.glob("*")):
        time.sleep(0.05)
    os.kill(os.getpid(), signal.SIGKILL)
extract.ExtractShard.build = build
"""


def luigi(stage, *arguments, cwd, **options):
    command = [SCRIPTS / "luigi", "--module", "tasks", stage, "--options", json.dumps(options), *arguments]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, timeout=300)
    return Result(done.returncode, done.stdout, done.stderr)


def test_any_stage_can_be_named_and_run_again(corpus, finished, tmp_path):
    options = {"input": str(corpus), "out": str(finished), "tagger": "given"}
    results = contents(finished)
    assert luigi("Evaluate", cwd=tmp_path, **options).ran == []
    for stage in ("Prune", "Publish"):
        assert luigi(stage, "--rerun", cwd=tmp_path, **options).ran == [stage]
    assert contents(finished) == results


def test_forked_workers_give_the_same_bytes(corpus, finished, tmp_path):
    assert luigi("Evaluate", "--workers", "2", cwd=tmp_path, input=str(corpus), out="forked", tagger="given").code == 0
    assert contents(tmp_path / "forked", TABLES) == contents(finished, TABLES)


def test_a_failed_stage_exits_non_zero(corpus, tmp_path):
    write(corpus, articles(2) * 2)
    assert "doc0" in luigi("Evaluate", cwd=tmp_path, input=str(corpus), out="people").message


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [(["--corpus", "absent"], {}, "blogs2008"), ([], {"sed": 1}, "sed"), ([], {"model": "best"}, "paper-temporal")],
)
def test_wrong_usage(tmp_path, arguments, options, cause):
    assert cause in luigi("Evaluate", *arguments, cwd=tmp_path, **options).message


def test_spawned_workers_hold_the_folder_and_give_the_same_bytes(corpus, finished, tmp_path):
    """Windows and macOS start each task in a new interpreter, to which Luigi pickles it."""
    script = "import multiprocessing, luigi.cmdline as c; multiprocessing.set_start_method('spawn'); c.luigi_run()"
    options = json.dumps({"input": str(corpus), "out": str(finished), "tagger": "given"})
    command = [sys.executable, "-c", script, "--module", "tasks", "Publish", "--options", options, "--workers", "2"]
    results = contents(finished, TABLES)
    (finished / "entities.csv").unlink()
    with folder_lock(finished / CACHE, wait=False):
        assert "Another run is using" in subprocess.run(command, capture_output=True, text=True).stderr
    shutil.rmtree(finished / CACHE / "stages" / "Publish")
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert contents(finished, TABLES) == results


@pytest.fixture
def luigid(tmp_path):
    """The address of a scheduler that soon hands on the task of a dead worker."""
    (tmp_path / "luigi.cfg").write_text(
        "[scheduler]\nworker_disconnect_delay = 3\nretry_delay = 0\nprune_on_get_work = true\n"
    )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [SCRIPTS / "luigid", "--address", "127.0.0.1", "--port", str(port), "--state-path", tmp_path / "state"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as server, requests.Session() as session:
        try:
            session.trust_env = False
            session.mount("http://", HTTPAdapter(max_retries=Retry(connect=10, backoff_factor=0.1)))
            session.get(f"http://127.0.0.1:{port}/api/graph", timeout=30)
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


def test_two_workers_of_which_one_is_killed(luigid, corpus, tmp_path, out):
    arguments = ["run", corpus, "--out", out, "--scheduler", luigid]
    with ExitStack() as workers:

        def start(fault, *options):
            command = [sys.executable, "-c", WORKER.format(fault=fault), *arguments, *options]
            worker = workers.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            workers.callback(worker.kill)
            return worker

        killed = start(KILLED_MIDWAY)
        assert killed.stdout.readline() == "holding a shard\n"
        survivor = start("", "--workers", "1")
        assert [worker.wait(timeout=200) for worker in (killed, survivor)] == [-9, 0]
        assert "Orla Vennick" in survivor.stdout.read()
    assert entitydb("run", corpus, "--out", tmp_path / "alone").ran
    assert record(out)["outputs"] == record(tmp_path / "alone")["outputs"]


def test_a_worker_whose_shard_fails_says_why_and_leaves(luigid, corpus, out):
    fails = """
from tasks import extract
extract.SHARD_SIZE = 4
def build(self, folder):
    print("failing")
    raise MemoryError
extract.ExtractShard.build = build
"""
    failed = entitydb("run", corpus, "--out", out, "--scheduler", luigid, before=fails)
    assert "not enough memory" in failed.message
    assert failed.stdout.count("failing") == 1


def test_a_scheduler_that_is_not_there(corpus, out):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "Start luigid" in run(corpus, out, "--scheduler", address).message


def test_the_command_ignores_the_settings_of_another_pipeline(corpus, out, tmp_path):
    (tmp_path / "luigi.cfg").write_text("[core]\nlogging_conf_file = absent.cfg\n")
    command = [SCRIPTS / "entitydb", "run", corpus, "--out", out, "--tagger", "given"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
