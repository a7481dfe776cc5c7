import pandas as pd

import entitydb
from tests.small_table import small_table


def test_a_table_becomes_typed_frames():
    table, _ = small_table()
    frames = entitydb.to_frames(table)
    assert frames.entities.loc[0, ["name", "mentions", "title"]].tolist() == ["Orla Vennick", 5, "Sen."]
    assert frames.mentions.entity_id.dtype == "Int64"
    assert frames.mentions.loc[frames.mentions.entity_id.isna(), "text"].tolist() == ["Tuesday"]
    assert frames.mentions.date.min() == pd.Timestamp("2008-01-05")
    assert frames.aliases.mentions.sum() == frames.entities.mentions.sum() == 12
    assert frames.co_mentions.documents.sum() == 5


def test_a_saved_file_also_knows_the_documents_that_name_nobody(tmp_path):
    table, documents = small_table()
    entitydb.save(table, tmp_path / "table", documents=documents)
    frames = entitydb.to_frames(tmp_path / "table")
    assert frames.counts.loc[0, ["period", "share"]].tolist() == ["2008-01", 0.5]
    assert frames.table == table


def test_an_empty_table_keeps_its_columns():
    frames = entitydb.to_frames(entitydb.Table(("given",), [], [], 1))
    assert list(frames.entities)[:6] == ["entity_id", "name", "mentions", "documents", "given", "person_probability"]
    assert frames.mentions.empty
