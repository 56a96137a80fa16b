"""The fewest thresholds, found by the solvers that find reducts."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from minreduct.auto.decision import with_classes
from minreduct.cover.bounds import Bounds
from minreduct.cover.cover import Cover
from minreduct.cover.exact import minimise
from minreduct.cover.heuristics import pruned, significance
from minreduct.cover.tabu.local_search import LocalSearch
from minreduct.discretization.cut_oracle import CutOracle
from minreduct.errors import MinreductError
from minreduct.io.files import read_table
from minreduct.results.reduct import Interrupted
from minreduct.support.bits import mask_of, sizes, toggled
from minreduct.support.display import Grid, Headline, Page
from minreduct.support.names import Name, counted, one_of
from minreduct.support.runtime import CLOCK, OutOfTime, Run
from minreduct.table import Kind, Table
from minreduct.table.bins import Bin, plain_cuts
from minreduct.table.preparation import is_measure

MOST_CANDIDATES = 100_000
"""The search holds a constraint as a byte for each possible cut. Past this, too few fit."""
_FEW_CUTS = 12
"""Up to this many, the solver's own choice is the native search."""
_SMALL_SET = 60
"""Cuts in a set. A 0-1 solver bounded ecoli better than the search did, and vehicle far worse."""
_SETS_PER_CUT, _FIRST_WALK = 4, 200_000_000
"""The nearest pairs that need each greedy cut, and well under a second of local search."""


@dataclass(frozen=True, eq=False)
class Cuts:
    """Thresholds that keep a table's classes apart, and what is proved about their number.

    Examples
    --------
    >>> found = mr.minimum_cuts({"dose": [1, 2, 6, 7], "well": ["no", "no", "yes", "yes"]})
    >>> found.table.conform({"dose": [3, 5]})[0].values().tolist()
    ['<= 4', '> 4']
    """

    cuts: Mapping[Name, tuple[Any, ...]]
    """The ascending thresholds of each column that has any."""
    lower_bound: int
    """No fewer will do."""
    table: Table
    """Binned at the thresholds. Its `conform` cuts later rows alike."""
    method: str
    seconds: float
    notes: tuple[str, ...] = ()

    @property
    def size(self) -> int:
        return sum(map(len, self.cuts.values()))

    @property
    def optimal(self) -> bool:
        return self.lower_bound >= self.size

    def page(self) -> Page:
        status = (
            "proved minimum" if self.optimal else f"best found, at least {self.lower_bound} needed"
        )
        size = f"{counted(self.size, 'threshold')} on {counted(len(self.cuts), 'column')}"
        rows = [
            (column.name, ", ".join(str(one.high) for one in column.ranges[:-1]))
            for column in self.table.columns
            if column.name in self.cuts and column.ranges
        ]
        return Page([Headline(f"{size}: {status}"), Grid(rows, indent=2), *self.notes])

    def __repr__(self) -> str:
        return repr(self.page())

    def _repr_html_(self) -> str:
        return self.page()._repr_html_()

    def to_dict(self) -> dict[str, Any]:
        fields = "size", "lower_bound", "optimal", "method", "seconds"
        data = {name: getattr(self, name) for name in fields}
        return {"cuts": plain_cuts(self.cuts), **data, "notes": list(self.notes)}


