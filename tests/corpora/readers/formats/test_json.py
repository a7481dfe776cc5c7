import json
from datetime import datetime

import pytest

from corpora.document import Document
from corpora.errors import InputError

ROWS = [{"id": "a", "text": "One"}, {"id": "b", "text": "Two"}]
SHAPES = {
    "list": ROWS,
    "wrapped": {"description": "An export", "authors": [{"name": "x"}], "articles": ROWS},
    "wrapped twice": {"response": {"docs": ROWS}},
    "keyed": {"a": {"text": "One"}, "b": {"text": "Two"}},
    "frame by columns": {"id": {"0": "a", "1": "b"}, "text": {"0": "One", "1": "Two"}},
    "frame split": {"columns": ["id", "text"], "data": [["a", "One"], ["b", "Two"]]},
    "lists by column": {"id": ["a", "b"], "text": ["One", "Two"]},
}


@pytest.mark.parametrize("shape", SHAPES)
def test_shapes_of_json(write, read, shape):
    assert read(write("a.json", json.dumps(SHAPES[shape], indent=1))) == [Document("a", "One"), Document("b", "Two")]


def test_json_and_json_lines_under_each_others_endings(write, read):
    lines = "\n\n".join(map(json.dumps, ROWS))
    assert (
        read(write("a.json", lines))
        == read(write("a.jsonl", json.dumps(ROWS, indent=1)))
        == read(write("b.jsonl", lines))
    )


def test_one_object_is_one_document(write, read):
    post = {"id": 7, "content": ["One", "Two"], "source": {"name": "Courier"}, "comments": [{"text": "No"}]}
    assert read(write("a.json", json.dumps(post))) == [Document("7", "One\n\nTwo", None, "Courier")]


def test_keys_may_differ_between_lines(write, read):
    documents = read(write("a.jsonl", '{"text": "x"}\n{"body": "y", "meta": {"date": "2008-01-02"}}'))
    assert documents == [Document("1", "x"), Document("2", "y", "2008-01-02")]
    with pytest.raises(InputError, match="line 2 has no text"):
        read(write("a.jsonl", '{"text": "x"}\n{"id": "y"}'))


def test_parquet(tmp_path, read):
    import pyarrow
    from pyarrow.parquet import write_table

    table = {"id": [1, 2], "date": [datetime(2008, 1, 2, 23), None], "text": ["Zoë\r\nwon", "Two"]}
    write_table(pyarrow.table(table), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == [Document("1", "Zoë\r\nwon", "2008-01-02"), Document("2", "Two")]


def test_a_category_column_counts_for_what_its_rows_hold(tmp_path, read):
    import pyarrow
    from pyarrow.parquet import write_table

    texts = pyarrow.array([f"{number} {'a' * 2000}" for number in range(2000)]).dictionary_encode()
    write_table(pyarrow.table({"text": texts}), tmp_path / "a.parquet")
    assert len(read(tmp_path / "a.parquet")) == 2000


def test_other_lists_of_texts_are_named(write, read, notes):
    assert len(read(write("a.json", json.dumps({"posts": ROWS, "comments": [{"text": "No"}]})))) == 2
    assert "Left out the other lists of a.json: 'comments'." in notes


def test_a_fault_far_into_a_long_list_is_named_by_its_line(write, read):
    with pytest.raises(InputError, match="line 302 is not valid JSON"):
        read(write("a.json", "[\n" + f'{{"text": "{"a" * 9000}"}},\n' * 300 + "{text}]"))
