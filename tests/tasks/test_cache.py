from tasks.settings import CACHE
from tests.tasks.command import TABLES, contents, entitydb, run
from tests.tasks.people import articles, write


def artifacts(out):
    return {stage.name: len(list(stage.iterdir())) for stage in (out / CACHE / "stages").iterdir()}


def test_the_cache_stops_growing(corpus, finished):
    sizes = []
    for count in range(21, 24):
        assert run(write(corpus, articles(count)), finished).ran
        sizes.append(artifacts(finished))
    assert sizes[-1] == sizes[0]


def test_clean_leaves_just_what_the_results_came_from(corpus, finished, out):
    after_one_run = artifacts(out)
    run(write(corpus, articles(21)), out)
    assert artifacts(out) != after_one_run
    assert "Cleared" in entitydb("cache", "clean", out).stdout
    assert artifacts(out) == after_one_run
    assert run(corpus, out).ran == []


def test_clean_all_leaves_the_results(finished):
    results = contents(finished)
    assert entitydb("cache", "clean", finished, "--all").code == 0
    assert sum(artifacts(finished).values()) == 0
    assert contents(finished) == results


def test_clean_refuses_another_folder(tmp_path):
    assert "has no cache" in entitydb("cache", "clean", tmp_path).message


def test_any_truncated_file_is_made_again(corpus, finished):
    results = contents(finished, TABLES)
    for damaged in ("manifest.json", "*[!n]"):
        for path in (finished / CACHE).glob(f"stages/*/*/{damaged}"):
            path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
        (finished / "mentions.csv").unlink()
        assert run(corpus, finished).code == 0
        assert contents(finished, TABLES) == results


def test_a_damaged_file_is_never_read_by_a_later_stage(corpus, finished, tmp_path):
    (path,) = (finished / CACHE).glob("stages/Prune/*/mentions.jsonl")
    path.write_bytes(bytes(path.stat().st_size))
    assert run(corpus, finished, "--epochs", 2).ran[:2] == ["Prune", "Bucket"]
    assert len((finished / "mentions.csv").read_text().splitlines()) == 61
