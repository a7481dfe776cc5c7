from hypothesis import given, settings
from hypothesis import strategies as st

from corpora.document import Document
from entitydb.mention import Mention
from pipeline.ingest import by_document, load_mentions, save_mentions

MENTIONS = st.builds(Mention, date=st.none() | st.text(), epoch=st.none() | st.integers(), confidence=st.floats(0, 1))


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(MENTIONS, max_size=5))
def test_saving_and_loading_changes_nothing(tmp_path_factory, mentions):
    path = tmp_path_factory.mktemp("mentions") / "mentions.jsonl"
    save_mentions(mentions * 1500, path)
    assert list(load_mentions(path)) == mentions * 1500


def test_each_document_gets_its_own_mentions_and_their_place():
    documents = [Document(doc_id, "Orla") for doc_id in "abcde"]
    mentions = [Mention(doc_id, 0, 4, "Orla") for doc_id in "bbd"]
    found = [(document.id, first, len(own)) for document, first, own in by_document(documents, mentions)]
    assert found == [("a", 0, 0), ("b", 0, 2), ("c", 2, 0), ("d", 2, 1), ("e", 3, 0)]