def minimum_cuts(
    table: Any, method: str = "exact", time_limit: float | None = 60, n_jobs: int = -1
) -> Cuts:
    """The fewest thresholds on numeric and date columns that keep the classes apart.

    Any two rows of different classes that differ in some attribute must fall on two sides of a
    threshold, unless a label already tells them apart. A missing cell is on neither side.

    Parameters
    ----------
    table : Table, DataFrame or path
        A decision that is a measurement is first cut into classes, as `model="auto"` does.
    method : {"exact", "greedy"}
        `"greedy"` takes the cut that parts most pairs until none is left, and drops the redundant.
    time_limit : float or None
        Seconds, after which the best thresholds so far come back with their bound.
    n_jobs : int
        Threads; -1 for all cores.

    References
    ----------
    Nguyen (2001), On efficient handling of continuous attributes in large data bases, Fundamenta
    Informaticae 48, for the maximal-discernibility heuristic.

    Examples
    --------
    >>> found = mr.minimum_cuts({"x": [1, 1, 3, 3], "y": [2, 8, 2, 8], "d": list("abba")})
    >>> found.cuts, found.optimal
    ({'x': (2.0,), 'y': (5.0,)}, True)
    """
    method, started = one_of(method, ("exact", "greedy"), "method"), CLOCK.now()
    with Run.start(time_limit, n_jobs).active():
        if not isinstance(table, Table):
            table = read_table(table) if isinstance(table, str | os.PathLike) else Table(table)
        table = with_classes(table)
        try:
            oracle = _oracle(table)
            bounds = _greedy(Cover.plain(oracle, np.ones(oracle.width, np.int64)))
        except OutOfTime:
            raise OutOfTime(
                "No thresholds were found within the time limit. Raise the time limit."
            ) from None

        def answer(*notes: str) -> Cuts:
            cuts, binned = _binned(table, oracle, bounds)
            if not cuts:
                notes += ("No two rows of different classes differ in their numbers alone.",)
            return Cuts(cuts, bounds.lower, binned, method, CLOCK.now() - started, notes)

        if method == "greedy" or bounds.closed:
            return answer()
        if oracle.width > MOST_CANDIDATES:
            return answer(
                f"This is the greedy answer: there are {oracle.width:,} possible cuts, and the "
                f"exact search takes {MOST_CANDIDATES:,}. Round the numbers to have fewer."
            )
        try:
            _search(bounds)
        except OutOfTime:
            pass
        except KeyboardInterrupt:
            best: Any = answer()
            raise Interrupted(best) from None
        return answer()


def _oracle(table: Table) -> CutOracle:
    if table.target is None:
        raise MinreductError("Thresholds keep classes apart, so they need a decision. Name one.")
    for column in table.columns:
        if column.kind is Kind.INTERVAL:
            raise MinreductError(
                f"Column {column.name!r} holds intervals, which may lie on both sides of a "
                "threshold. Leave it out, or give its ends as two columns."
            )
    numeric = list(filter(is_measure, table.columns))
    if not numeric:
        raise MinreductError(
            "There is no numeric column to cut: all hold labels or are binned already. "
            "For the fewest columns, solve the table instead."
        )
    nominal = [column for column in table.columns if not is_measure(column)]
    return CutOracle(numeric, nominal, table.target.codes)


def _greedy(cover: Cover) -> Bounds:
    bounds, taken = Bounds(cover), significance(cover)
    bounds.record(mask_of(taken, cover.width))
    bounds.prove(min(len(taken), 1))
    with suppress(OutOfTime):
        bounds.record(pruned(cover, taken))
    return bounds


def _search(bounds: Bounds) -> None:
    """Many cuts may go to a 0-1 solver, which needs good sets and is slow to find short answers."""
    assert bounds.best is not None
    solver = "native"
    if bounds.upper > _FEW_CUTS:
        needs = (toggled(bounds.best, cut) for cut in np.flatnonzero(bounds.best))
        bounds.learn(*(bounds.cover.missed(one)[:_SETS_PER_CUT] for one in needs))
        bounds.prove(int(bounds.forced().sum()))
        if len(bounds.constraints) and np.median(sizes(bounds.constraints)) <= _SMALL_SET:
            LocalSearch(bounds).run(_FIRST_WALK)
            solver = "auto"
    minimise(bounds, solver)


def _binned(table: Table, oracle: CutOracle, bounds: Bounds) -> tuple[dict[Name, Any], Table]:
    assert bounds.best is not None
    places, levels = oracle.located(bounds.best)
    bins = {
        column.name: Bin.after(column, levels[places == place].tolist(), supervised=True)
        for place, column in enumerate(filter(is_measure, table.columns))
    }
    cuts = {name: step.cuts for name, step in bins.items() if step.cuts}
    return cuts, table.prepared(bins, f"Cut at {counted(len(levels), 'threshold')} in all.")
