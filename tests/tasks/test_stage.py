"""A change reruns its stage and those after it, and nothing else."""

import shutil

import pytest

from tasks.settings import CACHE
from tests.tasks.command import STAGES, TABLES, contents, ids, record, rows, run
from tests.tasks.people import PEOPLE, articles, write


def starting_at(stage):
    """Describe needs no epochs, and neither it nor Index needs the table."""
    spared = {"Bucket": ["Describe"], "Sample": ["Describe", "Index"]}.get(stage, [])
    return [name for name in STAGES[STAGES.index(stage) :] if name not in spared]


def test_an_unchanged_rerun_runs_nothing_and_still_shows_the_people(corpus, out):
    assert run(corpus, out).ran == STAGES
    first = contents(out)
    again = run(corpus, out, "--workers", 3)
    assert again.ran == []
    assert "Orla Vennick" in again.stdout
    assert corpus.name in again.stdout
    assert contents(out) == first


@pytest.mark.parametrize(
    ("options", "stage"),
    [
        (["--encoding", "utf-8"], "Ingest"),
        (["--type", "org"], "Extract"),
        (["--min-count", 2], "Prune"),
        (["--epochs", "quarter"], "Bucket"),
        (["--seed", 1], "Sample"),
    ],
)
def test_a_changed_setting(corpus, finished, options, stage):
    assert run(corpus, finished, *options).ran == starting_at(stage)


def test_a_changed_input_of_the_same_size(corpus, finished):
    corpus.write_text(corpus.read_text().replace("Vennick", "Vannock"))
    assert run(corpus, finished).ran == STAGES
    assert "Orla Vannock" in ids(finished)


