"""Each fault gives one clear message, and loses nothing."""

import os
import re
import shutil
import subprocess
from itertools import cycle

import pytest

from tasks.settings import CACHE
from tests.tasks.command import SCRIPTS, STAGES, TABLES, Result, contents, entitydb, run
from tests.tasks.people import articles, write

SIGNAL_IN_STAGE = """
import os, signal
from tasks.cache import Artifact
original = Artifact.install
def install(self, *arguments):
    if self.name.startswith("{stage}/"):
        os.kill(os.getpid(), signal.{signal})
    original(self, *arguments)
Artifact.install = install
signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def test_a_run_stopped_in_every_stage_ends_with_the_same_bytes(corpus, finished, tmp_path):
    earlier = contents(finished)
    undisturbed = shutil.copytree(finished, tmp_path / "undisturbed")
    run(write(corpus, articles(25)), undisturbed)
    in_line = [stage for stage in STAGES if stage not in ("Describe", "Index")]  # those two may run before Sample
    for stage, signal in zip(in_line, cycle(["SIGKILL", "SIGINT"])):
        stopped = run(corpus, finished, before=SIGNAL_IN_STAGE.format(stage=stage, signal=signal))
        assert (
            stopped.code == -9 if signal == "SIGKILL" else (stopped.code, stopped.message[:11]) == (130, "Interrupted")
        )
        assert contents(finished) == earlier
    assert run(corpus, finished).ran == ["Evaluate"]
    assert contents(finished, [*TABLES, "report.html"]) == contents(undisturbed, [*TABLES, "report.html"])
    assert not list((finished / CACHE / "unfinished").iterdir())


def test_no_stage_begins_after_ctrl_c(corpus, out):
    assert run(corpus, out, before=SIGNAL_IN_STAGE.format(stage="Describe", signal="SIGINT")).code == 130
    assert {folder.name for folder in (out / CACHE / "stages").iterdir()} == set(STAGES[:4])


@pytest.mark.parametrize("room", [2_000, 20_000])
def test_a_full_disk(corpus, finished, room):
    """The smaller limit stops a text file, and the larger one a database."""
    earlier = contents(finished)
    write(corpus, articles(25))
    limit = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert re.search("Free some space|has room", run(corpus, finished, before=limit).message)
    assert contents(finished) == earlier
    assert run(corpus, finished).ran


def test_a_disk_that_fills_while_publishing(corpus, finished):
    earlier = contents(finished)
    fills = """
import errno, shutil
original = shutil.copyfile
def copyfile(source, target):
    if target.name == "report.html":
        raise OSError(errno.ENOSPC, "No space left on device")
    original(source, target)
shutil.copyfile = copyfile
"""
    assert "No space left" in run(write(corpus, articles(25)), finished, before=fills).message
    assert contents(finished) == earlier


def test_a_read_only_folder(corpus, out):
    out.mkdir(mode=0o555)
    as_a_user = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
    command = [*as_a_user, SCRIPTS / "entitydb", "run", corpus, "--out", out, "--tagger", "given"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Change its permissions" in Result(done.returncode, done.stdout, done.stderr).message


def test_an_output_folder_that_is_a_file(corpus):
    before = corpus.read_bytes()
    assert "is a file" in run(corpus, corpus).message
    assert corpus.read_bytes() == before


@pytest.mark.parametrize("option", ["--gold", "--prototypes", "--corrections"])
@pytest.mark.parametrize("exists", [False, True])
def test_a_bad_side_file_is_refused_before_any_stage_runs(corpus, out, tmp_path, option, exists):
    path = tmp_path / "side.csv"
    if exists:
        path.write_text("" if option == "--prototypes" else "one,two\n1,2\n")
    assert "side.csv" in run(corpus, out, option, path).message
    assert not (out / CACHE / "stages").exists()


def test_a_missing_input_leaves_no_folder(tmp_path, out):
    assert "does not exist" in run(tmp_path / "absent.jsonl", out).message
    assert not out.exists()


def test_an_input_that_changes_while_it_is_read(corpus, out):
    appends = f"""
