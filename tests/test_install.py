"""The package as users install it, run far from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from tests.tasks.command import entitydb, rows
from tests.tasks.people import articles, write

ROOT = Path(__file__).parents[1]
PACKAGES = ("corpora", "entitydb", "pipeline", "tasks")
NO_NETWORK = """
import os, sys
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        print(event, arguments, file=sys.stderr, flush=True)
        os._exit(3)
sys.addaudithook(refuse)
"""


def call(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stderr + done.stdout


def install(requirement, folder):
    """A new environment that borrows this one's libraries, but not its copy of the project. Returns its scripts."""
    venv.create(folder, symlinks=True)
    libraries = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    (libraries / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    options = ["--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--no-compile"]
    call(folder / "bin/python", "-m", "pip", "install", *options, requirement, cwd=folder)
    # Luigi's script belongs to the borrowed environment, and would find the checkout.
    script = (Path(sys.executable).parent / "luigi").read_text()
    (folder / "bin/luigi").write_text(script.replace(str(Path(sys.executable).parent), str(folder / "bin")))
    (folder / "bin/luigi").chmod(0o755)
    return folder / "bin"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = tmp_path_factory.mktemp("repository")
    for package in PACKAGES:
        shutil.copytree(ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    call("git", "init", "-q", cwd=folder)
    call("git", "add", ".", cwd=folder)
    call("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", "All", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, cwd=repository)
    return next(folder.glob("*.whl"))


@pytest.fixture
def desk(tmp_path):
    """A working folder whose own modules share our packages' names, and must never be run."""
    folder = tmp_path / "desk"
    (folder / "pipeline").mkdir(parents=True)
    for name in ("tasks.py", "corpora.py", "pipeline/__init__.py"):
        (folder / name).write_text("raise SystemExit('the wrong module was run')")
    write(folder / "articles.jsonl", articles())
    return folder


def test_the_wheel_carries_every_file_of_the_packages(repository, wheel):
    files = {path for package in PACKAGES for path in (repository / package).rglob("*") if path.is_file()}
    with zipfile.ZipFile(wheel) as archive:
        carried = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert carried == {path.relative_to(repository).as_posix() for path in files}


def test_an_installed_wheel_runs_beside_the_users_own_modules(wheel, desk, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty cache"))
    scripts = install(wheel, tmp_path / "environment")
    where = call(scripts / "python", "-P", "-c", "import tasks; print(tasks.__file__)", cwd=desk)
    assert Path(where.strip()).is_relative_to(scripts.parent)

    shown = call(scripts / "entitydb", "run", "articles.jsonl", "--out", "people", "--tagger", "given", cwd=desk)
    assert "Compiling" in shown
    assert len(rows(desk / "people/entities.csv")) == 5

    # spaCy's model spares this empty cache the default tagger's download.
    shown = call(scripts / "luigi", "--module", "tasks", "Evaluate", "--options", '{"tagger": "spacy"}', cwd=desk)
    assert "Compiling" not in shown
    assert json.loads((desk / "out/sample/metrics.json").read_text())["gold_list"]["recall"] > 0.5
    assert "<script>" in (desk / "out/sample/report.html").read_text()


def test_a_git_url_installs_what_the_wheel_does(repository, wheel, desk, tmp_path):
    scripts = install(f"git+{repository.as_uri()}", tmp_path / "environment")
    libraries = Path(sysconfig.get_path("purelib", vars={"base": scripts.parent}))
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            assert ".dist-info/" in name or (libraries / name).read_bytes() == archive.read(name)
    assert "draft-gold" in call(scripts / "entitydb", "--help", cwd=desk)
    options = json.dumps({"input": "articles.jsonl", "out": "people", "tagger": "given"})
    assert "epochs: 5" in call(scripts / "luigi", "--module", "tasks", "Bucket", "--options", options, cwd=desk)


def test_the_library_runs_beside_the_users_own_modules(desk):
    script = "import entitydb; print(len(entitydb.run('articles.jsonl', out='people', tagger='given').entities))"
    assert call(sys.executable, "-c", script, cwd=desk).split()[-1] == "5"


@pytest.mark.parametrize("command", ["run", "track"])
def test_with_its_models_present_a_run_makes_no_network_call(command, tmp_path):
    corpus = write(tmp_path / "articles.jsonl", articles(3))
    if command == "run":
        assert entitydb(command, corpus, "--out", tmp_path / "fetches the models").ran
    assert entitydb(command, corpus, "--out", tmp_path / "offline", before=NO_NETWORK).ran
