import csv
import os
import subprocess
import sys
from pathlib import Path

import networkx

from entitydb.database import load, save
from entitydb.table import Entity, Table
from pipeline.publish.files import write_exports
from tests.small_table import small_table

DESCRIBED = ["role", "gender", "gender_probability", "gender_basis", "quotations"]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def published(folder, table, documents):
    save(table, folder / "entities.sqlite", documents=documents)
    write_exports(folder)
    return folder


def test_entities_come_most_mentioned_first_with_the_agreed_columns(tmp_path):
    header, first, *_ = rows(published(tmp_path, *small_table()) / "entities.csv")
    assert header == [
        "entity_id",
        "name",
        "mentions",
        "documents",
        "given",
        "surname",
        "title",
        "descriptions",
        "pronouns",
        "person_probability",
        *DESCRIBED,
    ]
    assert first == ["1", "Orla Vennick", "5", "3", "Orla", "Vennick", "Sen.", "0", "1", "1.0", "", "", "", "", "0"]


def test_every_mention_has_a_row_whose_offsets_give_its_text(tmp_path):
    table, documents = small_table()
    header, *mentions = rows(published(tmp_path, table, documents) / "mentions.csv")
    texts = {document.id: document.text for document in documents}
    assert header[:6] == ["doc_id", "start", "end", "text", "entity_id", "probability"]
    assert [texts[row[0]][int(row[1]) : int(row[2])] for row in mentions] == [row[3] for row in mentions]
    assert [row[4] for row in mentions] == [str(link.entity_id or "") for link in table.links]


def test_counts_are_tidy(tmp_path):
    header, first, *_ = rows(published(tmp_path, *small_table()) / "counts.csv")
    assert dict(zip(header, first, strict=True)) == {
        "entity_id": "1",
        "name": "Orla Vennick",
        "period": "2008-01",
        "period_start": "2008-01-01",
        "mentions": "2",
        "documents": "1",
        "period_documents": "2",
        "share": "0.5",
    }


def test_users_text_stays_text(tmp_path):
    name = '=HYPERLINK("<a&b>")\x1b'
    table, documents = small_table([("@doc", None, None, "[+Orla|1]")], [Entity(1, name, {"name": "-1+1"})])
    table.columns = ("name", "=column")
    published(tmp_path, table, documents)
    assert rows(tmp_path / "entities.csv") == [
        ["entity_id", "name", "mentions", "documents", "name_field", "'=column", "person_probability", *DESCRIBED],
        ["1", f"'{name}", "1", "1", "'-1+1", "", "1.0", "", "", "", "", "0"],
    ]
    assert rows(tmp_path / "mentions.csv")[1][:4] == ["'@doc", "0", "5", "'+Orla"]
    assert networkx.read_gexf(tmp_path / "network.gexf").nodes["1"]["label"] == '=HYPERLINK("<a&b>") '
    assert load(tmp_path) == table


def test_the_network_weighs_pairs_by_shared_documents(tmp_path):
    graph = networkx.read_gexf(published(tmp_path, *small_table()) / "network.gexf")
    assert graph.nodes["1"] == {"label": "Orla Vennick", "mentions": 5, "documents": 3}
    assert (len(graph), graph.size(), graph["2"]["1"]["weight"]) == (5, 4, 2)


def test_an_empty_table_gives_headers_alone(tmp_path):
    published(tmp_path, Table(("given",), [], [], 1), [])
    assert [len(rows(path)) for path in tmp_path.glob("*.csv")] == [1, 1, 1, 1]


def test_another_process_writes_the_same_bytes_without_heavy_libraries(tmp_path):
    script = """
import pathlib, sys
from entitydb.database import save
from pipeline.publish.files import write_exports
from pipeline.app.report import write_report
from tests.small_table import small_table
table, documents = small_table()
folder = pathlib.Path(sys.argv[1])
folder.mkdir()
save(table, folder / "entities.sqlite", documents=documents)
write_exports(folder)
record = {"name": "in", "settings": {}, "stages": {"Sample": {"seconds": id(table), "summary": {}}}}
write_report(folder, folder / "report.html", run=record)
assert not {"pandas", "numba", "matplotlib"} & set(sys.modules)
"""
    contents = []
    for seed in "12":
        environment = {"PYTHONHASHSEED": seed, "PYTHONPATH": str(Path(__file__).parents[3])}
        subprocess.run([sys.executable, "-c", script, tmp_path / seed], env=os.environ | environment, check=True)
        contents.append({path.name: path.read_bytes() for path in (tmp_path / seed).iterdir()})
    assert contents[0] == contents[1]
    assert len(contents[0]) == 7
