import pytest
import spacy

import entitydb

NAMES = ["Mr. Corin Halvorne", "Mrs. Ilse Halvorne", "Orla Vennick"]


@pytest.fixture(scope="module")
def table_and_nlp(tmp_path_factory):
    table, path = entitydb.fit(NAMES * 5), tmp_path_factory.mktemp("people") / "table.sqlite"
    entitydb.save(table, path)
    nlp = spacy.blank("en")
    patterns = [{"label": "PERSON", "pattern": name} for name in ("Halvorne", "Orla Vennick's", "Tavish Pellory")]
    nlp.add_pipe("entity_ruler").add_patterns([*patterns, {"label": "GPE", "pattern": "Vennick"}])
    nlp.add_pipe("entitydb", config={"table": str(path)})
    return table, nlp


def test_people_get_their_ids_and_strangers_get_nil(table_and_nlp):
    table, nlp = table_and_nlp
    corin, ilse, orla = (str(link.entity_id) for link in table.links[:3])
    doc = nlp("Mrs. Halvorne and Mr. Halvorne told Tavish Pellory of Orla Vennick's trip to Vennick.")
    assert [ent.kb_id_ for ent in doc.ents] == [ilse, corin, "NIL", orla, ""]


def test_a_saved_pipeline_links_again(table_and_nlp, tmp_path):
    table, nlp = table_and_nlp
    nlp.to_disk(tmp_path)
    docs = spacy.load(tmp_path).pipe(["", "Orla Vennick's plan"])
    assert [[ent.kb_id_ for ent in doc.ents] for doc in docs] == [[], [str(table.links[2].entity_id)]]
