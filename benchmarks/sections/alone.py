"""The sections that have no peer. Each yields the rows of its table."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks.heuristics import dominance
from benchmarks.timing import agree, duration, fastest, outcome, peak_megabytes, timed, times, wall

INSTANCES = Path(__file__).parents[2] / "instances"
SOLVER_LIMIT = 10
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
    for name in "dna", "semeion":
        best = mr.Problem(bench.frame(name), "classical").solve(time_limit=20)
        found = next(moment.seconds for moment in best.history if moment.upper == best.size)
        yield {"table": name, "attributes": outcome(best), "found after": duration(found)}


def wide(bench):
    for name in "colon", "srbct", "leukemia", "madelon":
        frame = bench.frame(name)
        seconds, best = timed(lambda frame=frame: mr.Problem(frame).solve())
        greedy_seconds, greedy = timed(lambda f=frame: mr.Problem(f).solve("significance"))
        yield {
            "table": f"{name}, {len(frame):,} x {frame.shape[1] - 1:,}",
            "exact": outcome(best),
            "time": duration(seconds),
            "significance": greedy.size,
            "its time": duration(greedy_seconds),
        }


def solvers(bench):
    problems = {
        name: lambda name=name: mr.Problem(bench.frame(name), "classical")
        for name in ("zoo", "mushroom", "chess", "letter", "dermatology", "promoters", "connect4")
    }
    for path in sorted(bench.covers.glob("*.hgr")) if bench.covers else ():
        problems[path.stem] = lambda path=path: mr.Collection.read(path)
    for name, problem in problems.items():
        row, proved = {"problem": name}, {}
        for solver in "auto", "native", "cbc", "cpsat":
            seconds, best = timed(
                lambda p=problem, s=solver: p().solve(solver=s, time_limit=SOLVER_LIMIT), runs=3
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


def _bank_churn(bench):
    ranks = json.loads((bench.tables / "orders.json").read_text())["bank-churn"]
    return bench.frame("bank-churn"), dominance(ranks)


def models(bench):
    work = {
        name: (bench.frame(name), model)
        for name, model in (
            ("sonar", mr.Neighborhood()),
            ("interval-water-flow", mr.Interval()),
            ("pendigits", mr.Neighborhood()),
            ("fars", mr.Incomplete()),
            ("kddcup", mr.Classical()),
        )
    } | {"bank-churn": _bank_churn(bench)}
    for name, (frame, model) in work.items():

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
    bank, ranked = _bank_churn(bench)
    for name, frame, model in (
        ("bank-churn", bank, ranked),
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
    for model in MODELS:
        row = {"model": model}
        for rows in 1_000, 10_000, 100_000:
            frame = generated(model, rows)
            seconds, best = timed(lambda f=frame, model=model: mr.Problem(f, model).solve())
            row[f"{rows:,} rows"] = f"{duration(seconds)} ({outcome(best)})"
        yield row


def growth(bench):
    for model, method, sizes in (
        ("classical", "exact", (20_000, 200_000, 2_000_000)),
        ("classical", "significance", (20_000, 200_000, 2_000_000)),
        ("classical", "frequency", (20_000, 200_000, 2_000_000)),
        ("incomplete", "exact", (5_000, 50_000, 500_000)),
    ):
        before = None
        for rows in sizes:
            frame = generated(model, rows)

            def solve(frame=frame, model=model, method=method):
                return mr.Problem(frame, model).solve(method, time_limit=600)

            seconds, best = timed(solve)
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
    """The command's whole process, imports and all; and the selector beside the plain call."""
    with tempfile.TemporaryDirectory() as folder:
        for name, path in (
            ("xu-2006 (classical)", INSTANCES / "xu-2006.csv"),
            ("cars (incomplete)", INSTANCES / "cars.csv"),
            ("wine (neighborhood)", INSTANCES / "wine.csv"),
            ("letter", bench.path("letter")),
            ("kddcup", bench.path("kddcup")),
        ):
            environment = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/{path.stem}"}

            def command(path=path, environment=environment, model=name in ("letter", "kddcup")):
                words = [sys.executable, "-m", "minreduct", "solve", path]
                words += ["--model", "classical"] * model
                return wall(
                    lambda: subprocess.run(words, env=environment, capture_output=True, check=True)
                )

            first, warm = command()[0], fastest(command, budget=6)[0]
            table = mr.read_table(path)
            frame = table.to_frame().drop(columns=list(table.identifiers))
            model = "classical" if "(" not in name else "auto"
            x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
            yield {
                "table": name,
                "command, first run ever": duration(first),
                "command": duration(warm),
                "solve()": duration(timed(lambda f=frame, m=model: mr.Problem(f, m).solve())[0]),
                "selector": duration(
                    timed(lambda x=x, y=y, m=model: mr.ReductSelector(m).fit(x, y))[0]
                ),
            }


SECTIONS = [hard, wide, solvers, models, incremental, by_model, growth, interfaces]
