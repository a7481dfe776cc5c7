"""A stage's key covers the code and the libraries that it runs, and not those of later stages."""

import sys
from importlib.metadata import packages_distributions

import grimp
import pytest

from entitydb.digests import ROOT, code_files, file_digest
from tasks.cached_task import COMMON_CODE, COMMON_LIBRARIES
from tasks.evaluate import Evaluate

STAGES = {
    stage.name: stage for stage in Evaluate(options='{"input": "in", "out": "out", "track": true, "gold": "g"}').stages
}
# What only tells the user, fetches a file or trains, and what `model_name` puts into the key when it is in use.
NO_EFFECT = {"pipeline.progress", "pipeline.terminal", "pipeline.compilation", "entitydb.errors", "entitydb.digests"}
IDLE_LIBRARIES = {"filelock", "huggingface-hub", "luigi", "platformdirs", "requests", "threadpoolctl", "tqdm"}
IDLE_LIBRARIES |= {"spacy", "stanza", "torch", "transformers"}


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph(
        "corpora", "entitydb", "pipeline", "tasks",
        include_external_packages=True, exclude_type_checking_imports=True, cache_dir=None,
    )  # fmt: skip


@pytest.fixture(scope="module")
def distributions():
    return packages_distributions()


def covered(stages):
    files = code_files(*COMMON_CODE, *(pattern for stage in stages for pattern in stage.code))
    return {".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in files}


@pytest.mark.parametrize("name", STAGES)
def test_a_key_covers_all_that_its_stage_imports(graph, distributions, name):
    stages = STAGES[name].stages
    reached, waiting = set(), {type(stages[-1]).__module__}
    while waiting:
        imported = set().union(*map(graph.find_modules_directly_imported_by, waiting))
        waiting = {module for module in imported if not module.startswith("tasks")} - reached - NO_EFFECT
        reached |= waiting
    ours = {module for module in reached if module.startswith(("corpora", "entitydb", "pipeline"))}
    # Stages that share a module share its imports, which the last of them must cover.
    stages = [each for each in STAGES.values() if type(each).__module__ == type(stages[-1]).__module__][-1].stages
    assert ours - covered(stages) == set()
    external = {distributions.get(module, [module])[0] for module in reached - ours - sys.stdlib_module_names}
    listed = {library for stage in stages for library in (*COMMON_LIBRARIES, *stage.libraries)}
    assert {library.lower().replace("_", "-") for library in external} - listed - IDLE_LIBRARIES == set()


def test_no_stage_before_sample_is_keyed_by_the_model():
    assert not [module for module in covered(STAGES["Index"].stages) if module.startswith("entitydb.model")]
    assert "entitydb.model.jit" in covered([STAGES["Sample"]])


def test_the_tasks_have_no_circle_of_imports():
    graph = grimp.build_graph("tasks", cache_dir=None)
    assert not [
        module
        for module in graph.modules
        if graph.find_upstream_modules(module) & graph.find_downstream_modules(module)
    ]


def test_a_changed_file_is_read_again(tmp_path):
    path = tmp_path / "text"
    path.write_text("one")
    first = file_digest(path)
    path.write_text("three")
    assert file_digest(path) != first
