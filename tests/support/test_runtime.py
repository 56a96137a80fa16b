from minreduct.support import runtime
from minreduct.support.runtime import Run


def test_negative_jobs_count_back_from_all_cores_and_inner_runs_take_no_more(monkeypatch):
    monkeypatch.setattr(runtime, "usable_cores", lambda: 8)
    assert [Run.start(None, jobs).jobs for jobs in (-1, -2, -20, 3)] == [8, 7, 1, 3]
    with Run.start(None, 2).active():
        assert [Run.start(None, jobs).jobs for jobs in (-1, 1, 5)] == [2, 1, 2]
