"""Time limits, Ctrl-C, failing back ends, threads, clusters and limits on size."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pulp
import pytest

import minreduct as mr
from minreduct.cli import main
from minreduct.cover import absorption
from minreduct.cover.branch_and_bound import cluster
from minreduct.cover.ilp import cbc
from tests.cover.test_collections import SOLVERS, ring
from tests.test_problem import INSTANCES

posix = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")


def noise(rows, width, levels=2, seed=0):
    """No rule lies behind the decision, so a minimum is hard to prove."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(levels, size=(rows, width))).add_prefix("a")
    return frame.assign(d=rng.integers(2, size=rows))


def run_python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def children(monkeypatch, tmp_path):
    """The CBC processes that a test starts, in a temporary folder whose path has a space."""
    (folder := tmp_path / "a folder").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    started, start = [], subprocess.Popen

    def recorded(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(cbc.subprocess, "Popen", recorded)
    yield started
    assert all(process.poll() is not None for process in started)
    assert not list(folder.iterdir())


@pytest.mark.usefixtures("children")
@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("model", ["classical", "dominance", mr.Neighborhood(1.2)])
def test_a_search_cut_short_gives_a_checked_reduct_and_claims_no_proof(solver, model):
    problem = mr.Problem(noise(300, 150), model)
    best = problem.solve(solver=solver, time_limit=1)
    assert not best.optimal and 1 <= best.lower_bound < best.size
    assert problem.check(best).minimal


@pytest.mark.parametrize("solver", SOLVERS)
def test_every_bound_on_the_way_is_true(solver):
    problem = mr.Problem(noise(40, 24), "classical")
    moments = []
    best = problem.solve(solver=solver, progress=moments.append)
    assert best.size == problem.sets().solve(solver="native").size
    assert all(moment.lower <= best.size <= moment.upper for moment in moments)
    assert tuple(moments) == best.history and moments[-1].lower == moments[-1].upper


@pytest.mark.parametrize("method", ["exact", "significance", "frequency", "johnson"])
def test_it_says_so_when_not_even_one_reduct_is_found(method):
    problem = mr.Problem(noise(50, 9), "classical")
    with pytest.raises(mr.MinreductError, match="Not even one reduct"):
        problem.solve(method, time_limit=1e-9)
    assert problem.solve().optimal


@posix
@pytest.mark.parametrize("solver", ["native", "cbc", "cpsat"])
def test_ctrl_c_hands_over_the_best_so_far_and_leaves_nothing_behind(solver, children):
    problem = mr.Problem(noise(300, 150), "classical")
    problem.solve(solver=solver, time_limit=0.3)
    timer = threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT])

    def arm(_):
        if timer.ident is None:
            timer.start()

    with pytest.raises(mr.Interrupted) as stop:
        problem.solve(solver=solver, time_limit=None, progress=arm)
    assert problem.check(stop.value.best).minimal and not stop.value.best.optimal
    assert bool(children) == (solver == "cbc")


@pytest.mark.parametrize("program", ["no-such-program", sys.executable])
def test_a_missing_or_crashing_cbc_is_a_clear_error(program, monkeypatch):
    monkeypatch.setattr(pulp.PULP_CBC_CMD, "pulp_cbc_path", program)
    with pytest.raises(mr.MinreductError, match="The cbc solver failed"):
        mr.Collection(ring(82)).solve(solver="cbc")


def test_a_missing_or_tools_is_a_clear_error_and_auto_goes_on(monkeypatch):
    monkeypatch.delitem(sys.modules, "minreduct.cover.ilp.cpsat", raising=False)
    monkeypatch.setitem(sys.modules, "ortools.sat.python", None)
    with pytest.raises(mr.MinreductError, match="The cpsat solver failed"):
        mr.Collection(ring(82)).solve(solver="cpsat")
    best = mr.Collection(ring(82)).solve()
    assert best.optimal and best.solver == "cbc"


