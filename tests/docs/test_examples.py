"""Runs each page's examples in order, in one folder that stands for a clone, and compares what they print.

A `console` block is commands after `$ ` with their output, a `pycon` block is a doctest, and `csv title=NAME` is a
file that the reader saves. In output, `...` stands for any text. An `sql` block must give a table that its page shows.
"""

import doctest
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.docs.manual import PAGES, ROOT, blocks, tables

RUNNABLE = {"console", "pycon", "csv", "sql"}
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
DATABASE = "wexmoor/entities.sqlite"


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """It borrows this environment."""
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "Makefile").symlink_to(ROOT / "Makefile")
    (tmp_path / "corpora").symlink_to(ROOT / "corpora")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)


def run_commands(text):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        script = f'make() {{ command make --old-file=.venv/.ready "$@"; }}; {command} 2>&1'
        done = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{command}\n{done.stdout}"
        assert doctest.OutputChecker().check_output(shown, done.stdout, FLAGS), f"{command}\n{done.stdout}"


def run_python(text, names):
    example, report = doctest.DocTestParser().get_doctest(text, names, "pycon", None, 0), []
    result = doctest.DocTestRunner(verbose=False, optionflags=FLAGS).run(example, out=report.append, clear_globs=False)
    assert result.attempted and not result.failed, "".join(report)
    names.update(example.globs)


def run_query(text, page):
    with closing(sqlite3.connect(DATABASE)) as database:
        rows = database.execute(text)
        table = [[column[0] for column in rows.description], *([str(cell) for cell in row] for row in rows)]
    assert table in tables(page)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if any(block[0] in RUNNABLE for block in blocks(page))], ids=lambda page: page.name
)
def test_examples_print_what_the_page_shows(page, clone):
    names = {}
    for language, title, text in blocks(page):
        if language == "console":
            run_commands(text)
        elif language == "pycon":
            run_python(text, names)
        elif language == "csv":
            Path(title.removeprefix("title=")).write_text(text, encoding="utf-8")
        elif language == "sql":
            run_query(text, page)


def test_the_readmes_first_command_leaves_a_report(clone):
    first_command = blocks(ROOT / "README.md")[0][2].split("#")[0]
    run_commands(f"$ {first_command}\n... Nadia Ferreiro... Results are in out/sample: ...\n")
    assert Path("out/sample/report.html").exists()
