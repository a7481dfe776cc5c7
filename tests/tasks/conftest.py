import pytest

from tests.tasks.command import run
from tests.tasks.people import articles, write


@pytest.fixture
def corpus(tmp_path):
    return write(tmp_path / "articles.jsonl", articles())


@pytest.fixture
def out(tmp_path):
    return tmp_path / "people"


@pytest.fixture
def finished(corpus, out):
    """An output folder after one run on `corpus`."""
    assert run(corpus, out).ran
    return out