@pytest.mark.parametrize(
    ("model", "frame"),
    [("classical", noise(400, 40, 4)), (mr.Neighborhood(0.3), noise(150, 30, 10))],
)
def test_a_proved_answer_is_the_same_on_any_number_of_threads(model, frame):
    answers = {mr.Problem(frame, model).solve(n_jobs=jobs) for jobs in (1, 2, 5)}
    assert len(answers) == 1 and answers.pop().optimal


def test_threads_may_solve_different_problems_at_once():
    def solve(seed):
        return mr.Problem(noise(60, 20, seed=seed), "classical").solve(solver=SOLVERS[seed % 2])

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(solve, range(8))) == list(map(solve, range(8)))


def test_a_cluster_gives_the_same_answer_even_when_a_worker_is_killed(monkeypatch):
    from distributed import Client, LocalCluster

    frame = noise(400, 40, 4)
    expected = mr.Problem(frame, "classical").solve()
    monkeypatch.setattr(cluster, "_WORTH_SENDING", 0)
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as local,
        Client(local) as client,
    ):
        workers, submit, sent = list(client.run(os.getpid).values()), client.submit, []

        def submit_and_kill(function, *arguments, **keywords):
            sent.append(arguments[0])
            future = submit(function, *arguments, **keywords)
            if len(sent) == 25:
                os.kill(workers[0], signal.SIGTERM if os.name != "posix" else signal.SIGKILL)
            return future

        monkeypatch.setattr(client, "submit", submit_and_kill)
        assert mr.Problem(frame, "classical").solve(executor=client, time_limit=None) == expected
    assert len(sent) > 25
    assert sum(hasattr(thing, "oracle") for thing in sent) == 1


def test_subtrees_that_a_cluster_loses_are_searched_here(monkeypatch):
    class Losing:
        nthreads = None

        def submit(self, *arguments, **keywords):
            return self

        def result(self, timeout):
            raise RuntimeError("the worker died")

        def release(self):
            pass

    monkeypatch.setattr(cluster, "_WORTH_SENDING", 0)
    problem = mr.Problem(noise(80, 25), "classical")
    assert problem.solve(executor=Losing()) == problem.solve()


def test_too_many_sets_are_refused_while_solve_and_reducts_still_work(monkeypatch):
    frame = noise(40, 14)
    reducts = sorted(mr.Problem(frame, "classical").reducts())
    monkeypatch.setattr(absorption, "MOST_SETS", 20)
    problem = mr.Problem(frame, "classical")
    with pytest.raises(mr.LimitError, match=r"limit of 20 sets.*solve"):
        problem.sets()
    assert sorted(problem.reducts()) == reducts
    for solver in SOLVERS:
        assert problem.solve(solver=solver).size == min(map(len, reducts))


@posix
def test_tens_of_millions_of_sets_are_refused_under_a_memory_cap():
    code = """
import resource
import numpy as np
import minreduct as mr
problem = mr.Problem(np.random.default_rng(0).integers(2, size=(12_000, 201)), "classical")
problem.solve(time_limit=1)
resource.setrlimit(resource.RLIMIT_DATA, (3 << 29, 3 << 29))
try:
    problem.sets()
except mr.LimitError as error:
    print(error)
print(problem.check(problem.solve(time_limit=1)).minimal)
"""
    refusal, checked = run_python(code, OPENBLAS_NUM_THREADS="1").splitlines()
    assert "limit of 500,000 sets" in refusal and checked == "True"


def test_it_works_with_no_folder_to_keep_compiled_code_in():
    code = """
from numba.core import caching
caching.CacheImpl._locator_classes.clear()
import minreduct as mr
print(mr.Collection([{"a"}, {"a", "b"}]).solve().attributes)
"""
    assert run_python(code) == "('a',)\n"


def test_ctrl_c_in_a_comparison_keeps_the_finished_heuristics(monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("minreduct.cover.exact.solve_native", interrupt)
    with pytest.raises(SystemExit, match="130"):
        main(["compare", str(INSTANCES / "wine.csv"), "--methods", "frequency", "--json"])
    exact, frequency = json.loads(capsys.readouterr().out)
    assert exact["note"].startswith("best found") and frequency["size"] == 4
