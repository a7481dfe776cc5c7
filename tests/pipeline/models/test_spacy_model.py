import pytest

from entitydb.errors import EntityDBError
from pipeline.models import load_spacy


def test_a_missing_model_gets_the_command_that_installs_it():
    with pytest.raises(EntityDBError, match="-m spacy download en_core_absent"):
        load_spacy("en_core_absent")
