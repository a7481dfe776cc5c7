from pathlib import Path

import grimp
import pytest

from tasks.digests import code_files, file_digest

ROOT = Path(__file__).parents[2]
STAGES = ["ingest", "extract", "prune", "bucket", "sample", "publish", "evaluate", "track"]


def covered(stage):
    return {path.relative_to(ROOT).as_posix() for path in code_files(f"tasks.{stage}")}


@pytest.mark.parametrize("stage", STAGES)
def test_a_key_covers_every_module_that_an_import_graph_finds(stage):
    graph = grimp.build_graph("corpora", "entitydb", "pipeline", "tasks", cache_dir=None)
    direct = {
        name for name in graph.find_modules_directly_imported_by(f"tasks.{stage}") if not name.startswith("tasks")
    }
    expected = direct.union(*map(graph.find_upstream_modules, direct))
    modules = {path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in covered(stage)}
    assert expected
    assert expected <= modules


def test_a_key_covers_weights_and_assets():
    assert any(path.startswith("pipeline/track/weights/") for path in covered("track"))
    assert any(path.endswith(".js") for path in covered("evaluate"))
    assert "entitydb/database/schema.sql" in covered("publish")


def test_a_key_leaves_out_the_code_of_later_stages():
    for stage in ("ingest", "extract", "prune", "bucket"):
        assert not [path for path in covered(stage) if path.startswith(("entitydb/model", "pipeline/publish"))]
    assert not [path for path in covered("sample") | covered("publish") if "report" in path or "evaluate" in path]


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "text"
    path.write_text("one")
    first = file_digest(path)
    path.write_text("three")
    assert file_digest(path) != first
