import pytest

from corpora.errors import InputError
from corpora.readers import read_gold
from entitydb.database import save
from entitydb.errors import EntityDBError
from pipeline.draft_gold import draft_gold
from tests.small_table import small_table


@pytest.fixture
def draft(tmp_path):
    save(small_table()[0], tmp_path / "entities.sqlite")
    draft_gold(tmp_path, tmp_path / "gold.csv", people=2)
    return tmp_path / "gold.csv"


def test_a_draft_is_refused_until_its_first_line_is_deleted(draft):
    with pytest.raises(InputError, match=r"(?i)draft"):
        read_gold(draft)
    draft.write_bytes(draft.read_bytes().partition(b"\n")[2])
    assert read_gold(draft).people == (
        ("Orla Vennick", ("Vennick", "Orla", "Sen.")),
        ("Corin Halvorne", ("Halvorne", "Corin")),
    )


def test_an_edited_list_is_never_overwritten(draft):
    draft.write_text("my edits")
    with pytest.raises(EntityDBError, match="exists"):
        draft_gold(draft.parent, draft)
    assert draft.read_text() == "my edits"
