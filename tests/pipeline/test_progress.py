import pipeline.progress
from pipeline.progress import progress, reported_progress


def test_work_before_the_first_report_is_no_part_of_the_rate(monkeypatch):
    bars = []
    monkeypatch.setattr(pipeline.progress, "progress", lambda **options: bars.append(progress(**options)) or bars[-1])
    with reported_progress(unit="sweeps", description="Sampling") as report:
        assert not bars
        report(40, 600)
        report(50, 500)
    assert [(bar.initial, bar.n, bar.total) for bar in bars] == [(40, 50, 500)]
