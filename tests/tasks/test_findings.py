import csv
import io

import pytest

import entitydb as api
from tests.tasks.command import entitydb, rows, run
from tests.tasks.people import write

TEXTS = {
    "Herald": '"We will build bridge {0}," said Utah senator Orla Vennick. She thanked Horace Pellory on day {0}.',
    "Post": "On day {0} Horace Pellory, the mayor of Tarn, said that he would wait {0} more.",
}


@pytest.fixture
def news(tmp_path):
    documents = []
    for at in range(8):
        source = list(TEXTS)[at % 2]
        text = TEXTS[source].format(at)
        names = [(text.find(name), len(name)) for name in ("Orla Vennick", "Horace Pellory") if name in text]
        spans = [{"start": start, "end": start + size, "type": "PER", "level": "NAM"} for start, size in names]
        documents.append(
            {"id": f"d{at}", "date": f"2008-0{at + 1}-01", "source": source, "text": text, "mentions": spans}
        )
    write(tmp_path / "news.jsonl", documents)
    return tmp_path / "news.jsonl"


def test_from_texts_and_a_roster_to_shares(news, out, tmp_path):
    roster = tmp_path / "roster.csv"
    roster.write_text("id,name,party\nv,Orla Vennick,=Green\nz,Tessa Zorn,Blue\n")
    assert "Describe" in run(news, out, "--roster", roster, "--count-repeats").ran
    assert [
        (row["role"], row["gender"], row["quotations"], row["roster_id"]) for row in rows(out / "entities.csv")
    ] == [
        ("mayor of Tarn", "man", "0", ""),
        ("Utah senator", "woman", "4", "v"),
    ]
    assert [(row["name"], row["mentions"]) for row in rows(out / "roster_counts.csv")][1] == ("Tessa Zorn", "0")
    assert rows(out / "quotations.csv")[0]["words"] == "We will build bridge 0,"
    assert "Utah senator\n" in entitydb("show", out, "Vennick").stdout

    printed = entitydb("counts", out, "--by", "source", "gender", "--measure", "named", "quoted").stdout
    women = [row["share"] for row in csv.DictReader(io.StringIO(printed)) if row["gender"] == "woman"]
    assert women == ["0.5", "0.0", "1.0", ""]
    assert entitydb("counts", out, "--by", "party", "--known", "--out", tmp_path / "party.csv").code == 0
    assert [(row["party"], row["count"]) for row in rows(tmp_path / "party.csv")][:2] == [
        ("'=Green", "4"),
        ("Blue", "0"),
    ]
    assert api.counts(out, ["party"], known=True)[0]["party"] == "=Green"
    assert "did not write it" in entitydb("counts", out, "--by", "party", "--out", roster).message

    roster.write_text("name,gender\nHorace Pellory,other\n")
    assert "Describe" not in run(news, out, "--roster", roster, "--count-repeats").ran
    first = rows(out / "entities.csv")[0]
    assert (first["gender"], first["roster_id"]) == ("other", "Horace Pellory")


def test_a_bad_roster_is_refused_before_any_work(news, out, tmp_path):
    (tmp_path / "roster.csv").write_text("who\nOrla Vennick\n")
    result = run(news, out, "--roster", tmp_path / "roster.csv")
    assert "no column" in result.message
    assert not list(out.glob(".entitydb-cache/Ingest/*"))