def test_a_moved_input_is_recorded_but_not_read_again(corpus, finished, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    moved = corpus.rename(tmp_path / "elsewhere" / corpus.name)
    assert run(moved, finished).ran == []
    assert record(finished)["inputs"][0]["path"] == "../elsewhere/articles.jsonl"


def test_changed_code(corpus, finished):
    edited = """
from entitydb import digests
digests.code_digest.cache_clear()
original = digests.file_digest
digests.file_digest = lambda path: "edited" if path.match("pipeline/epochs.py") else original(path)
"""
    assert run(corpus, finished, before=edited).ran == starting_at("Bucket")


def test_changed_corrections_rerun_no_sampling(corpus, finished, tmp_path):
    corrections = tmp_path / "corrections.csv"
    for shown in ("Mayor Orla", "The Mayor"):
        corrections.write_text(f"action,name,other,doc_id,start\nrename,Orla Vennick,{shown},,\n")
        rerun = run(corpus, finished, "--corrections", corrections)
        assert rerun.ran == starting_at("Correct")
        assert shown in rerun.stdout.partition("Changed since the last results:")[2]
        assert shown in ids(finished)


def test_an_upgraded_library(corpus, finished):
    upgraded = """
from entitydb import digests
original = digests._version
digests._version = lambda name: "99" if name == "numba" else original(name)
"""
    assert run(corpus, finished, before=upgraded).ran == starting_at("Sample")


EDITS_WHILE_SAMPLING = """
import pathlib, tasks.sample
original = tasks.sample.Sample.build
def build(*arguments):
    path = pathlib.Path({path!r})
    path.write_text(path.read_text().replace("First", "Second"))
    return original(*arguments)
tasks.sample.Sample.build = build
"""


def test_corrections_that_are_edited_during_a_run_apply_as_they_were_at_its_start(corpus, finished, tmp_path):
    (path := tmp_path / "fixes.csv").write_text("action,name,other\nrename,Orla Vennick,First\n")
    options = "--corrections", path, "--seed", 1
    assert run(corpus, finished, *options, before=EDITS_WHILE_SAMPLING.format(path=str(path))).ran
    assert "First" in ids(finished)
    assert run(corpus, finished, *options).ran == starting_at("Correct")
    assert "Second" in ids(finished)


def test_prototypes_that_are_edited_during_a_run_leave_nothing_in_the_cache(corpus, finished, tmp_path):
    (path := tmp_path / "rows.csv").write_text(first := "First,last\nOrla,Vennick\n")
    edits = EDITS_WHILE_SAMPLING.format(path=str(path))
    assert "changed during the run" in run(corpus, finished, "--prototypes", path, before=edits).message
    path.write_text(first)
    assert run(corpus, finished, "--prototypes", path).ran == starting_at("Sample")
    assert "First" in rows(finished / "entities.csv")[0]


def test_a_failure_to_converge_is_told_on_every_run(corpus, finished):
    unsettled = """
import tasks.sample
original = tasks.sample.fit
def fit(*arguments, **options):
    table = original(*arguments, **options)
    table.diagnostics["converged"] = False
    return table
tasks.sample.fit = fit
"""
    assert "had not converged" in run(corpus, finished, "--seed", 1, before=unsettled).stderr
    assert "had not converged" in run(corpus, finished, "--seed", 1).stdout


def test_scores_come_and_go_with_the_gold(corpus, finished):
    assert run(corpus, finished, "--gold", corpus).ran == ["Score", "Report", "Evaluate"]
    assert (finished / "metrics.json").exists()
    assert run(corpus, finished).ran == []
    assert not (finished / "metrics.json").exists()


def test_a_run_that_drops_the_last_runs_corrections_says_so(corpus, out, tmp_path):
    corrections = tmp_path / "fixes.csv"
    corrections.write_text("action,name,other\nrename,Orla Vennick,The Mayor\n")
    assert "no longer apply" not in run(corpus, out, "--corrections", corrections).stdout
    assert "give fixes.csv to --corrections again" in run(corpus, out).stdout


@pytest.mark.parametrize("others", [[], articles(), articles(prefix="other")], ids=["alone", "copied", "beside others"])
def test_labelled_documents_in_the_input_folder_are_read_once(tmp_path, out, others):
    (folder := tmp_path / "input").mkdir()
    gold = write(folder / "labelled.jsonl", articles())
    if others:
        write(folder / "posts.jsonl", others)
    assert "F1 1.000" in run(folder, out, "--gold", gold).stdout
    assert {row["doc_id"] for row in rows(out / "mentions.csv")} == {each["id"] for each in articles() + others}


def test_labels_of_documents_that_were_not_read(corpus, out, tmp_path):
    strangers = articles(3, prefix="other")
    assert "'other0'" in run(corpus, out, "--gold", write(tmp_path / "gold.jsonl", strangers)).message
    partly = run(corpus, out, "--gold", write(tmp_path / "gold.jsonl", articles() + strangers))
    assert "count as missed: 3." in partly.stderr


def test_a_failed_stage_leaves_the_results_and_keeps_the_stages_before_it(corpus, finished):
    first = contents(finished)
    write(corpus, articles(25))
    failed = run(corpus, finished, before="import pipeline.app.report as report; report.write_report = None")
    assert failed.code == 1
    assert "TypeError" in failed.stderr
    assert contents(finished) == first
    assert run(corpus, finished).ran == ["Report", "Evaluate"]


def test_ids_survive_clearing_the_cache_and_are_never_reused(corpus, finished):
    first = ids(finished)
    write(corpus, articles(people=[("Abel", "Ashgrove"), *PEOPLE[1:]]))
    shutil.rmtree(finished / CACHE)
    assert run(corpus, finished).ran == STAGES
    second = ids(finished)
    assert second.pop("Abel Ashgrove") not in first.values()
    assert second == {name: entity_id for name, entity_id in first.items() if name != "Orla Vennick"}
    assert run(corpus, finished).ran == []


def test_going_back_to_an_earlier_input_does_not_free_the_ids_given_since(corpus, finished):
    write(corpus, articles(people=[*PEOPLE, ("Abel", "Ashgrove")]))
    run(corpus, finished)
    taken = ids(finished)["Abel Ashgrove"]
    write(corpus, articles())
    assert run(corpus, finished).ran == starting_at("Correct")
    write(corpus, articles(people=[*PEOPLE, ("Wren", "Tolliver")]))
    run(corpus, finished)
    assert ids(finished)["Wren Tolliver"] != taken


def test_the_same_bytes_after_clearing_the_cache(corpus, finished):
    first = contents(finished, TABLES)
    shutil.rmtree(finished / CACHE)
    assert run(corpus, finished).ran == STAGES
    assert contents(finished, TABLES) == first


@pytest.mark.parametrize("model", ["default", "paper-temporal"])
def test_the_same_bytes_from_any_number_of_workers(corpus, tmp_path, model):
    results = []
    for workers in (1, 3):
        out = tmp_path / str(workers)
        assert run(corpus, out, "--model", model, "--sweeps", 20, "--chains", 3, "--workers", workers).ran
        results.append(contents(out, [*TABLES, "report.html"]))
    assert results[0] == results[1]


def test_no_label_but_span_type_and_level_reaches_the_stages(corpus, finished, tmp_path):
    cached = [path.read_text("utf-8") for path in (finished / CACHE).glob("stages/*/*/*.jsonl")]
    assert any('"level":"NAM"' in text for text in cached)
    assert not any('"entity":"' in text for text in cached)
    misleading = articles()
    for document in misleading:
        document["mentions"] = [span | {"entity": "one person"} for span in document["mentions"]]
    run(write(corpus, misleading), tmp_path / "misled")
    assert contents(tmp_path / "misled", TABLES) == contents(finished, TABLES)