from pipeline import ingest
original = ingest.save_documents
def save_documents(*arguments, **options):
    original(*arguments, **options)
    open({str(corpus)!r}, "a").write("\\n")
ingest.save_documents = save_documents
"""
    assert "changed during the run" in run(corpus, out, before=appends).message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--sweeps", 0], "from 1 up"),
        (["--out", ""], "empty"),
        (["--seed", -1], "from 0 up"),
        (["--epochs", "fortnight"], "month"),
        (["--type", "people"], "ORG"),
        (["--model", "best"], "paper-temporal"),
        (["--decoder", "greedy-chain"], "--track"),
    ],
)
def test_wrong_usage(corpus, out, options, cause):
    assert cause in run(corpus, out, *options).message


def test_a_file_name_cannot_drive_the_terminal(out):
    assert "\x1b" not in entitydb("run", "\x1b[2Jnotes.csv", "--out", out).message


KILL_AFTER_A_CHECKPOINT = """
import os, signal
from entitydb.model.checkpoint import Checkpoint
Checkpoint.seconds = 0
original = Checkpoint.save
def save(*arguments):
    original(*arguments)
    os.kill(os.getpid(), signal.SIGKILL)
Checkpoint.save = save
"""
TELL_OF_RESUMING = """
from entitydb.model.checkpoint import Checkpoint
original = Checkpoint.load
def load(self):
    chains = original(self)
    print("resumed" if chains else "started over")
    return chains
Checkpoint.load = load
"""


@pytest.mark.parametrize("model", ["default", "paper"])
def test_a_killed_sampler_goes_on_from_its_checkpoint(corpus, out, tmp_path, model):
    options = ("--model", model, "--sweeps", 400)
    assert run(corpus, out, *options, before=KILL_AFTER_A_CHECKPOINT).code == -9
    resumed = run(corpus, out, *options, before=TELL_OF_RESUMING)
    assert resumed.stdout.startswith("resumed")
    run(corpus, tmp_path / "undisturbed", *options)
    assert contents(out, TABLES) == contents(tmp_path / "undisturbed", TABLES)


NO_SAMPLER_HERE = "import tasks.sample; tasks.sample.Sample.build = None"
KILL_OTHER_PROCESSES = """
import multiprocessing
from tasks.index import Index
original = Index.build
def build(self, folder):
    for process in multiprocessing.active_children():
        process.kill()
    return original(self, folder)
Index.build = build
"""


LARGE = "import tasks.processes; tasks.processes._MOST_BYTES = 0"
NO_STAGE_HERE = f"""{LARGE}
from tasks.evaluate import Evaluate
for stage in Evaluate(options='{{"input": "in", "out": "out"}}').stages[1:-1]:
    type(stage).build = None
"""


def test_a_large_corpus_gives_each_stage_a_process_and_the_same_result(corpus, first_run, out):
    assert run(corpus, out, before=NO_STAGE_HERE).ran == STAGES
    assert contents(out, TABLES) == contents(first_run, TABLES)


def test_the_error_of_a_stage_in_its_own_process_is_told_once(out, tmp_path):
    unlabelled = write(tmp_path / "plain.jsonl", [{"id": "a", "text": "Orla Vennick spoke."}])
    assert "needs documents with a `mentions` field" in run(unlabelled, out, before=LARGE).message


@pytest.mark.parametrize("before", [NO_SAMPLER_HERE, KILL_OTHER_PROCESSES], ids=["lives", "is killed"])
def test_a_process_for_the_sampler_changes_no_result(corpus, first_run, out, before):
    assert run(corpus, out, "--workers", 2, before=before).ran == STAGES
    assert contents(out, TABLES) == contents(first_run, TABLES)
