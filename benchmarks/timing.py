"""Timing, and the setting that every section shares."""

import time
import tracemalloc
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd


@dataclass(frozen=True)
class Bench:
    """Where the data and the peers are. A peer that is not given is left out."""

    tables: Path
    covers: Path | None
    baselines: Path | None
    shd: Path | None
    scikit_rough: Path | None

    def path(self, name):
        return next(self.tables.glob(f"{name}.csv*"))

    def frame(self, name):
        return _frame(self.path(name))


@cache
def _frame(path):
    return pd.read_csv(path, keep_default_na=False, low_memory=False)


def fastest(run, runs=25, budget=3.0):
    """The least of the seconds that `run` reports, as (seconds, answer), over several runs.

    Runs stop once they have taken `budget` seconds, but a quick first one is always repeated.
    """
    results = [run()]
    while len(results) < runs and sum(seconds for seconds, _ in results) < budget:
        results.append(run())
    return min(results, key=lambda result: result[0])


def timed(work, runs=25, budget=3.0):
    """As `fastest`, for a function in this process. Time spent compiling is left out."""
    from minreduct.support.runtime import CLOCK

    def run():
        started = CLOCK.now()
        answer = work()
        return CLOCK.now() - started, answer

    return fastest(run, runs, budget)


def wall(work):
    started = time.perf_counter()
    answer = work()
    return time.perf_counter() - started, answer


def peak_megabytes(work):
    """The most that Python and NumPy held at once; the compiled loops allocate nothing."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()


def agree(what, *answers):
    if len(set(answers)) > 1:
        raise SystemExit(f"The answers on {what} disagree: {answers}")


def duration(seconds):
    if seconds is None:
        return "-"
    return f"{seconds * 1000:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"


def times(theirs, ours):
    if theirs is None:
        return "-"
    return f"{theirs / ours:,.0f}x" if theirs > 100 * ours else f"{theirs / ours:.1f}x"


def outcome(best):
    return f"{best.size}, proved" if best.optimal else f"{best.size}, at least {best.lower_bound}"
