import subprocess
import sys

import pytest

from tests.tasks.command import contents, entitydb, record, rows, run
from tests.tasks.people import articles, labelled, write, write_mentions

HEAVY = {"matplotlib", "numba", "numpy", "onnxruntime", "pandas", "pyarrow", "scipy", "spacy", "stanza", "torch"}


def libraries_loaded(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "tasks.cli", *map(str, arguments)]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


def test_quick_commands_load_no_heavy_library(corpus, finished):
    assert not libraries_loaded("--help") & {"luigi", *HEAVY}
    assert not libraries_loaded("show", finished, "Vennick") & {"luigi", *HEAVY}
    assert libraries_loaded("run", corpus, "--out", finished, "--tagger", "given") & {"luigi", *HEAVY} == {"luigi"}


def test_the_record_of_a_run(corpus, finished):
    recorded = record(finished)
    assert (recorded["tagger"], recorded["model"], recorded["settings"]["seed"]) == ("given", "default", 0)
    assert [(file["path"], len(file["sha256"])) for file in recorded["inputs"]] == [("../articles.jsonl", 64)]
    assert all(stage["seconds"] >= 0 for stage in recorded["stages"].values())
    assert {*recorded["outputs"], "run.json"} == {path.name for path in finished.iterdir() if path.is_file()}


@pytest.mark.parametrize("model", ["default", "paper", "paper-temporal"])
def test_fit_keeps_rare_names_and_makes_exactly_the_sweeps_asked_for(tmp_path, out, model):
    mentions = write_mentions(tmp_path / "names.csv", [*articles(), labelled("rare", [("Abel Ashgrove",)])])
    assert entitydb("fit", mentions, "--out", out, "--model", model, "--sweeps", 3, "--chains", 1).ran
    assert record(out)["diagnostics"]["sweeps"] == 3
    assert rows(out / "mentions.csv")[-1]["entity_id"]


def test_organisations_run_through_the_same_stages(tmp_path, out):
    document = labelled("a", [("Orla Vennick",), " runs ", ("Wexmoor Ferry Company",), "."])
    document["mentions"][1]["type"] = "ORG"
    assert run(write(tmp_path / "a.jsonl", [document]), out, "--type", "ORG").ran
    assert [row["text"] for row in rows(out / "mentions.csv")] == ["Wexmoor Ferry Company"]


def test_doubling_a_corpus_changes_no_row_unless_repeats_are_counted(corpus, finished):
    files = ["entities.csv", "aliases.csv", "counts.csv", "network.gexf"]
    single, before = contents(finished, files), rows(finished / "entities.csv")
    doubled = run(write(corpus, articles() + articles(prefix="copy")), finished)
    assert "20 of 40 documents are copies" in doubled.stderr
    assert contents(finished, files) == single
    flags = [(row["repeated"], row["counted"], bool(row["entity_id"])) for row in rows(finished / "mentions.csv")]
    assert flags == [("0", "1", True)] * 60 + [("1", "0", True)] * 60
    run(corpus, finished, "--count-repeats")
    assert [int(row["mentions"]) for row in rows(finished / "entities.csv")] == [
        2 * int(row["mentions"]) for row in before
    ]


def test_a_folder_of_mail_gives_who_wrote_to_whom_and_ends_with_what_it_could_not_read(corpus, out):
    (folder := corpus.parent / "mail").mkdir()
    corpus.rename(folder / corpus.name)
    headers = "From: Orla Vennick <ov@example.org>\nTo: tavish.pellory@example.org\nDate: Mon, 6 Jan 2020 09:00 +0000"
    (folder / "one.eml").write_text(f"{headers}\nSubject: Ferry\n\nIt sails.\n")
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    for _ in range(2):
        assert run(folder, out).stdout.splitlines()[-1].startswith("Could not read")
    (pair,) = rows(out / "correspondence.csv")
    assert (pair["sender"], pair["recipient"], pair["messages"]) == ("Orla Vennick", "Tavish Pellory", "1")
    assert [row["handle"] for row in rows(out / "header_mentions.csv")] == [
        "ov@example.org",
        "tavish.pellory@example.org",
    ]
    assert len(rows(out / "mentions.csv")) == 60
    assert "@example.org" not in (out / "report.html").read_text()


def test_the_report_holds_only_the_columns_asked_for(corpus, out):
    write(corpus, [each | {"desk": "the-harbour-desk", "memo": "a-private-memo"} for each in articles()])
    assert run(corpus, out, "--report-columns", "desk").ran
    page = (out / "report.html").read_text()
    assert ("the-harbour-desk" in page, "a-private-memo" in page) == (True, False)


def test_redirected_output_is_utf_8_with_single_line_ends_as_on_windows(finished, tmp_path):
    windows = "import sys; sys.stdout = open(1, 'w', encoding='cp1252', newline='\\r\\n', closefd=False)"
    new = write(tmp_path / "new.jsonl", [labelled("new", [("Łucja Wałęsiak",), " spoke."])])
    _, line = entitydb("link", finished, new, before=windows).stdout.splitlines()
    assert "Łucja Wałęsiak" in line


def test_link_uses_the_tables_own_tagger(finished, tmp_path):
    new = write(tmp_path / "new.jsonl", [labelled("new", [("Orla Vennick",), " met ", ("Abel Ashgrove",), "."])])
    known, unknown = entitydb("link", finished, new).stdout.splitlines()[1:]
    assert known.count("Orla Vennick") == 2
    assert "nobody known" in unknown


def test_a_drafted_gold_list_scores_only_once_it_is_confirmed(corpus, finished, tmp_path):
    gold = tmp_path / "gold.csv"
    assert entitydb("draft-gold", finished, "--out", gold).code == 0
    assert "unconfirmed draft" in run(corpus, finished, "--gold", gold).message
    gold.write_text(gold.read_text().partition("\n")[2])
    scored = run(corpus, finished, "--gold", gold, "--gold", corpus)
    assert "recall" in scored.stdout
    assert "B-cubed" in scored.stdout
    assert (finished / "figure2.png").read_bytes().startswith(b"\x89PNG")


def test_tracking_shares_a_folder_and_a_cache_with_a_run(tmp_path, out):
    corpus = write(tmp_path / "a.jsonl", [labelled("a", [("Orla Vennick",), " said that she would sell her boat."])])
    assert entitydb("track", corpus, "--out", out).ran == ["Ingest", "Track"]
    assert "Track" not in run(corpus, out, "--track").ran
    assert [row["text"] for row in rows(out / "mentions.csv")] == ["Orla Vennick", "she", "her"]
    assert entitydb("track", corpus, "--out", out).ran == []
    assert run(corpus, out, "--track").ran == []
