"""Whatever the manual names exists, and the reference leaves out no option or table."""

import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import PurePosixPath

import pytest

import entitydb
from tasks.cli.arguments import build_parser
from tests.docs.manual import PAGES, REFERENCE, ROOT, blocks, inline, tables, tokens

PACKAGES = ("corpora", "entitydb", "pipeline", "tasks", "tests")
SOURCES = [path.relative_to(ROOT) for package in PACKAGES for path in (ROOT / package).rglob("*.py")]
USERS_FILES = {"tasks.py", "entitydb/corpora"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def code_spans(page):
    return [span.content for span in inline(page, "code_inline")]


def anchors(page):
    found = tokens(page)
    titles = [found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def sources_ending(path):
    return [ROOT / source for source in SOURCES if PurePosixPath(source).match(path)]


@each_page
def test_links_lead_somewhere(page):
    targets = [link.attrs["href"] for link in inline(page, "link_open") if "://" not in link.attrs["href"]]
    for target in (*targets, *(image.attrs["src"] for image in inline(page, "image"))):
        name, _, anchor = target.partition("#")
        path = page.parent / name if name else page
        assert path.exists(), target
        assert not anchor or anchor in anchors(path), target


@each_page
def test_named_files_and_functions_exist(page):
    for span in set(code_spans(page)) - USERS_FILES:
        if code := re.fullmatch(r"([\w/]+\.py)(?::(\w+))?", span):
            texts = [source.read_text(encoding="utf-8") for source in sources_ending(code[1])]
            assert any(not code[2] or re.search(rf"\b(def|class) {code[2]}\b", text) for text in texts), span
        elif re.fullmatch(rf"({'|'.join(PACKAGES)})/[\w./]*", span):
            assert (ROOT / span).exists(), span


@each_page
def test_commands_that_are_not_run_are_well_formed(page):
    """`sh` blocks need the reader's own files, a second machine or the benchmarks' corpora."""
    assert {language for language, _, _ in blocks(page)} <= {"console", "pycon", "csv", "sql", "sh", "ini", "text"}
    lines = [line for language, _, text in blocks(page) if language == "sh" for line in text.splitlines()]
    for line in lines:
        if line.startswith("entitydb "):
            build_parser().parse_args(shlex.split(line, comments=True)[1:])
    for line in (*lines, *code_spans(page)):
        if made := re.match(r"make (\w+)(?: ONLY=(\w+))?", line):
            assert f"\n{made[1]}:" in (ROOT / "Makefile").read_text(), line
            kind = "speed" if made[1] == "bench" else made[1]
            assert not made[2] or sources_ending(f"benchmarks/{kind}_{made[2]}.py"), line


def test_the_readmes_figures_are_those_measured():
    headlines, measured = tables(ROOT / "README.md")[0], (ROOT / "docs" / "measurements.md").read_text(encoding="utf-8")
    figures = re.findall(r"\d[\d,.]*\d", " ".join(cell for row in headlines for cell in row[1:]))
    assert figures
    assert [figure for figure in figures if f" {figure} " not in measured] == []


def test_the_reference_has_the_commands_and_options_of_the_help(capsys):
    text = REFERENCE.read_text(encoding="utf-8")
    commands = re.findall(r"^ {4}([a-z-]+)", build_parser().format_help(), re.MULTILINE)
    assert commands == sorted(set(re.findall(r"^\| `entitydb ([a-z-]+)", text, re.MULTILINE)), key=commands.index)
    for command in commands:
        with pytest.raises(SystemExit):
            build_parser().parse_args([command, "--help"])
    offered = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    cells = [row[0] for table in tables(REFERENCE)[:2] for row in table]
    assert offered == set(re.findall(r"--[a-z-]+", " ".join(cells)))


def test_the_manual_has_the_databases_tables(tmp_path):
    entitydb.save(entitydb.Table((), [], [], next_id=1), tmp_path / "empty.sqlite")
    with closing(sqlite3.connect(tmp_path / "empty.sqlite")) as database:
        actual = {name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type != 'index'")}
    (schema,) = [table[1:] for table in tables(ROOT / "docs" / "output.md") if table[0][0] == "Tables and views"]
    assert actual == {name for row in schema for name in re.findall(r"`(\w+)`", row[0])}
