"""Whatever the corpus, each name found is one row of mentions.csv, and its offsets slice to its text."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from corpora.cells import restore
from tests.tasks.command import entitydb, record, rows, run
from tests.tasks.people import PEOPLE, articles, labelled, write

ORLA = ("Orla Vennick",)
CORPORA = {
    "one document": articles(1),
    "no names": [labelled("a", ["Rain again."]), labelled("b", ["More rain."])],
    "one name": [labelled("a", [ORLA, " spoke."])],
    "all undated": [document | {"date": None} for document in articles()],
    "partly dated": [document | {"date": None} for document in articles(8)] + articles(prefix="dated"),
    "all on one day": [document | {"date": "2020-02-29"} for document in articles()],
    "emoji and combining marks": [labelled("a", ["👩‍👩‍👧 e\u0301\u0301 ", ORLA, " 🎉 ", ("Vennick",), "."])],
    "NUL bytes": [labelled("a\0", ["\0Yes\0, said ", ORLA, ".\0"])],
    "Windows line ends": [labelled("a", ["One\r\n\r\n", ORLA, " spoke.\r\n", ("Vennick",)])],
    "another language": [labelled("a", ["昨日、", ("山田 太郎",), " は ", ("Ирина Волкова",), " に会った。"])],
    "a 1 MB document": [labelled("a", [ORLA, " spoke. ", "It rained all day long. " * 45_000, ("Vennick",), "."])],
}


def check_accounts(documents, out):
    texts = {document["id"]: document["text"] for document in documents}
    mentions, entities = rows(out / "mentions.csv"), rows(out / "entities.csv")
    for row in mentions:
        assert texts[restore(row["doc_id"])][int(row["start"]) : int(row["end"])] == restore(row["text"])
    linked = [row["entity_id"] for row in mentions if row["entity_id"] and row["counted"] == "1"]
    assert {row["entity_id"]: int(row["mentions"]) for row in entities if row["mentions"] != "0"} == {
        entity_id: linked.count(entity_id) for entity_id in linked
    }
    assert sum(record(out)["stages"]["Prune"]["summary"].values()) == len(mentions)
    return mentions


def check_given_names(documents, out):
    found = {(restore(row["doc_id"]), int(row["end"])) for row in check_accounts(documents, out)}
    assert found == {(document["id"], span["end"]) for document in documents for span in document["mentions"]}


@pytest.mark.parametrize("kind", CORPORA)
def test_given_names(tmp_path, out, kind):
    assert run(write(tmp_path / "odd.jsonl", CORPORA[kind]), out).ran
    check_given_names(CORPORA[kind], out)
    assert all(row["entity_id"] for row in rows(out / "mentions.csv"))


@pytest.mark.parametrize("kind", ["no names", "one name", "partly dated"])
def test_the_papers_temporal_model(tmp_path, out, kind):
    assert run(write(tmp_path / "odd.jsonl", CORPORA[kind]), out, "--model", "paper-temporal", "--sweeps", 8).ran
    check_given_names(CORPORA[kind], out)


def test_the_default_tagger(tmp_path, out):
    documents = [
        {"id": f"{kind} {document['id']}", "text": document["text"]}
        for kind, corpus in CORPORA.items()
        for document in corpus[:1]
    ]
    assert entitydb("run", write(tmp_path / "odd.jsonl", documents), "--out", out).ran
    found = {(row["doc_id"], row["text"]) for row in check_accounts(documents, out)}
    for kind in ("emoji and combining marks a", "NUL bytes a\0", "Windows line ends a", "a 1 MB document a"):
        assert (kind, "Orla Vennick") in found


def test_an_empty_corpus(tmp_path, out):
    assert "odd.jsonl" in run(write(tmp_path / "odd.jsonl", []), out).message


NAMES = st.sampled_from([name for person in PEOPLE for name in (" ".join(person), *person)] + ["Al " * 8 + "Quill"])
BETWEEN = st.text(st.characters(exclude_categories=["Cs"]), max_size=8).map(" and {} then ".format)
DOCUMENT = st.tuples(st.lists(st.tuples(BETWEEN, st.tuples(NAMES)), max_size=6), st.none() | st.dates().map(str))


@settings(max_examples=4, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(DOCUMENT, min_size=3, max_size=12))
def test_every_mention_is_accounted_for(tmp_path_factory, drawn):
    folder = tmp_path_factory.mktemp("drawn")
    documents = [
        labelled(f"={number}", [*sum(pairs, ()), " so."], date=date and f"20{date[2:4]}-{date[5:7]}-01")
        for number, (pairs, date) in enumerate(drawn)
    ]
    assert run(write(folder / "drawn.jsonl", documents), folder / "out").ran
    check_given_names(documents, folder / "out")
