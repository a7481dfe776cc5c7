import json
import shutil

from tasks.refresh import refresh
from tasks.track import _parts
from tests.published import results
from tests.tasks.command import entitydb, rows, run

TEXT = "Maria Okafor spoke on Monday. She thanked Daniel Ruiz, and he waved."


def write(path, *, labelled=True):
    names = [(TEXT.index(name), name) for name in ("Maria Okafor", "Daniel Ruiz")]
    mentions = [
        {"start": at, "end": at + len(name), "type": "PER", "level": "NAM", "entity": "x"} for at, name in names
    ]
    path.write_text(
        json.dumps({"id": "a", "date": "2020-01-06", "text": TEXT} | ({"mentions": mentions} if labelled else {}))
    )
    return path


def test_given_mentions_are_chained_afresh_and_cached(tmp_path, out):
    command = "track", write(tmp_path / "in.jsonl"), "--out", out, "--given-mentions"
    assert entitydb(*command).ran == ["Ingest", "Track"]
    tracked = json.loads((out / "tracked.jsonl").read_text())
    assert (tracked["text"], tracked["date"]) == (TEXT, "2020-01-06")
    assert [mention["entity"] for mention in tracked["mentions"]] == ["1", "2"]
    assert entitydb(*command).ran == []


def test_a_tracked_run_links_pronouns_and_counts_them_apart(tmp_path, out):
    assert "Track" in run(write(tmp_path / "in.jsonl"), out, "--track").ran
    people = {row["entity_id"]: row for row in rows(out / "entities.csv")}
    links = {row["text"]: (row["level"], people[row["entity_id"]]["name"]) for row in rows(out / "mentions.csv")}
    assert (links["She"], links["he"]) == (("PRO", "Maria Okafor"), ("PRO", "Daniel Ruiz"))
    assert [row["mentions"] for row in people.values()] == ["1", "1"]


def test_a_tracked_folder_takes_decisions_without_its_cache(tmp_path, out):
    run(corpus := write(tmp_path / "in.jsonl"), out, "--track")
    (out / "decisions.csv").write_text("action,name,other\nsame,Maria Okafor,Daniel Ruiz\n")
    moved = shutil.copytree(out, tmp_path / "moved", ignore=shutil.ignore_patterns(".*"))
    assert refresh(moved) and run(corpus, out, "--track").ran
    assert results(moved) == results(out)
    assert [row["pronouns"] for row in rows(moved / "entities.csv")] == ["2"]


def test_what_is_missing_is_named(tmp_path, out):
    command = "track", write(tmp_path / "in.jsonl", labelled=False), "--out", out
    assert "leave out --given-mentions" in entitydb(*command, "--given-mentions").message
    assert "train-tracker" in entitydb(*command, "--weights", tmp_path).message
    no_model = "import tasks.track; tasks.track.PARSER = 'en_core_web_absent'"
    assert "spacy download en_core_web_absent" in entitydb(*command, before=no_model).message


def test_an_added_document_changes_only_its_part(tmp_path):
    lines = [f"{number} {'word ' * 4000}\n" for number in range(300)]
    path = tmp_path / "documents.jsonl"
    path.write_text("".join(lines))
    before = list(_parts(path))
    assert len(before) > 3
    assert sum(size for _, size, _ in before) == path.stat().st_size
    path.write_text("".join(["new\n", *lines]))
    assert len({digest for *_, digest in _parts(path)} - {digest for *_, digest in before}) == 1
