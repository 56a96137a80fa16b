"""The sections that have no peer."""

import os
import subprocess
import sys
import tempfile
from functools import partial

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks.timing import agree, duration, fastest, outcome, peak_megabytes, timed, times, wall

COVERS = """pace-11527 pace-bremen_subgraph_50 pace-bremen_subgraph_100 pace-bremen_subgraph_300
pace-exact_001 pace-exact_096 scpclr10 scpe1 stn27 stn45"""
BANK_CHURN = mr.Dominance(
    decreasing=["Age", "Tenure", "NumOfProducts_c", "Exited"],
    nominal=["Geography", "Gender", "HasCrCard"],
)
MODELS = ["classical", "incomplete", "dominance", "interval", "neighborhood"]


def generated(model, rows):
    """16 attributes of four levels; the class follows the sum of six. Each model gets its twist."""
    rng = np.random.default_rng(rows)
    cells = rng.integers(4, size=(rows, 16))
    frame = pd.DataFrame(cells).add_prefix("a")
    if model == "incomplete":
        frame = frame.mask(rng.random(cells.shape) < 0.02)
    elif model != "classical":
        frame += rng.uniform(-0.1, 0.1, cells.shape).round(3) * (model != "dominance")
    if model == "interval":
        frame = frame.apply(lambda mid: pd.arrays.IntervalArray.from_arrays(mid - 0.4, mid + 0.4))
    return frame.assign(decision=np.digitize(cells[:, :6].sum(axis=1), [8, 11]))


def hard(bench):
    """Tables with no known minimum.

    At a 10 s limit.
    """
    for name, frame in bench.frames("dna", "semeion"):
        best = mr.Problem(frame, "classical").solve(time_limit=10)
        found = next(moment.seconds for moment in best.history if moment.upper == best.size)
        yield {"table": name, "attributes": outcome(best), "found after": duration(found)}


def wide(bench):
    """Wide numeric tables.

    Under `Neighborhood(radius="auto")`, which is Euclidean, at a 10 s limit.
    """
    model = mr.Neighborhood(radius="auto")
    for name, frame in bench.frames("breast-cancer", "colon", "srbct", "leukemia", "madelon"):
        seconds, best = timed(lambda f=frame: mr.Problem(f, model).solve(time_limit=10))
        greedy_seconds, greedy = timed(lambda f=frame: mr.Problem(f, model).solve("significance"))
        yield {
            "table": f"{name}, {len(frame):,} x {frame.shape[1] - 1:,}",
            "exact": outcome(best),
            "time": duration(seconds),
            "significance": greedy.size,
            "its time": duration(greedy_seconds),
        }


def solvers(bench):
    """The three solvers, and `auto`.

    The least of up to three runs. A range gives the bound and the best answer at a 2 s limit.
    """
    tables = bench.frames("wine", "zoo", "mushroom", "letter", "dermatology", "promoters")
    problems = {name: lambda f=frame: mr.Problem(f, "classical") for name, frame in tables}
    for name, path in bench.cover_files(*COVERS.split()):
        problems[name] = lambda path=path: mr.Collection.read(path)
    for name, problem in problems.items():
        row, proved = {"problem": name}, {}
        for solver in "auto", "native", "cbc", "cpsat":
            seconds, best = timed(
                lambda p=problem, s=solver: p().solve(solver=s, time_limit=2), 3, budget=0.3
            )
            row[solver] = (
                duration(seconds) if best.optimal else f"{best.lower_bound} to {best.size}"
            )
            if best.optimal:
                proved[solver] = seconds, best.size
        agree(name, *(size for _, size in proved.values()))
        others = [seconds for solver, (seconds, _) in proved.items() if solver != "auto"]
        if others and "auto" in proved:
            row["auto over the best"] = times(proved["auto"][0], min(others))
        yield row


def models(bench):
    """Each model on a real table.

    Peak memory is what Python and NumPy hold beyond the frame.
    """
    posed = {
        "breast-cancer": mr.Neighborhood(),
        "sonar": mr.Neighborhood(),
        "pendigits": mr.Neighborhood(),
        "interval-water-flow": mr.Interval(),
        "fars": mr.Incomplete(),
        "kddcup": mr.Classical(),
        "bank-churn": BANK_CHURN,
    }
    for name, frame in bench.frames(*posed):
        model = posed[name]

        def solve(frame=frame, model=model):
            return mr.Problem(frame, model).solve()

        seconds, best = timed(solve)
        yield {
            "table": f"{name}, {len(frame):,} rows",
            "model": model.name,
            "attributes": outcome(best),
            "time": duration(seconds),
            "peak memory": f"{peak_megabytes(solve):,.0f} MB",
        }


