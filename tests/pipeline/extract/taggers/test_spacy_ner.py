from importlib.util import find_spec

import pytest


@pytest.mark.skipif(not find_spec("en_core_web_sm"), reason="spaCy's model is not installed")
def test_spans_gain_titles_and_suffixes_and_lose_possessives(names):
    text = "They read Sen. John Miller's letter to Robert Adams, Jr. last week."
    assert names(text, tagger="spacy") == ["Sen. John Miller", "Robert Adams, Jr."]
