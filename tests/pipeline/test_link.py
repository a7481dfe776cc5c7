import csv
import io

import pytest

import entitydb
from corpora.document import Document, Span
from pipeline.link import link_documents

SPANS = (Span(0, 7, "PER", "NAM"), Span(12, 26, "PER", "NAM"))
NEW = [Document("=new\x1b", "Vennick met Tavish\nPellory.", "2009-01-01", mentions=SPANS)]


@pytest.fixture
def folder(tmp_path):
    entitydb.save(entitydb.fit(["Orla Vennick", "Corin Halvorne"] * 4), tmp_path / "entities.sqlite")
    return tmp_path


def test_new_names_are_linked_or_nobody_known_and_the_table_stays(folder, capsys):
    before = (folder / "entities.sqlite").read_bytes()
    link_documents(folder, NEW, None, tagger="given")
    known, stranger = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (known["doc_id"], known["text"], known["entity_name"]) == (r"'=new\x1b", "Vennick", "Orla Vennick")
    assert (stranger["text"], stranger["entity_id"], stranger["entity_name"]) == ("Tavish\nPellory", "", "nobody known")
    assert (folder / "entities.sqlite").read_bytes() == before


def test_only_an_earlier_result_is_replaced(folder):
    link_documents(folder, [NEW[0]._replace(mentions=SPANS[1:])], folder / "links.csv", tagger="given")
    link_documents(folder, NEW, folder / "links.csv", tagger="given")
    assert "Orla Vennick" in (folder / "links.csv").read_text()
    with pytest.raises(entitydb.EntityDBError, match="did not write it"):
        link_documents(folder, NEW, folder / "entities.sqlite", tagger="given")
