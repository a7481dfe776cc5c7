import pytest

from entitydb.errors import EntityDBError
from pipeline.extract.choice import reads
from pipeline.models.spacy_model import best_model, load_spacy


def test_a_missing_model_gets_the_command_that_installs_it():
    with pytest.raises(EntityDBError, match="-m spacy download en_core_absent"):
        load_spacy("en_core_absent")


def test_each_language_has_its_own_model():
    assert best_model("en").startswith("en_core_web_")
    assert best_model("xq") == "xq_core_news_lg"
    assert reads("spacy", "en") and not reads("spacy", "xq")
