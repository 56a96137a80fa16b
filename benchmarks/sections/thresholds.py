"""The default on measurements, and the fewest thresholds."""

from functools import partial

import numpy as np
import pandas as pd

import minreduct as mr
from benchmarks.timing import duration, outcome, peak_megabytes, timed, times


def _measurements(rows, width):
    """Five columns decide the class, with noise. The rest are random."""
    rng = np.random.default_rng(0)
    values = rng.random((rows, width))
    classes = values[:, :5].sum(axis=1) + rng.normal(0, 0.3, rows) > 2.5
    return mr.Table(pd.DataFrame(values).assign(d=classes))


def _first_reduct(table, model):
    """The seconds until `solve` has any reduct, and its size."""

    def stop(moment):
        raise KeyboardInterrupt

    def work():
        try:
            return mr.Problem(table, model).solve(progress=stop).size
        except mr.Interrupted as interruption:
            return interruption.best.size

    return timed(work, runs=3, budget=3)


def cut_and_screen(bench):
    """The default on measurements

    The time from a table in memory to a first reduct, by default and with the neighborhood model's
    automatic radius, which cuts and screens nothing. In the generated tables, five columns decide
    the class and the rest are random.
    """
    shapes = [(5_000, 100), (50_000, 100), (500_000, 100)] if bench.full else [(2_000, 50)]
    for rows, width in shapes:
        table = _measurements(rows, width)
        ours, size = _first_reduct(table, "auto")
        raw = _first_reduct(table, mr.Neighborhood("auto"))[0] if rows <= 50_000 else None
        yield {
            "table": f"{rows:,} x {width}",
            "default": duration(ours),
            "columns": size,
            "automatic radius": duration(raw),
            "lead": times(raw, ours),
        }
    for name, frame in bench.frames("leukemia", "madelon"):
        ours, size = _first_reduct(mr.Table(frame), "auto")
        yield {
            "table": f"{name}, {len(frame):,} x {frame.shape[1] - 1:,}",
            "default": duration(ours),
            "columns": size,
            "automatic radius": "-",
            "lead": "-",
        }


def fewest_thresholds(bench):
    """The fewest thresholds

    `minimum_cuts` with a limit of 10 s, beside its greedy method. All these tables were targets.
    The last row has random classes, and its memory is the most that was held beside the table.
    """
    for name, frame in bench.frames(
        "iris", "wine", "ecoli", "glass", "ionosphere", "wdbc", "sonar"
    ):
        if bench.full or name in ("iris", "wine"):
            table = mr.Table(frame)
            seconds, found = timed(partial(mr.minimum_cuts, table, time_limit=10), runs=2)
            quick, greedy = timed(partial(mr.minimum_cuts, table, "greedy"), runs=3)
            yield {
                "table": name,
                "exact": outcome(found),
                "time": duration(seconds),
                "greedy": greedy.size,
                "greedy time": duration(quick),
            }
    rows, rng = 50_000 if bench.full else 2_000, np.random.default_rng(0)
    table = mr.Table(pd.DataFrame(rng.random((rows, 100))).assign(d=rng.integers(3, size=rows)))
    work = partial(mr.minimum_cuts, table, "greedy")
    quick, greedy = timed(work, runs=1)
    yield {
        "table": f"random, {rows:,} x 100",
        "exact": "-",
        "time": "-",
        "greedy": greedy.size,
        "greedy time": f"{duration(quick)}, {peak_megabytes(work):,.0f} MiB",
    }


SECTIONS = [cut_and_screen, fewest_thresholds]