def incremental(bench):
    """Adding a row.

    The median over 20 rows added to about 10,000, beside `Problem(frame, model).core()`.
    """
    for name, frame, model in (
        *((name, frame, BANK_CHURN) for name, frame in bench.frames("bank-churn")),
        *((f"generated {model}", generated(model, 10_000), model) for model in MODELS[:3]),
    ):
        again, core = timed(lambda frame=frame, model=model: mr.Problem(frame, model).core())
        problem = mr.Problem(frame[:-20], model)
        problem.core()
        seconds = []
        for row in range(len(frame) - 20, len(frame)):
            new = frame[row : row + 1]
            seconds.append(wall(lambda p=problem, new=new: (p.add(new), p.core()))[0])
        agree(name, core, problem.core())
        adding = float(np.median(seconds))
        yield {
            "table": name,
            "starting again": duration(again),
            "add one row, then core()": duration(adding),
            "ratio": times(again, adding),
        }


def by_model(bench):
    """Each model on generated tables.

    They have 16 attributes of four levels, and three classes that follow the sum of six. The
    incomplete one has 2% gaps, and the interval and neighborhood ones have noise.
    """
    for model in MODELS:
        row = {"model": model}
        for rows in 1_000, 10_000, 100_000:
            frame = generated(model, rows)
            seconds, best = timed(lambda f=frame, model=model: mr.Problem(f, model).solve(), runs=5)
            row[f"{rows:,} rows"] = f"{duration(seconds)} ({outcome(best)})"
        yield row


def growth(bench):
    """Ten times the rows.

    On generated tables of 16 attributes of four levels, whose three classes follow the sum of six.
    """
    for model, method, sizes in (
        ("classical", "exact", (20_000, 200_000, 2_000_000)),
        ("classical", "significance", (20_000, 200_000, 2_000_000)),
        ("classical", "frequency", (20_000, 200_000, 2_000_000)),
        ("incomplete", "exact", (5_000, 50_000, 500_000)),
    ):
        before = None
        for rows in sizes if bench.full else sizes[:2]:
            frame = generated(model, rows)

            def solve(frame=frame, model=model, method=method):
                return mr.Problem(frame, model).solve(method, time_limit=600)

            seconds, best = timed(solve, runs=5)
            table = frame.memory_usage().sum() / 2**20
            yield {
                "work": f"{model}, {method}",
                "rows": f"{rows:,}",
                "attributes": best.size,
                "time": duration(seconds),
                "over a tenth of the rows": times(seconds, before) if before else "",
                "peak memory over the frame's": times(peak_megabytes(solve), table),
            }
            before = seconds


def interfaces(bench):
    """The command and the selector.

    The command's time is its whole process, imports and reading the file included. Its first run
    ever also compiles. The selector also chooses among the minima, on one thread.
    """
    from minreduct import ReductSelector  # so that importing scikit-learn is not timed

    posed = {"cars": "auto", "wine": "auto", "letter": "classical", "kddcup": "classical"}
    for name, _ in bench.frames(*posed):
        path, model = bench.path(name), posed[name]
        words = [sys.executable, "-m", "minreduct", "solve", path, "--model", model]
        with tempfile.TemporaryDirectory() as cache:
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            command = partial(
                subprocess.check_output, words, env=environment, stderr=subprocess.PIPE
            )
            first, warm = wall(command)[0], fastest(partial(wall, command), 3, budget=3)[0]
        table = mr.read_table(path)
        frame = table.to_frame().drop(columns=list(table.identifiers))
        x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
        yield {
            "table": name,
            "model": model,
            "command, first run ever": duration(first),
            "command": duration(warm),
            "solve()": duration(timed(lambda f=frame, m=model: mr.Problem(f, m).solve())[0]),
            "selector": duration(timed(lambda x=x, y=y, m=model: ReductSelector(m).fit(x, y))[0]),
        }


SECTIONS = [hard, wide, solvers, models, incremental, by_model, growth, interfaces]
