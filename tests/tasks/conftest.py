import shutil

import pytest

from tests.tasks.command import run
from tests.tasks.people import articles, write


@pytest.fixture
def corpus(tmp_path):
    return write(tmp_path / "articles.jsonl", articles())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "people"


@pytest.fixture(scope="session")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("first")
    assert run(write(folder / "articles.jsonl", articles()), folder / "people").ran
    return folder / "people"


@pytest.fixture
def finished(first_run, corpus, out):
    """An output folder after one run on `corpus`. A folder holds no path of its own, so a copy will do."""
    return shutil.copytree(first_run, out)
