from hypothesis import given, settings
from hypothesis import strategies as st

from entitydb.mention import Mention
from pipeline.ingest import load_mentions, save_mentions


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.builds(Mention, date=st.none() | st.text(), epoch=st.none() | st.integers()), max_size=5))
def test_saving_and_loading_changes_nothing(tmp_path_factory, mentions):
    path = tmp_path_factory.mktemp("mentions") / "mentions.jsonl"
    save_mentions(mentions * 1500, path)
    assert list(load_mentions(path)) == mentions * 1500
