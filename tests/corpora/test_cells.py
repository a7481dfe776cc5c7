import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.cells import protect, restore


@pytest.mark.parametrize("text", ["=SUM(A1)", "+1", "-x", "@nadia", "\tx", "\rx", " =1", "'=1"])
def test_what_a_spreadsheet_would_run_gets_an_apostrophe(text):
    assert protect(text) == "'" + text


@pytest.mark.parametrize("text", ["", "Nadia", "'Tis", "O'Hara-Lee", "'"])
def test_other_text_is_left_alone(text):
    assert protect(text) == restore(text) == text


@settings(derandomize=True)
@given(st.text(alphabet="'=-@ \ta", max_size=5))
def test_restore_undoes_protect(text):
    assert restore(protect(text)) == text
